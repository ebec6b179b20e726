import type { WriterOptions } from '../config/schema.js';
import { CrawlmapError } from '../errors.js';
import { STRICT_LIMITS, URL_LENGTH } from '../protocol.js';
import { normalizeEscapes } from '../rules/escapes.js';
import { refuseTornLogin } from '../rules/login.js';
import { folderUrl, isSpellingOf } from '../rules/scope.js';
import { readShardName, sectionsOf } from '../rules/sections.js';
import type { IndexLayout, PublishedFile } from '../store/publications.js';
import type { Staging } from './staging.js';
import { escapeXml, w3cTime, xmlFile } from './xml.js';

export const INDEX_NAME = 'sitemap.xml';

export const indexName = (number: number): string => (number === 1 ? INDEX_NAME : `sitemap-index-${number}.xml`);

/** `base` is the address of the site's folder in the published files. */
export function layoutFor(
  { sitemapUrl: given, includeSitemap, maxSitemaps, stylesheet, section }: WriterOptions,
  base: string,
): IndexLayout {
  refuseTornLogin(given, '--sitemap-url');
  const sitemapUrl = given ? folderUrl(new URL(given)) : base;
  const hosts = [new URL(sitemapUrl), new URL(base)];
  const taken: unknown[] = ['', 'index', 'news', ...sectionsOf(section).map(({ name }) => name)];
  const included = includeSitemap.map((address) => {
    refuseTornLogin(address, '--include-sitemap');
    const url = new URL(address);
    const own = hosts.find((host) => isSpellingOf(url, host));
    const loc = `${own?.origin}${normalizeEscapes(url.pathname + url.search)}`;
    const name = loc.startsWith(sitemapUrl) ? loc.slice(sitemapUrl.length) : '';
    const problem = !own
      ? 'is on another host, and an index may name only its own site'
      : /^sitemap\.xml(?:\.gz)?$/.test(name) || taken.includes(readShardName(name)?.section)
        ? 'has a name that crawlmap uses for its own files'
        : loc.length > URL_LENGTH.max && 'is too long';
    if (problem) throw new CrawlmapError('usage', `--include-sitemap ${url.origin}${url.pathname} ${problem}.`);
    return loc;
  });
  return { sitemapUrl, includeSitemap: [...new Set(included)], maxSitemaps, stylesheet };
}

export const layoutWarnings = ({ sitemapUrl, includeSitemap }: IndexLayout): string[] =>
  includeSitemap
    .filter((url) => !url.startsWith(sitemapUrl))
    .map(
      (url) =>
        `--include-sitemap ${url} is outside the index's folder, ${sitemapUrl}, so Google will not read it from there. Move it into that folder, or give it a Sitemap line of its own in robots.txt.`,
    );

/** The index, and further ones past the limits. Each is a peer of the first: indexes are never nested. */
export function writeIndexes(
  shards: PublishedFile[],
  { sitemapUrl, includeSitemap, maxSitemaps, stylesheet }: IndexLayout,
  staging: Staging,
): PublishedFile[] {
  const entries = [
    ...shards.map(
      ({ name, changedAt = 0 }) =>
        `<sitemap><loc>${escapeXml(sitemapUrl + name)}</loc><lastmod>${w3cTime(changedAt)}</lastmod></sitemap>\n`,
    ),
    ...includeSitemap.map((url) => `<sitemap><loc>${escapeXml(url)}</loc></sitemap>\n`),
  ];
  const longest = entries.reduce((most, entry) => Math.max(most, entry.length), 0);
  const size = Math.min(
    maxSitemaps,
    Math.floor((STRICT_LIMITS.bytes - xmlFile('sitemapindex', '', stylesheet).length) / longest),
  );
  return Array.from({ length: Math.ceil(entries.length / size) }, (_, i) =>
    staging.add(
      indexName(i + 1),
      'index',
      xmlFile('sitemapindex', entries.slice(i * size, (i + 1) * size).join(''), stylesheet),
    ),
  );
}
