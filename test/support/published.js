import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { SaxesParser } from 'saxes';

/** A file's `url` or `sitemap` elements. It throws if the file is missing, cut short or empty. */
function readXml(out, name) {
  const stored = readFileSync(join(out, name));
  const bytes = name.endsWith('.gz') ? gunzipSync(stored) : stored;
  const entries = [];
  const parser = new SaxesParser();
  let text = '';
  parser.on('opentag', (tag) => {
    if (tag.name === 'url' || tag.name === 'sitemap') entries.push({});
  });
  parser.on('text', (value) => {
    text = value;
  });
  parser.on('closetag', (tag) => {
    if (/^(?:loc|lastmod|changefreq|priority)$/.test(tag.name)) entries.at(-1)[tag.name] = text;
  });
  parser.write(bytes.toString()).close();
  if (entries.length === 0) throw new Error(`${name} is empty`);
  return { name, entries, bytes: bytes.length };
}

/** Reads a published folder as a search engine would, from its indexes down. */
export function readPublished(out) {
  const indexes = [readXml(out, 'sitemap.xml')];
  for (let n = 2; existsSync(join(out, `sitemap-index-${n}.xml`)); n++)
    indexes.push(readXml(out, `sitemap-index-${n}.xml`));
  const named = indexes.flatMap(({ entries }) => entries);
  const shards = named.map(({ loc, lastmod }) => ({ ...readXml(out, loc.split('/').at(-1)), lastmod }));
  const entries = shards.flatMap(({ name, entries }) => entries.map((entry) => ({ ...entry, shard: name })));
  return { indexes, shards, entries, urls: entries.map(({ loc }) => loc).sort() };
}
