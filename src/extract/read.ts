import { createHash } from 'node:crypto';
import { DOCUMENT_SAMPLE_BYTES } from '../limits.js';
import type { Declared, Kind, Reading, Site } from '../model.js';
import { FLAG_BITS, LONG } from '../rules/blocks.js';
import { isGzip, type Unreadable, unpack } from '../rules/decompress.js';
import { readDirectives } from '../rules/directives.js';
import { hash53, join53 } from '../rules/hash.js';
import { isOnHost } from '../rules/scope.js';
import { pathOf } from '../rules/url.js';
import { SIGNATURE } from '../version.js';
import { readHtml } from './html.js';
import { kindOf } from './kind.js';
import { type Base, Resolver, withoutFragment } from './links.js';
import { type RichSettings, readRich } from './rich/read.js';
import { scriptLinks } from './script.js';
import { decodeText, pageAsUtf8 } from './text.js';

/** Raise it when a change to the extractors would give another reading of the same bytes. */
export const EXTRACTOR_VERSION = 1;

/** Everything but the bytes that a reading depends on. */
export interface ReadSettings extends RichSettings {
  site: Site;
}

export interface Source {
  key: string;
  contentType: string | undefined;
  body: Buffer;
  /** The length of the whole body, if `body` is only its beginning. */
  length?: string | undefined;
  now: number;
}

/** Bigger scripts are applications and libraries, not menus. */
const MAX_MENU_BYTES = 1024 * 1024;

const blank = (kind: Kind): Reading => ({
  kind,
  title: null,
  declared: {},
  links: '',
  nofollowLinks: '',
  textHash: 0,
  shapeHash: 0,
  linkHash: 0,
  blocks: new Int32Array(0),
});

/** Reads one site's bodies, whatever their kind. */
export class Reader {
  readonly resolver: Resolver;
  readonly #rich: RichSettings | undefined;

  constructor({ site, images, videos, news }: ReadSettings) {
    this.#rich = images || videos || news ? { images, videos, news } : undefined;
    this.resolver = new Resolver(site);
  }

  async read(source: Source): Promise<Reading | Unreadable> {
    const { key, contentType, body } = source;
    const kind = kindOf(key, contentType, body);
    if (kind === 'page') return this.#page(source);
    if (kind === 'feed' || kind === 'sitemap') return this.#list(kind, source);
    if (kind === 'document') return readDocument(source);
    const hrefs =
      kind === 'script' && body.length <= MAX_MENU_BYTES ? scriptLinks(decodeText(body, contentType, 'html').text) : [];
    return { ...blank(kind), declared: hrefs.length > 0 ? { hrefs } : {} };
  }

  #keys(hrefs: string[], base: Base): string[] {
    const keys: string[] = [];
    for (const href of hrefs) {
      const key = this.resolver.resolve(href, base);
      if (key !== undefined) keys.push(key);
    }
    return keys;
  }

  #page({ key, contentType, body, now }: Source): Reading {
    const { bytes, encoding } = pageAsUtf8(body, contentType);
    const isXhtml = contentType?.includes('xml');
    const html = readHtml(bytes, now, isXhtml);
    const own = this.resolver.baseAt(key, encoding);
    const baseKey = html.base === undefined ? undefined : this.resolver.resolve(withoutFragment(html.base), own);
    const base = baseKey === undefined ? own : this.resolver.baseAt(baseKey, encoding);
    const resolve = (href: string): string | undefined => this.resolver.resolve(withoutFragment(href), base);

    const declared: Declared = {};
    if (html.robots.length > 0) {
      const { noindex, nofollow } = readDirectives(html.robots);
      if (noindex) declared.noindex = `meta robots: ${html.robots.join(', ').slice(0, 100)}`;
      if (nofollow) declared.nofollow = true;
    }
    if (html.canonical !== undefined) declared.canonical = resolve(html.canonical) ?? html.canonical.slice(0, 200);
    const refresh = html.refresh?.seconds === 0 ? resolve(html.refresh.href) : undefined;
    if (refresh !== undefined && refresh !== key) declared.refresh = refresh;
    if (html.modified !== undefined) declared.modified = html.modified;
    if (html.empty) declared.empty = html.empty;
    if (html.alternates.length > 0) {
      declared.alternates = html.alternates.flatMap(([language, href]) =>
        this.#keys([href], base).map((to): [string, string] => [language, to]),
      );
    }
    const scripts = this.#keys(html.scripts, base).filter(isOnHost).flatMap(scriptFile);
    if (scripts.length > 0) Object.assign(declared, { scripts }, baseKey !== undefined && { base: baseKey });
    if (this.#rich) Object.assign(declared, readRich({ key, bytes, isXhtml, title: html.title, resolve }, this.#rich));

    const { textHash, shapeHash, linkHash, blocks } = html;
    const links = this.#keys(html.followed, base).join('\n');
    const nofollowLinks = this.#keys(html.nofollow, base).join('\n');
    return {
      kind: 'page',
      title: html.title?.slice(0, 300) ?? null,
      declared,
      links,
      nofollowLinks,
      textHash,
      shapeHash,
      linkHash,
      blocks,
    };
  }

  async #list(kind: 'feed' | 'sitemap', { key, contentType, body }: Source): Promise<Reading | Unreadable> {
    const bytes = isGzip(body) ? unpack(body, 'gzip') : body;
    if ('fault' in bytes) return bytes;
    const { text } = decodeText(bytes, contentType, 'xml');
    const base = this.resolver.baseAt(key);
    const keysOf = (urls: string[]): string[] => this.#keys(urls.map(withoutFragment), base);
    const declared: Declared = {};
    let links: string;
    if (kind === 'feed') {
      const { entries, more } = (await import('./feed.js')).readFeed(text, base.href);
      const keyed = entries.flatMap(({ url, date }) => keysOf([url]).map((to) => ({ to, date })));
      declared.dates = keyed.flatMap(({ to, date }) =>
        date !== undefined && isOnHost(to) ? [[to, date] as [string, number]] : [],
      );
      links = [...keyed.map(({ to }) => to), ...keysOf(more)].join('\n');
    } else {
      const { pages, sitemaps } = (await import('./sitemap.js')).readSitemap(text, base.href);
      if (text.slice(0, 500).includes(SIGNATURE)) declared.own = true;
      links = keysOf([...sitemaps, ...pages.map(({ url }) => url)]).join('\n');
    }
    return { ...blank(kind), declared, links, linkHash: hash53(links) };
  }
}

/** A script with a query is a version of a file, or else a counter or an advert that each page calls in its own way. */
function scriptFile(key: string): string[] {
  const path = pathOf(key);
  return path === key || path.endsWith('.js') ? [path] : [];
}

function readDocument({ key, body, length }: Source): Reading {
  const isWhole = body.length <= DOCUMENT_SAMPLE_BYTES;
  const hash = createHash('sha1').update(body.subarray(0, DOCUMENT_SAMPLE_BYTES));
  // Documents that were not read to the end are never taken for copies of each other.
  const digest = (isWhole ? hash : hash.update(`${key} ${length}`)).digest();
  const [high, low] = [digest.readInt32LE(0), digest.readInt32LE(4)];
  const textHash = join53(high, low);
  return {
    ...blank('document'),
    textHash,
    shapeHash: textHash,
    blocks: Int32Array.of(low, (high & ~FLAG_BITS) | LONG),
  };
}
