import fs from 'node:fs';
import { isDamage, openSqlite } from './database.js';

export interface Lock {
  release(): void;
}

// Windows' numbers for files do not fit a double.
const inodeOf = (file: string): bigint | undefined => fs.statSync(file, { bigint: true, throwIfNoEntry: false })?.ino;

/** Windows deletes no file that SQLite has open. A lock file that stays behind blocks nothing. */
function tryRemove(file: string): boolean {
  try {
    fs.rmSync(file, { force: true });
    return true;
  } catch {
    return false;
  }
}

/**
 * Takes the operating system's lock on a file, by way of SQLite, so that it ends with the process however that ends.
 * Undefined if somebody else holds it. The file is there only while it is held.
 */
export function tryLock(file: string): Lock | undefined {
  // Closing any descriptor of a file drops the process's lock on it, so an existing one is opened by SQLite alone.
  const before = inodeOf(file) ?? create(file);
  if (before === undefined) return undefined;
  const db = openSqlite(file, { timeout: 0 });
  try {
    db.pragma('journal_mode = MEMORY');
    db.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    db.close();
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return undefined;
    if (!isDamage(error)) throw error;
    // A held lock is an empty file, so this one is nobody's.
    fs.rmSync(file, { force: true });
    return tryLock(file);
  }
  if (inodeOf(file) !== before) {
    // Its holder let go and deleted it while we were opening it.
    db.close();
    return tryLock(file);
  }
  return {
    release() {
      // Where an open file can be deleted, that must come first, or it might be the next holder's by then.
      const isGone = tryRemove(file);
      db.close();
      if (!isGone) tryRemove(file);
    },
  };
}

function create(file: string): bigint | undefined {
  try {
    const descriptor = fs.openSync(file, 'wx', 0o600);
    const { ino } = fs.fstatSync(descriptor, { bigint: true });
    fs.closeSync(descriptor);
    return ino;
  } catch (error) {
    if ((error as { code?: string }).code === 'EEXIST') return undefined;
    throw error;
  }
}
