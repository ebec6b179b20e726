import { lstatSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { tryLock } from './lock.js';

const PREFIX = 'crawlmap-copy-';
/** A folder this new may not have been locked yet. */
const NEW_MS = 60_000;

const remove = (path: string): void => rmSync(path, { recursive: true, force: true });

function removeIfAbandoned(path: string): void {
  try {
    const found = lstatSync(path);
    if (!found.isDirectory() || found.uid !== (process.getuid?.() ?? 0) || Date.now() - found.mtimeMs < NEW_MS) return;
    const lock = tryLock(join(path, 'held'));
    lock?.release();
    if (lock) remove(path);
  } catch {
    // Another process is removing it.
  }
}

/** A private folder in the temp folder. Those that killed processes left behind are removed first. */
export function temporaryFolder(): { path: string; remove(): void } {
  for (const name of readdirSync(tmpdir())) if (name.startsWith(PREFIX)) removeIfAbandoned(join(tmpdir(), name));
  const path = mkdtempSync(join(tmpdir(), PREFIX));
  const lock = tryLock(join(path, 'held'));
  return {
    path,
    remove() {
      lock?.release();
      remove(path);
    },
  };
}
