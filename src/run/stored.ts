import { relative, resolve } from 'node:path';
import { isBucket, isFolderPath, placeAddress } from '../config/place.js';
import type { Lookup } from '../config/schema.js';
import { CrawlmapError } from '../errors.js';
import { refuseTornLogin, withoutLogin } from '../rules/login.js';
import { isSpellingOf, siteName } from '../rules/scope.js';
import { folderOf, keyOf, parseAddress } from '../rules/url.js';
import { type Db, readDatabase } from '../store/database.js';
import { type SiteFolder, siteFolder, storedSites } from '../store/folder.js';
import { Pages } from '../store/pages.js';
import { Publications, type PublishedFile } from '../store/publications.js';
import { Runs } from '../store/runs.js';
import { Urls } from '../store/urls.js';
import type { ConfigSite } from './config.js';
import { keysOfPath } from './folder/files.js';
import { isWithin, real } from './workspace.js';

/** A site's storage, open to look at. No lock is taken, so a run may be writing. */
export interface StoredSite {
  name: string;
  folder: SiteFolder;
  db: Db;
  /** Makes sure that storage's copies of these published files are in `folder.files`, as far as it has them. */
  fetch(files: PublishedFile[]): Promise<void>;
}

/** A place in storage where a site may be, and what the config says of the site if one was given. */
export interface Shelf {
  storage: string;
  name: string;
  configured?: ConfigSite;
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
  proxy?: string,
): Promise<Result | undefined> {
  const address = placeAddress(storage);
  const copy = isBucket(address)
    ? await (await import('./site-copy.js')).SiteCopy.open(address, name, proxy)
    : undefined;
  const folder = copy?.folder ?? siteFolder(address, name);
  let db: Db | undefined;
  try {
    db = readDatabase(folder.database);
    if (!db) return undefined;
    const current = copy && new Publications(db).get('current');
    // The database does not hold the URLs that `write` published, so `why` reads them from the list.
    if (current && current.run !== current.pagesRun)
      await copy.fetch(current.files.filter(({ name }) => name === 'urllist.txt'));
    return await work({ name, folder, db, fetch: async (files) => void (await copy?.fetch(files)) });
  } catch (error) {
    throw copy?.shownError(error) ?? error;
  } finally {
    db?.close();
    copy?.close();
  }
}

/** The sites of a config, whether they have been crawled or not, or else those of a storage. */
export async function shelvesOf({ storage, config }: Lookup): Promise<Shelf[]> {
  if (config === undefined) return (await siteNames(storage)).map((name) => ({ storage, name }));
  const sites = (await import('./config.js')).readConfig(config);
  return sites.map((site) => ({ storage: site.settings.storage ?? storage, name: site.name, configured: site }));
}

/** Runs `work` on a shelf's site, if it is stored. A bucket is reached through the proxy that the config gives its site. */
export async function withShelf<Result>(
  { storage, name, configured }: Shelf,
  work: (site: StoredSite) => Result | Promise<Result>,
): Promise<Result | undefined> {
  const proxy = configured && isBucket(storage) ? (await import('./config.js')).proxyOf(configured) : undefined;
  return withSiteNamed(storage, name, work, proxy);
}

/** The site that a URL belongs to: by the folders that it is in, innermost first; else by where sites are listed. */
async function shelfFor(url: URL, shelves: Shelf[]): Promise<Shelf | undefined> {
  const path = keyOf(new URL(url.origin + url.pathname));
  for (let folder = path.endsWith('/') ? path : `${path}/`; folder !== ''; folder = folderOf(folder.slice(0, -1))) {
    const name = siteName(new URL(url.origin + folder));
    const shelf = shelves.find((one) => one.name === name);
    if (shelf) return shelf;
  }
  let onSameHost: Shelf | undefined;
  for (const shelf of shelves) {
    const listedAt = await withShelf(shelf, ({ db }) => new Runs(db).history().map(({ site }) => new URL(site))).catch(
      () => undefined,
    );
    const bases = listedAt?.filter((base) => isSpellingOf(url, base)) ?? [];
    if (bases.some((base) => `${path}/`.startsWith(base.pathname))) return shelf;
    if (bases.length > 0) onSameHost ??= shelf;
  }
  return onSameHost;
}

/** The address of a file or a folder, if this storage's last crawl read a folder that holds it. */
function addressIn({ db }: StoredSite, path: string): URL | undefined {
  const runs = new Runs(db);
  for (const run of [new Publications(db).get('current')?.pagesRun ?? 0, runs.latestWalk()?.id ?? 0]) {
    const { folder, site } = runs.summaryOf(run) ?? {};
    if (!folder || !site || !isWithin(path, folder)) continue;
    const [pages, urls, inner] = [new Pages(db, run), new Urls(db), relative(folder, real(path))];
    const keys = [inner, `${inner}/`].flatMap((name) => keysOfPath(name, new URL(site).pathname));
    const seen = keys.flatMap((key) => (pages.fateOf(urls.find(key) ?? 0) ? key : []));
    const listed = seen.find((key) => pages.fateOf(urls.find(key) ?? 0)?.reason === null);
    return new URL(new URL(site).origin + (inner === '' ? keys[0] : (listed ?? seen[0] ?? keys[0])));
  }
  return undefined;
}

async function addressOfPath(path: string, lookup: Lookup): Promise<URL> {
  for (const shelf of await shelvesOf(lookup)) {
    const url = await withShelf(shelf, (site) => addressIn(site, path)).catch(() => undefined);
    if (url) return url;
  }
  throw new CrawlmapError(
    'failed',
    `No stored crawl has read the folder ${path}. Crawl it first, name its storage with --storage or --config, or give the site's address.`,
  );
}

/** Runs `work` on the stored site that an address, as people paste it, or a path in a crawled folder belongs to. */
export async function withStoredSite<Result>(
  address: string,
  lookup: Lookup,
  work: (site: StoredSite & Shelf, url: URL) => Result | Promise<Result>,
): Promise<Result> {
  if (typeof address !== 'string') throw new CrawlmapError('usage', 'The URL must be a string.');
  if (!isFolderPath(address)) refuseTornLogin(address, 'The address');
  const url = isFolderPath(address) ? await addressOfPath(resolve(address), lookup) : parseAddress(address)?.url;
  if (!url) throw new CrawlmapError('usage', `"${withoutLogin(address)}" is not a web address.`);
  const shelf = await shelfFor(url, await shelvesOf(lookup));
  const found =
    shelf &&
    (await withShelf(shelf, async (site) => ({
      result: await work({ ...shelf, ...site }, url),
    })));
  if (found) return found.result;
  if (!shelf && lookup.config !== undefined)
    throw new CrawlmapError('failed', `${lookup.config} names no site that this URL on ${url.host} belongs to.`);
  const wayOut = shelf?.configured ? '' : ', or name its folder with --storage or --config';
  throw new CrawlmapError(
    'failed',
    `${placeAddress(shelf?.storage ?? lookup.storage)} holds no crawl of ${url.host}, so this URL was never seen. Crawl the site first${wayOut}.`,
  );
}
