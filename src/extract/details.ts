import { mix } from '../rules/hash.js';
import { HAS_EDGES, HAS_MEDIA, HEADER_BITS, IN_SIDEBAR } from '../rules/lines.js';
import { Numbers } from '../rules/numbers.js';

/** "Users browsing this thread" and "Online now" open a line. "Re" and "Size" are too common to know one by. */
const OPENING_LETTERS = 8;
/** A book of tables. Past it, a block's further numbers share one hash. */
const MOST_VALUES = 1_000_000;
const [VALUES, NUMBERS] = [new Numbers(), new Numbers()];

/** Gathers the details of a page's blocks as they are read: see rules/lines.ts. */
export class Details {
  readonly values = VALUES.emptied();
  // The open block.
  readonly #numbers = NUMBERS.emptied();
  #media = 0;
  #phrases = 0;
  #opening = 0;
  #head = 0;
  #all = 0;
  #tail = 0;

  number(hash: number, isAmount: boolean): void {
    const numbers = this.#numbers;
    const isFull = numbers.length > 0 && numbers.length + this.values.length > MOST_VALUES;
    numbers.add(((isFull ? mix(this.#takeLast(), hash) : hash) & ~1) | (isAmount ? 1 : 0));
  }

  #takeLast(): number {
    return this.#numbers.values[--this.#numbers.length] as number;
  }

  /** A currency sign has followed the last number. */
  markAmount(): void {
    this.#numbers.add(this.#takeLast() | 1);
  }

  media(hash: number): void {
    this.#media = mix(this.#media, hash) | 1;
  }

  phrase(hash: number, letters: number, isLinked: boolean): void {
    if (this.#phrases++ > 0) this.#tail = mix(this.#tail, hash);
    else this.#opening = letters >= OPENING_LETTERS && !isLinked ? hash : 0;
    this.#head = this.#all;
    this.#all = mix(this.#all, hash);
  }

  /** `links` is the hash of the block's links. */
  endBlock(links: number, inSidebar: boolean): void {
    const { values } = this;
    const numbers = this.#numbers;
    const parts = numbers.length > 0 ? numbers.length + 1 : 0;
    const flags = (this.#phrases > 1 ? HAS_EDGES : 0) | (this.#media ? HAS_MEDIA : 0) | (inSidebar ? IN_SIDEBAR : 0);
    values.add((parts << HEADER_BITS) | flags);
    if (this.#phrases > 1) {
      values.add(this.#opening);
      values.add(this.#head);
      values.add(this.#tail);
    }
    if (parts > 0) {
      values.add(mix(links, this.#media));
      for (let i = 0; i < numbers.length; i++) values.add(numbers.values[i] as number);
      numbers.length = 0;
    }
    this.#media = this.#phrases = this.#all = this.#tail = 0;
  }
}
