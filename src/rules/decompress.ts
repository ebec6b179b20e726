import zlib from 'node:zlib';
import { MAX_BODY_BYTES } from '../limits.js';

const { Z_FINISH, Z_SYNC_FLUSH, BROTLI_OPERATION_FINISH, BROTLI_OPERATION_FLUSH } = zlib.constants;

export const isGzip = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** Each flag of a gzip header adds a field (RFC 1952). */
function gzipHeaderLength(bytes: Buffer): number {
  const flags = bytes[3] ?? 0;
  let at = 10;
  if (flags & 4) at += 2 + (bytes[at] ?? 0) + 256 * (bytes[at + 1] ?? 0);
  for (const text of [8, 16]) if (flags & text) at = bytes.indexOf(0, at) + 1 || bytes.length;
  return flags & 2 ? at + 2 : at;
}

function gunzip(bytes: Buffer, options: zlib.ZlibOptions): Buffer {
  try {
    return zlib.gunzipSync(bytes, options);
  } catch (error) {
    if (error instanceof RangeError) throw error;
    // Scripts print a timing or a warning after the stream. A browser stops reading where the packed data ends.
    return zlib.inflateRawSync(bytes.subarray(gzipHeaderLength(bytes)), { ...options, finishFlush: Z_FINISH });
  }
}

function undo(body: Buffer, encodings: string, maxOutputLength: number, mustEnd: boolean): Buffer {
  const options = { maxOutputLength, finishFlush: mustEnd ? Z_FINISH : Z_SYNC_FLUSH, chunkSize: 64 * 1024 };
  return encodings.split(',').reduceRight((bytes, label) => {
    switch (label.trim().toLowerCase()) {
      case 'gzip':
      case 'x-gzip':
        return isGzip(bytes) ? gunzip(bytes, options) : bytes;
      case 'deflate':
        // IIS sends the stream without zlib's header, whose first byte ends in 8.
        return ((bytes[0] ?? 0) & 15) === 8 ? zlib.inflateSync(bytes, options) : zlib.inflateRawSync(bytes, options);
      case 'br':
        return zlib.brotliDecompressSync(bytes, {
          ...options,
          finishFlush: mustEnd ? BROTLI_OPERATION_FINISH : BROTLI_OPERATION_FLUSH,
        });
      default:
        return bytes;
    }
  }, body);
}

/**
 * Undoes a Content-Encoding, and throws a RangeError past `maxBytes`. As in a browser, a stream that lacks its end
 * gives what it has, what follows its end is dropped, and a label that is no encoding ("none", "utf-8") is passed over.
 */
export const decompress = (body: Buffer, encodings: string, maxBytes: number): Buffer =>
  undo(body, encodings, maxBytes, false);

/** Whether a body is compressed and has come to its own end, whatever Content-Length says. */
export function isWholeStream(body: Buffer, encodings: string): boolean {
  try {
    return body.length > 0 && undo(body, encodings, MAX_BODY_BYTES, true) !== body;
  } catch {
    return false;
  }
}

export interface Unreadable {
  fault: 'too large' | 'reset';
  message: string;
}

export const TOO_LARGE: Unreadable = {
  fault: 'too large',
  message: `the body is over ${MAX_BODY_BYTES / 2 ** 20} MiB`,
};

/** Decompresses a body from a site, whose faults are values. */
export function unpack(body: Buffer, encodings: string): Buffer | Unreadable {
  try {
    return decompress(body, encodings, MAX_BODY_BYTES);
  } catch (error) {
    return error instanceof RangeError ? TOO_LARGE : { fault: 'reset', message: 'the compressed body is damaged' };
  }
}
