import { chmodSync, existsSync, mkdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { isBucket, placeAddress } from '../config/place.js';
import type { Places } from '../config/schema.js';
import { CrawlmapError } from '../errors.js';
import { PassingError } from '../net/passing.js';
import { openFolder } from '../output/folder.js';
import { finishInterrupted, type Press } from '../output/publish.js';
import { Staging } from '../output/staging.js';
import { type Db, isDamage, openDatabase, setAside } from '../store/database.js';
import { type SiteFolder, siteFolder } from '../store/folder.js';
import { type Lock, tryLock } from '../store/lock.js';
import { Publications, type PublishedFile } from '../store/publications.js';
import { Runs } from '../store/runs.js';
import { explained } from './faults.js';
import type { SiteCopy } from './site-copy.js';

/** One site's storage and its `--out`, both held against other runs. */
export interface Workspace extends Press {
  db: Db;
  folder: SiteFolder;
  /** Whether staging holds the bytes of these files of an earlier run. From a bucket, it fetches them. */
  hasStaged(files: PublishedFile[]): Promise<boolean>;
}

/** For a run whose right to its site can end, as a worker's does. */
export interface Lease {
  /** Called before anything is published or put in a bucket. It throws if the site is no longer this run's. */
  confirm?: (() => Promise<void>) | undefined;
}

/** The path with its symbolic links followed, as far as it exists. */
export const real = (path: string): string =>
  existsSync(path) || dirname(path) === path ? realpathSync(path) : join(real(dirname(path)), basename(path));

export function isWithin(path: string, folder: string): boolean {
  const way = relative(real(folder), real(path));
  return way !== '..' && !way.startsWith(`..${sep}`) && resolve(way) !== way;
}

function refuseExposed(storage: string, name: string, out: string): void {
  const address = `${storage}/${name}`;
  const isExposed = isBucket(address) || isBucket(out) ? `${address}/`.startsWith(`${out}/`) : isWithin(address, out);
  if (!isExposed) return;
  throw new CrawlmapError(
    'usage',
    `The storage folder ${storage} is inside --out (${out}), where a web server would publish it. Give --storage a folder outside it.`,
  );
}

function lockSiteFolder(folder: SiteFolder, out: string): Lock {
  mkdirSync(dirname(folder.path), { recursive: true });
  mkdirSync(folder.path, { recursive: true, mode: 0o700 });
  // A web server has to pass through to the default --out. It can neither list the folder nor read the other files.
  if (!isBucket(out) && isWithin(out, folder.path)) chmodSync(folder.path, 0o711);
  const lock = tryLock(folder.lock);
  if (lock) return lock;
  throw new PassingError(`Another run is already working on this site (${folder.path} is locked). Wait for it to end.`);
}

/** What a run holds before it opens the database. `copy` is there if storage is in a bucket. */
interface Holdings extends Lease, Pick<Workspace, 'folder' | 'destination'> {
  copy: SiteCopy | undefined;
}

async function withDatabase<Result>(
  { folder, destination, copy, confirm }: Holdings,
  warnings: string[],
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  const db = openDatabase(folder.database);
  let isWorthKeeping = true;
  try {
    const [staging, publications] = [new Staging(folder.files), new Publications(db)];
    const workspace: Workspace = {
      db,
      folder,
      destination,
      staging,
      warnings,
      runs: new Runs(db),
      publications,
      async checkpoint() {
        await confirm?.();
        if (!copy) return;
        await copy.save(db);
        // A large upload may outlast the run's lease.
        await confirm?.();
      },
      async hasStaged(files) {
        await copy?.fetch(files);
        return files.every((file) => existsSync(staging.pathOf(file)));
      },
    };
    publications.verify();
    const intent = publications.get('intent');
    // Without its files it could never be finished, and would fail every run from now on.
    if (intent && !(await workspace.hasStaged(intent.files))) publications.abandon();
    else if (intent) await confirm?.();
    await finishInterrupted(workspace);
    return await work(workspace);
  } catch (error) {
    isWorthKeeping = !isDamage(error);
    throw error;
  } finally {
    try {
      // Also after a failure or a stop, so that the next run goes on from there.
      if (copy && isWorthKeeping) {
        await confirm?.();
        await copy.finish(db);
      }
    } catch (error) {
      warnings.push(`The end of this run was not stored. ${(error as Error).message}`);
    }
    db.close();
  }
}

/**
 * Runs `work` with the site of this name locked and open, and with any interrupted publication finished.
 * If the database turns out to be damaged, it is set aside and `work` runs again on an empty one.
 */
export async function withWorkspace<Result>(
  name: string,
  places: Places & { proxy?: string | undefined },
  work: (workspace: Workspace) => Promise<Result>,
  { confirm }: Lease = {},
): Promise<Result> {
  const storage = placeAddress(places.storage);
  const out = placeAddress(places.out ?? `${storage}/${name}/public`);
  const closers: (() => unknown)[] = [];
  let copy: SiteCopy | undefined;
  try {
    refuseExposed(storage, name, out);
    if (isBucket(storage)) copy = await (await import('./site-copy.js')).SiteCopy.open(storage, name, places.proxy);
    const folder = copy?.folder ?? siteFolder(storage, name);
    closers.push(copy ? () => copy?.close() : lockSiteFolder(folder, out).release);
    const destination = isBucket(out)
      ? await (await import('../output/bucket.js')).openBucket(out, places.proxy)
      : openFolder(out);
    closers.push(destination.close);

    const holdings = { folder, destination, copy, confirm };
    const result = await withDatabase(holdings, [], work).catch((error) => {
      if (!isDamage(error)) throw error;
      const warning = `The site's database was damaged, and is set aside as ${setAside(folder.database)}. This run starts from the files in ${out}.`;
      return withDatabase(holdings, [warning], work);
    });
    return copy ? copy.shown(result) : result;
  } catch (error) {
    throw explained(copy?.shownError(error) ?? error, copy?.folder.path ?? join(storage, name));
  } finally {
    for (const close of closers.reverse()) await close();
  }
}
