import type { Content } from '../model.js';
import { FLAG_BITS, LONG, shapesOf } from './blocks.js';
import { isVariation, narrowPattern, WHOLE_SITE, widePattern } from './families.js';
import { mix } from './hash.js';

/** Pages in a row that brought nothing new, before a narrow pattern, a wide one and the whole site are cut. */
export const TRAP_LIMITS = [100, 300, 1_000] as const;

/** A link from a page that brought something new is never cut. So much credit lets its links pass too, and theirs. */
export const FULL_CREDIT = 3;

export const creditThrough = (referrerCredit: number, from: string, to: string): number =>
  referrerCredit > 1 && !isVariation(from, to) ? referrerCredit - 1 : 0;

const MOST_PATTERNS = 50_000;

/** The shapes of block that a run has met, in 8 MB. When it is crowded it forgets, which errs toward crawling on. */
export class SeenShapes {
  readonly #slots = new Int32Array(1 << 21);

  has(shape: number): boolean {
    return this.#slots[shape >>> 11] === shape;
  }

  #isNew(shape: number): boolean {
    const slot = shape >>> 11;
    if (this.#slots[slot] === shape) return false;
    this.#slots[slot] = shape;
    return true;
  }

  /** Takes in a page, and counts its new blocks. `before` is what the page held when it was last read. */
  newIn({ blocks }: Content, before?: Content | null): { all: number; long: number } {
    const old = before && before.blocks !== blocks ? shapesOf(before.blocks) : undefined;
    const found = { all: 0, long: 0 };
    for (let i = 1; i < blocks.length; i += 2) {
      const flagged = blocks[i] as number;
      const shape = flagged & ~FLAG_BITS;
      if (!this.#isNew(shape) || before?.blocks === blocks || old?.has(shape)) continue;
      found.all++;
      if (flagged & LONG) found.long++;
    }
    return found;
  }

  /** The same for a feed or a sitemap, whose entries are its content. One new link may be only its next page. */
  namesNew({ links }: Content): boolean {
    let found = 0;
    for (const id of links) if (this.#isNew(mix(id, 0x5bd1e995) & ~FLAG_BITS)) found++;
    return found > 1;
  }
}

/** Counts pages that bring nothing new, by pattern, and says which links are cut. */
export class Traps {
  readonly #folder: string;
  /** Cut by the last published run. They stay cut, so that a trap does not grow from night to night. */
  readonly #inherited: Set<string>;
  readonly #staleInARow = new Map<string, number>();
  #hasCut: boolean;

  constructor(folder: string, inherited: string[]) {
    this.#folder = folder;
    this.#inherited = new Set(inherited);
    this.#hasCut = inherited.length > 0;
  }

  get hasCut(): boolean {
    return this.#hasCut;
  }

  #patternsOf(key: string): string[] {
    return [narrowPattern(key), widePattern(key, this.#folder), WHOLE_SITE];
  }

  noteFresh(key: string): void {
    if (this.#staleInARow.size > 0) for (const pattern of this.#patternsOf(key)) this.#staleInARow.delete(pattern);
  }

  noteStale(key: string): void {
    if (this.#staleInARow.size > MOST_PATTERNS) {
      for (const [pattern, count] of this.#staleInARow) if (count < 10) this.#staleInARow.delete(pattern);
    }
    this.#patternsOf(key).forEach((pattern, level) => {
      const count = (this.#staleInARow.get(pattern) ?? 0) + 1;
      this.#staleInARow.set(pattern, count);
      if (count >= (TRAP_LIMITS[level] as number)) this.#hasCut = true;
    });
  }

  /** The narrowest pattern of this URL that is cut, from `level` on. */
  cutPattern(key: string, from = 0): string | undefined {
    if (!this.#hasCut) return undefined;
    return this.#patternsOf(key).find(
      (pattern, level) =>
        level >= from &&
        (this.#inherited.has(pattern) || (this.#staleInARow.get(pattern) ?? 0) >= (TRAP_LIMITS[level] as number)),
    );
  }

  /**
   * The pattern that cuts a link without credit, from a page that brought nothing new. Both ends must be in a trap.
   * `isFiller`: the page is known to be one of endlessly many, as a month is, although its own pattern is not cut yet.
   */
  cutting(from: string, to: string, isFiller: boolean): string | undefined {
    if (this.cutPattern(from) !== undefined) return this.cutPattern(to);
    return isFiller && this.cutPattern(to, 1) !== undefined ? this.cutPattern(to) : undefined;
  }
}
