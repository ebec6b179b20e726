/** What the walk knows of each URL, as bits. */

/** It is in the queue or has been visited. */
export const QUEUED = 1;
/** Its turn has come. It may stand in the queue twice, if a better link to it turned up. */
export const TAKEN = 2;
/** It waits to be recorded as not followed, unless a link without nofollow turns up. */
export const HELD = 4;
/** A page links to it, and not only a sitemap or a feed. */
export const LINKED = 8;
/** The link to it is new tonight, or has a new label. */
export const FRESH = 16;
/** It has not been requested, and waits for the next round. */
export const WAITING = 32;
/** A link to it asks for confirmation or names a method. */
export const ACTS = 64;
/** A visitor can click a link to it: it is more than a guess from a script. */
export const CLICKABLE = 128;
/** It was left out last time, and keeps what it answered then until there is a reason to ask again. */
export const RESTING = 256;
/** It is to be requested tonight, whatever its kind has brought. */
export const WANTED = 512;
/** It was left out last time, and is asked for again as a sample of its kind. */
export const SAMPLED = 1024;
/** Its address or a link's label has a verb that may as well be a name. */
export const DOUBTFUL = 2048;
/** On an earlier night its kind only redirected back. */
export const BOUNCED = 4096;
/** A round has decided that it is requested. */
export const RELEASED = 8192;

/** Two bytes for each URL id. */
export class Marks {
  #bits = new Uint16Array(4096);

  has(id: number, bits: number): boolean {
    return id < this.#bits.length && ((this.#bits[id] as number) & bits) !== 0;
  }

  /** Whether any URL has one of these bits. */
  any(bits: number): boolean {
    return this.#bits.some((own) => own & bits);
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
