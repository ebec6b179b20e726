/** Rows of unsigned 32-bit numbers, outside the JavaScript heap. A cell that was never set is 0. */
export class Rows<Column extends string> {
  length = 0;
  readonly #columns: readonly Column[];
  #cells: Uint32Array;

  constructor(columns: readonly Column[]) {
    this.#columns = columns;
    this.#cells = new Uint32Array(1024 * columns.length);
  }

  add(): number {
    if ((this.length + 1) * this.#columns.length > this.#cells.length) {
      const larger = new Uint32Array(this.#cells.length * 2);
      larger.set(this.#cells);
      this.#cells = larger;
    }
    return this.length++;
  }

  get(row: number, column: Column): number {
    return this.#cells[row * this.#columns.length + this.#columns.indexOf(column)] ?? 0;
  }

  set(row: number, column: Column, value: number): void {
    this.#cells[row * this.#columns.length + this.#columns.indexOf(column)] = value;
  }
}

/**
 * Numbers URLs from 0 in the order that they are first seen, keeping only a 64-bit hash of each. The odds that two of
 * a million different URLs share one are 1 in 37 million.
 */
export class UrlNumbers {
  readonly #hashes = new Rows(['low', 'high']);
  // Open addressing. A slot holds a URL's number plus one, so that 0 means free.
  #slots = new Uint32Array(2048);

  numberOf(url: string): number {
    let low = 0x811c9dc5;
    let high = 0x9e3779b9;
    for (let i = 0; i < url.length; i++) {
      const code = url.charCodeAt(i);
      // The multipliers are MurmurHash3's. The shifts carry high bits down to those that choose a slot.
      low = Math.imul(low ^ code, 0x85ebca6b);
      low ^= low >>> 15;
      high = Math.imul(high ^ code, 0xc2b2ae35);
      high ^= high >>> 13;
    }
    const slot = this.#find(low >>> 0, high >>> 0);
    const known = this.#slots[slot];
    if (known) return known - 1;

    const row = this.#hashes.add();
    this.#hashes.set(row, 'low', low);
    this.#hashes.set(row, 'high', high);
    this.#slots[slot] = row + 1;
    if (this.#hashes.length * 2 > this.#slots.length) this.#grow();
    return row;
  }

  /** The slot that holds this hash, or the free one where it belongs. */
  #find(low: number, high: number): number {
    const mask = this.#slots.length - 1;
    for (let slot = low & mask; ; slot = (slot + 1) & mask) {
      const held = this.#slots[slot];
      if (!held) return slot;
      if (this.#hashes.get(held - 1, 'low') === low && this.#hashes.get(held - 1, 'high') === high) return slot;
    }
  }

  #grow(): void {
    this.#slots = new Uint32Array(this.#slots.length * 2);
    for (let row = 0; row < this.#hashes.length; row++) {
      this.#slots[this.#find(this.#hashes.get(row, 'low'), this.#hashes.get(row, 'high'))] = row + 1;
    }
  }
}
