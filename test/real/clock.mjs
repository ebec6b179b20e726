// One clock for a crawler and an application, which can be put forward by days.
import { existsSync, lstatSync, readdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { scratch } from '../bench/harness/owned.mjs';
import { DAY, shipped } from './common.mjs';

// libfaketime counts its cache in whole seconds.
const CACHE_SECONDS = 1;

// libfaketime leaves two files named after each process that it has not seen exit.
const SHARED_MEMORY = '/dev/shm';
const others = new Set(readdirSync(SHARED_MEMORY));
process.on('exit', () => {
  for (const name of readdirSync(SHARED_MEMORY)) {
    const pid = name.match(/faketime_s[eh]m_(\d+)$/)?.[1];
    if (pid && !others.has(name) && !existsSync(`/proc/${pid}`)) rmSync(join(SHARED_MEMORY, name), { force: true });
  }
});

export function newClock() {
  const folder = scratch();
  const [offset, preload] = [join(folder, 'offset'), join(folder, 'preload.mjs')];
  const faketime = {
    LD_PRELOAD: shipped('libfaketime', /libfaketimeMT\.so\.1$/),
    FAKETIME_TIMESTAMP_FILE: offset,
    FAKETIME_CACHE_DURATION: String(CACHE_SECONDS),
    DONT_FAKE_MONOTONIC: '1',
    // The times of files stay as they are.
    NO_FAKE_STAT: '1',
    FAKE_UTIME: '0',
  };
  let ahead = 0;

  function write() {
    writeFileSync(`${offset}.new`, `+${ahead / 1000}\n`);
    renameSync(`${offset}.new`, offset);
    writeFileSync(
      preload,
      `const Real = Date;
      globalThis.Date = class extends Real {
        static now = () => Real.now() + ${ahead};
        constructor(...given) { super(...(given.length > 0 ? given : [Date.now()])); }
      };`,
    );
  }
  write();

  return {
    now: () => Date.now() + ahead,
    /** The environment of a Node process that starts now. */
    env: { ...process.env, NODE_OPTIONS: `--import=${pathToFileURL(preload)}` },

    async advance(days) {
      ahead += days * DAY;
      write();
      await sleep((CACHE_SECONDS + 1) * 1000);
    },

    /** The processes that `work` starts follow this clock for good, and what it writes in `files` is dated by it. */
    async during(work, files) {
      // The kernel dates files by a coarser clock.
      const began = Date.now() - 20;
      Object.assign(process.env, faketime);
      try {
        return await work();
      } finally {
        for (const name of Object.keys(faketime)) delete process.env[name];
        if (ahead > 0) redate(files, began, ahead);
      }
    },
  };
}

function redate(folder, since, ahead) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) redate(path, since, ahead);
    const { atime, mtimeMs } = lstatSync(path, { throwIfNoEntry: false }) ?? {};
    if (!entry.isSymbolicLink() && mtimeMs >= since && mtimeMs <= Date.now() + 1) {
      utimesSync(path, atime, new Date(mtimeMs + ahead));
    }
  }
}
