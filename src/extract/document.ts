import { createHash } from 'node:crypto';
import { DOCUMENT_SAMPLE_BYTES } from '../limits.js';
import type { Fingerprint } from '../model.js';
import { FLAG_BITS, LONG } from '../rules/blocks.js';
import { join53 } from '../rules/hash.js';
import type { Source } from './read.js';

/** A document is one block. */
export function documentPrint({ key, body, length }: Source): Omit<Fingerprint, 'linkHash' | 'phrases'> {
  const isWhole = body.length <= DOCUMENT_SAMPLE_BYTES;
  const hash = createHash('sha1').update(body.subarray(0, DOCUMENT_SAMPLE_BYTES));
  // Documents that were not read to the end are never taken for copies of each other.
  const digest = (isWhole ? hash : hash.update(`${key} ${length}`)).digest();
  const [high, low] = [digest.readInt32LE(0), digest.readInt32LE(4)];
  const textHash = join53(high, low);
  return {
    textHash,
    shapeHash: textHash,
    blocks: Int32Array.of(low, (high & ~FLAG_BITS) | LONG),
    places: new Int32Array(2),
  };
}
