import type { Facts } from '../model.js';
import type { Summary } from '../summary.js';
import { type Db, fromJson } from './database.js';

/** `import` holds the URLs that were found in `--out` while nothing was published from this storage. */
export type RunKind = 'crawl' | 'write' | 'rollback' | 'import';

/** A run that is `running` while nobody holds the site's lock was killed. */
export type RunOutcome = 'running' | 'interrupted' | 'published' | 'held' | 'dry run' | 'failed';

export interface Run {
  id: number;
  kind: RunKind;
  /** The address of the site's folder. */
  site: string;
  outcome: RunOutcome;
  startedAt: number;
  activeAt: number;
  listed: number | null;
  /** Why it failed or was held back. */
  message: string | null;
  /** Equal for runs that may continue each other's work. */
  settings: string | null;
}

const SELECT =
  'SELECT id, kind, site, outcome, started_at AS startedAt, active_at AS activeAt, listed, message, settings FROM run';

/** Over a year of nights. */
const RUNS_KEPT = 400;

/** The ledger of runs. It outlives every run, published or not. */
export class Runs {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  begin(kind: RunKind, site: string, settings: string | null = null): Run {
    const now = Date.now();
    const { lastInsertRowid } = this.#db
      .prepare(
        `INSERT INTO run (kind, site, outcome, started_at, active_at, settings) VALUES (?, ?, 'running', ?, ?, ?)`,
      )
      .run(kind, site, now, now, settings);
    return this.get(Number(lastInsertRowid)) as Run;
  }

  get(id: number): Run | undefined {
    return this.#db.prepare<[number], Run>(`${SELECT} WHERE id = ?`).get(id);
  }

  /** Newest first, without imports. */
  history(): Run[] {
    return this.#db.prepare<[], Run>(`${SELECT} WHERE kind != 'import' ORDER BY active_at DESC, id DESC`).all();
  }

  /** When each crawl up to this one began, by the clock of its day, oldest run first. */
  starts(upTo: number): number[] {
    const select = `SELECT started_at FROM run WHERE kind = 'crawl' AND id <= ? ORDER BY id`;
    return this.#db.prepare<[number], number>(select).pluck().all(upTo);
  }

  /** Brings back to `now` the times that a clock which was ahead has left in the ledger and in this run's pages. */
  undoFuture(run: number, startedAt: number, now: number): void {
    this.#db.exec(`
      UPDATE run SET active_at = ${startedAt - 1} WHERE active_at > ${now};
      UPDATE growth SET since = ${startedAt} WHERE since > ${now};
      UPDATE page SET lastmod = ${now - (now % 1000)} WHERE run = ${run} AND lastmod > ${now + 60_000};
      UPDATE page SET checked_at = ${startedAt - 1} WHERE run = ${run} AND checked_at > ${now};
      UPDATE page SET idle_since = ${startedAt} WHERE run = ${run} AND idle_since > ${now}`);
  }

  /** Moves to `earliest` the times that this run has given its pages by a clock that is behind. */
  undoPast(run: number, base: number, startedAt: number, earliest: number): void {
    const second = earliest - (earliest % 1000);
    this.#db.exec(`
      UPDATE page SET lastmod = ${second} WHERE run = ${run} AND lastmod_source = 'crawl' AND lastmod < ${second}
        AND lastmod IS NOT (SELECT old.lastmod FROM page old WHERE old.run = ${base} AND old.url = page.url);
      UPDATE page SET idle_since = ${earliest} WHERE run = ${run} AND idle_since = ${startedAt}`);
  }

  /** The newest crawl whose pages are stored, whatever its outcome. */
  latestWalk(): Run | undefined {
    return this.#db
      .prepare<[], Run>(
        `${SELECT} WHERE kind = 'crawl' AND EXISTS (SELECT 1 FROM page WHERE run = run.id) ORDER BY id DESC LIMIT 1`,
      )
      .get();
  }

  /** When a run last had an answer from the site. A run that was killed has left no other sign. */
  lastCheck(id: number): number {
    const select = this.#db.prepare<[number], number | null>('SELECT max(checked_at) FROM page WHERE run = ?');
    return select.pluck().get(id) ?? 0;
  }

  mark(id: number, outcome: RunOutcome, { listed, message }: { listed?: number; message?: string | null } = {}): void {
    this.#db
      .prepare('UPDATE run SET outcome = ?, active_at = ?, listed = coalesce(?, listed), message = ? WHERE id = ?')
      .run(outcome, Date.now(), listed ?? null, message ?? null, id);
  }

  /** Call it with the site's lock held, when no run can be running. */
  closeAbandoned(): void {
    this.#db.exec(`UPDATE run SET outcome = 'interrupted' WHERE outcome = 'running' AND kind != 'import'`);
  }

  factsOf(id: number): Facts | undefined {
    return this.#json('facts', id);
  }

  summaryOf(id: number): Summary | undefined {
    return this.#json('summary', id);
  }

  save(id: number, column: 'facts' | 'summary', value: Facts | Summary): void {
    this.#db.prepare(`UPDATE run SET ${column} = ? WHERE id = ?`).run(JSON.stringify(value), id);
  }

  #json<Value extends object>(column: 'facts' | 'summary', id: number): Value | undefined {
    const json = this.#db.prepare<[number], string | null>(`SELECT ${column} FROM run WHERE id = ?`).pluck().get(id);
    return json ? fromJson<Value>(json) : undefined;
  }

  /** Deletes the pages of every run but these, and whatever only they used. */
  keepOnly(ids: (number | null | undefined)[]): void {
    const db = this.#db;
    const kept = ids.filter((id) => typeof id === 'number').join(', ');
    db.transaction(() => {
      const others = db
        .prepare<[], number>(
          `SELECT id FROM run WHERE id NOT IN (${kept}) AND EXISTS (SELECT 1 FROM page WHERE run = run.id)`,
        )
        .pluck()
        .all();
      db.exec(
        `DELETE FROM run WHERE id NOT IN (${kept}) AND (kind = 'import' OR id <= (SELECT max(id) FROM run) - ${RUNS_KEPT})`,
      );
      // Deleted and entered again, since SQLite leaves a row that only shrinks alone in its block.
      db.exec(`CREATE TEMP TABLE brief AS SELECT * FROM run WHERE id NOT IN (${kept}) AND facts IS NOT NULL;
               UPDATE brief SET facts = NULL, summary = NULL;
               DELETE FROM run WHERE id IN (SELECT id FROM brief);
               INSERT INTO run SELECT * FROM brief;
               DROP TABLE brief`);
      if (others.length === 0) return;
      db.exec(`DELETE FROM page WHERE run IN (${others.join(', ')});
               DELETE FROM content WHERE id NOT IN (SELECT content FROM page WHERE content IS NOT NULL)`);
      // An unfinished walk has links to URLs that are not pages yet.
      const walk = this.latestWalk();
      if (walk && !['published', 'held', 'dry run'].includes(walk.outcome)) return;
      db.exec(`DELETE FROM url WHERE id NOT IN (SELECT url FROM trouble UNION ALL SELECT url FROM growth UNION ALL SELECT url FROM page
                 UNION ALL SELECT referrer FROM page WHERE referrer IS NOT NULL UNION ALL SELECT target FROM page WHERE target IS NOT NULL)`);
    })();
    // Free pages are used again by the next night, so only a site that has shrunk gives space back.
    const [free = 0, all = 0] = ['freelist_count', 'page_count'].map(
      (name) => db.pragma(name, { simple: true }) as number,
    );
    if (free * 2 > all) db.exec('PRAGMA incremental_vacuum');
  }
}
