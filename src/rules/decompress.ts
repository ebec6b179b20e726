import zlib from 'node:zlib';
import { MAX_BODY_BYTES } from '../limits.js';

export const isGzip = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/**
 * Undoes a Content-Encoding, and throws a RangeError past `maxBytes`. As in a browser, a stream that lacks its end
 * gives what it has, and a label that is no encoding ("none", "utf-8") is passed over.
 */
export function decompress(body: Buffer, encodings: string, maxBytes: number): Buffer {
  const options = { maxOutputLength: maxBytes, finishFlush: zlib.constants.Z_SYNC_FLUSH, chunkSize: 64 * 1024 };
  return encodings.split(',').reduceRight((bytes, label) => {
    switch (label.trim().toLowerCase()) {
      case 'gzip':
      case 'x-gzip':
        return isGzip(bytes) ? zlib.gunzipSync(bytes, options) : bytes;
      case 'deflate':
        // IIS sends the stream without zlib's header, whose first byte ends in 8.
        return ((bytes[0] ?? 0) & 15) === 8 ? zlib.inflateSync(bytes, options) : zlib.inflateRawSync(bytes, options);
      case 'br':
        return zlib.brotliDecompressSync(bytes, { ...options, finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH });
      default:
        return bytes;
    }
  }, body);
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
