import { MAX_REDIRECTS } from '../limits.js';
import type { Loss } from '../rules/guard.js';
import { LOSS_IS_REAL } from '../rules/guard.js';
import type { Db } from './database.js';

/** For each published URL that is failing or would go: for how many runs, and since when. */
export class Trouble {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  /** Failed runs in a row, before this one. */
  failures(id: number): number {
    return this.#db.prepare<[number], number>('SELECT failures FROM trouble WHERE url = ?').pluck().get(id) ?? 0;
  }

  /** The pages that show the same error text as they did in the run `base`, however few they now are. */
  stillInError(run: number, base: number): number[] {
    return this.#db
      .prepare<[], number>(
        `SELECT p.url FROM page old CROSS JOIN page p ON p.run = ${run} AND p.url = old.url JOIN content c ON c.id = p.content
         WHERE old.run = ${base} AND old.outcome = 'failed' AND p.outcome = 'ok' AND c.shape_hash = old.served ->> 'errorShape'`,
      )
      .pluck()
      .all();
  }

  /** Compares a run with the published one. What it finds waits in a temporary table for `record`. */
  measure(run: number, base: number, startedAt: number, now: number): Loss {
    const db = this.#db;
    db.exec(`
      DROP TABLE IF EXISTS temp.loss;
      CREATE TEMP TABLE loss (url INTEGER PRIMARY KEY, reason TEXT, goes, failed, tried, moved_to);
      INSERT INTO loss
        SELECT old.url, coalesce(p.reason, iif(p.status = 200, 'error page', p.status), 'no reply'), p.reason IS NOT NULL,
          p.outcome = 'failed', p.outcome = 'skipped' OR p.checked_at >= ${startedAt},
          iif(p.reason = 'session id' OR (p.reason = 'redirect' AND p.status NOT IN (302, 303, 307)), p.target, NULL)
        FROM page old JOIN page p ON p.run = ${run} AND p.url = old.url
        WHERE old.run = ${base} AND old.reason IS NULL AND (p.reason IS NOT NULL OR p.outcome = 'failed')`);
    this.#dropMoved(run);
    const isReal = `coalesce(t.runs + l.tried >= ${LOSS_IS_REAL.runs} AND t.since <= ${now - LOSS_IS_REAL.ms}, FALSE)`;
    const groups = db
      .prepare<[], { reason: string; goes: number; isReal: number; count: number }>(
        `SELECT l.reason, l.goes, ${isReal} AS isReal, count(*) AS count FROM loss l LEFT JOIN trouble t USING (url)
         GROUP BY 1, 2, 3 ORDER BY count DESC, 1`,
      )
      .all();
    const countListed = db
      .prepare<[number], number>('SELECT count(*) FROM page WHERE run = ? AND reason IS NULL')
      .pluck();
    return {
      published: countListed.get(base) as number,
      groups: groups.map((group) => ({
        reason: String(group.reason).replace(/\.0$/, ''),
        goes: group.goes === 1,
        isReal: group.isReal === 1,
        count: group.count,
      })),
    };
  }

  /** A page has moved if its permanent redirects end on a listed page that no other lost page leads to. */
  #dropMoved(run: number): void {
    const step = this.#db.prepare(`
      UPDATE loss SET moved_to = p.target FROM page p
      WHERE p.run = ${run} AND p.url = loss.moved_to AND p.reason = 'redirect' AND p.status NOT IN (302, 303, 307)`);
    for (let hops = 0; hops < MAX_REDIRECTS && step.run().changes > 0; ) hops++;
    this.#db.exec(`
      DELETE FROM loss WHERE moved_to IN (
        SELECT l.moved_to FROM loss l JOIN page p ON p.run = ${run} AND p.url = l.moved_to AND p.reason IS NULL
        GROUP BY l.moved_to HAVING count(*) = 1)`);
  }

  /** Counts the run that was last measured. Call it in the transaction that ends the run, so that it counts once. */
  record(startedAt: number): void {
    this.#db.exec(`
      DELETE FROM trouble WHERE url NOT IN (SELECT url FROM loss);
      INSERT INTO trouble SELECT url, 1, failed, ${startedAt} FROM loss WHERE tried
        ON CONFLICT (url) DO UPDATE SET runs = runs + 1, failures = iif(excluded.failures, failures + 1, 0)`);
  }
}
