import type { Reason } from '../model.js';
import { Sorter } from '../store/sorter.js';
import type { Witness } from './read/part.js';

/** All that is known of one key. */
export interface Tallied {
  key: string;
  hits: number;
  /** The witness that says most for it being a page. Undefined if no file names it. */
  witness: Witness | undefined;
  /** Null if it is listed, and undefined if the crawl never saw it. */
  reason: Reason | null | undefined;
}

/** The marks sort in this order, so of each sort the last line of a key stands. */
const MARKS: Record<Witness, string> = { log: 'a', export: 'b', list: 'c' };
const WITNESSES = Object.fromEntries(Object.entries(MARKS).map(([witness, mark]) => [mark, witness as Witness]));
const [LEFT_OUT, LISTED] = ['x', 'y'];

const MOST_COUNTED = 50_000;

/** Adds up hits for more keys than memory should hold, and joins them with the sitemap's, by sorting lines on disk. */
export class Tally {
  readonly #sorter = new Sorter();
  /** A log names the same pages again and again. Where it does not, counting them first is only a cost. */
  #counts = new Map<string, { hits: number }>();
  #counted = 0;
  /** So many more lines go uncounted, after a stretch with few repeats. */
  #passes = 0;

  add(key: string, hits: number, witness: Witness): void {
    if (witness !== 'log' || this.#passes-- > 0) this.#sorter.add(`${key} ${MARKS[witness]}${hits}`);
    else this.#count(key, hits);
  }

  #count(key: string, hits: number): void {
    this.#counted++;
    const known = this.#counts.get(key);
    if (known) known.hits += hits;
    // A copy, since a slice of a file's chunk would keep all of the chunk alive.
    else if (this.#counts.set(` ${key}`.slice(1), { hits }).size === MOST_COUNTED) this.#flush();
  }

  addFate(key: string, reason: Reason | null): void {
    this.#sorter.add(`${key} ${reason === null ? LISTED : LEFT_OUT + reason}`);
  }

  #flush(): void {
    for (const [key, { hits }] of this.#counts) this.#sorter.add(`${key} ${MARKS.log}${hits}`);
    this.#passes = this.#counted < MOST_COUNTED * 1.25 ? MOST_COUNTED * 10 : 0;
    this.#counts = new Map();
    this.#counted = 0;
  }

  /** In the order of their keys. */
  *each(): Generator<Tallied> {
    this.#flush();
    let entry: Tallied | undefined;
    for (const line of this.#sorter.sorted()) {
      const gap = line.indexOf(' ');
      const [key, mark, value] = [line.slice(0, gap), line[gap + 1] as string, line.slice(gap + 2)];
      if (entry?.key !== key) {
        if (entry) yield entry;
        entry = { key, hits: 0, witness: undefined, reason: undefined };
      }
      if (mark >= LEFT_OUT) entry.reason = mark === LISTED ? null : (value as Reason);
      else {
        entry.hits += Number(value);
        entry.witness = WITNESSES[mark];
      }
    }
    if (entry) yield entry;
  }

  close(): void {
    this.#sorter.close();
  }
}
