/** A set of 32-bit integers for one page's worth of them. It is emptied at no cost, where a Set for each page costs as much as all else. */
export class Seen {
  /** Each number, and the round in which it was added. */
  #cells = new Int32Array(0);
  #mask = 0;
  #round = 0;

  /** Empties it, and makes room for `most` numbers. */
  clear(most: number): this {
    const length = 8 << (32 - Math.clz32(most));
    if (length > this.#cells.length) this.#cells = new Int32Array(length);
    this.#mask = length - 2;
    this.#round++;
    return this;
  }

  /** Adds a number, and says whether it is new. */
  isNew(number: number): boolean {
    const cells = this.#cells;
    let cell = (Math.imul(number, 0x9e3779b1) >>> 8) & this.#mask;
    for (; cells[cell + 1] === this.#round; cell = (cell + 2) & this.#mask) if (cells[cell] === number) return false;
    cells[cell] = number;
    cells[cell + 1] = this.#round;
    return true;
  }
}
