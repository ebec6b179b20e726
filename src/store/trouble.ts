import { MAX_REDIRECTS } from '../limits.js';
import type { Loss } from '../rules/guard.js';
import { LOSS_IS_REAL } from '../rules/guard.js';
import type { Db } from './database.js';
import { isOnTrial } from './growth.js';
import { countListed } from './listed.js';
import { findMoves } from './moves.js';

/** The reasons that are crawlmap's own judgement of a page's worth. */
const VERDICTS = `('view', 'blank', 'duplicate', 'soft 404')`;
/** Those of them that rest on a proof. */
const PROOFS = `('view', 'blank', 'duplicate')`;
/** Of the contents `c` and `was`: the part of a stamp before its dot is what the fingerprint depends on. */
const SAME_EXTRACTOR = `(substr(c.stamp, 1, instr(c.stamp, '.')) = substr(was.stamp, 1, instr(was.stamp, '.')))`;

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

  /** The published HTML pages that answer in other words than they did, and how many pages are published. */
  reworded(run: number, base: number): { published: number; ids: number[] } {
    const ids = this.#db
      .prepare<[], number>(
        `SELECT p.url FROM page old JOIN page p ON p.run = ${run} AND p.url = old.url AND p.content != old.content
           JOIN content c ON c.id = p.content JOIN content was ON was.id = old.content
         WHERE old.run = ${base} AND old.reason IS NULL AND p.outcome = 'ok' AND (p.reason IS NULL OR p.reason IN ${VERDICTS})
           AND c.kind = 'page' AND c.shape_hash != was.shape_hash AND ${SAME_EXTRACTOR}`,
      )
      .pluck()
      .all();
    return { published: ids.length > 0 ? countListed(this.#db, base) : 0, ids };
  }

  /**
   * Compares a run with the published one. What it finds waits in a temporary table for `record`. `hasLasted` tells
   * whether a loss that the run with this start first saw is old enough to be real.
   */
  measure(run: number, base: number, startedAt: number, hasLasted: (since: number) => boolean): Loss {
    const db = this.#db;
    db.exec(`
      DROP TABLE IF EXISTS temp.loss;
      CREATE TEMP TABLE loss (url INTEGER PRIMARY KEY, reason TEXT, goes, failed, tried);
      INSERT INTO loss
        SELECT old.url, coalesce(p.reason, iif(p.status = 200, 'error page', p.status), 'no reply'), p.reason IS NOT NULL,
          p.outcome = 'failed', p.outcome = 'skipped' OR p.checked_at >= ${startedAt}
        FROM page old JOIN page p ON p.run = ${run} AND p.url = old.url
        WHERE old.run = ${base} AND old.reason IS NULL AND (p.reason IS NOT NULL OR p.outcome = 'failed')`);
    let excused = 0;
    if (db.prepare('SELECT 1 FROM loss LIMIT 1').get()) {
      findMoves(db, run, base);
      db.exec('DELETE FROM loss WHERE url IN (SELECT url FROM moved)');
      const dropGrowth = `DELETE FROM loss WHERE goes AND url IN (SELECT url FROM growth WHERE ${isOnTrial(startedAt)})`;
      excused = this.#dropProved(run, base) + db.prepare(dropGrowth).run().changes;
    }

    const starts = db.prepare<[], number>('SELECT DISTINCT since FROM trouble').pluck().all();
    const isReal = `coalesce(t.runs + l.tried >= ${LOSS_IS_REAL.runs} AND t.since IN (${starts.filter(hasLasted)}), FALSE)`;
    const groups = db
      .prepare<[], { reason: string; goes: number; isReal: number; count: number }>(
        `SELECT l.reason, l.goes, ${isReal} AS isReal, count(*) AS count FROM loss l LEFT JOIN trouble t USING (url)
         GROUP BY 1, 2, 3 ORDER BY count DESC, 1`,
      )
      .all();
    return {
      published: countListed(this.#db, base),
      excused,
      redirected: this.#countRedirected(run),
      groups: groups.map((group) => ({
        reason: String(group.reason).replace(/\.0$/, ''),
        goes: group.goes === 1,
        isReal: group.isReal === 1,
        count: group.count,
      })),
    };
  }

  /** A page that is as it was, and that goes on a proof, is not lost. Gives their number. */
  #dropProved(run: number, base: number): number {
    const judged = `loss l JOIN page p ON p.run = ${run} AND p.url = l.url JOIN page old ON old.run = ${base} AND old.url = l.url
      LEFT JOIN content c ON c.id = p.content LEFT JOIN content was ON was.id = old.content
      WHERE p.outcome = 'ok' AND p.reason IN ${PROOFS}`;
    // Across extractors only titles can be compared. If most have changed, a bad night has met the upgrade.
    const keepsTitles = `(SELECT avg(c.title IS was.title) >= 0.5 FROM ${judged} AND NOT ${SAME_EXTRACTOR})`;
    return this.#db
      .prepare(
        `DELETE FROM loss WHERE url IN (SELECT l.url FROM ${judged} AND (c.shape_hash = was.shape_hash
           OR (NOT ${SAME_EXTRACTOR} AND (c.title IS was.title OR ${keepsTitles}))))`,
      )
      .run().changes;
  }

  /** The lost pages whose redirects, of any kind, end on a listed page that no other lost page leads to. */
  #countRedirected(run: number): number {
    return this.#db
      .prepare<[], number>(
        `WITH RECURSIVE hop (url, hops) AS (
           SELECT url, 0 FROM loss WHERE reason = 'redirect' UNION ALL
           SELECT p.target, hop.hops + 1 FROM hop CROSS JOIN page p ON p.run = ${run} AND p.url = hop.url
           WHERE p.reason = 'redirect' AND hop.hops < ${MAX_REDIRECTS})
         SELECT count(*) FROM (SELECT 1 FROM hop CROSS JOIN page p ON p.run = ${run} AND p.url = hop.url
           WHERE p.reason IS NULL GROUP BY p.url HAVING count(*) = 1)`,
      )
      .pluck()
      .get() as number;
  }

  /** Counts the run that was last measured. Call it in the transaction that ends the run, so that it counts once. */
  record(startedAt: number): void {
    this.#db.exec(`
      DELETE FROM trouble WHERE url NOT IN (SELECT url FROM loss);
      INSERT INTO trouble SELECT url, 1, failed, ${startedAt} FROM loss WHERE tried
        ON CONFLICT (url) DO UPDATE SET runs = runs + 1, failures = iif(excluded.failures, failures + 1, 0)`);
  }
}
