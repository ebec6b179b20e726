import type { Context } from '../judge/context.js';
import { EXTENSION_LIMITS } from '../protocol.js';
import { compilePatterns } from '../rules/robots.js';
import { bareHost, publicUrl } from '../rules/scope.js';
import type { Listing } from '../store/listing.js';
import type { PublishedFile } from '../store/publications.js';
import type { Omissions } from './omissions.js';
import type { Staging } from './staging.js';
import { element, w3cTime, xmlFile } from './xml.js';

const ARTICLES = ['news article', 'news articles'] as const;

/** A date without a zone is read as UTC, and the earliest zone is this far ahead. */
const AHEAD_MS = 14 * 3_600_000;

/** Stages the articles of the last two days in shards of their own. There is none if there is no article. */
export function writeNews(
  { site, options, warn }: Context,
  listing: Listing,
  staging: Staging,
  omissions: Omissions,
): PublishedFile[] {
  const fileOf = (entries: string[]): string => xmlFile('urlset', entries.join(''), options.stylesheet, ['news']);
  const room = options.maxBytes - fileOf([]).length;
  const most = Math.min(options.maxUrls, EXTENSION_LIMITS.newsPerFile);
  const host = bareHost(new URL(site.publicBase));
  const files: PublishedFile[] = [];
  let entries: string[] = [];
  let bytes = 0;
  const flush = (): void => {
    if (entries.length === 0) return;
    files.push(staging.add(`sitemap-news-${files.length + 1}.xml`, 'shard', fileOf(entries), options.gzip));
    [entries, bytes] = [[], 0];
  };

  const chosen = compilePatterns(options.newsOnly.length > 0 ? options.newsOnly : ['/']);
  let isNamedByHost = false;
  const now = Date.now();
  for (const [key, article] of listing.articles(now - EXTENSION_LIMITS.newsAgeMs, now + AHEAD_MS)) {
    if (chosen(key) === undefined) continue;
    const { published, title, language } = article;
    const publication = options.newsName?.trim() ?? article.publication;
    const url = publicUrl(site, key);
    if (!title || !language) {
      omissions.note(ARTICLES, title ? 'no language: give <html> a lang' : 'no title', url);
      continue;
    }
    isNamedByHost ||= publication === undefined;
    const entry =
      `<url>${element('loc', url)}<news:news>` +
      `<news:publication>${element('news:name', publication ?? host)}${element('news:language', language)}</news:publication>` +
      `${element('news:publication_date', w3cTime(published))}${element('news:title', title)}</news:news></url>\n`;
    const size = Buffer.byteLength(entry);
    if (size > room) {
      omissions.note(ARTICLES, 'larger than --max-bytes', url);
      continue;
    }
    if (entries.length === most || bytes + size > room) flush();
    entries.push(entry);
    bytes += size;
  }
  flush();
  if (isNamedByHost)
    warn(`Some news articles name no publication, so it is given as ${host}. Give its true name with --news-name.`);
  return files;
}
