import { GROWTH_TRIAL_MS } from '../rules/guard.js';
import type { Db } from './database.js';
import { findMoves } from './moves.js';

/** The URLs that came in a sudden growth, and are not missed if they soon go again. */
export class Growth {
  readonly #db: Db;
  /** The ids of the pages that a run newly lists, but for those that have moved there or were listed before. */
  readonly #added: string;

  /** Undefined where new URLs are to be expected, since the run `base` did not get to the end of the site. */
  static of(db: Db, run: number, base: number): Growth | undefined {
    if (
      db
        .prepare(`SELECT 1 FROM page WHERE run = ? AND reason = 'not reached' AND detail IS NOT '--max-depth' LIMIT 1`)
        .get(base)
    )
      return undefined;
    findMoves(db, run, base);
    return new Growth(db, run, base);
  }

  private constructor(db: Db, run: number, base: number) {
    this.#db = db;
    this.#added = `SELECT p.url FROM page p LEFT JOIN page old ON old.run = ${base} AND old.url = p.url
      WHERE p.run = ${run} AND p.reason IS NULL AND (old.url IS NULL OR (old.reason IS NOT NULL AND old.content IS NULL))
        AND p.url NOT IN (SELECT target FROM moved)`;
  }

  count(): number {
    return this.#db.prepare<[], number>(`SELECT count(*) FROM (${this.#added})`).pluck().get() as number;
  }

  /** The database is busy until the last is read. */
  keys(): IterableIterator<string> {
    return this.#db.prepare<[], string>(`SELECT key FROM url WHERE id IN (${this.#added})`).pluck().iterate();
  }

  /** Call it in the transaction that publishes the run. */
  record(since: number): void {
    this.#db.exec(`INSERT OR REPLACE INTO growth SELECT url, ${since} FROM (${this.#added})`);
  }
}

/** A condition on a row of `growth`: at `now` its URL may still go without being missed. */
export const isOnTrial = (now: number): string => `since >= ${now - GROWTH_TRIAL_MS}`;

/** Forgets the URLs that a published run does not list, and those that had outlasted their trial at the run before it. */
export function pruneGrowth(db: Db, run: number, before: number, now: number): void {
  db.exec(`
    DELETE FROM growth WHERE since < ${Math.min(before, now) - GROWTH_TRIAL_MS}
      OR NOT EXISTS (SELECT 1 FROM page WHERE run = ${run} AND url = growth.url AND reason IS NULL)`);
}
