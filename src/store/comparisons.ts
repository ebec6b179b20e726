import type { Reason } from '../model.js';
import { type Db, sliced } from './database.js';

/** A condition on `p`, its content `c` and its last published state `old`. */
const HAS_NEW_WORDS =
  '(p.content IS NOT old.content AND c.shape_hash IS NOT (SELECT shape_hash FROM content WHERE id = old.content))';

/** Queries that find pages by comparing them with each other, or with the last published run. They give URL ids. */
export class Comparisons {
  readonly #db: Db;
  readonly #run: number;
  readonly #base: number;
  /** This run's pages as `p` with content `c`, each beside its last published state as `old`, if it has one. */
  readonly #pages: string;
  /** The pages that answered with other content than they had, as `p` beside `old`. */
  readonly #differing: string;
  // The decisions add no content and list no page, so an answer of no holds to their end.
  #hasNews: boolean | undefined;
  #queries = 0;

  constructor(db: Db, run: number, base: number | undefined) {
    this.#db = db;
    this.#run = run;
    this.#base = base ?? 0;
    this.#pages = `(SELECT * FROM page WHERE run = ${run}) p CROSS JOIN content c ON c.id = p.content
      LEFT JOIN page old ON old.run = ${base ?? 0} AND old.url = p.url`;
    this.#differing = `page p LEFT JOIN page old ON old.run = ${base ?? 0} AND old.url = p.url
      WHERE p.run = ${run} AND p.outcome = 'ok' AND p.content IS NOT old.content`;
  }

  /** Stores a query's result, so that the caller may write while it reads it. */
  *#rows<Row extends unknown[]>(query: string, ...values: unknown[]): Generator<Row> {
    const db = this.#db;
    // A table of its own, since the caller may ask another question meanwhile.
    const table = `temp.found_${++this.#queries}`;
    db.exec(`DROP TABLE IF EXISTS ${table}`);
    db.prepare(`CREATE TABLE ${table} AS ${query}`).run(...values);
    const slice = `SELECT *, rowid FROM ${table} WHERE rowid > ? ORDER BY rowid LIMIT 1000`;
    yield* sliced<Row>(db, slice, [], (row) => row.at(-1));
    db.exec(`DROP TABLE ${table}`);
  }

  #number(query: string, ...values: unknown[]): number {
    return (
      this.#db
        .prepare<unknown[], number>(query)
        .pluck()
        .get(...values) ?? 0
    );
  }

  /** The HTML pages that answered and that only a guess may leave out, and whether each has new words. */
  answering(): Generator<[id: number, key: string, isNews: 0 | 1]> {
    const query = `SELECT p.url, u.key, ${HAS_NEW_WORDS} FROM ${this.#pages} CROSS JOIN url u ON u.id = p.url
      WHERE p.outcome = 'ok' AND c.kind = 'page' AND (p.reason IS NULL OR p.reason IN ('soft 404', 'view', 'blank', 'duplicate', 'canonical'))
        AND p.url > ? ORDER BY p.url LIMIT 2000`;
    return sliced(this.#db, query, [], ([id]) => id);
  }

  /** Whether any page is new or has changed. It reads no content. */
  hasNews(): boolean {
    this.#hasNews ??= this.#db.prepare(`SELECT 1 FROM ${this.#differing} LIMIT 1`).get() !== undefined;
    return this.#hasNews;
  }

  /** Whether a page is listed that the last run did not list. */
  hasNewPage(): boolean {
    const query = `SELECT 1 FROM page p LEFT JOIN page old ON old.run = ${this.#base} AND old.url = p.url
      WHERE p.run = ${this.#run} AND p.reason IS NULL AND (old.url IS NULL OR old.reason IS NOT NULL) LIMIT 1`;
    return this.#number(query) === 1;
  }

  /** Pages whose content is another than it was. */
  changed(): Generator<[id: number]> {
    return this.#rows(
      `SELECT p.url FROM ${this.#differing} AND old.content IS NOT NULL
       AND (SELECT kind FROM content WHERE id = p.content) IN ('page', 'document')`,
    );
  }

  /** The keys of the HTML pages that were read or revalidated since `time` and have an earlier reading. */
  *revisited(time: number): Generator<string> {
    const rows = this.#rows<[string]>(
      `SELECT u.key FROM ${this.#pages} JOIN url u ON u.id = p.url
       WHERE p.outcome = 'ok' AND p.reason IS NULL AND c.kind = 'page' AND old.content IS NOT NULL AND p.checked_at >= ?`,
      time,
    );
    for (const [key] of rows) yield key;
  }

  /**
   * Pages that show a text (or its shape) which `fewest` listed pages that used to differ have all taken on, and that
   * no page had before. `hasHome` tells whether the homepage is among them.
   */
  converged(column: 'text_hash' | 'shape_hash', fewest: number, home: number): Generator<[id: number, hasHome: 0 | 1]> {
    const answering = `${this.#pages} LEFT JOIN content was ON was.id = old.content
      WHERE p.outcome = 'ok' AND c.kind = 'page' AND (p.reason IS NULL OR p.reason IN ('soft 404', 'noindex', 'view', 'blank', 'duplicate', 'canonical'))`;
    return this.#rows(`
      WITH shared AS MATERIALIZED (
        SELECT c.${column} AS hash, max(p.url = ${home}) AS has_home FROM ${answering}
          AND p.url IN (SELECT p.url FROM ${this.#differing} AND old.content IS NOT NULL) AND c.${column} != was.${column} AND (old.reason IS NULL OR old.reason = 'error page')
        GROUP BY 1 HAVING count(DISTINCT was.${column}) >= ${fewest} - max(p.url = ${home})),
      member AS MATERIALIZED (
        SELECT p.url, c.${column} AS hash, coalesce(c.${column} = was.${column} AND old.reason IS NULL, FALSE) AS is_old FROM ${answering}
          AND (SELECT count(*) FROM shared) AND c.${column} IN (SELECT hash FROM shared))
      SELECT url, has_home FROM member JOIN shared USING (hash) WHERE hash NOT IN (SELECT hash FROM member WHERE is_old)`);
  }

  /** The URLs that the last run had not seen, each with its referrer, in the order in which they were found. */
  arrivals(): Generator<[id: number, referrer: number]> {
    return this.#rows(`
      SELECT p.url, p.referrer FROM page p LEFT JOIN page old ON old.run = ${this.#base} AND old.url = p.url
      WHERE p.run = ${this.#run} AND old.url IS NULL AND p.referrer IS NOT NULL AND p.outcome IN ('ok', 'redirect') ORDER BY p.url`);
  }

  /** About `most` of the pages that were read, spread over the site. */
  sample(most: number): number[] {
    const read = `FROM page WHERE run = ${this.#run} AND outcome = 'ok' AND content IS NOT NULL`;
    const step = Math.ceil(this.#number(`SELECT count(*) ${read}`) / most);
    return this.#db
      .prepare<[], number>(`SELECT url ${read} AND (url * 7919 % 1000003) % ${step || 1} = 0`)
      .pluck()
      .all();
  }

  /** The pages that are nothing but a script's shell and are left out for it. */
  shells(): { count: number; first: string } {
    return this.#db
      .prepare<[], { count: number; first: string }>(
        `SELECT count(*) AS count, min(u.key) AS first FROM page p CROSS JOIN content c ON c.id = p.content JOIN url u ON u.id = p.url
         WHERE p.run = ${this.#run} AND p.reason IN ('duplicate', 'blank', 'view', 'soft 404') AND instr(c.declared, '"empty":"shell"')`,
      )
      .get() as { count: number; first: string };
  }

  /** Counts no further than `most`. */
  countListed(most: number): number {
    return this.#number(
      `SELECT count(*) FROM (SELECT 1 FROM page WHERE run = ${this.#run} AND reason IS NULL LIMIT ?)`,
      most,
    );
  }

  countLeftOut(reason: Reason, detail: string | null = null): number {
    return this.#number(
      `SELECT count(*) FROM page WHERE run = ${this.#run} AND reason = ? AND detail IS ?`,
      reason,
      detail,
    );
  }

  /** How many URLs were due since `time` and did not have their turn. */
  countUnreached(time: number): number {
    return this.#number(
      `SELECT count(*) FROM page WHERE run = ${this.#run} AND ((reason = 'not reached' AND detail IS NOT '--max-depth')
         OR (reason IS NULL AND coalesce(checked_at, 0) < ?))`,
      time,
    );
  }
}
