import type { Fields } from '../config/entry.js';
import { type Db, fromJson, type Statement } from './database.js';

/** What a program's `transform` has changed. It lasts for one run, so that the stored dates stay the pages' own. */
export class Edits {
  readonly #insert: Statement;
  readonly #select: Statement<string>;

  constructor(db: Db) {
    db.exec('DROP TABLE IF EXISTS temp.edit; CREATE TEMP TABLE edit (url INTEGER PRIMARY KEY, fields TEXT)');
    this.#insert = db.prepare('INSERT INTO edit VALUES (?, ?)');
    this.#select = db.prepare<unknown[], string>('SELECT fields FROM edit WHERE url = ?').pluck();
  }

  put(id: number, fields: Fields): void {
    this.#insert.run(id, JSON.stringify(fields));
  }

  of(id: number): Fields {
    return fromJson(this.#select.get(id) ?? null);
  }
}
