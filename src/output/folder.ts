import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { CrawlmapError } from '../errors.js';
import { tryLock } from '../store/lock.js';
import type { Destination } from './destination.js';
import { digestOfFile, flushed } from './staging.js';

const LOCK_NAME = '.crawlmap.lock';
const TEMPORARY = '.crawlmap-new-';

/** Makes a folder that a web server can read, whatever the umask. */
function makePublic(path: string): void {
  const first = fs.mkdirSync(path, { recursive: true });
  for (let made = path; first !== undefined && made.length >= first.length; made = dirname(made))
    fs.chmodSync(made, 0o755);
}

/** A folder to publish in. It is locked against other publishers until it is closed. */
export function openFolder(path: string): Destination {
  makePublic(path);
  const lock = tryLock(join(path, LOCK_NAME));
  if (!lock)
    throw new CrawlmapError(
      'failed',
      `Another run is already publishing in ${path}. Wait for it to end, or give another --out.`,
    );
  const clearTemporaries = (): void => {
    for (const name of fs.readdirSync(path))
      if (name.startsWith(TEMPORARY)) fs.rmSync(join(path, name), { force: true });
  };

  return {
    address: path,
    read: async (name) => (fs.existsSync(join(path, name)) ? fs.readFileSync(join(path, name)) : undefined),

    async digestOf(name) {
      const file = join(path, name);
      if (fs.statSync(file, { throwIfNoEntry: false })?.isDirectory())
        throw new CrawlmapError('failed', `Cannot write ${file}: a folder has that name. Move it away.`);
      return digestOfFile(file);
    },

    async put(files) {
      // All the copying comes before the first rename, so a full disk changes nothing.
      try {
        clearTemporaries();
        for (const { name, path: source } of files) {
          const temporary = join(path, TEMPORARY + name);
          fs.copyFileSync(source, temporary, fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE);
          fs.chmodSync(flushed(temporary), 0o644);
        }
        for (const { name } of files) fs.renameSync(join(path, TEMPORARY + name), join(path, name));
      } finally {
        clearTemporaries();
      }
    },

    remove: async (name) => fs.rmSync(join(path, name), { force: true }),
    close: async () => lock.release(),
  };
}
