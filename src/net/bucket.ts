import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, statSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { S3 } from '@aws-sdk/client-s3';
import { connect, SILENCE_MS } from './bucket-client.js';
import { bucketFault, regionNamedBy, statusOf } from './bucket-faults.js';
import { isPassing } from './passing.js';

const ATTEMPTS = 3;
/** For a listing, which is also the first request: an unreachable bucket is reported within three of these. */
const LISTING_MS = 5_000;

export interface PutOptions {
  type?: string;
  metadata?: Record<string, string>;
  /** Write only over the object with this ETag; with null, only if there is no object. */
  over?: string | null;
}

export async function hashOf(algorithm: string, bytes: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const hash = createHash(algorithm);
  for await (const chunk of bytes) hash.update(chunk);
  return hash.digest();
}

/** By bucket, the regions that servers have named. */
const regions = new Map<string, string>();

/** The objects under one s3://bucket/prefix. Names are relative to it. */
export class BucketFolder {
  readonly address: string;
  readonly #proxy: string | undefined;
  readonly #bucket: string;
  readonly #prefix: string;
  #client: S3;
  /** Ceph and others take a correct If-Match only without its quotes. */
  #dropsQuotes = false;

  /** `address` is spelt as `placeAddress` gives it. */
  static async open(address: string, proxy?: string): Promise<BucketFolder> {
    const [bucket = '', ...folders] = address.slice('s3://'.length).split('/');
    return new BucketFolder(address, bucket, folders, proxy, await connect(regions.get(bucket), proxy));
  }

  private constructor(address: string, bucket: string, folders: string[], proxy: string | undefined, client: S3) {
    this.address = address;
    this.#proxy = proxy;
    this.#client = client;
    this.#bucket = bucket;
    this.#prefix = folders.map((name) => `${name}/`).join('');
  }

  #object(name: string): { Bucket: string; Key: string } {
    return { Bucket: this.#bucket, Key: this.#prefix + name };
  }

  /** Undefined if the answer has one of the statuses in `expected`. */
  async #send<Result>(name: string, expected: number[], request: () => Promise<Result>): Promise<Result | undefined> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await request();
      } catch (error) {
        if (expected.includes(statusOf(error) ?? 0) && (error as Error).name !== 'NoSuchBucket') return undefined;
        if (attempt < ATTEMPTS && (await this.#movesTo(regionNamedBy(error)))) continue;
        const fault = bucketFault(error, `${this.address}/${name}`);
        if (attempt === ATTEMPTS || !isPassing(fault)) throw fault;
        await sleep(attempt ** 2 * 250);
      }
    }
  }

  async #movesTo(region: string | undefined): Promise<boolean> {
    if (region === undefined || region === (await this.#client.config.region())) return false;
    regions.set(this.#bucket, region);
    this.#client.destroy();
    this.#client = await connect(region, this.#proxy);
    return true;
  }

  /** The names in `folder` that begin with `start`. Those of folders end in a slash. */
  async list(folder = '', start = ''): Promise<string[]> {
    const base = this.#prefix + folder;
    const keys: (string | undefined)[] = [];
    let token: string | undefined;
    do {
      const query = { Bucket: this.#bucket, Prefix: base + start, Delimiter: '/', ContinuationToken: token };
      const page = await this.#send(folder, [], () =>
        this.#client.listObjectsV2(query, { abortSignal: AbortSignal.timeout(LISTING_MS) }),
      );
      for (const { Key } of page?.Contents ?? []) keys.push(Key);
      for (const { Prefix } of page?.CommonPrefixes ?? []) keys.push(Prefix);
      token = page?.NextContinuationToken;
    } while (token);
    return keys.map((key = '') => key.slice(base.length)).filter(Boolean);
  }

  async head(name: string): Promise<{ etag: string; metadata: Record<string, string> } | undefined> {
    const found = await this.#send(name, [404], () => this.#client.headObject(this.#object(name)));
    return found && { etag: found.ETag ?? '', metadata: found.Metadata ?? {} };
  }

  /** Gives what `take` makes of the object; undefined if there is none. `take` is called again if the body breaks off. */
  get<Result>(name: string, take: (body: Readable, etag: string) => Promise<Result>): Promise<Result | undefined> {
    return this.#send(name, [404], async () => {
      const { Body, ETag = '' } = await this.#client.getObject(this.#object(name));
      const body = Body as IncomingMessage;
      // The SDK's own deadline ends with the headers.
      if (!body.complete) body.setTimeout(SILENCE_MS, () => body.destroy(new Error('the download stalled')));
      return take(body, ETag);
    });
  }

  /** Gives the object's ETag; undefined if there is none. */
  download(name: string, path: string): Promise<string | undefined> {
    return this.get(name, (body, etag) => pipeline(body, createWriteStream(path, { mode: 0o600 })).then(() => etag));
  }

  /** Replaces an object all at once. Gives its new ETag; undefined if the condition of `over` did not hold. */
  async put(name: string, path: string, options: PutOptions = {}): Promise<string | undefined> {
    const { type, metadata, over } = options;
    const write = randomUUID();
    const input = {
      ...this.#object(name),
      ContentType: type,
      ContentLength: statSync(path).size,
      ContentMD5: (await hashOf('md5', createReadStream(path))).toString('base64'),
      Metadata: { ...metadata, write },
      ...(over === null ? { IfNoneMatch: '*' } : { IfMatch: this.#dropsQuotes ? over?.replaceAll('"', '') : over }),
    };
    // If-Match is answered with 404 once the object has been deleted.
    const written = await this.#send(name, over === undefined ? [] : [404, 412], () => {
      const Body = createReadStream(path);
      return this.#client.putObject({ ...input, Body }).finally(() => Body.destroy());
    });
    if (written) return written.ETag ?? '';
    // An attempt whose answer was lost makes the next one fail its condition.
    const found = await this.head(name);
    if (found?.metadata.write === write) return found.etag;
    // The condition held and was refused. Quotes come first, since a server that insists on them might ignore one without.
    if (!found || found.etag !== over || this.#dropsQuotes) return undefined;
    this.#dropsQuotes = true;
    return this.put(name, path, options);
  }

  async remove(name: string): Promise<void> {
    await this.#send(name, [404], () => this.#client.deleteObject(this.#object(name)));
  }

  close(): void {
    this.#client.destroy();
  }
}
