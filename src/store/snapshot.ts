import type { Db } from './database.js';

/** Moves every commit into the database's main file, which is then a whole copy until the next write. */
export function foldLog(db: Db): void {
  const [{ busy }] = db.pragma('wal_checkpoint(TRUNCATE)') as [{ busy: number }];
  if (busy) throw new Error(`${db.name} is being read, and cannot be copied whole`);
}
