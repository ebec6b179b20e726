/** What the walk knows of each URL, as bits. */

/** It is in the queue or has been visited. */
export const QUEUED = 1;
/** It waits to be recorded as not followed, unless a better link to it turns up. */
export const HELD = 2;
/** A page that brought something new links to it. */
export const VOUCHED = 4;
/** It brought something new, or led to a page that did. */
export const FRESH = 8;
/** It was cut as part of a trap. */
export const CUT = 16;
/** It is a duplicate that a duplicate led to, so its links are not followed. */
export const STOPPED = 32;
/** Its address has grown by a step that its page repeats for ever. */
export const LOOPING = 64;
/** It is one of the endlessly many pages of a row. */
export const FILLER = 128;

/** One byte for each URL id. */
export class Marks {
  #bytes = new Uint8Array(4096);

  has(id: number, bits: number): boolean {
    return id < this.#bytes.length && ((this.#bytes[id] as number) & bits) !== 0;
  }

  /** Sets bits, and returns the ones that were set before. */
  add(id: number, bits: number): number {
    if (id >= this.#bytes.length) {
      const bytes = new Uint8Array(id * 2);
      bytes.set(this.#bytes);
      this.#bytes = bytes;
    }
    const before = this.#bytes[id] as number;
    this.#bytes[id] = before | bits;
    return before;
  }

  remove(id: number, bits: number): void {
    this.#bytes[id] = (this.#bytes[id] as number) & ~bits;
  }
}
