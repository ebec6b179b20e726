import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { isGzip } from '../rules/decompress.js';
import { Fatal } from './findings.js';

/** Takes the text of a file piece by piece. */
export interface TextReader {
  write(text: string): void;
  /** Reads whatever is held back, and returns the line that the text has reached. */
  flush(): number;
  end(): void;
}

export type Bytes = AsyncIterable<Buffer> | Iterable<Buffer>;

const CHUNK_BYTES = 65_536;

/** Chunks of one size, whatever the source, so that the first is enough to tell the format by. */
async function* evenChunks(source: Bytes): AsyncGenerator<Buffer> {
  let held: Buffer = Buffer.alloc(0);
  for await (const chunk of source) {
    held = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
    for (; held.length >= CHUNK_BYTES; held = held.subarray(CHUNK_BYTES)) yield held.subarray(0, CHUNK_BYTES);
  }
  if (held.length > 0) yield held;
}

export const isGzipFault = (error: unknown): error is Error => /^Z_/.test((error as NodeJS.ErrnoException)?.code ?? '');

export interface Content {
  gzip: boolean;
  chunks: AsyncIterable<Buffer>;
}

/** The bytes of a file, gunzipped if they begin as gzip does. A name or a Content-Type is often wrong about that. */
export async function unpack(source: Bytes): Promise<Content> {
  const rest = evenChunks(source);
  const first = await rest.next();
  async function* all(): AsyncGenerator<Buffer> {
    try {
      if (!first.done) yield first.value;
      yield* rest;
    } finally {
      await rest.return(undefined);
    }
  }
  if (first.done || !isGzip(first.value)) return { gzip: false, chunks: all() };
  // A failure reaches whoever reads the chunks, so the callback has nothing to do.
  const inflated = pipeline(Readable.from(all()), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  return { gzip: true, chunks: evenChunks(inflated) };
}

/** Feeds `reader` the text of UTF-8 bytes; no bytes mark the end. Stops at the line of the first byte that is not text. */
export function decodeInto(reader: TextReader): (bytes?: Buffer) => void {
  // The strict decoder tells that a byte is wrong, and the lenient one where.
  const strict = new TextDecoder('utf-8', { fatal: true });
  const lenient = new TextDecoder('utf-8');

  function isValid(bytes?: Buffer): boolean {
    try {
      strict.decode(bytes, { stream: bytes !== undefined });
      return true;
    } catch {
      return false;
    }
  }

  return (bytes) => {
    const text = lenient.decode(bytes, { stream: bytes !== undefined });
    const bad = isValid(bytes) ? text.indexOf('\0') : text.indexOf('\uFFFD');
    reader.write(bad < 0 ? text : text.slice(0, bad));
    if (bad >= 0) {
      const message =
        'bytes that are not UTF-8 text, as in a UTF-16, Latin-1 or binary file; save it in the UTF-8 encoding';
      throw new Fatal('encoding', reader.flush(), message);
    }
    if (!bytes) reader.end();
  };
}
