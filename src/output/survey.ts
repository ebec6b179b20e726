import { CrawlmapError } from '../errors.js';
import type { Sitemap } from '../extract/sitemap.js';
import { decodeText } from '../extract/text.js';
import type { Site } from '../model.js';
import { isGzip, unpack } from '../rules/decompress.js';
import { hash32 } from '../rules/hash.js';
import { inScope, isOnHost, isSpellingOf, locator } from '../rules/scope.js';
import { readShardName, shardId } from '../rules/sections.js';
import { folderOf, keyOf } from '../rules/url.js';
import type { Publications } from '../store/publications.js';
import { SIGNATURE } from '../version.js';
import type { Destination } from './destination.js';
import { INDEX_NAME, indexName } from './indexes.js';
import { byExtra, type Extra } from './replaced.js';
import { digestOf } from './staging.js';

/** A URL that the files in `--out` list. Its date and shard count only if crawlmap wrote them. */
export interface FoundUrl {
  key: string;
  isOwn: boolean;
  lastmod: number | null;
  shard: number | string | null;
}

export interface Survey {
  /** When each of crawlmap's own shards last changed, by name. */
  changedAt: Map<string, number>;
  /** The URLs for which somebody else's files have each extra. */
  extras: Map<Extra, string[]>;
}

interface Named {
  name: string;
  digest: string;
}

interface Opened extends Named, Sitemap {
  /** crawlmap wrote it. */
  isOwn: boolean;
  text: string;
  extras: [Extra, urls: string[]][];
}

const LIST_NAME = 'urllist.txt';
const DATED_SHARD = /\/([\w.-]+)<\/loc><lastmod>([^<]+)/g;

async function open(destination: Destination, name: string, sitemapUrl: string): Promise<Opened | undefined> {
  const stored = /^\w[\w.-]*$/.test(name) ? await destination.read(name) : undefined;
  const bytes = stored && isGzip(stored) ? unpack(stored, 'gzip') : stored;
  if (!stored || !bytes || 'fault' in bytes) return undefined;
  const { readSitemap } = await import('../extract/sitemap.js');
  const { text } = decodeText(bytes, undefined, 'xml');
  const isOwn = text.slice(0, 500).includes(SIGNATURE);
  const urlsIn = (part: string): string[] => readSitemap(part, sitemapUrl + name).pages.map(({ url }) => url);
  const extras: Opened['extras'] = isOwn ? [] : [...byExtra(text)].map(([extra, part]) => [extra, urlsIn(part)]);
  return { name, digest: digestOf(stored), text, isOwn, extras, ...readSitemap(text, sitemapUrl + name) };
}

/** The main index, the further ones, and then what they name. A file that is missing is passed over. */
async function* filesOf(destination: Destination, sitemapUrl: string): AsyncGenerator<Opened> {
  const shards = new Set<string>();
  for (let number = 1; ; number++) {
    const index = await open(destination, indexName(number), sitemapUrl);
    if (!index || (number > 1 && !index.isOwn)) break;
    yield index;
    const dated = new Set([...index.text.matchAll(DATED_SHARD)].map(([, name]) => name));
    for (const address of index.sitemaps) {
      const name = new URL(address).pathname.split('/').at(-1) as string;
      // The site's other sitemaps, which our index merely names and does not date, are not what we publish.
      if (index.isOwn ? dated.has(name) : name !== INDEX_NAME) shards.add(name);
    }
    if (!index.isOwn) break;
  }
  for (const name of shards) {
    const shard = await open(destination, name, sitemapUrl);
    if (shard) yield shard;
  }
}

/** The list bears no mark. It is ours if its URLs add up to `sum`, as those of our shards do, and so are its parts. */
async function ownLists(destination: Destination, sum: number): Promise<Named[]> {
  const whole = await destination.read(LIST_NAME);
  let rest = sum;
  for (const [line] of whole?.toString('latin1').matchAll(/.+/g) ?? []) rest = (rest - hash32(line)) | 0;
  const own: Named[] = [];
  for (let part = 0, at = 0; whole && rest === 0; part++) {
    const name = part === 0 ? LIST_NAME : `urllist-${part}.txt`;
    const bytes = part === 0 ? whole : await destination.read(name);
    if (!bytes || !whole.subarray(at, at + bytes.length).equals(bytes)) break;
    if (part > 0) at += bytes.length;
    own.push({ name, digest: digestOf(bytes) });
    const digest = await destination.digestOf(`${name}.gz`);
    if (digest) own.push({ name: `${name}.gz`, digest });
  }
  return own;
}

/**
 * Looks at a set of files that this storage did not publish. It refuses another site's, takes crawlmap's own files as
 * its own again, and tells `found` each URL of the site that the files list. The files that this storage
 * published are passed over unless `wantsOwn`.
 */
export async function survey(
  destination: Destination,
  publications: Publications,
  site: Site,
  sitemapUrl: string,
  found?: (url: FoundUrl) => void,
  wantsOwn = false,
): Promise<Survey> {
  const changedAt = new Map<string, number>();
  const extras: Survey['extras'] = new Map();
  const digest = await destination.digestOf(INDEX_NAME);
  const owned = publications.owned(destination.address);
  if (!wantsOwn && owned.some((file) => file.digest === digest)) return { changedAt, extras };

  const locate = locator(site);
  const served = new URL(sitemapUrl);
  const isOurFolder = (url: URL): boolean =>
    folderOf(locate(url)) === site.folder || (isSpellingOf(url, served) && folderOf(keyOf(url)) === served.pathname);
  const own: Named[] = [];
  let stranger: string | undefined;
  let hasOurs = false;
  let hasPages = false;
  let sum = 0;

  function notePages({ name, isOwn, pages }: Opened): void {
    const named = isOwn ? readShardName(name) : undefined;
    const shard = named && named.section !== 'news' ? shardId(named.section, named.number) : null;
    for (const { url, lastmod = null } of isOwn && !shard ? [] : pages) {
      const key = locate(new URL(url));
      sum = (sum + hash32(url)) | 0;
      if (!inScope(site, key)) stranger ??= url;
      else {
        hasPages = true;
        if (wantsOwn || !isOwn) found?.({ key, isOwn, lastmod: isOwn ? lastmod : null, shard });
      }
    }
  }

  for await (const file of filesOf(destination, sitemapUrl)) {
    const { name, isOwn, sitemaps, text } = file;
    if (isOwn) own.push({ name, digest: file.digest });
    for (const [i, url] of sitemaps.map((address) => new URL(address)).entries()) {
      if (isOwn && name === INDEX_NAME && i === 0 && !isOurFolder(url)) throw anotherSite(destination, url.href);
      if (isOnHost(locate(url)) || isOurFolder(url)) hasOurs = true;
      else stranger ??= url.href;
    }
    for (const [, shard = '', date = ''] of isOwn && sitemaps.length > 0 ? text.matchAll(DATED_SHARD) : [])
      changedAt.set(shard, Date.parse(date));
    notePages(file);
    for (const [extra, urls] of file.extras) extras.set(extra, (extras.get(extra) ?? []).concat(urls));
  }
  if (stranger !== undefined && !hasOurs && !hasPages) throw anotherSite(destination, stranger);
  if (own[0]?.name === INDEX_NAME) {
    // A file that this storage wrote with other bytes has been edited since, and is its editor's.
    const written = new Set(owned.map(({ name }) => name));
    const unknown = [...own, ...(await ownLists(destination, sum))].filter(({ name }) => !written.has(name));
    publications.own(destination.address, unknown);
  }
  const list = found && !hasPages ? await open(destination, LIST_NAME, sitemapUrl) : undefined;
  if (list && (wantsOwn || !owned.some((file) => file.digest === list.digest))) notePages(list);
  return { changedAt, extras };
}

const anotherSite = ({ address }: Destination, url: string): CrawlmapError =>
  new CrawlmapError(
    'usage',
    `${address}/${INDEX_NAME} belongs to another site: it names ${url}. Give this site an --out of its own, or move that file away.`,
  );
