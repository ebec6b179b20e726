import fs from 'node:fs';
import { dirname } from 'node:path';
import { isBucket, placeAddress } from '../config/place.js';
import { CrawlmapError } from '../errors.js';

/** By the type that Linux's statfs gives. */
const SHARED = new Map([
  [0x6969, 'NFS'],
  [0x517b, 'SMB'],
  [0xff534d42, 'SMB'],
  [0xfe534d42, 'SMB'],
  [0x00c36400, 'CephFS'],
  [0x0bd00bd0, 'Lustre'],
  [0x01161970, 'GFS2'],
  [0x7461636f, 'OCFS2'],
  [0x5346414f, 'AFS'],
]);

/** The processes that use a SQLite database in WAL mode share memory, which those of two machines cannot. */
export function refuseSharedDisk(storage: string): void {
  const address = placeAddress(storage);
  if (isBucket(address)) return;
  let path = address;
  while (!fs.existsSync(path) && dirname(path) !== path) path = dirname(path);
  const system = SHARED.get(Number(BigInt.asUintN(32, fs.statfsSync(path, { bigint: true }).type)));
  if (system === undefined) return;
  throw new CrawlmapError(
    'failed',
    `The storage ${address} is on ${system}, where workers on several machines can damage its database. Give the site a storage in S3 (s3://bucket/prefix), or one on the disk of a machine that has all the workers.`,
  );
}
