import { decodeHTML } from 'entities/decode';
import { MAX_BODY_BYTES } from '../limits.js';
import type { Declared, Kind, Reading, Site } from '../model.js';
import { isGzip, type Unreadable, unpack } from '../rules/decompress.js';
import { declareCanonical } from '../rules/deeper.js';
import { declareDirectives } from '../rules/directives.js';
import { hash53 } from '../rules/hash.js';
import { roomForNumbers } from '../rules/numbers.js';
import { isOnHost } from '../rules/scope.js';
import { pathOf } from '../rules/url.js';
import { SIGNATURE } from '../version.js';
import { documentPrint } from './document.js';
import { isLanguageTag } from './head.js';
import { readHtml } from './html.js';
import { kindOf } from './kind.js';
import { type Base, Resolver, withoutFragment } from './links.js';
import { type RichSettings, readRich } from './rich/read.js';
import { scriptLinks } from './script.js';
import { decodeText, pageAsUtf8 } from './text.js';

/** Raise it when a change to the extractors would give another reading of the same bytes. */
export const EXTRACTOR_VERSION = 5;

/** Everything but the bytes that a reading depends on. */
export interface ReadSettings extends RichSettings {
  site: Site;
  /** CSS selectors of the parts whose text never counts. */
  ignore?: string[];
}

export interface Source {
  key: string;
  contentType: string | undefined;
  /** From Content-Disposition. */
  fileName?: string | undefined;
  body: Buffer;
  /** The length of the whole body, if `body` is only its beginning. */
  length?: string | undefined;
  now: number;
}

/** Bigger scripts are applications and libraries, not menus. */
const MAX_MENU_BYTES = 1024 * 1024;
const MAX_EXCERPT_BYTES = 2_000;

const NONE = new Int32Array(0);

const blank = (kind: Kind): Reading => ({
  kind,
  title: null,
  declared: {},
  links: '',
  labels: NONE,
  textHash: 0,
  shapeHash: 0,
  linkHash: 0,
  blocks: NONE,
  places: NONE,
  details: NONE,
  phrases: NONE,
  texts: '',
});

/** Reads one site's bodies, whatever their kind. */
export class Reader {
  readonly resolver: Resolver;
  readonly #rich: RichSettings | undefined;
  readonly #ignore: string[];

  constructor({ site, images, videos, news, ignore = [] }: ReadSettings) {
    this.#ignore = ignore;
    this.#rich = images || videos || news ? { images, videos, news } : undefined;
    this.resolver = new Resolver(site);
  }

  /** Whether other threads read for it. */
  get hasThreads(): boolean {
    return false;
  }

  async read(source: Source): Promise<Reading | Unreadable> {
    const { key, contentType, fileName, body } = source;
    const kind = kindOf(key, contentType, body, fileName);
    if (kind === 'page') return this.#page(source, this.#ignore.length > 0 ? await this.#ignorer() : undefined);
    if (kind === 'feed' || kind === 'sitemap') return this.#list(kind, source);
    if (kind === 'document') return { ...blank(kind), ...documentPrint(source) };
    const hrefs =
      kind === 'script' && body.length <= MAX_MENU_BYTES ? scriptLinks(decodeText(body, contentType, 'html').text) : [];
    return { ...blank(kind), declared: hrefs.length > 0 ? { hrefs } : {} };
  }

  async #ignorer(): Promise<(page: Buffer) => number[]> {
    const { ignoredRanges } = await import('./ignored.js');
    return (page) => ignoredRanges(page, this.#ignore);
  }

  /** Gives the beginning of the text of a page's blocks, by their index. It reads the page once more. */
  async textsOf({ key, contentType, body, now }: Source): Promise<(block: number) => string> {
    const { bytes } = pageAsUtf8(body, contentType);
    const [spans, ignored] = [[] as number[], this.#ignore.length > 0 ? (await this.#ignorer())(bytes) : undefined];
    readHtml(bytes, now, { key, isXhtml: contentType?.includes('xml'), ignored, spans });
    return (block) => {
      const [start = 0, end = 0] = spans.slice(block, block + 2);
      const markup = bytes.toString('utf8', start, Math.min(end, start + MAX_EXCERPT_BYTES));
      return decodeHTML(markup.replace(/<[^<>]*>?/g, ''))
        .replace(/[\s\p{Cc}]+/gu, ' ')
        .trim();
    };
  }

  #keys(hrefs: string[], base: Base): string[] {
    const keys: string[] = [];
    for (const href of hrefs) {
      const key = this.resolver.resolve(href, base);
      if (key !== undefined) keys.push(key);
    }
    return keys;
  }

  #page({ key, contentType, body, now }: Source, ignoredIn?: (page: Buffer) => number[]): Reading {
    const { bytes, encoding } = pageAsUtf8(body, contentType);
    const isXhtml = contentType?.includes('xml');
    const html = readHtml(bytes, now, { key, isXhtml, ignored: ignoredIn?.(bytes) });
    const own = this.resolver.baseAt(key, encoding);
    const baseKey = html.base === undefined ? undefined : this.resolver.resolve(withoutFragment(html.base), own);
    const base = baseKey === undefined ? own : this.resolver.baseAt(baseKey, encoding);
    const resolve = (href: string): string | undefined => this.resolver.resolve(withoutFragment(href), base);

    const declared: Declared = {};
    for (const href of html.canonicals) declareCanonical(declared, key, href, resolve(href));
    const refresh = html.refresh?.seconds === 0 ? resolve(html.refresh.href) : undefined;
    if (refresh !== undefined && refresh !== key) declared.refresh = refresh;
    if (html.modified !== undefined) declared.modified = html.modified;
    if (html.searchFields.length > 0) declared.searchFields = html.searchFields;
    if (html.passwords > 0) declared.passwords = html.passwords;
    const language = html.language?.trim().replace('_', '-');
    if (language && isLanguageTag(language)) declared.language = language;
    if (html.empty) declared.empty = html.empty;
    if (html.alternates.length > 0) {
      declared.alternates = html.alternates.flatMap(([language, href]) =>
        this.#keys([href], base).map((to): [string, string] => [language, to]),
      );
    }
    const scripts = this.#keys(html.scripts, base).filter(isOnHost).flatMap(scriptFile);
    if (scripts.length > 0) Object.assign(declared, { scripts }, baseKey !== undefined && { base: baseKey });
    if (this.#rich) Object.assign(declared, readRich({ key, bytes, isXhtml, title: html.title, resolve }, this.#rich));
    declareDirectives(declared, html.robots, 'meta robots');

    const keys: string[] = [];
    const labels = roomForNumbers(html.hrefs.length);
    // A long base is copied into each of them, so their length needs a bound of its own.
    for (let i = 0, length = 0; i < labels.length && length < MAX_BODY_BYTES; i++) {
      const to = this.resolver.resolve(html.hrefs[i] as string, base);
      if (to === undefined) continue;
      labels[keys.push(to) - 1] = html.labels[i] as number;
      length += to.length;
    }
    return {
      kind: 'page',
      title: html.title?.slice(0, 300) ?? null,
      declared,
      links: keys.join('\n'),
      labels: labels.subarray(0, keys.length),
      textHash: html.textHash,
      shapeHash: html.shapeHash,
      linkHash: html.linkHash,
      blocks: html.blocks,
      places: html.places,
      details: html.details,
      phrases: html.phrases,
      texts: html.texts,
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
