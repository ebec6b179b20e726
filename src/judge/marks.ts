/** A set of URL ids, at a bit each. */
export class Ids {
  #words = new Int32Array(32);

  has(id: number): boolean {
    return id >>> 5 < this.#words.length && ((this.#words[id >>> 5] as number) & (1 << id)) !== 0;
  }

  /** Whether it was missing. */
  add(id: number): boolean {
    if (this.has(id)) return false;
    const words = this.#words;
    if (id >>> 5 >= words.length) this.#words = new Int32Array(id >>> 4).map((_, i) => words[i] ?? 0);
    (this.#words[id >>> 5] as number) |= 1 << id;
    return true;
  }

  /** Whether it was there. */
  delete(id: number): boolean {
    if (!this.has(id)) return false;
    (this.#words[id >>> 5] as number) ^= 1 << id;
    return true;
  }

  isEmpty = (): boolean => !this.#words.some(Boolean);

  *[Symbol.iterator](): Generator<number> {
    for (let id = 0; id < this.#words.length * 32; id++) if (this.has(id)) yield id;
  }
}

/** What the walk knows of each URL. */
export class Marks {
  /** It is in the queue or has been visited. */
  readonly queued = new Ids();
  /** Its turn has come. It may stand in the queue twice, if a better link to it turned up. */
  readonly taken = new Ids();
  /** It waits to be recorded as not followed, unless a link without nofollow turns up. */
  readonly held = new Ids();
  /** A page links to it, and not only a sitemap or a feed. */
  readonly linked = new Ids();
  /** The link to it is new tonight, or has a new label. */
  readonly fresh = new Ids();
  /** It has not been requested, and waits for the next round. */
  readonly waiting = new Ids();
  /** A link to it asks for confirmation or names a method. */
  readonly acts = new Ids();
  /** A visitor can click a link to it: it is more than a guess from a script. */
  readonly clickable = new Ids();
  /** It was left out last time, and keeps what it answered then until there is a reason to ask again. */
  readonly resting = new Ids();
  /** It is to be requested tonight, whatever its kind has brought. */
  readonly wanted = new Ids();
  /** It was left out last time, and is asked for again as a sample of its kind. */
  readonly sampled = new Ids();
  /** Its address or a link's label has a verb that may as well be a name. */
  readonly doubtful = new Ids();
  /** On an earlier night its kind only redirected back. */
  readonly bounced = new Ids();
  /** A round has decided that it is requested. */
  readonly released = new Ids();
}
