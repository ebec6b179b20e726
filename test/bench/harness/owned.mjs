// Every process and folder of a harness is made here, so that none outlives it, however it ends.
import { spawn } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';

const children = new Set();
const folders = new Set();

// Debian keeps nginx and apache2 outside a plain user's PATH.
process.env.PATH += ':/usr/sbin';
// A proxy from the environment could not reach our loopback.
process.env.no_proxy = process.env.NO_PROXY = '127.0.0.1';

/** Starts a process in a group of its own, so that `signal` reaches its workers too. `ended` gives its exit code. */
export function launch(command, args, options) {
  const child = spawn(command, args, { detached: true, ...options });
  child.ended = new Promise((resolve) => {
    child.on('error', (error) => resolve(error.code));
    child.on('close', (code, name) => resolve(code ?? name));
  }).finally(() => children.delete(child));
  child.signal = (name) => {
    try {
      if (child.pid && children.has(child)) process.kill(-child.pid, name);
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  };
  children.add(child);
  return child;
}

/** An empty folder that lasts until `release`. Open to all, since a server started by root reads as nobody. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'crawlmap-harness-'));
  chmodSync(folder, 0o755);
  folders.add(folder);
  return folder;
}

function remove(folder) {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  folders.delete(folder);
}

/** Lends `work` an empty folder. */
export async function inScratch(work) {
  const folder = scratch();
  try {
    return await work(folder);
  } finally {
    remove(folder);
  }
}

function stopChildren() {
  for (const child of children) child.signal('SIGTERM');
  return Promise.all([...children].map((child) => child.ended));
}

export async function release() {
  await stopChildren();
  folders.forEach(remove);
}

process.on('exit', () => {
  stopChildren();
  folders.forEach(remove);
});
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => process.exit(128 + constants.signals[name]));
