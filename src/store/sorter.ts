import { openSqlite, type Statement } from './database.js';

const LINES_PER_INSERT = 1_000;

/** Sorts more lines than memory should hold, in a temporary database. */
export class Sorter {
  readonly #db = openSqlite('');
  readonly #insert: Statement<[string]>;
  #waiting: string[] = [];

  constructor() {
    this.#db.exec('PRAGMA journal_mode = OFF; PRAGMA threads = 1; CREATE TABLE line (text TEXT); BEGIN');
    this.#insert = this.#db.prepare('INSERT INTO line SELECT value FROM json_each(?)');
  }

  add(line: string): void {
    if (this.#waiting.push(line) === LINES_PER_INSERT) this.#flush();
  }

  #flush(): void {
    this.#insert.run(JSON.stringify(this.#waiting));
    this.#waiting = [];
  }

  /** Every line, in byte order. Read it to the end or return from it before closing. */
  sorted(): IterableIterator<string> {
    this.#flush();
    return this.#db.prepare<[], string>('SELECT text FROM line ORDER BY text').pluck().iterate();
  }

  close(): void {
    this.#db.close();
  }
}
