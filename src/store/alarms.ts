import type { Db } from './database.js';

export type Cause = 'noindex' | 'closed' | 'not live';

/** The troubles that keep a site out of search engines. Each stays until a crawl finds it over, whatever runs come between. */
export class Alarms {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  /** Raises an alarm, gives a raised one tonight's words, or without a message ends it. */
  set(cause: Cause, message: string | undefined): void {
    if (message === undefined) this.#db.prepare('DELETE FROM alarm WHERE cause = ?').run(cause);
    else
      this.#db
        .prepare('INSERT INTO alarm VALUES (?, ?, FALSE) ON CONFLICT DO UPDATE SET message = excluded.message')
        .run(cause, message);
  }

  messages(): string[] {
    return this.#db.prepare<[], string>('SELECT message FROM alarm').pluck().all();
  }

  /** Those that no webhook has accepted yet. */
  untold(): string[] {
    return this.#db.prepare<[], string>('SELECT message FROM alarm WHERE NOT is_told').pluck().all();
  }

  markTold(): void {
    this.#db.exec('UPDATE alarm SET is_told = TRUE');
  }
}
