import type { Declared } from '../model.js';
import { type Db, fromJson } from './database.js';

export const countListed = (db: Db, run: number): number =>
  db.prepare<[number], number>('SELECT count(*) FROM page WHERE run = ? AND reason IS NULL').pluck().get(run) as number;

/** The keys of a run's listed pages. The database is busy until the last is read. */
export const listedKeys = (db: Db, run: number): IterableIterator<string> =>
  db
    .prepare<[number], string>(
      'SELECT u.key FROM page p CROSS JOIN url u ON u.id = p.url WHERE p.run = ? AND p.reason IS NULL',
    )
    .pluck()
    .iterate(run);

/** The listed pages that have a directive for some search engine. The database is busy until the last is read. */
export function* closedListed(db: Db, run: number): Generator<[key: string, declared: Declared]> {
  const select = db.prepare<[number], [string, string]>(
    `SELECT u.key, c.declared FROM page p CROSS JOIN content c ON c.id = p.content CROSS JOIN url u ON u.id = p.url
     WHERE p.run = ? AND p.reason IS NULL AND instr(c.declared, '"closed":')`,
  );
  for (const [key, declared] of select.raw().iterate(run)) yield [key, fromJson(declared)];
}
