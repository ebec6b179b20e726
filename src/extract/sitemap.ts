import { parseDate } from '../rules/date.js';
import { resolveUrl } from './resolve.js';
import { ownText, readRecords } from './xml.js';

export interface Sitemap {
  pages: { url: string; lastmod?: number }[];
  sitemaps: string[];
}

const WANTED = { records: new Set(['url', 'sitemap']), fields: new Set(['loc', 'lastmod']) };
const MARKUP = /<[a-z]/i;
// Yahoo's urllist.txt and spreadsheets put more columns after a tab.
const LISTED_URL = /^[^\S\r\n\u2028\u2029]*"?(https?:\/\/[^\t\r\n"<>]+)/gim;

/** The pages and further sitemaps that a urlset, a sitemap index or a plain list of URLs names. */
export function readSitemap(text: string, url: string): Sitemap {
  const sitemap: Sitemap = { pages: [], sitemaps: [] };
  if (!MARKUP.test(text)) {
    for (const [, line] of text.matchAll(LISTED_URL)) {
      const page = resolveUrl(line);
      if (page) sitemap.pages.push({ url: page });
    }
    return sitemap;
  }
  readRecords(text, url, WANTED, (record) => {
    const loc = resolveUrl(ownText(record, 'loc'), record.base);
    if (!loc) return;
    const lastmod = parseDate(ownText(record, 'lastmod') ?? '');
    if (record.name === 'sitemap') sitemap.sitemaps.push(loc);
    else sitemap.pages.push(lastmod === undefined ? { url: loc } : { url: loc, lastmod });
  });
  return sitemap;
}
