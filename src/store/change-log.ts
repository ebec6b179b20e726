import type { Changes } from '../summary.js';
import { type Db, fromJson } from './database.js';
import { type ChangeName, DIFFERENCES, type Fate, type Filter, reasonFilter } from './fates.js';
import { findMoves } from './moves.js';
import { pagesBeside } from './tally.js';

/** A URL as it was in the run that changed it. */
export type Change = Omit<Fate, 'id' | 'outcome' | 'targetId' | 'referrerId' | 'lastmodSource'> & {
  name: Logged;
  at: number;
};

type Totals = Record<'added' | 'removed' | 'changed', number>;

/** `removed` is `lost` and `moved` together. */
export type Logged = Exclude<ChangeName, 'removed'>;

/** What published crawls have changed. It outlives their pages, which the next night replaces. */
export class ChangeLog {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  /** Enters how a run differs from the run `base`, of which `changes` has the counts. */
  record(run: number, base: number, { added, removed, moved, changed, newlyBroken }: Changes): void {
    const counts: Record<Logged, number> = {
      added: added.count,
      lost: removed.count - moved.count,
      moved: moved.count,
      changed: changed.count,
      'newly-broken': newlyBroken.count,
    };
    const totals: Totals = { added: added.count, removed: removed.count, changed: changed.count };
    this.#db.prepare('UPDATE run SET changes = ? WHERE id = ?').run(JSON.stringify(totals), run);
    if (removed.count > 0) findMoves(this.#db, run, base);
    for (const name of Object.keys(counts) as Logged[])
      if (counts[name] > 0)
        this.#db.exec(
          `INSERT OR REPLACE INTO change SELECT p.run, '${name}', u.key, p.status, p.reason, p.detail,
             (SELECT key FROM url WHERE id = p.target), (SELECT key FROM url WHERE id = p.referrer), p.depth,
             (SELECT title FROM content WHERE id = p.content), p.lastmod
           FROM ${pagesBeside(base)} WHERE p.run = ${run} AND ${DIFFERENCES[name]}`,
        );
  }

  forget(before: number): void {
    this.#db
      .prepare('DELETE FROM change WHERE run < (SELECT coalesce(min(id), 1e15) FROM run WHERE active_at >= ?)')
      .run(before);
  }

  /** Null for a run that was not entered, such as a first crawl. */
  countsOf(run: number): Totals | null {
    const json = this.#db.prepare<[number], string | null>('SELECT changes FROM run WHERE id = ?').pluck().get(run);
    return json ? fromJson<Totals>(json) : null;
  }

  /** The oldest first. The database cannot be closed until the iteration has ended. */
  since(time: number, { set, reasons }: Pick<Filter, 'set' | 'reasons'>): IterableIterator<Change> {
    const [hasReason, globs] = reasonFilter(reasons);
    const isWanted = { all: 'TRUE', removed: `p.name IN ('lost', 'moved')` }[set as string] ?? `p.name = '${set}'`;
    return this.#db
      .prepare<unknown[], Change>(
        `SELECT p.*, r.active_at AS at FROM change p JOIN run r ON r.id = p.run
         WHERE r.active_at >= ? AND ${isWanted} AND ${hasReason} ORDER BY p.run, p.name, p.key`,
      )
      .iterate(time, ...globs);
  }
}
