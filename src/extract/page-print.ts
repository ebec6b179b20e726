import type { Fingerprint } from '../model.js';
import { join53, mix } from '../rules/hash.js';
import { Numbers, roomForNumbers } from '../rules/numbers.js';
import { Details } from './details.js';

/** A page is read in one go, so one set of lists serves for all. */
const [BLOCKS, PLACES, PHRASES] = [new Numbers(), new Numbers(), new Numbers()];

/** A page's fingerprint as it grows: the blocks and phrases that have ended, and the hashes of the whole. */
export class PagePrint {
  readonly blocks = BLOCKS.emptied();
  readonly places = PLACES.emptied();
  readonly details = new Details();
  readonly phrases = PHRASES.emptied();
  #textLow = 0;
  #textHigh = 0;
  #shapeLow = 0;
  #shapeHigh = 0;
  #linkLow = 0;
  #linkHigh = 0;

  /** A block's shape and its masked words are a second hash of its text, which makes the page's wide enough to tell a million apart. */
  addText(text: number, shape: number, masked: number): void {
    this.#textLow = mix(this.#textLow, text);
    this.#textHigh = mix(this.#textHigh, shape ^ masked);
    this.#shapeLow = mix(this.#shapeLow, shape);
    this.#shapeHigh = mix(this.#shapeHigh, this.#shapeLow);
  }

  addLink(hash: number): void {
    this.#linkLow = mix(this.#linkLow, hash);
    this.#linkHigh = mix(this.#linkHigh, this.#linkLow);
  }

  finish(texts: string): Fingerprint {
    const { length } = this.blocks;
    const phrasesAt = length * 2 + this.details.values.length;
    const all = roomForNumbers(phrasesAt + this.phrases.length);
    return {
      textHash: join53(this.#textHigh, this.#textLow),
      shapeHash: join53(this.#shapeHigh, this.#shapeLow),
      linkHash: join53(this.#linkHigh, this.#linkLow),
      blocks: this.blocks.copyTo(all, 0),
      places: this.places.copyTo(all, length),
      details: this.details.values.copyTo(all, length * 2),
      phrases: this.phrases.copyTo(all, phrasesAt),
      texts,
    };
  }
}
