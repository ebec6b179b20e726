import { parseDate } from '../rules/date.js';
import { isLanguageTag, leadsToContent, namesModifiedDate, readRefresh } from './head.js';
import { withoutFragment } from './links.js';
import type { PageLinks } from './page-links.js';
import { nameCodes, type TagScanner } from './tags.js';

/** What a page says about itself. Every address is as it is written. */
export interface Found {
  title: string | undefined;
  base: string | undefined;
  language: string | undefined;
  searchFields: string[];
  passwords: number;
  scripts: string[];
  /** The contents of the robots meta elements that speak to crawlmap, and as "googlebot: …" those for search engines. */
  robots: string[];
  canonicals: string[];
  alternates: [string, string][];
  refresh: { seconds: number; href: string } | undefined;
  modified: number | undefined;
}

const ATTR = nameCodes('content', 'href', 'hreflang', 'http-equiv', 'itemprop', 'name', 'property', 'rel', 'type');
const MOST_SEARCH_FIELDS = 10;

/** Reads the open tag, where that is a form's field, a meta or a link element. */
export class Declarations {
  readonly found: Found = {
    title: undefined,
    base: undefined,
    language: undefined,
    scripts: [],
    searchFields: [],
    passwords: 0,
    robots: [],
    canonicals: [],
    alternates: [],
    refresh: undefined,
    modified: undefined,
  };
  readonly #scanner: TagScanner;
  readonly #links: PageLinks;

  constructor(scanner: TagScanner, links: PageLinks) {
    this.#scanner = scanner;
    this.#links = links;
  }

  input(inGetForm: boolean): void {
    const { searchFields } = this.found;
    const type = this.#scanner.attribute(ATTR.type)?.toLowerCase() ?? '';
    if (type === 'password') this.found.passwords++;
    const isText = inGetForm && /^(?:text|search|)$/.test(type);
    const name = isText && searchFields.length < MOST_SEARCH_FIELDS && this.#scanner.attribute(ATTR.name);
    if (name && name.length < 50 && !searchFields.includes(name)) searchFields.push(name);
  }

  meta(inNoscript: boolean): void {
    const scanner = this.#scanner;
    const content = scanner.attribute(ATTR.content);
    if (content === undefined) return;
    const given =
      scanner.attribute(ATTR.name) ??
      scanner.attribute(ATTR.property) ??
      scanner.attribute(ATTR['http-equiv']) ??
      scanner.attribute(ATTR.itemprop);
    const name = given?.trim().toLowerCase() ?? '';
    if (name === 'robots' || name === 'crawlmap') this.found.robots.push(content);
    else if (/^(?:googlebot(?:-news|-image)?|bingbot)$/.test(name)) this.found.robots.push(`${name}: ${content}`);
    else if (namesModifiedDate(name)) this.found.modified ??= parseDate(content);
    else if (name === 'refresh') {
      const refresh = readRefresh(content);
      if (refresh) this.#links.shown(refresh.href);
      // Inside noscript it is for browsers without scripts, and the page itself is for everybody else.
      if (!inNoscript) this.found.refresh ??= refresh;
    }
  }

  link(inHead: boolean): void {
    const scanner = this.#scanner;
    const rel = scanner.attribute(ATTR.rel)?.toLowerCase().split(/\s+/) ?? [];
    const href = withoutFragment(scanner.attribute(ATTR.href) ?? '');
    const type = scanner.attribute(ATTR.type) ?? '';
    if (href === '' || rel.includes('stylesheet')) return;
    if (rel.includes('canonical')) {
      if (inHead) this.found.canonicals.push(href);
    } else if (leadsToContent(rel, type, href)) {
      const language = scanner.attribute(ATTR.hreflang)?.trim().replace('_', '-');
      const isVersion = rel.includes('alternate') && inHead && !/rss|atom/i.test(type);
      if (language && isVersion && isLanguageTag(language)) this.found.alternates.push([language, href]);
      this.#links.unshown(href);
    }
  }
}
