import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { CrawlmapError, systemReason } from '../../errors.js';
import { MAX_BODY_BYTES } from '../../limits.js';
import { Http, type HttpOptions, type RequestOptions } from '../../net/http.js';
import type { Failure, Reply, ReplyHeaders } from '../../net/reply.js';
import { contentType } from '../../output/content-type.js';
import { TOO_LARGE } from '../../rules/decompress.js';
import { normalizeEscapes } from '../../rules/escapes.js';
import { isSpellingOf } from '../../rules/scope.js';
import { isHtml, type SiteFiles } from './files.js';

/** As much as a server's first chunk, by which a body is told to be wanted. */
const FIRST_BYTES = 64 * 1024;
const NOTHING = Buffer.alloc(0);

/** A file's bytes, as many as `wanted` asks for on seeing the first, and its whole size. No body if that is too much. */
export function readPart(
  file: string,
  wanted?: (first: Buffer, size: number) => number,
): { body?: Buffer; size: number } {
  let descriptor: number | undefined;
  try {
    // The file may have been swapped for a link since the folder was listed.
    const opened = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW);
    descriptor = opened;
    const { size } = fstatSync(opened);
    const read = (length: number): Buffer => {
      const bytes = Buffer.allocUnsafeSlow(length);
      return bytes.subarray(0, readSync(opened, bytes, 0, length, 0));
    };
    const first = wanted && size > FIRST_BYTES ? read(FIRST_BYTES) : undefined;
    const length = Math.min(size, (first && wanted?.(first, size)) ?? size);
    return length > MAX_BODY_BYTES ? { size } : { body: read(length), size };
  } catch (error) {
    const message = `Cannot read ${file}: ${systemReason(error)}. Let the build end, and see that this user may read it.`;
    throw new CrawlmapError('failed', message, { cause: error });
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Static hosts label pages as UTF-8. One that is not has to name its own charset. */
export function typeOf(file: string, body: Buffer): string {
  if (/\.xhtml$/i.test(file)) return 'application/xhtml+xml';
  if (isHtml(file)) return isUtf8(body) ? 'text/html; charset=utf-8' : 'text/html';
  // A browser runs a module only under this type.
  return /\.m?js$/i.test(file) ? 'text/javascript' : contentType(file).replace(/;.*/, '');
}

const replyOf = (status: number, headers: ReplyHeaders = {}, body: Buffer = NOTHING, partial = false): Reply => ({
  status,
  headers,
  body,
  partial,
  latencyMs: 0,
});

/** Answers for the site's own address from its files, as a static host would. Only a rendered page asks for any other. */
export class FolderHost extends Http {
  readonly #files: SiteFiles;
  readonly #base: URL;
  readonly #options: HttpOptions;
  readonly #others: Http | undefined;

  constructor(files: SiteFiles, base: URL, options: HttpOptions, others?: Http) {
    super(others ? { ...options, signal: undefined } : options);
    this.#files = files;
    this.#base = base;
    this.#options = options;
    this.#others = others;
  }

  override fenced(forbids: HttpOptions['forbids'], site: string): Http {
    return new FolderHost(this.#files, this.#base, this.#options, super.fenced(forbids, site));
  }

  override async request(origin: string, path: string, options: RequestOptions = {}): Promise<Reply | Failure> {
    if (origin !== this.#base.origin && !isSpellingOf(new URL(origin), this.#base))
      return this.#others?.request(origin, path, options) ?? super.request(origin, path, options);
    // Files are read without waiting, and signals and timers must still get through.
    await new Promise(setImmediate);
    this.#options.signal?.throwIfAborted();
    const found = this.#files.find(normalizeEscapes(path), this.#base.pathname);
    if (!found) return replyOf(404);
    if (found === 'unslashed') return replyOf(301, { location: origin + path.replace(/\?|$/, '/$&') });

    const { file } = found;
    const headersFor = (bytes: Buffer, size: number): ReplyHeaders => ({
      'content-type': typeOf(file, bytes),
      'content-length': String(size),
    });
    const { wanted } = options;
    const { body, size } = readPart(
      file,
      wanted && !isHtml(file) ? (first, whole) => wanted(200, headersFor(first, whole), first) : undefined,
    );
    if (!body) return TOO_LARGE;
    if (body.length < size) return replyOf(200, headersFor(body, size), body, true);
    // A build writes every file anew, so only its bytes can tell that it is unchanged, and its time is no date.
    const etag = `"${hash('sha1', body, 'base64url')}"`;
    if (options.headers?.['if-none-match'] === etag) return replyOf(304, { etag });
    return replyOf(200, Object.assign(headersFor(body, size), { etag }), body);
  }
}
