import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { Db } from './database.js';

/** A smaller log is moved in less time than a thread takes to start. */
const LARGE_LOG_BYTES = 16 * 2 ** 20;

// SQLite syncs the database only after a pass during which nothing was committed, as is likely for a short second one.
const SCRIPT = `
  const { library, file } = require('node:worker_threads').workerData;
  const db = new (require(library))(file, { fileMustExist: true });
  try { for (let pass = 0; pass < 2; pass++) db.pragma('wal_checkpoint(PASSIVE)'); } finally { db.close(); }`;

/** Moves what a walk has left in the write-ahead log into the database on another thread, while this one goes on. */
export async function checkpointAside({ name: file }: Db): Promise<void> {
  if ((statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ?? 0) < LARGE_LOG_BYTES) return;
  const library = createRequire(import.meta.url).resolve('better-sqlite3');
  const worker = new Worker(SCRIPT, { eval: true, workerData: { library, file }, execArgv: [] });
  // What it fails to move is moved when the database is closed, as it would be without it.
  await new Promise((resolve) => worker.on('error', () => {}).on('exit', resolve));
}
