import type { Article, Declared } from '../model.js';
import { sectionFinder, shardId } from '../rules/sections.js';
import { type Db, fromJson, type Statement, sliced } from './database.js';

export interface Listed {
  id: number;
  key: string;
  lastmod: number | null;
  declared: Declared;
}

type Row = [id: number, key: string, lastmod: number | null, declared: string | null];

interface ImageCount {
  part: string;
  image: string;
  /** The pages of the part that have it, and all its pages. */
  count: number;
  pages: number;
}

/** One run's listed pages, in the orders in which they are written. */
export class Listing {
  readonly #db: Db;
  readonly #run: number;
  readonly #selectTitle: Statement<string | null>;

  constructor({ db, pages: { run }, options }: { db: Db; pages: { run: number }; options: { section: string[] } }) {
    this.#db = db;
    this.#run = run;
    db.function('section_of', sectionFinder(options.section));
    // A page keeps its shard only while it stays in that shard's section.
    db.exec(`
      DROP TABLE IF EXISTS temp.listing;
      CREATE TEMP TABLE listing (
        section TEXT, shard INTEGER, key TEXT, url INTEGER, lastmod INTEGER, declared TEXT, is_page INTEGER,
        PRIMARY KEY (section, shard, key)) WITHOUT ROWID;
      WITH listed AS (
        SELECT ${options.section.length > 0 ? 'section_of(u.key)' : `''`} AS section, rtrim(p.shard, '0123456789') AS prefix,
            p.shard, u.key, p.url, p.lastmod, c.declared, c.kind = 'page' AS is_page
          FROM page p JOIN url u ON u.id = p.url LEFT JOIN content c ON c.id = p.content
          WHERE p.run = ${run} AND p.reason IS NULL)
      INSERT INTO listing
        SELECT section, iif(prefix = ltrim(section || '-', '-'), substr(shard, length(prefix) + 1) + 0, 0),
            key, url, lastmod, declared, is_page
          FROM listed ORDER BY 1, 2, 3`);
    this.#selectTitle = db
      .prepare<unknown[], string | null>(
        `SELECT title FROM page p JOIN content c ON c.id = p.content WHERE p.run = ${run} AND p.url = ?`,
      )
      .pluck();
  }

  lastShard(section: string): number {
    const select = this.#db.prepare<[string], number>('SELECT coalesce(max(shard), 0) FROM listing WHERE section = ?');
    return select.pluck().get(section) as number;
  }

  /** By key. Shard 0 holds the pages that have none yet. */
  *inShard(section: string, shard: number): Generator<Listed> {
    const query = `SELECT url, key, lastmod, declared FROM listing
      WHERE section = ? AND shard = ? AND key > ? ORDER BY key LIMIT 2000`;
    for (const [id, key, lastmod, declared] of sliced<Row>(this.#db, query, [section, shard], (row) => row[1], ''))
      yield { id, key, lastmod, declared: fromJson(declared) };
  }

  /** The caller may write while it reads. */
  *all(condition = 'TRUE'): Generator<Listed> {
    const query = `SELECT url, key, lastmod, declared, shard, section FROM listing
      WHERE (section, shard, key) > (@section, @shard, @key) AND ${condition} ORDER BY section, shard, key LIMIT 500`;
    const cursorOf = (row: [...Row, number, string]): object => ({ section: row[5], shard: row[4], key: row[1] });
    const start = { section: '', shard: 0, key: '' };
    for (const [id, key, lastmod, declared] of sliced(this.#db, query, [], cursorOf, start))
      yield { id, key, lastmod, declared: fromJson(declared) };
  }

  /** The pages that have hreflang links. */
  withAlternates(): Generator<Listed> {
    return this.all(`instr(declared, '"alternates":')`);
  }

  titleOf(id: number): string | null {
    return this.#selectTitle.get(id) ?? null;
  }

  /** The images that at least `fewest` pages of one part have. The database is busy until the last is read. */
  repeatedImages(partOf: (key: string) => string, fewest: number): Iterable<ImageCount> {
    this.#db.function('part_of', (key: string) => partOf(key));
    return this.#db
      .prepare<[number], ImageCount>(
        `WITH sized AS MATERIALIZED (
           SELECT part_of(key) AS part, count(*) OVER (PARTITION BY part_of(key)) AS pages, declared -> '$.images' AS images
           FROM listing WHERE is_page)
         SELECT part, value AS image, count(*) AS count, pages FROM sized, json_each(images)
         GROUP BY part, value HAVING count(*) >= ?`,
      )
      .iterate(fewest);
  }

  /** The articles that were published between two times, by key. The database is busy until the last is read. */
  *articles(from: number, to: number): Generator<[key: string, article: Article]> {
    const select = this.#db.prepare<unknown[], [string, string]>(
      `SELECT key, declared -> '$.article' FROM listing
       WHERE declared ->> '$.article.published' BETWEEN ? AND ? ORDER BY key`,
    );
    for (const [key, article] of select.raw().iterate(from, to)) yield [key, fromJson(article)];
  }

  /** Every key, sorted. The database is busy until the last is read. */
  keys(): IterableIterator<string> {
    return this.#db.prepare<[], string>('SELECT key FROM listing ORDER BY key').pluck().iterate();
  }

  place(ids: number[], section: string, shard: number): void {
    this.#db
      .prepare('UPDATE page SET shard = ? WHERE run = ? AND url IN (SELECT value FROM json_each(?))')
      .run(shardId(section, shard), this.#run, JSON.stringify(ids));
  }
}
