import type { Article, Declared } from '../model.js';
import { type Db, fromJson, sliced } from './database.js';

export interface Listed {
  id: number;
  key: string;
  lastmod: number | null;
  declared: Declared;
}

type Row = [id: number, key: string, lastmod: number | null, declared: string | null];

/** One run's listed pages, in the orders in which they are written. */
export class Listing {
  readonly #db: Db;
  readonly #run: number;

  constructor(db: Db, run: number) {
    this.#db = db;
    this.#run = run;
    db.exec(`
      DROP TABLE IF EXISTS temp.listing;
      CREATE TEMP TABLE listing (shard INTEGER, key TEXT, url INTEGER, lastmod INTEGER, declared TEXT, PRIMARY KEY (shard, key)) WITHOUT ROWID;
      INSERT INTO listing SELECT coalesce(p.shard, 0), u.key, p.url, p.lastmod, c.declared
        FROM page p JOIN url u ON u.id = p.url LEFT JOIN content c ON c.id = p.content
        WHERE p.run = ${run} AND p.reason IS NULL ORDER BY 1, 2`);
  }

  lastShard(): number {
    return this.#db.prepare<[], number>('SELECT coalesce(max(shard), 0) FROM listing').pluck().get() as number;
  }

  /** By key. Shard 0 holds the pages that have none yet. */
  *inShard(shard: number): Generator<Listed> {
    const query = 'SELECT url, key, lastmod, declared FROM listing WHERE shard = ? AND key > ? ORDER BY key LIMIT 2000';
    for (const [id, key, lastmod, declared] of sliced<Row>(this.#db, query, [shard], (row) => row[1], ''))
      yield { id, key, lastmod, declared: fromJson(declared) };
  }

  /** The pages that have hreflang links. The caller may write while it reads. */
  *withAlternates(): Generator<Listed> {
    const query = `SELECT url, key, lastmod, declared, shard FROM listing
      WHERE (shard, key) > (@shard, @key) AND instr(declared, '"alternates":') ORDER BY shard, key LIMIT 500`;
    const cursorOf = (row: [...Row, number]): object => ({ shard: row[4], key: row[1] });
    for (const [id, key, lastmod, declared] of sliced(this.#db, query, [], cursorOf, { shard: 0, key: '' }))
      yield { id, key, lastmod, declared: fromJson(declared) };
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

  place(ids: number[], shard: number): void {
    this.#db
      .prepare('UPDATE page SET shard = ? WHERE run = ? AND url IN (SELECT value FROM json_each(?))')
      .run(shard, this.#run, JSON.stringify(ids));
  }
}
