import { parseDate } from '../rules/date.js';
import { jsonStart } from './format.js';
import { resolveUrl } from './resolve.js';
import { scanTokens } from './script-tokens.js';
import { ownText, readRecords, type XmlField, type XmlRecord } from './xml.js';

export { MAX_NESTING } from './xml-outline.js';

export interface Feed {
  entries: { url: string; date?: number }[];
  /** Further pages of the feed. */
  more: string[];
}

// The best evidence of a modification comes first.
const XML_DATES = ['updated', 'modified', 'pubdate', 'date', 'published', 'issued', 'created'];
const JSON_DATES = ['date_modified', 'date_published'];
const WANTED = { records: new Set(['item', 'entry']), fields: new Set(['link', 'origlink', 'guid', ...XML_DATES]) };
const FURTHER_PAGES = new Set(['next', 'prev-archive']);

function addEntry(feed: Feed, url: string | undefined, dates: (string | undefined)[]): void {
  if (!url) return;
  const date = dates.reduce<number | undefined>((best, text) => best ?? (text ? parseDate(text) : best), undefined);
  feed.entries.push(date === undefined ? { url } : { url, date });
}

/** An identifier is often a number or a hash that only looks like a relative address. */
function asPermalink(id: string | undefined): string | undefined {
  return id && /^\s*(?:https?:\/)?\//i.test(id) ? id : undefined;
}

function relationOf({ attributes }: XmlField): string {
  const relation = attributes.rel?.trim().toLowerCase() || 'alternate';
  return relation.replace('http://www.iana.org/assignments/relation/', '');
}

function addressIn(field: XmlField | undefined, record: XmlRecord): string | undefined {
  if (!field) return undefined;
  const base = resolveUrl(field.attributes['xml:base'], record.base) ?? record.base;
  // Generators escape twice, or escape inside CDATA.
  return resolveUrl((field.attributes.href ?? field.text).replaceAll('&amp;', '&'), base);
}

function pageOf(record: XmlRecord): string | undefined {
  const named = (name: string) => record.fields.filter((field) => field.name === name);
  const links = named('link').filter((link) => relationOf(link) === 'alternate');
  const alternates = links.filter(({ attributes }) => attributes.href);
  const isPermalink = named('guid')[0]?.attributes.ispermalink?.trim().toLowerCase() !== 'false';
  const candidates = [
    ...named('origlink'),
    ...links.filter((link) => !link.isExtension && !link.attributes.href),
    ...alternates.filter(({ attributes }) => /html/i.test(attributes.type || 'html')),
    ...alternates.filter(({ attributes }) => !/atom|rss|json/i.test(attributes.type ?? '')),
  ];
  for (const candidate of candidates) {
    const page = addressIn(candidate, record);
    if (page) return page;
  }
  const guid = isPermalink ? asPermalink(ownText(record, 'guid')) : undefined;
  return resolveUrl(guid ?? asPermalink(record.attributes['rdf:about']), record.base);
}

function readXmlFeed(text: string, url: string, feed: Feed): void {
  readRecords(text, url, WANTED, (record) => {
    if (WANTED.records.has(record.name)) {
      const dates = XML_DATES.map((name) => record.fields.findLast((field) => field.name === name)?.text);
      addEntry(feed, pageOf(record), dates);
      return;
    }
    const link = record.fields.find((field) => FURTHER_PAGES.has(relationOf(field)));
    const further = addressIn(link, record);
    if (further) feed.more.push(further);
  });
}

/** Reads tokens, where JSON.parse would hold every article in memory and give nothing for a cut-off file. */
function readJsonFeed(text: string, url: string, feed: Feed): void {
  const ITEM_DEPTH = 3;
  let [depth, section, key, previous] = [0, '', '', ''];
  let item = new Map<string, string>();

  function endItem(): void {
    const page = resolveUrl(item.get('url') || asPermalink(item.get('id')), url);
    addEntry(
      feed,
      page,
      JSON_DATES.map((name) => item.get(name)),
    );
    item = new Map();
  }

  scanTokens(text, (kind, value) => {
    if (kind === 'string' && previous !== ':') {
      key = value;
      if (depth === 1) section = value;
    } else if (kind === 'string') {
      if (depth === ITEM_DEPTH && section === 'items') item.set(key, value);
      const further = depth === 1 && key === 'next_url' && resolveUrl(value, url);
      if (further) feed.more.push(further);
    } else if (value === '{' || value === '[') depth++;
    else if ((value === '}' || value === ']') && depth-- === ITEM_DEPTH) endItem();
    previous = kind === 'mark' ? value : '';
  });
  endItem();
}

/** The pages that an RSS, Atom or JSON feed names, as absolute URLs. A broken feed gives what it has. */
export function readFeed(text: string, url: string): Feed {
  const feed: Feed = { entries: [], more: [] };
  const start = jsonStart(text);
  if (start !== undefined) readJsonFeed(text.slice(start), url, feed);
  else readXmlFeed(text, url, feed);
  return feed;
}
