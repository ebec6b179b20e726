import { createHash } from 'node:crypto';
import { DOCUMENT_SAMPLE_BYTES, MAX_DOCUMENT_BYTES } from '../limits.js';
import type { Fingerprint } from '../model.js';
import { FLAG_BITS, LONG } from '../rules/blocks.js';
import { join53 } from '../rules/hash.js';
import { HEADER_BITS } from '../rules/lines.js';
import type { Source } from './read.js';
import { steadyPieces, ZIP_END } from './steady.js';

/** A PDF's last line, and the record that ends a ZIP file. */
const hasEnd = (body: Buffer): boolean => ['%%EOF', ZIP_END].some((mark) => body.subarray(-64).includes(mark));

/** The details of a document's block: a hash of its content. None if the reply broke off at a point of chance. */
function detailsOf({ body, length }: Source): Int32Array {
  const hash = createHash('sha1');
  if (body.length > MAX_DOCUMENT_BYTES) hash.update(body.subarray(0, MAX_DOCUMENT_BYTES)).update(`${length}`);
  else if (body.length <= DOCUMENT_SAMPLE_BYTES || body.length === Number(length) || hasEnd(body))
    for (const piece of steadyPieces(body)) hash.update(piece);
  else return new Int32Array(0);
  const digest = hash.digest();
  return Int32Array.of(2 << HEADER_BITS, digest.readInt32LE(0), digest.readInt32LE(4) & ~1);
}

/** A document is one block, which is known by its first bytes. */
export function documentPrint(source: Source): Omit<Fingerprint, 'linkHash' | 'phrases' | 'texts'> {
  const { key, body, length } = source;
  const hash = createHash('sha1').update(body.subarray(0, DOCUMENT_SAMPLE_BYTES));
  // Longer documents are never taken for copies of each other.
  const digest = (body.length <= DOCUMENT_SAMPLE_BYTES ? hash : hash.update(`${key} ${length}`)).digest();
  const [high, low] = [digest.readInt32LE(0), digest.readInt32LE(4)];
  const textHash = join53(high, low);
  return {
    textHash,
    shapeHash: textHash,
    blocks: Int32Array.of(low, (high & ~FLAG_BITS) | LONG),
    places: new Int32Array(2),
    details: detailsOf(source),
  };
}
