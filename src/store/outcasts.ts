import type { Reason } from '../model.js';
import type { Db, Statement } from './database.js';

/** What one run did not list, read in order to choose which of it to ask for again. */
export class Outcasts {
  readonly #db: Db;
  readonly #run: number;
  readonly #referrer: Statement<number | null>;

  constructor(db: Db, run: number) {
    this.#db = db;
    this.#run = run;
    this.#referrer = db
      .prepare<unknown[], number | null>(`SELECT referrer FROM page WHERE run = ${run} AND url = ?`)
      .pluck();
  }

  referrerOf(id: number): number | null {
    return this.#referrer.get(id) ?? null;
  }

  /** The URLs that are not listed, and are the way to a page that is. One that only names it as its canonical shows no more than that page. */
  waysIn(): number[] {
    return this.#db
      .prepare<[], number>(
        `SELECT DISTINCT way.url FROM page p CROSS JOIN page way ON way.run = p.run AND way.url = p.referrer
         WHERE p.run = ${this.#run} AND p.reason IS NULL AND way.reason IS NOT NULL
           AND NOT (way.reason = 'canonical' AND way.target = p.url)`,
      )
      .pluck()
      .all();
  }

  /** Some of the pages through which listed pages are found. */
  sources(most: number): string[] {
    return this.#db
      .prepare<[number], string>(
        `SELECT key FROM url WHERE id IN (
           SELECT DISTINCT referrer FROM page WHERE run = ${this.#run} AND reason IS NULL LIMIT ?)`,
      )
      .pluck()
      .all(most);
  }

  /** The pages that were read and had nothing of their own, the nearest to the homepage first. */
  empties(most: number): [id: number, key: string][] {
    return this.#db
      .prepare<[number], [number, string]>(
        `SELECT p.url, u.key FROM page p CROSS JOIN url u ON u.id = p.url
         WHERE p.run = ${this.#run} AND p.outcome = 'ok' AND p.reason IN ('blank', 'trap', 'view') AND p.depth IS NOT NULL
         ORDER BY p.depth, p.url LIMIT ?`,
      )
      .raw()
      .all(most);
  }

  countListed(): number {
    return this.#db
      .prepare<[], number>(`SELECT count(*) FROM page WHERE run = ${this.#run} AND reason IS NULL`)
      .pluck()
      .get() as number;
  }

  /** Those with one of these reasons that something links to, unchecked for longest first. The database is busy until the last is read. */
  each(reasons: Reason[]): IterableIterator<[id: number, key: string, checkedAt: number, isUntried: 0 | 1]> {
    return this.#db
      .prepare<[string], [number, string, number, 0 | 1]>(
        `SELECT p.url, u.key, coalesce(p.checked_at, 0), p.outcome = 'skipped' FROM page p CROSS JOIN url u ON u.id = p.url
         WHERE p.run = ${this.#run} AND p.reason IN (SELECT value FROM json_each(?))
           AND (p.outcome != 'skipped' OR (p.reason = 'view' AND p.idle_since IS NULL))
         ORDER BY p.checked_at, p.url`,
      )
      .raw()
      .iterate(JSON.stringify(reasons));
  }
}
