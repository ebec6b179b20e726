import { type Db, type Statement, sliced } from './database.js';

/** Puts more URLs in order than memory should hold: by a rank, then the shortest first. */
export class Ranking {
  readonly #db: Db;
  readonly #insert: Statement;

  constructor(db: Db) {
    this.#db = db;
    db.exec(
      'DROP TABLE IF EXISTS temp.ranked; DROP TABLE IF EXISTS temp.ranking; CREATE TEMP TABLE ranking (url, key, rank)',
    );
    this.#insert = db.prepare('INSERT INTO ranking VALUES (?, ?, ?)');
  }

  add(id: number, key: string, rank: number): void {
    this.#insert.run(id, key, rank);
  }

  /** The caller may write while it reads. */
  *inOrder(): Generator<number> {
    this.#db.exec('CREATE TEMP TABLE IF NOT EXISTS ranked AS SELECT url FROM ranking ORDER BY rank, length(key), key');
    const query = 'SELECT url, rowid FROM ranked WHERE rowid > ? ORDER BY rowid LIMIT 1000';
    for (const [id] of sliced<[number, number]>(this.#db, query, [], (row) => row[1])) yield id;
  }
}
