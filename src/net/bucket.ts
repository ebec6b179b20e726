import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, statSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { S3, type S3ClientConfig } from '@aws-sdk/client-s3';
import { bucketFault, statusOf } from './bucket-faults.js';
import { isPassing } from './passing.js';

const ATTEMPTS = 3;
const SILENCE_MS = 30_000;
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

async function connect(): Promise<S3> {
  const { env } = process;
  // The SDK's own switch for its notice that later releases will leave Node 20.
  env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const nothing = (): void => {};
  const settings: S3ClientConfig = {
    // Other servers seldom have a host name for each bucket, and many refuse the SDK's newer checksums.
    forcePathStyle: Boolean(env.AWS_ENDPOINT_URL_S3 ?? env.AWS_ENDPOINT_URL),
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    followRegionRedirects: true,
    // The SDK cannot repeat a stream, so all repeating is done here.
    maxAttempts: 1,
    requestHandler: { connectionTimeout: 5_000, socketTimeout: SILENCE_MS },
    logger: { debug: nothing, info: nothing, warn: nothing, error: nothing },
  };
  const client = new S3(settings);
  return client.config.region().then(
    () => client,
    () => new S3({ ...settings, region: 'us-east-1' }),
  );
}

/** The objects under one s3://bucket/prefix. Names are relative to it. */
export class BucketFolder {
  readonly address: string;
  readonly #client: S3;
  readonly #bucket: string;
  readonly #prefix: string;

  /** `address` is spelt as `placeAddress` gives it. */
  static async open(address: string): Promise<BucketFolder> {
    return new BucketFolder(address, await connect());
  }

  private constructor(address: string, client: S3) {
    const [bucket = '', ...folders] = address.slice('s3://'.length).split('/');
    this.address = address;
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
        const fault = bucketFault(error, `${this.address}/${name}`);
        if (attempt === ATTEMPTS || !isPassing(fault)) throw fault;
        await sleep(attempt ** 2 * 250);
      }
    }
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
  async put(name: string, path: string, { type, metadata, over }: PutOptions = {}): Promise<string | undefined> {
    const write = randomUUID();
    const input = {
      ...this.#object(name),
      ContentType: type,
      ContentLength: statSync(path).size,
      ContentMD5: (await hashOf('md5', createReadStream(path))).toString('base64'),
      Metadata: { ...metadata, write },
      ...(over === null ? { IfNoneMatch: '*' } : { IfMatch: over }),
    };
    // If-Match is answered with 404 once the object has been deleted.
    const written = await this.#send(name, over === undefined ? [] : [404, 412], () => {
      const Body = createReadStream(path);
      return this.#client.putObject({ ...input, Body }).finally(() => Body.destroy());
    });
    if (written) return written.ETag ?? '';
    // An attempt whose answer was lost makes the next one fail its condition.
    const found = await this.head(name);
    return found?.metadata.write === write ? found.etag : undefined;
  }

  async remove(name: string): Promise<void> {
    await this.#send(name, [404], () => this.#client.deleteObject(this.#object(name)));
  }

  close(): void {
    this.#client.destroy();
  }
}
