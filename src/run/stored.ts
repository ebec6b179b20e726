import { isBucket, placeAddress } from '../config/place.js';
import { CrawlmapError } from '../errors.js';
import { refuseTornLogin, withoutLogin } from '../rules/login.js';
import { isSpellingOf, siteName } from '../rules/scope.js';
import { folderOf, keyOf, parseAddress } from '../rules/url.js';
import { type Db, readDatabase } from '../store/database.js';
import { type SiteFolder, siteFolder, storedSites } from '../store/folder.js';
import { Publications } from '../store/publications.js';
import { Runs } from '../store/runs.js';

/** A site's storage, open to look at. No lock is taken, so a run may be writing. */
export interface StoredSite {
  name: string;
  folder: SiteFolder;
  db: Db;
}

/** The names of the sites in a storage. */
export async function siteNames(storage: string): Promise<string[]> {
  const address = placeAddress(storage);
  if (!isBucket(address)) return storedSites(address);
  const bucket = await (await import('../net/bucket.js')).BucketFolder.open(address);
  const names = await bucket.list().finally(() => bucket.close());
  return names.flatMap((name) => (/^\.{0,2}\/$|[^/]$/.test(name) ? [] : name.slice(0, -1))).sort();
}

export async function withSiteNamed<Result>(
  storage: string,
  name: string,
  work: (site: StoredSite) => Result | Promise<Result>,
): Promise<Result | undefined> {
  const address = placeAddress(storage);
  const copy = isBucket(address) ? await (await import('./site-copy.js')).SiteCopy.open(address, name) : undefined;
  const folder = copy?.folder ?? siteFolder(address, name);
  let db: Db | undefined;
  try {
    db = readDatabase(folder.database);
    if (!db) return undefined;
    const current = copy && new Publications(db).get('current');
    // The database does not hold the URLs that `write` published, so `why` reads them from the list.
    if (current && current.run !== current.pagesRun)
      await copy.fetch(current.files.filter(({ name }) => name === 'urllist.txt'));
    return await work({ name, folder, db });
  } catch (error) {
    throw copy?.shownError(error) ?? error;
  } finally {
    db?.close();
    copy?.close();
  }
}

/** The stored site that a URL belongs to: by the folders that it is in, innermost first; else by where sites are listed. */
async function nameFor(url: URL, storage: string): Promise<string | undefined> {
  const names = await siteNames(storage);
  const path = keyOf(new URL(url.origin + url.pathname));
  for (let folder = path.endsWith('/') ? path : `${path}/`; folder !== ''; folder = folderOf(folder.slice(0, -1))) {
    const name = siteName(new URL(url.origin + folder));
    if (names.includes(name)) return name;
  }
  let onSameHost: string | undefined;
  for (const name of names) {
    const listedAt = await withSiteNamed(storage, name, ({ db }) =>
      new Runs(db).history().map(({ site }) => new URL(site)),
    ).catch(() => undefined);
    const bases = listedAt?.filter((base) => isSpellingOf(url, base)) ?? [];
    if (bases.some((base) => `${path}/`.startsWith(base.pathname))) return name;
    if (bases.length > 0) onSameHost ??= name;
  }
  return onSameHost;
}

/** Runs `work` on the stored site that an address, as people paste it, belongs to. */
export async function withStoredSite<Result>(
  address: string,
  storage: string,
  work: (site: StoredSite, url: URL) => Result | Promise<Result>,
): Promise<Result> {
  refuseTornLogin(address, 'The address');
  const url = parseAddress(address)?.url;
  if (!url) throw new CrawlmapError('usage', `"${withoutLogin(address)}" is not a web address.`);
  const name = await nameFor(url, storage);
  const found =
    name === undefined
      ? undefined
      : await withSiteNamed(storage, name, async (site) => ({ result: await work(site, url) }));
  if (found) return found.result;
  throw new CrawlmapError(
    'failed',
    `${placeAddress(storage)} holds no crawl of ${url.host}, so this URL was never seen. Crawl the site first, or name its folder with --storage.`,
  );
}
