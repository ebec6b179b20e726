import type { Db, Statement } from './database.js';

/** Something about each block that is new tonight, by its index, kept until the dates are settled. */
export class Notes<Note> {
  readonly #insert: Statement;
  readonly #select: Statement<string>;

  constructor(db: Db) {
    db.exec('DROP TABLE IF EXISTS temp.note; CREATE TEMP TABLE note (url INTEGER PRIMARY KEY, blocks TEXT)');
    this.#insert = db.prepare('INSERT OR REPLACE INTO note VALUES (?, ?)');
    this.#select = db.prepare<unknown[], string>('SELECT blocks FROM note WHERE url = ?').pluck();
  }

  put(id: number, blocks: Record<number, Note>): void {
    this.#insert.run(id, JSON.stringify(blocks));
  }

  get(id: number): Record<number, Note> {
    return JSON.parse(this.#select.get(id) ?? '{}');
  }
}
