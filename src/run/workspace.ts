import { chmodSync, existsSync, mkdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import type { Places } from '../config/schema.js';
import { CrawlmapError } from '../errors.js';
import { openFolder } from '../output/folder.js';
import { finishInterrupted, type Press } from '../output/publish.js';
import { Staging } from '../output/staging.js';
import { type Db, isDamage, openDatabase, setAside } from '../store/database.js';
import { type SiteFolder, siteFolder } from '../store/folder.js';
import { tryLock } from '../store/lock.js';
import { Publications } from '../store/publications.js';
import { Runs } from '../store/runs.js';
import { explained } from './faults.js';

/** One site's storage and its `--out`, both held against other runs. */
export interface Workspace extends Press {
  db: Db;
  folder: SiteFolder;
  warnings: string[];
}

/** For a run whose right to its site can end, as a worker's does. */
export interface Tenure {
  /** Called before anything is published or put in a bucket. It throws if the site is no longer this run's. */
  confirm?: (() => Promise<void>) | undefined;
}

/** The path with its symbolic links followed, as far as it exists. */
const real = (path: string): string =>
  existsSync(path) || dirname(path) === path ? realpathSync(path) : join(real(dirname(path)), basename(path));

function isWithin(path: string, folder: string): boolean {
  const way = relative(real(folder), real(path));
  return way !== '..' && !way.startsWith(`..${sep}`) && resolve(way) !== way;
}

function makeSiteFolder(folder: SiteFolder, out: string): void {
  if (isWithin(folder.path, out)) {
    throw new CrawlmapError(
      'usage',
      `The storage folder ${dirname(folder.path)} is inside --out (${out}), where a web server would publish it. Give --storage a folder outside it.`,
    );
  }
  mkdirSync(dirname(folder.path), { recursive: true });
  mkdirSync(folder.path, { recursive: true, mode: 0o700 });
  // A web server has to pass through to the default --out. It can neither list the folder nor read the other files.
  if (isWithin(out, folder.path)) chmodSync(folder.path, 0o711);
}

async function withDatabase<Result>(
  folder: SiteFolder,
  destination: Press['destination'],
  warnings: string[],
  work: (workspace: Workspace) => Promise<Result>,
  { confirm }: Tenure,
): Promise<Result> {
  const db = openDatabase(folder.database);
  try {
    const staging = new Staging(folder.files);
    const workspace = {
      db,
      folder,
      destination,
      staging,
      warnings,
      runs: new Runs(db),
      publications: new Publications(db),
      checkpoint: async () => confirm?.(),
    };
    await finishInterrupted(workspace);
    return await work(workspace);
  } finally {
    db.close();
  }
}

/**
 * Runs `work` with the site of this name locked and open, and with any interrupted publication finished.
 * If the database turns out to be damaged, it is set aside and `work` runs again on an empty one.
 */
export async function withWorkspace<Result>(
  name: string,
  places: Places,
  work: (workspace: Workspace) => Promise<Result>,
  tenure: Tenure = {},
): Promise<Result> {
  const folder = siteFolder(places.storage, name);
  const out = resolve(places.out ?? folder.public);
  const closers: (() => unknown)[] = [];
  try {
    makeSiteFolder(folder, out);
    const lock = tryLock(folder.lock);
    if (!lock)
      throw new CrawlmapError(
        'failed',
        `Another run is already working on this site (${folder.path} is locked). Wait for it to end.`,
      );
    closers.push(lock.release);
    const destination = openFolder(out);
    closers.push(destination.close);

    return await withDatabase(folder, destination, [], work, tenure).catch((error) => {
      if (!isDamage(error)) throw error;
      const warning = `The site's database was damaged, and is set aside as ${setAside(folder.database)}. This run starts from the files in ${out}.`;
      return withDatabase(folder, destination, [warning], work, tenure);
    });
  } catch (error) {
    throw explained(error, folder.path);
  } finally {
    for (const close of closers.reverse()) await close();
  }
}
