import { type Db, type Statement, sliced } from './database.js';

/** Lists of whole numbers, as bytes that sort in the same way. */
const sortable = (rank: number[]): Buffer =>
  Buffer.from(Uint32Array.from(rank, (value) => value + 2 ** 31).buffer).swap32();

/** Puts more URLs in order than memory should hold. Ranks are compared number by number, the lowest first, and then keys, the shortest first. */
export class Ranking {
  readonly #db: Db;
  readonly #insert: Statement;
  readonly #favour: Statement;
  #isSorted = false;

  constructor(db: Db) {
    this.#db = db;
    db.exec(`DROP TABLE IF EXISTS temp.ranked; DROP TABLE IF EXISTS temp.ranking;
      CREATE TEMP TABLE ranking (url INTEGER PRIMARY KEY, key, family, family_rank, rank, is_favoured)`);
    this.#insert = db.prepare('INSERT INTO ranking VALUES (?, ?, ?, ?, ?, 0)');
    this.#favour = db.prepare('UPDATE ranking SET is_favoured = 1 WHERE url = ?');
  }

  /** Of the URLs of one family, the best by `familyRank` takes its turn by `rank`. The others come after all of those. */
  add(id: number, key: string, family: number, familyRank: number[], rank: number[]): void {
    this.#insert.run(id, key, family, sortable(familyRank), sortable(rank));
  }

  /** Its family takes its turn before the others of its rank. */
  favour(id: number): void {
    this.#favour.run(id);
  }

  #rows(condition: string): Generator<[id: number, best: number, rowid: number]> {
    if (!this.#isSorted) {
      this.#db.exec(`CREATE TEMP TABLE ranked AS SELECT url, best FROM (
          SELECT *, first_value(url) OVER (PARTITION BY family ORDER BY family_rank, length(key), key) AS best,
            max(is_favoured) OVER (PARTITION BY family) AS favour FROM ranking)
        ORDER BY url != best, rank, NOT favour, length(key), key`);
      this.#isSorted = true;
    }
    const query = `SELECT url, best, rowid FROM ranked WHERE ${condition} AND rowid > ? ORDER BY rowid LIMIT 1000`;
    return sliced(this.#db, query, [], (row) => row[2]);
  }

  /** Each URL that is not the best of its family, with the one that is. */
  copies(): Iterable<[id: number, best: number, ...unknown[]]> {
    return this.#rows('url != best');
  }

  /** The caller may write while it reads. */
  *inOrder(): Generator<number> {
    for (const [id] of this.#rows('TRUE')) yield id;
  }
}
