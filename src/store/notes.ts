import type { Db, Statement } from './database.js';

/** The text of the blocks that are new tonight, kept until the dates are settled. */
export class Notes {
  readonly #insert: Statement;
  readonly #select: Statement<string>;

  constructor(db: Db) {
    db.exec('DROP TABLE IF EXISTS temp.note; CREATE TEMP TABLE note (url INTEGER PRIMARY KEY, texts TEXT)');
    this.#insert = db.prepare('INSERT OR REPLACE INTO note VALUES (?, ?)');
    this.#select = db.prepare<unknown[], string>('SELECT texts FROM note WHERE url = ?').pluck();
  }

  put(id: number, texts: Record<number, string>): void {
    this.#insert.run(id, JSON.stringify(texts));
  }

  get(id: number): Record<number, string> {
    return JSON.parse(this.#select.get(id) ?? '{}');
  }
}
