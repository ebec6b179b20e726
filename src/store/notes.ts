import type { Db, Statement } from './database.js';

/** Something about each block that is new tonight, by its index, kept until the dates are settled. */
export class Notes<Note> {
  readonly #db: Db;
  /** A night without changes makes no table. */
  #table: { insert: Statement; select: Statement<string> } | undefined;

  constructor(db: Db) {
    this.#db = db;
  }

  put(id: number, blocks: Record<number, Note>): void {
    if (!this.#table) {
      const db = this.#db;
      db.exec('DROP TABLE IF EXISTS temp.note; CREATE TEMP TABLE note (url INTEGER PRIMARY KEY, blocks TEXT)');
      this.#table = {
        insert: db.prepare('INSERT OR REPLACE INTO note VALUES (?, ?)'),
        select: db.prepare<unknown[], string>('SELECT blocks FROM note WHERE url = ?').pluck(),
      };
    }
    this.#table.insert.run(id, JSON.stringify(blocks));
  }

  get(id: number): Record<number, Note> {
    return JSON.parse(this.#table?.select.get(id) ?? '{}');
  }
}
