import type { Reason } from '../model.js';
import type { Db, Statement } from './database.js';
import { findMoves } from './moves.js';
import { CHANGES, HAS_HAD_TURN, TROUBLES } from './tally.js';

/** A URL's fate in one word. `waiting` is for a crawl that has not ended. */
export type Verdict = 'listed' | 'waiting' | Reason;

const CONDITIONS = { requested: `p.outcome != 'skipped'`, ...TROUBLES, ...CHANGES };

/** What else is true of a URL, a bit each. */
export const MARK = Object.fromEntries(Object.keys(CONDITIONS).map((name, i) => [name, 1 << i])) as Record<
  keyof typeof CONDITIONS,
  number
>;

const SLICE = 5_000;

export type Visitor = (id: number, key: string, verdict: Verdict) => void;

export interface OutlineOf {
  run: number;
  /** The run that it is compared with. */
  base?: number | undefined;
  /** Its queue counts too. */
  isUnfinished?: boolean | undefined;
}

/**
 * Just enough of each URL of a run to count it, in arrays by id: eight bytes a URL. Rows cross from SQLite a slice at a
 * time as JSON, which is several times as fast as one by one.
 */
export class Outline {
  readonly marks: Uint16Array;
  /** Clicks from the homepage; -1 if no links lead to it. */
  readonly depths: Int32Array;
  /** An index into `#verdicts`, where 0 is a URL that the run does not have. */
  readonly #codes: Uint16Array;
  readonly #verdicts: (Verdict | undefined)[] = [undefined];
  readonly #db: Db;
  #selectKeys: Statement<string[]> | undefined;

  constructor(db: Db, { run, base, isUnfinished }: OutlineOf) {
    this.#db = db;
    const size = (db.prepare<[], number>('SELECT coalesce(max(id), 0) FROM url').pluck().get() as number) + 1;
    this.#codes = new Uint16Array(size);
    this.marks = new Uint16Array(size);
    this.depths = new Int32Array(size).fill(-1);
    if (isUnfinished)
      for (const id of db.prepare<[], number>('SELECT url FROM frontier').pluck().iterate()) this.set(id, 'waiting');
    if (base !== undefined) findMoves(db, run, base);
    const marks = Object.entries(CONDITIONS)
      .filter(([name]) => base !== undefined || !(name in CHANGES))
      .map(([name, condition]) => `(CASE WHEN ${condition} THEN ${MARK[name as keyof typeof MARK]} ELSE 0 END)`);
    // Nearly every page of a night is in good health and as it was, and needs only the first condition.
    const isSame =
      base === undefined ? 'TRUE' : 'old.url IS NOT NULL AND old.reason IS p.reason AND old.lastmod IS p.lastmod';
    const isWell = `p.outcome IN ('ok', 'skipped') AND iif(p.reason IS NULL, p.depth IS NOT NULL, p.reason NOT IN ('soft 404', 'redirect'))`;
    const bits = `CASE WHEN ${isWell} AND ${isSame} THEN ${marks[0]} ELSE ${marks.join(' + ')} END`;
    const select = db.prepare<[number, number], string[]>(
      `SELECT json_group_array(p.url), json_group_array(p.reason), json_group_array(p.depth), json_group_array(${bits})
       FROM page p ${base === undefined ? '' : `LEFT JOIN page old ON old.run = ${base} AND old.url = p.url`}
       WHERE p.run = ${run} AND ${HAS_HAD_TURN} AND p.url >= ? AND p.url < ?`,
    );
    for (let from = 0; from < size; from += SLICE) {
      const columns = select.raw().get(from, from + SLICE) as string[];
      const [ids, reasons, depths, marked] = columns.map((json) => JSON.parse(json));
      for (let i = 0; i < ids.length; i++) {
        this.set(ids[i], reasons[i] ?? 'listed');
        this.depths[ids[i]] = depths[i] ?? -1;
        this.marks[ids[i]] = marked[i];
      }
    }
  }

  /** One more than the highest id. */
  get size(): number {
    return this.#codes.length;
  }

  /** Undefined for a URL that the run does not have. */
  verdictOf(id: number): Verdict | undefined {
    return this.#verdicts[this.#codes[id] ?? 0];
  }

  /** Changes this copy, and not storage. */
  set(id: number, verdict: Verdict | undefined): void {
    const code = this.#verdicts.indexOf(verdict);
    this.#codes[id] = code < 0 ? this.#verdicts.push(verdict) - 1 : code;
  }

  has(id: number, mark: number): boolean {
    return ((this.marks[id] as number) & mark) !== 0;
  }

  count(verdict: Verdict): number {
    const code = this.#verdicts.indexOf(verdict);
    return code < 0 ? 0 : this.#codes.reduce((sum, own) => sum + Number(own === code), 0);
  }

  /** Calls `visit` for each URL from the key `first` to `last`, in the order of their keys. It may use the database. */
  each(visit: Visitor, first = '', last = '\uffff'): void {
    this.#selectKeys ??= this.#db.prepare<unknown[], string[]>(
      `SELECT json_group_array(id), json_group_array(key) FROM (SELECT id, key FROM url WHERE key >= ? AND key <= ? ORDER BY key LIMIT ${SLICE})`,
    );
    for (let from: string | undefined = first; from !== undefined; ) {
      const columns = this.#selectKeys.raw().get(from, last) as [string, string];
      const [ids, keys]: [number[], string[]] = [JSON.parse(columns[0]), JSON.parse(columns[1])];
      for (let i = 0; i < ids.length; i++) {
        const verdict = this.verdictOf(ids[i] as number);
        if (verdict) visit(ids[i] as number, keys[i] as string, verdict);
      }
      from = keys.length === SLICE ? `${keys.at(-1)}\x01` : undefined;
    }
  }
}
