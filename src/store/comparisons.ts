import { type Db, sliced } from './database.js';

/** Queries that find pages by comparing them with each other, or with the last published run. They give URL ids. */
export class Comparisons {
  readonly #db: Db;
  readonly #run: number;
  /** This run's pages as `p` with content `c`, each beside its last published state as `old`, if it has one. */
  readonly #pages: string;
  /** The pages that answered with other content than they had, as `p` beside `old`. */
  readonly #differing: string;
  // The decisions add no content and list no page, so an answer of no holds to their end.
  #hasNews: boolean | undefined;
  #hasSharedShapes: boolean | undefined;

  constructor(db: Db, run: number, base: number | undefined) {
    this.#db = db;
    this.#run = run;
    this.#pages = `(SELECT * FROM page WHERE run = ${run}) p CROSS JOIN content c ON c.id = p.content
      LEFT JOIN page old ON old.run = ${base ?? 0} AND old.url = p.url`;
    this.#differing = `page p LEFT JOIN page old ON old.run = ${base ?? 0} AND old.url = p.url
      WHERE p.run = ${run} AND p.outcome = 'ok' AND p.content IS NOT old.content`;
  }

  /** Stores a query's result, so that the caller may write while it reads it. */
  *#rows<Row extends unknown[]>(query: string, ...values: unknown[]): Generator<Row> {
    const db = this.#db;
    db.exec('DROP TABLE IF EXISTS temp.found');
    db.prepare(`CREATE TEMP TABLE found AS ${query}`).run(...values);
    const slice = db
      .prepare<unknown[], unknown[]>('SELECT *, rowid FROM found WHERE rowid > ? ORDER BY rowid LIMIT 1000')
      .raw();
    yield* sliced(slice, [], (row) => row.at(-1)) as Generator<Row>;
  }

  /** The listed HTML pages that answered, and whether each is new or has changed. Also those that were soft 404s. */
  answering(): Generator<[id: number, key: string, isNews: 0 | 1]> {
    return this.#rows(`
      SELECT p.url, u.key, p.content IS NOT old.content FROM ${this.#pages} JOIN url u ON u.id = p.url
      WHERE p.outcome = 'ok' AND c.kind = 'page' AND (p.reason IS NULL OR p.reason = 'soft 404')`);
  }

  /** Whether any page is new or has changed. It reads no content. */
  hasNews(): boolean {
    this.#hasNews ??= this.#db.prepare(`SELECT 1 FROM ${this.#differing} LIMIT 1`).get() !== undefined;
    return this.#hasNews;
  }

  /** Pages whose content is another than it was. */
  changed(): Generator<[id: number]> {
    return this.#rows(
      `SELECT p.url FROM ${this.#differing} AND old.content IS NOT NULL
       AND (SELECT kind FROM content WHERE id = p.content) IN ('page', 'document')`,
    );
  }

  /** The keys of the HTML pages that were read or revalidated since `time` and have an earlier reading. */
  revisited(time: number): Generator<[key: string]> {
    return this.#rows(
      `SELECT u.key FROM ${this.#pages} JOIN url u ON u.id = p.url
       WHERE p.outcome = 'ok' AND p.reason IS NULL AND c.kind = 'page' AND old.content IS NOT NULL AND p.checked_at >= ?`,
      time,
    );
  }

  /**
   * Pages that show a text (or its shape) which `fewest` listed pages that used to differ have all taken on, and that
   * no page had before. `hasHome` tells whether the homepage is among them.
   */
  converged(column: 'text_hash' | 'shape_hash', fewest: number, home: number): Generator<[id: number, hasHome: 0 | 1]> {
    const answering = `${this.#pages} LEFT JOIN content was ON was.id = old.content
      WHERE p.outcome = 'ok' AND c.kind = 'page' AND (p.reason IS NULL OR p.reason IN ('soft 404', 'noindex'))`;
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

  /**
   * The listed pages that share their text with another, or their shape and `nameOf` their key, group by group.
   * Each group begins with the page that should stay: the homepage, a canonical, the published one, the shortest.
   */
  twins(home: number, nameOf?: (key: string) => string): Generator<[id: number, group: number | string]> {
    if (!nameOf) return this.#groups(home, 'text_hash', 'c.text_hash');
    this.#db.function('name_of', { deterministic: true }, nameOf as (key: unknown) => string);
    return this.#groups(home, 'shape_hash', 'c.shape_hash || name_of(u.key)');
  }

  /** The same for pages that share their shape and their links as written. */
  lookalikes(home: number): Generator<[id: number, group: number | string]> {
    return this.#groups(home, 'shape_hash', `c.shape_hash || ' ' || c.link_hash`);
  }

  *#groups(home: number, column: string, group: string): Generator<[id: number, group: number | string]> {
    const listed = `(SELECT * FROM page WHERE run = ${this.#run} AND reason IS NULL)`;
    const shared = (hash: string): string =>
      `SELECT c.${hash} FROM ${listed} p CROSS JOIN content c ON c.id = p.content GROUP BY 1 HAVING count(*) > 1`;
    // Pages with one text have one shape, so a site without shared shapes is spared every kind of group.
    this.#hasSharedShapes ??= this.#db.prepare(shared('shape_hash')).get() !== undefined;
    if (!this.#hasSharedShapes) return;
    yield* this.#rows<[number, number | string]>(`
      WITH shared AS MATERIALIZED (${shared(column)}),
      member AS MATERIALIZED (
        SELECT p.url, u.key, old.url IS NOT NULL AND old.reason IS NULL AS was_listed, ${group} AS twins
        FROM ${this.#pages} JOIN url u ON u.id = p.url
        WHERE (SELECT count(*) FROM shared) AND p.reason IS NULL AND c.${column} IN shared)
      SELECT url, twins FROM member WHERE twins IN (SELECT twins FROM member GROUP BY 1 HAVING count(*) > 1)
      ORDER BY twins, url != ${home}, url NOT IN (SELECT target FROM page WHERE run = ${this.#run} AND reason = 'canonical'),
        NOT was_listed, length(key), key`);
  }

  /** The listed HTML pages that have a query. */
  withQuery(): Generator<[id: number, key: string]> {
    return this.#rows(`
      SELECT p.url, u.key FROM page p CROSS JOIN url u ON u.id = p.url
      WHERE p.run = ${this.#run} AND p.reason IS NULL AND p.content IS NOT NULL AND instr(u.key, '?')`);
  }
}
