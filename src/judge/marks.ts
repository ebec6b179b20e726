/** What the walk knows of each URL, as bits. */

/** It is in the queue or has been visited. */
export const QUEUED = 1;
/** Its turn has come. It may stand in the queue twice, if a better link to it turned up. */
export const TAKEN = 2;
/** It waits to be recorded as not followed, unless a link without nofollow turns up. */
export const HELD = 4;
/** It brought something new, or led to a page that did. */
export const YIELDED = 8;
/** A page with content of its own links to it. */
export const ENDORSED = 16;
/** It was not requested, since its kind has stopped yielding. */
export const CUT = 32;
/** A link to it asks for confirmation or names a method. */
export const ACTS = 64;
/** A visitor can click a link to it: it is more than a guess from a script. */
export const CLICKABLE = 128;
/** It was left out last time, and is asked for only when its turn in the rotation comes. */
export const RESTING = 256;
/** Something speaks for a request tonight, whatever its kind has brought so far. */
export const WANTED = 512;
/** A link gave it a name that no other URL had. */
export const NAMED = 1024;

/** Two bytes for each URL id. */
export class Marks {
  #bits = new Uint16Array(4096);

  has(id: number, bits: number): boolean {
    return id < this.#bits.length && ((this.#bits[id] as number) & bits) !== 0;
  }

  /** Sets bits, and returns the ones that were set before. */
  add(id: number, bits: number): number {
    if (id >= this.#bits.length) {
      const grown = new Uint16Array(id * 2);
      grown.set(this.#bits);
      this.#bits = grown;
    }
    const before = this.#bits[id] as number;
    this.#bits[id] = before | bits;
    return before;
  }

  remove(id: number, bits: number): void {
    this.#bits[id] = (this.#bits[id] as number) & ~bits;
  }
}
