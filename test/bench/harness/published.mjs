import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const ENTITIES = { amp: '&', apos: "'", quot: '"', lt: '<', gt: '>' };

/** Pairs of an address and its lastmod. */
function entries(file) {
  const found = readFileSync(file, 'utf8').matchAll(/<loc>([^<]*)<\/loc>\s*(?:<lastmod>([^<]*))?/g);
  return Array.from(found, ([, loc, lastmod]) => [loc.replace(/&(\w+);/g, (_, name) => ENTITIES[name]), lastmod]);
}

const locations = (file) => entries(file).map(([url]) => url);

export const shardsOf = (out) => locations(join(out, 'sitemap.xml')).map((url) => join(out, basename(url)));

/** The URLs that a search engine would find, starting from the index in `out`. */
export const publishedUrls = (out) => shardsOf(out).flatMap(locations);

/** Each of those URLs with its lastmod, if it has one. */
export const publishedDates = (out) => new Map(shardsOf(out).flatMap(entries));

/** Throws unless `items` is empty, and shows the first few. */
export function assertNone(items, what) {
  if (items.length > 0) throw new Error(`${items.length} ${what}: ${items.slice(0, 5).join(' ')}`);
}

export function assertSameUrls(found, expected) {
  const awaited = new Set(expected);
  const spare = found.filter((url) => !awaited.delete(url));
  assertNone([...awaited], `of ${expected.length} URLs missing`);
  assertNone(spare, 'URLs unexpected or repeated');
}
