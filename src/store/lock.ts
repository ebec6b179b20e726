import { closeSync, constants, fstatSync, openSync, rmSync, statSync } from 'node:fs';
import Database from 'better-sqlite3';
import { isDamage } from './database.js';

export interface Lock {
  release(): void;
}

const inodeOf = (file: string): number | undefined => statSync(file, { throwIfNoEntry: false })?.ino;

/**
 * Takes the operating system's lock on a file, by way of SQLite, so that it ends with the process however that ends.
 * Undefined if somebody else holds it. The file is there only while it is held.
 */
export function tryLock(file: string): Lock | undefined {
  // Closing any descriptor of a file drops the process's lock on it, so an existing one is opened by SQLite alone.
  const before = inodeOf(file) ?? create(file);
  if (before === undefined) return undefined;
  const db = new Database(file, { timeout: 0 });
  try {
    db.pragma('journal_mode = MEMORY');
    db.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    db.close();
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return undefined;
    if (!isDamage(error)) throw error;
    // A held lock is an empty file, so this one is nobody's.
    rmSync(file, { force: true });
    return tryLock(file);
  }
  if (inodeOf(file) !== before) {
    // Its holder let go and deleted it while we were opening it.
    db.close();
    return tryLock(file);
  }
  return {
    release() {
      rmSync(file, { force: true });
      db.close();
    },
  };
}

function create(file: string): number | undefined {
  try {
    const descriptor = openSync(file, constants.O_CREAT | constants.O_EXCL | constants.O_WRONLY, 0o600);
    const { ino } = fstatSync(descriptor);
    closeSync(descriptor);
    return ino;
  } catch (error) {
    if ((error as { code?: string }).code === 'EEXIST') return undefined;
    throw error;
  }
}
