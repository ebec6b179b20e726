import { stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { folderPath } from './loc.js';

/** The part of `url` after the folder `home`, if it lies there. */
export function below(url: URL, home: URL): string | undefined {
  const folder = folderPath(home);
  if (url.origin !== home.origin || !folderPath(url).startsWith(folder)) return undefined;
  return (
    url.pathname
      .split('/')
      .slice(folder.split('/').length - 1)
      .join('/') + url.search
  );
}

/**
 * The file, beside the index at `indexPath` or in a folder there, that holds the shard published at `shard`. Unless
 * the index's own address is known, it is the one that matches the most of the shard's path.
 */
export async function findShard(indexPath: string, shard: URL, home: URL | undefined): Promise<string | undefined> {
  const relative = home && below(shard, home);
  const names = (relative ?? shard.pathname.slice(1) + shard.search).split('/').map((name) => percentDecode(name));
  // The index is anybody's, and must not lead out of its folder.
  if (names.some((name) => name === '..' || /[/\\\0]/.test(name))) return undefined;
  for (let skip = 0; skip < (relative === undefined ? names.length : 1); skip++) {
    const path = join(dirname(indexPath), ...names.slice(skip));
    if ((await stat(path).catch(() => undefined))?.isFile()) return path;
  }
  return undefined;
}
