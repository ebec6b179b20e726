import { decodeHTML } from 'entities/decode';
import type { Fingerprint } from '../model.js';
import { parseDate } from '../rules/date.js';
import { Fingerprinter } from './fingerprint.js';
import { isLanguageTag, jsonLdModified, leadsToContent, namesModifiedDate, readRefresh } from './head.js';
import { withoutFragment } from './links.js';
import { PageLinks } from './page-links.js';
import { looksLikeAddress, navigatesByValue, scriptLinks } from './script.js';
import { nameCode, nameCodes, type TagHandler, TagScanner } from './tags.js';

/** What a page holds. Every address is as it is written. */
export interface Html extends Fingerprint {
  title: string | undefined;
  base: string | undefined;
  followed: string[];
  nofollow: string[];
  scripts: string[];
  /** The contents of the robots meta elements that speak to crawlmap. */
  robots: string[];
  canonical: string | undefined;
  alternates: [string, string][];
  refresh: { seconds: number; href: string } | undefined;
  modified: number | undefined;
  empty: 'blank' | 'shell' | undefined;
}

// What a tag does to the reading, as bits.
const BREAKS = 1;
const FITS_HEAD = 2;
const FURNISHES = 4;
const OWNS = 8;
const HIDES = 16;
const EMBEDS = 32;

const ROLES = new Map<number, number>();
for (const [role, names] of [
  [
    BREAKS,
    'address article aside blockquote body br caption center dd details div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main marquee nav ol option p pre section select summary table td th title tr ul',
  ],
  [FITS_HEAD, 'base basefont bgsound head html link meta noframes noscript script style template title'],
  [FURNISHES, 'aside footer nav'],
  [OWNS, 'article main'],
  [HIDES, 'iframe noembed noframes script style'],
  [EMBEDS, 'audio embed img object param source video'],
] as const) {
  for (const name of names.split(' ')) ROLES.set(nameCode(name), (ROLES.get(nameCode(name)) ?? 0) | role);
}

const TAG = nameCodes(
  'a',
  'area',
  'base',
  'frame',
  'iframe',
  'link',
  'meta',
  'noscript',
  'option',
  'script',
  'select',
  'template',
  'title',
);
const ATTR = nameCodes(
  'content',
  'href',
  'hreflang',
  'http-equiv',
  'itemprop',
  'name',
  'property',
  'rel',
  'src',
  'type',
  'value',
);
const MEDIA_ATTRIBUTES = ['src', 'data-src', 'data-original', 'data-lazy-src', 'srcset', 'poster', 'data', 'value'].map(
  (name) => nameCode(name),
);
const HANDLERS = ['onclick', 'ondblclick', 'onmousedown', 'onmouseup', 'onchange', 'onload'].map((name) =>
  nameCode(name),
);

/** "Loading…" and the like: a body with no more text than this, no link and a script is an application's shell. */
const SHELL_LETTERS = 40;

class PageReader implements TagHandler {
  readonly #scanner: TagScanner;
  readonly #print: Fingerprinter;
  readonly #links: PageLinks;
  readonly #found: Pick<
    Html,
    'title' | 'base' | 'scripts' | 'robots' | 'canonical' | 'alternates' | 'refresh' | 'modified'
  > = {
    title: undefined,
    base: undefined,
    scripts: [],
    robots: [],
    canonical: undefined,
    alternates: [],
    refresh: undefined,
    modified: undefined,
  };
  /** The open element whose text is not the body's: a script, a style, the title. */
  #within = 0;
  #scriptType = '';
  #hasScript = false;
  #inHead = true;
  #inNoscript = false;
  #templates = 0;
  #furniture = 0;
  #owned = 0;
  #bodyLetters = 0;
  #isJumpMenu = false;
  /** Values of the latest select, which a button after it may yet show to be a menu. */
  #options: string[] = [];

  constructor(page: Buffer, now: number, isXhtml: boolean) {
    this.#scanner = new TagScanner(page, this, isXhtml);
    this.#print = new Fingerprinter(page, now);
    this.#links = new PageLinks(this.#print);
  }

  read(): Html {
    this.#scanner.scan();
    const { followed, nofollow } = this.#links;
    const isBare = this.#print.linkCount + this.#print.mediaCount === 0;
    const isShell = this.#hasScript && this.#bodyLetters <= SHELL_LETTERS && this.#print.linkCount === 0;
    const empty = isShell ? 'shell' : isBare && this.#bodyLetters === 0 ? 'blank' : undefined;
    return Object.assign(this.#found, this.#print.finish(), { followed, nofollow, empty } as const);
  }

  open(tag: number): void {
    const role = ROLES.get(tag) ?? 0;
    if (tag === TAG.template) this.#templates++;
    if (this.#templates > 0) return;
    if (role & BREAKS) this.#print.endBlock();
    if (this.#inHead && !(role & FITS_HEAD) && !this.#inNoscript) this.#inHead = false;
    if (role & (FURNISHES | OWNS)) this.#nest(role, 1);
    if (role & HIDES) this.#within = tag;
    if (role & EMBEDS) for (const name of MEDIA_ATTRIBUTES) this.#links.media(this.#scanner.attribute(name));
    if (tag === TAG.a || tag === TAG.area) this.#anchor();
    else if (role !== BREAKS) this.#other(tag);
    else if (tag === TAG.option) this.#option();
    else if (tag === TAG.select) [this.#options, this.#isJumpMenu] = [[], false];
    if (this.#scanner.hasHandler) this.#handlers(tag);
  }

  close(tag: number): void {
    if (this.#templates > 0) {
      if (tag === TAG.template) this.#templates--;
      return;
    }
    const role = ROLES.get(tag) ?? 0;
    if (role & BREAKS) this.#print.endBlock();
    if (role & (FURNISHES | OWNS)) this.#nest(role, -1);
    if (tag === this.#within) this.#within = 0;
    if (tag === TAG.noscript) this.#inNoscript = false;
  }

  text(start: number, end: number): void {
    if (this.#templates > 0) return;
    if (this.#within === 0) {
      const before = this.#print.letters;
      this.#print.text(start, end);
      if (this.#inNoscript || this.#print.letters === before) return;
      this.#bodyLetters += this.#print.letters - before;
      this.#inHead = false;
    } else if (this.#within === TAG.title) {
      this.#print.text(start, end);
      this.#found.title ??= decodeHTML(this.#scanner.slice(start, Math.min(end, start + 1000)))
        .replace(/\s+/g, ' ')
        .trim();
    } else if (this.#within === TAG.script) {
      this.#script(this.#scanner.slice(start, end));
    }
  }

  /** A footer or an aside within the article is the page's own. */
  #nest(role: number, step: number): void {
    if (role & OWNS) this.#owned = Math.max(0, this.#owned + step);
    else if (this.#owned === 0 || this.#furniture > 0) this.#furniture = Math.max(0, this.#furniture + step);
    this.#print.inFurniture = this.#furniture > 0;
  }

  #anchor(): void {
    const rel = this.#scanner.attribute(ATTR.rel);
    const isNofollow = rel !== undefined && /\bnofollow\b/i.test(rel);
    const path = this.#scanner.plainPath(ATTR.href);
    if (path) {
      this.#links.shownPath(path, this.#scanner.pathHash, isNofollow);
      return;
    }
    const href = this.#scanner.attribute(ATTR.href);
    if (href === undefined) return;
    if (href[0] !== '/' && /^\s*javascript:/i.test(href)) {
      const code = href.slice(href.indexOf(':') + 1).replace(/%2[027]/g, decodeURIComponent);
      for (const link of scriptLinks(code)) this.#links.shown(link, isNofollow);
    } else {
      this.#links.shown(href, isNofollow);
    }
  }

  #other(tag: number): void {
    const scanner = this.#scanner;
    if (tag === TAG.meta) this.#meta();
    else if (tag === TAG.link) this.#link();
    else if (tag === TAG.base) this.#found.base ??= scanner.attribute(ATTR.href);
    else if (tag === TAG.noscript) this.#inNoscript = true;
    else if (tag === TAG.title && !scanner.isInForeignContext()) this.#within = tag;
    else if (tag === TAG.frame || tag === TAG.iframe) {
      const src = scanner.attribute(ATTR.src) ?? '';
      this.#links.media(src);
      this.#links.shown(src);
    } else if (tag === TAG.script) {
      const src = scanner.attribute(ATTR.src);
      this.#scriptType = scanner.attribute(ATTR.type)?.toLowerCase() ?? '';
      this.#hasScript ||= !this.#scriptType.includes('json');
      if (src) this.#found.scripts.push(src);
    }
  }

  #meta(): void {
    const scanner = this.#scanner;
    const content = scanner.attribute(ATTR.content);
    if (content === undefined) return;
    const given =
      scanner.attribute(ATTR.name) ??
      scanner.attribute(ATTR.property) ??
      scanner.attribute(ATTR['http-equiv']) ??
      scanner.attribute(ATTR.itemprop);
    const name = given?.trim().toLowerCase() ?? '';
    if (name === 'robots' || name === 'crawlmap') this.#found.robots.push(content);
    else if (namesModifiedDate(name)) this.#found.modified ??= parseDate(content);
    else if (name === 'refresh') {
      const refresh = readRefresh(content);
      if (refresh) this.#links.shown(refresh.href);
      // Inside noscript it is for browsers without scripts, and the page itself is for everybody else.
      if (!this.#inNoscript) this.#found.refresh ??= refresh;
    }
  }

  #link(): void {
    const scanner = this.#scanner;
    const rel = scanner.attribute(ATTR.rel)?.toLowerCase().split(/\s+/) ?? [];
    const href = withoutFragment(scanner.attribute(ATTR.href) ?? '');
    const type = scanner.attribute(ATTR.type) ?? '';
    if (href === '' || rel.includes('stylesheet')) return;
    if (rel.includes('canonical')) {
      if (this.#inHead) this.#found.canonical ??= href;
    } else if (leadsToContent(rel, type, href)) {
      const language = scanner.attribute(ATTR.hreflang)?.trim().replace('_', '-');
      const isVersion = rel.includes('alternate') && this.#inHead && !/rss|atom/i.test(type);
      if (language && isVersion && isLanguageTag(language)) this.#found.alternates.push([language, href]);
      this.#links.unshown(href);
    }
  }

  #script(code: string): void {
    if (this.#scriptType.includes('ld+json')) this.#found.modified ??= jsonLdModified(code);
    else if (/^$|script|module/.test(this.#scriptType)) for (const href of scriptLinks(code)) this.#links.shown(href);
  }

  #option(): void {
    const value = this.#scanner.attribute(ATTR.value)?.trim();
    if (!value || !looksLikeAddress(value)) return;
    if (this.#isJumpMenu) this.#links.shown(value);
    else this.#options.push(value);
  }

  #handlers(tag: number): void {
    for (const name of HANDLERS) {
      const code = this.#scanner.attribute(name);
      if (!code) continue;
      for (const href of scriptLinks(code)) this.#links.shown(href);
      if (tag === TAG.select) this.#isJumpMenu ||= navigatesByValue(code);
      else if (this.#options.length > 0 && navigatesByValue(code))
        for (const href of this.#options.splice(0)) this.#links.shown(href);
    }
  }
}

/** Reads a page's links, what it declares and its fingerprint in one pass over its UTF-8. */
export function readHtml(page: Buffer, now: number, isXhtml = false): Html {
  return new PageReader(page, now, isXhtml).read();
}
