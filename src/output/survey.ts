import { CrawlmapError } from '../errors.js';
import { decodeText } from '../extract/text.js';
import type { Site } from '../model.js';
import { isGzip, unpack } from '../rules/decompress.js';
import { inScope, isSpellingOf, locator } from '../rules/scope.js';
import { folderOf, isHttp, keyOf } from '../rules/url.js';
import type { Publications } from '../store/publications.js';
import { SIGNATURE } from '../version.js';
import type { Destination } from './destination.js';
import { INDEX_NAME, indexName } from './indexes.js';
import { digestOf } from './staging.js';

/** A URL that the files in `--out` list. Its date and shard count only if crawlmap wrote them. */
export interface FoundUrl {
  key: string;
  isOwn: boolean;
  lastmod: number | null;
  shard: number | null;
}

export interface Survey {
  /** When each of crawlmap's own shards last changed, by name. */
  changedAt: Map<string, number>;
}

interface Opened {
  name: string;
  digest: string;
  text: string;
  isOwn: boolean;
}

async function open(destination: Destination, name: string): Promise<Opened | undefined> {
  const stored = /^\w[\w.-]*$/.test(name) ? await destination.read(name) : undefined;
  const bytes = stored && isGzip(stored) ? unpack(stored, 'gzip') : stored;
  if (!stored || !bytes || 'fault' in bytes) return undefined;
  const { text } = decodeText(bytes, undefined, 'xml');
  return { name, digest: digestOf(stored), text, isOwn: text.slice(0, 500).includes(SIGNATURE) };
}

/** Beside an index of ours, the lists are ours too, as far as each is the whole list or a part of it. */
async function ownLists(destination: Destination): Promise<{ name: string; digest: string }[]> {
  const whole = await destination.read('urllist.txt');
  const own: { name: string; digest: string }[] = [];
  for (let part = 0, at = 0; whole; part++) {
    const name = part === 0 ? 'urllist.txt' : `urllist-${part}.txt`;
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
 * its own again, and tells `found` each URL of the site that the files list.
 */
export async function survey(
  destination: Destination,
  publications: Publications,
  site: Site,
  sitemapUrl: string,
  found?: (url: FoundUrl) => void,
): Promise<Survey> {
  const changedAt = new Map<string, number>();
  const digest = await destination.digestOf(INDEX_NAME);
  const isKnown = publications.owned(destination.address).some((file) => file.digest === digest);
  if (digest === undefined || (isKnown && !found)) return { changedAt };

  const { readSitemap } = await import('../extract/sitemap.js');
  const locate = locator(site);
  const own: { name: string; digest: string }[] = [];
  const names = [INDEX_NAME];
  let stranger: string | undefined;
  let hasOurs = false;
  const isOurFolder = (url: URL): boolean =>
    folderOf(locate(url)) === site.folder ||
    (isSpellingOf(url, new URL(sitemapUrl)) && folderOf(keyOf(url)) === new URL(sitemapUrl).pathname);

  for (const name of names) {
    const file = await open(destination, name);
    if (!file) continue;
    const { pages, sitemaps } = readSitemap(file.text, sitemapUrl + name);
    const isIndex = name === INDEX_NAME || name.startsWith('sitemap-index-');
    if (file.isOwn) own.push({ name, digest: file.digest });
    if (file.isOwn && isIndex) names.push(indexName(Number(/\d+/.exec(name)?.[0] ?? 1) + 1));
    for (const [i, url] of (isIndex ? sitemaps : []).map((address) => new URL(address)).entries()) {
      const shard = url.pathname.split('/').at(-1) as string;
      if (file.isOwn && i === 0 && name === INDEX_NAME && !isOurFolder(url)) throw anotherSite(destination, url.href);
      if (locate(url)[0] === '/' || isOurFolder(url)) hasOurs = true;
      else stranger ??= url.href;
      // The site's other sitemaps, which our index merely names, are not what we publish.
      const isPart = !file.isOwn || /^sitemap-(?:news-)?\d+\.xml/.test(shard);
      if (isPart && !names.includes(shard)) names.push(shard);
      const date = file.isOwn
        ? new RegExp(`/${shard.replace(/\W/g, '\\$&')}</loc><lastmod>([^<]+)`).exec(file.text)?.[1]
        : undefined;
      if (date) changedAt.set(shard, Date.parse(date));
    }
    const shard = Number(/^sitemap-(\d+)\.xml/.exec(name)?.[1]) || null;
    for (const { url: address, lastmod = null } of file.isOwn && !shard ? [] : pages) {
      const url = new URL(address);
      const key = isHttp(url) ? locate(url) : '';
      if (!inScope(site, key)) stranger ??= address;
      else {
        hasOurs = true;
        found?.({ key, isOwn: file.isOwn, lastmod: file.isOwn ? lastmod : null, shard: file.isOwn ? shard : null });
      }
    }
  }
  if (stranger !== undefined && !hasOurs) throw anotherSite(destination, stranger);
  if (own[0]?.name === INDEX_NAME) publications.own(destination.address, [...own, ...(await ownLists(destination))]);
  return { changedAt };
}

const anotherSite = ({ address }: Destination, url: string): CrawlmapError =>
  new CrawlmapError(
    'usage',
    `${address}/${INDEX_NAME} belongs to another site: it names ${url}. Give this site an --out of its own, or move that file away.`,
  );
