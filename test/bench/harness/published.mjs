import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const ENTITIES = { amp: '&', apos: "'", quot: '"', lt: '<', gt: '>' };

function locations(file) {
  const found = readFileSync(file, 'utf8').matchAll(/<loc>([^<]*)<\/loc>/g);
  return Array.from(found, ([, loc]) => loc.replace(/&(\w+);/g, (_, name) => ENTITIES[name]));
}

export const shardsOf = (out) => locations(join(out, 'sitemap.xml')).map((url) => join(out, basename(url)));

/** The URLs that a search engine would find, starting from the index in `out`. */
export const publishedUrls = (out) => shardsOf(out).flatMap(locations);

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
