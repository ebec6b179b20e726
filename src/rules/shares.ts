/** Counts in how many of up to 65,535 lists each number stands, without making a Set of each list. */
export class Shares {
  /** The count, and in the lower half the last list that had the number. */
  readonly #entries = new Map<number, number>();
  #lists = 0;

  add(list: number[]): void {
    const nth = ++this.#lists;
    for (const value of list) {
      const entry = this.#entries.get(value) ?? 0;
      if ((entry & 0xffff) !== nth) this.#entries.set(value, (((entry >>> 16) + 1) << 16) | nth);
    }
  }

  inAtLeast(lists: number): Set<number> {
    const found = new Set<number>();
    this.#entries.forEach((entry, value) => {
      if (entry >>> 16 >= lists) found.add(value);
    });
    return found;
  }
}
