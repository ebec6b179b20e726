/** In a table that grows no more, a key is looked for in this many slots in a row, which lie in one or two lines of the processor's cache. */
const REACH = 6;
const FIRST_SLOTS = 1024;
const LARGE_CELLS = 1 << 20;

const firstCell = (key: number, mask: number): number => (Math.imul(key, 0x9e3779b1) >>> 7) & mask & ~1;

/**
 * A map from 32-bit hashes to integers other than zero, at 8 bytes a slot. It grows up to `mostSlots`, a power of two,
 * and from then on a new key may push out an old one. Its users take a forgotten key for a new one, which errs toward
 * fetching and listing.
 */
export class Table {
  #cells = new Int32Array(2 * FIRST_SLOTS);
  #size = 0;
  /** While it grows it is at most half full, so every key finds a cell. */
  #reach = 1 << 29;
  readonly #mostSlots: number;

  constructor(mostSlots = 1 << 21) {
    this.#mostSlots = mostSlots;
    if (mostSlots <= FIRST_SLOTS) this.#reach = REACH;
  }

  /** The key's cell, else a free one, else -1. */
  #cellOf(key: number): number {
    const cells = this.#cells;
    const mask = cells.length - 1;
    let cell = firstCell(key, mask);
    for (let tried = 0; tried < this.#reach; tried++, cell = (cell + 2) & mask) {
      if (cells[cell] === key || cells[cell + 1] === 0) return cell;
    }
    return -1;
  }

  /** Zero if absent. */
  get(key: number): number {
    const cell = this.#cellOf(key);
    return cell < 0 ? 0 : (this.#cells[cell + 1] as number);
  }

  set(key: number, value: number): void {
    this.#setAt(this.#cellOf(key), key, value);
  }

  /** Sets a key only if it is absent, in one look-up. Gives the value that it had. */
  claim(key: number, value: number): number {
    const cell = this.#cellOf(key);
    const had = cell < 0 ? 0 : (this.#cells[cell + 1] as number);
    if (had === 0) this.#setAt(cell, key, value);
    return had;
  }

  #setAt(found: number, key: number, value: number): void {
    let cell = found;
    if (cell < 0 || this.#cells[cell + 1] === 0) {
      if (this.#size * 4 > this.#cells.length && this.#cells.length < this.#mostSlots * 2) {
        this.#grow();
        this.set(key, value);
        return;
      }
      if (cell < 0) cell = this.#lightest(key);
      this.#size++;
    }
    this.#cells[cell] = key;
    this.#cells[cell + 1] = value;
  }

  *values(): Generator<number> {
    for (let cell = 1; cell < this.#cells.length; cell += 2)
      if (this.#cells[cell] !== 0) yield this.#cells[cell] as number;
  }

  /** Empties it. A large one gives its memory back at the next minor collection, though that slows every typed array from then on. */
  clear(): void {
    if (this.#cells.length > LARGE_CELLS) structuredClone(this.#cells.buffer, { transfer: [this.#cells.buffer] });
    this.#cells = new Int32Array(2 * FIRST_SLOTS);
    this.#size = 0;
    this.#reach = this.#mostSlots <= FIRST_SLOTS ? REACH : 1 << 29;
  }

  /** Gives the new count. */
  add(key: number): number {
    const count = this.get(key) + 1;
    this.set(key, count);
    return count;
  }

  /** Of the cells that a key may have, the one with the least value, so that high counts last. */
  #lightest(key: number): number {
    const cells = this.#cells;
    const mask = cells.length - 1;
    const first = firstCell(key, mask);
    let best = first;
    for (let i = 1; i < REACH; i++) {
      const cell = (first + i * 2) & mask;
      if ((cells[cell + 1] as number) >>> 0 < (cells[best + 1] as number) >>> 0) best = cell;
    }
    return best;
  }

  #grow(): void {
    const old = this.#cells;
    // The allocator keeps what the smaller tables had, so the last step is a long one.
    this.#cells = new Int32Array(Math.min(old.length * (old.length < 1 << 19 ? 4 : 8), this.#mostSlots * 2));
    if (this.#cells.length === this.#mostSlots * 2) this.#reach = REACH;
    this.#size = 0;
    for (let cell = 0; cell < old.length; cell += 2)
      if (old[cell + 1] !== 0) this.set(old[cell] as number, old[cell + 1] as number);
  }
}
