import type { Fields } from '../config/entry.js';
import type { WriterOptions } from '../config/schema.js';
import { CrawlmapError } from '../errors.js';
import { compilePatterns } from '../rules/robots.js';
import { shardId } from '../rules/sections.js';
import type { PublishedFile } from '../store/publications.js';
import { Sheet } from './sheet.js';
import type { Staging } from './staging.js';
import { type Extension, escapeUrl, w3cTime, xmlFile } from './xml.js';

/** Its `changefreq` and `priority` go before those of the options. */
export interface ShardEntry extends Pick<Fields, 'changefreq' | 'priority'> {
  /** Handed back in `placed`. */
  id: number;
  /** Normalised, and so ASCII. */
  url: string;
  lastmod: number | null;
  /** Whole extension elements, most important first. Those that would not fit a shard are dropped. */
  extensions?: string[] | undefined;
}

export interface ShardSource {
  section: string;
  /** The highest number that an entry keeps from an earlier run. */
  lastShard: number;
  /** Sorted by URL. Shard 0 has the entries that are in none yet. */
  inShard(shard: number): Iterable<ShardEntry>;
  /** Hears of the entries that were given a shard, or another. */
  placed?(ids: number[], shard: number): void;
}

interface Rendered {
  id: number;
  url: string;
  xml: string;
  bytes: number;
  hasExtensions: boolean;
}

/** Where an entry stands among a shard's bytes. */
interface Span {
  url: string;
  start: number;
  end: number;
}

const inOrder = (body: Buffer, spans: Span[]): Buffer =>
  Buffer.concat(
    spans.sort((one, other) => (one.url < other.url ? -1 : 1)).map(({ start, end }) => body.subarray(start, end)),
  );

const EXTENSIONS: Extension[] = ['image', 'video', 'xhtml'];

/** An older shard takes new URLs only when it has this much room, so that a night's additions rewrite few files. */
const TOP_UP_BELOW = 0.9;

/** The element for a URL: from its own value, or else from rules such as `/news/=daily`. */
function byPattern(tag: string, rules: string[]): (url: string, own: string | null | undefined) => string {
  const compiled = rules.map((rule) => {
    const sign = rule.lastIndexOf('=');
    const value = rule.slice(sign + 1).replace(/^\./, '0.');
    return { matches: compilePatterns([sign < 0 ? '/' : rule.slice(0, sign)]), element: `<${tag}>${value}</${tag}>` };
  });
  return (url, own) => {
    if (own !== undefined || compiled.length === 0) return own ? `<${tag}>${own}</${tag}>` : '';
    return compiled.find(({ matches }) => matches(url.slice(url.indexOf('/', 8))) !== undefined)?.element ?? '';
  };
}

/** Makes `url` elements of at most `room` bytes. */
function renderer(options: WriterOptions, room: number): (entry: ShardEntry) => Rendered {
  const [changefreq, priority] = [byPattern('changefreq', options.changefreq), byPattern('priority', options.priority)];
  return (entry) => {
    const { id, url, lastmod, extensions } = entry;
    // The schema takes no exponent.
    const share =
      typeof entry.priority === 'number' ? entry.priority.toFixed(3).replace(/0{1,2}$/, '') : entry.priority;
    let xml = `<url><loc>${escapeUrl(url)}</loc>${lastmod === null ? '' : `<lastmod>${w3cTime(lastmod)}</lastmod>`}${changefreq(url, entry.changefreq)}${priority(url, share)}`;
    let bytes = xml.length + '</url>\n'.length;
    if (bytes > room)
      throw new CrawlmapError(
        'usage',
        `--max-bytes ${options.maxBytes} leaves no room for the entry of ${url}. Raise it.`,
      );
    for (const element of extensions ?? []) {
      if (bytes + Buffer.byteLength(element) > room) break;
      xml += element;
      bytes += Buffer.byteLength(element);
    }
    return { id, url, xml: `${xml}</url>\n`, bytes, hasExtensions: Boolean(extensions?.length) };
  };
}

/**
 * Writes a section's shards, with one in memory at a time. A URL stays in its shard unless that has outgrown a limit; URLs
 * without one go to shards that have room, in URL order.
 */
export async function writeShards(
  source: ShardSource,
  options: WriterOptions,
  staging: Staging,
  signal?: AbortSignal,
): Promise<PublishedFile[]> {
  const frameBytes = (extensions: Extension[]): number => xmlFile('urlset', '', options.stylesheet, extensions).length;
  const [room, roomWithExtensions] = [options.maxBytes - frameBytes([]), options.maxBytes - frameBytes(EXTENSIONS)];
  const render = renderer(options, roomWithExtensions);
  const unplaced = source.inShard(0)[Symbol.iterator]();
  /** Entries that did not fit where they were, last first. */
  let waiting: Rendered[] = [];
  const nextWaiting = (): Rendered | undefined => {
    const { done, value } = waiting.length > 0 ? { done: true, value: undefined } : unplaced.next();
    return done ? waiting.pop() : render(value as ShardEntry);
  };

  const sheet = new Sheet();
  const files: PublishedFile[] = [];
  for (let shard = 1; shard <= source.lastShard || waiting.length > 0 || shard === 1; shard++) {
    const ids: number[] = [];
    // Only a shard that has entries from an earlier run can come out of order.
    const spans: Span[] | undefined = source.lastShard > 0 ? [] : undefined;
    let bytes = 0;
    let limit = room;
    const take = (entry: Rendered): boolean => {
      const own = entry.hasExtensions ? roomWithExtensions : limit;
      if (ids.length === options.maxUrls || bytes + entry.bytes > own) return false;
      sheet.append(entry.xml);
      ids.push(entry.id);
      spans?.push({ url: entry.url, start: bytes, end: bytes + entry.bytes });
      bytes += entry.bytes;
      limit = own;
      return true;
    };

    const evicted: Rendered[] = [];
    for (const entry of shard <= source.lastShard ? source.inShard(shard) : []) {
      const rendered = render(entry);
      if (!take(rendered)) evicted.push(rendered);
    }
    const kept = ids.length;
    if (shard >= source.lastShard || (kept < options.maxUrls * TOP_UP_BELOW && bytes < room * TOP_UP_BELOW)) {
      let entry = nextWaiting();
      while (entry && take(entry)) entry = nextWaiting();
      if (entry) waiting.push(entry);
      source.placed?.(ids.slice(kept), shard);
    }
    if (evicted.length > 0) waiting = evicted.reverse().concat(waiting);
    if (ids.length === 0) continue;

    const body = spans && ids.length > kept ? inOrder(sheet.take(), spans) : sheet.take();
    const used = limit === room ? [] : EXTENSIONS.filter((name) => body.includes(`<${name}:`));
    const [head = '', tail = ''] = xmlFile('urlset', '\0', options.stylesheet, used).split('\0');
    files.push(
      staging.add(
        `sitemap-${shardId(source.section, shard)}.xml`,
        'shard',
        [Buffer.from(head), body, Buffer.from(tail)],
        options.gzip,
      ),
    );
    await new Promise(setImmediate);
    signal?.throwIfAborted();
  }
  return files;
}
