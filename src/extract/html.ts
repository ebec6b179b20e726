import { decodeHTML } from 'entities/decode';
import type { Fingerprint } from '../model.js';
import { GUESSED, NOFOLLOW } from '../rules/phrases.js';
import { Anchors } from './anchors.js';
import { nextPart } from './controls.js';
import { Declarations, type Found } from './declarations.js';
import { Fingerprinter } from './fingerprint.js';
import { jsonLdModified } from './head.js';
import { lazyBackgrounds, lazyPictures } from './lazy.js';
import { boxRole, Outline } from './outline.js';
import { PageLinks } from './page-links.js';
import { isPixel } from './pixel.js';
import { looksLikeAddress, navigatesByValue, scriptLinks } from './script.js';
import { nameCode, nameCodes, type TagHandler, TagRoles, TagScanner } from './tags.js';

/** What a page holds. Every address is as it is written. */
export interface Html extends Fingerprint, Found {
  hrefs: string[];
  /** One for each href. */
  labels: number[];
  empty: 'blank' | 'shell' | undefined;
}

export interface HtmlOptions {
  /** The page's own address. */
  key?: string;
  isXhtml?: boolean | undefined;
  /** The starts and ends of the parts whose text does not count. */
  ignored?: number[] | undefined;
  /** Gets the start and the end of each block's text. */
  spans?: number[] | undefined;
}

// What a tag does to the reading, as bits.
const BREAKS = 1;
const FITS_HEAD = 2;
const HIDES = 4;
const EMBEDS = 8;
const IS_SPECIAL = 16;

const ROLES = new TagRoles([
  [BREAKS, 'body br hr'],
  [IS_SPECIAL, 'base embed form frame html iframe input link meta noscript object option script select template title'],
  [FITS_HEAD, 'base basefont bgsound head html link meta noframes noscript script style template title'],
  [HIDES, 'iframe noembed noframes script style'],
  [EMBEDS, 'audio embed img object param source video'],
]);

const TAG = nameCodes(
  ...(['a', 'area', 'base', 'embed', 'form', 'frame', 'html', 'iframe', 'input', 'link', 'meta'] as const),
  ...(['noscript', 'object', 'option', 'script', 'select', 'template', 'title'] as const),
);
const ATTR = nameCodes('data', 'href', 'lang', 'method', 'shadowrootmode', 'src', 'type', 'value');
const LATER_SOURCES = [nameCode('srcset'), nameCode('poster'), ATTR.data, ATTR.value];
const HANDLERS = ['onclick', 'ondblclick', 'onmousedown', 'onmouseup', 'onchange', 'onload'].map((name) =>
  nameCode(name),
);

/** "Loading…" and the like: a body with no more text than this, no link and a script is an application's shell. */
const SHELL_LETTERS = 40;
const DOCUMENT = /\.(?:pdf|html?|rtf|docx?|xlsx?|pp[ts]x?|od[tsp])(?:[?#]|$)|^application\/pdf|^text\/html/i;

class PageReader implements TagHandler {
  readonly #scanner: TagScanner;
  readonly #print: Fingerprinter;
  readonly #links: PageLinks;
  readonly #outline: Outline;
  readonly #anchors: Anchors;
  readonly #ignored: number[];
  readonly #declarations: Declarations;
  /** The open element whose text is not the body's: a script, a style, the title. */
  #within = 0;
  #scriptType = '';
  #hasScript = false;
  #inHead = true;
  #inNoscript = false;
  #templates = 0;
  #inGetForm = false;
  #bodyLetters = 0;
  #isJumpMenu = false;
  /** Values of the latest select, which a button after it may yet show to be a menu. */
  #options: string[] = [];

  constructor(page: Buffer, now: number, { key = '/', isXhtml, ignored = [], spans }: HtmlOptions) {
    this.#scanner = new TagScanner(page, this, isXhtml);
    this.#print = new Fingerprinter(page, now, key);
    this.#print.spans = spans;
    this.#links = new PageLinks(this.#print);
    this.#declarations = new Declarations(this.#scanner, this.#links);
    this.#outline = new Outline(this.#print, this.#scanner);
    this.#anchors = new Anchors(this.#scanner, this.#print, this.#links, this.#outline);
    this.#ignored = ignored.toReversed();
  }

  read(): Html {
    this.#scanner.scan();
    this.#anchors.finish();
    const { hrefs, labels } = this.#links;
    const isBare = this.#print.linkCount + this.#print.mediaCount === 0;
    const isShell = this.#hasScript && this.#bodyLetters <= SHELL_LETTERS && this.#print.linkCount === 0;
    const empty = isShell ? 'shell' : isBare && this.#bodyLetters === 0 ? 'blank' : undefined;
    return Object.assign(this.#declarations.found, this.#print.finish(), { hrefs, labels, empty } as const);
  }

  open(tag: number): void {
    const role = ROLES.of(tag);
    const box = boxRole(tag);
    // A declarative shadow root is shown, unlike any other template.
    if (tag === TAG.template && (this.#templates > 0 || !this.#scanner.attribute(ATTR.shadowrootmode)))
      this.#templates++;
    if (this.#templates > 0) return;
    if (this.#ignored.length > 0) this.#ignoreAt(this.#scanner.tagStart);
    if (box !== 0 && !this.#isForeignTitle(tag)) this.#outline.open(tag, box);
    else if (role & BREAKS) this.#print.endBlock();
    if (this.#inHead && !(role & FITS_HEAD) && !this.#inNoscript) this.#inHead = false;
    this.#anchors.tag();
    if (role & HIDES) this.#within = tag;
    if (role & EMBEDS) this.#media();
    else if (this.#scanner.hasExtension)
      for (const { value } of lazyBackgrounds(this.#scanner)) this.#links.media(value);
    const flags = tag === TAG.a || tag === TAG.area ? this.#anchors.open(tag === TAG.a) : 0;
    if (role & IS_SPECIAL) this.#other(tag);
    if (this.#scanner.hasHandler) this.#handlers(tag, flags);
    const part = this.#scanner.hasExtension && !(role & EMBEDS) && nextPart(this.#scanner);
    if (part) this.#links.unshown(part, GUESSED | (flags & NOFOLLOW));
  }

  close(tag: number): void {
    if (this.#templates > 0) {
      if (tag === TAG.template) this.#templates--;
      return;
    }
    if (tag === TAG.a) this.#anchors.close();
    else if (boxRole(tag) !== 0 && !this.#isForeignTitle(tag)) {
      this.#outline.close(tag);
      if (this.#outline.hasLeftLink) this.#anchors.close();
    } else if (tag === TAG.noscript) this.#inNoscript = false;
    if (tag === this.#within) this.#within = 0;
  }

  #media(): void {
    const scanner = this.#scanner;
    const isShown = !isPixel(scanner);
    if (isShown) this.#links.media(scanner.attribute(ATTR.src));
    for (const { value } of lazyPictures(scanner)) this.#links.media(value);
    if (isShown) for (const name of LATER_SOURCES) this.#links.media(scanner.attribute(name));
  }

  #isForeignTitle(tag: number): boolean {
    return tag === TAG.title && this.#scanner.isInForeignContext();
  }

  #ignoreAt(position: number): void {
    const ranges = this.#ignored;
    while (ranges.length > 0 && (ranges.at(-1) as number) <= position) ranges.pop();
    this.#links.isIgnored = ranges.length % 2 === 1;
  }

  text(start: number, end: number): void {
    if (this.#templates > 0) return;
    if (this.#ignored.length > 0) this.#ignoreAt(start);
    if (this.#within === 0) {
      const before = this.#print.letters;
      if (this.#links.isIgnored) this.#print.letters += end - start;
      else if (this.#outline.isPreformatted && end - start > 3) this.#print.paragraphs(start, end);
      else this.#print.text(start, end);
      if (this.#inNoscript || this.#print.letters === before) return;
      this.#anchors.text(start, end, this.#print.letters - before);
      this.#bodyLetters += this.#print.letters - before;
      this.#inHead = false;
    } else if (this.#within === TAG.title) {
      if (!this.#links.isIgnored) this.#print.text(start, end);
      this.#declarations.found.title ??= decodeHTML(this.#scanner.slice(start, Math.min(end, start + 1000)))
        .replace(/\s+/g, ' ')
        .trim();
    } else if (this.#within === TAG.script) {
      this.#script(this.#scanner.slice(start, end));
    }
  }

  #other(tag: number): void {
    const scanner = this.#scanner;
    if (tag === TAG.option) this.#option();
    else if (tag === TAG.select) [this.#options, this.#isJumpMenu] = [[], false];
    else if (tag === TAG.meta) this.#declarations.meta(this.#inNoscript);
    else if (tag === TAG.link) this.#declarations.link(this.#inHead);
    else if (tag === TAG.base) this.#declarations.found.base ??= scanner.attribute(ATTR.href);
    else if (tag === TAG.html) this.#declarations.found.language ??= scanner.attribute(ATTR.lang);
    else if (tag === TAG.noscript) this.#inNoscript = true;
    else if (tag === TAG.form) this.#inGetForm = !/post/i.test(scanner.attribute(ATTR.method) ?? '');
    else if (tag === TAG.input) this.#declarations.input(this.#inGetForm);
    else if (tag === TAG.title && !scanner.isInForeignContext()) this.#within = tag;
    else if (tag === TAG.embed || tag === TAG.object) {
      const address = scanner.attribute(ATTR.src) ?? scanner.attribute(ATTR.data) ?? '';
      if (DOCUMENT.test(address) || DOCUMENT.test(scanner.attribute(ATTR.type) ?? '')) this.#links.shown(address);
    } else if (tag === TAG.frame || tag === TAG.iframe) {
      const src = scanner.attribute(ATTR.src) ?? '';
      this.#links.media(src);
      this.#links.shown(src);
    } else if (tag === TAG.script) {
      const src = scanner.attribute(ATTR.src);
      this.#scriptType = scanner.attribute(ATTR.type)?.toLowerCase() ?? '';
      this.#hasScript ||= !this.#scriptType.includes('json');
      if (src) this.#declarations.found.scripts.push(src);
    }
  }

  #script(code: string): void {
    if (this.#scriptType.includes('ld+json')) this.#declarations.found.modified ??= jsonLdModified(code);
    else if (/^$|script|module/.test(this.#scriptType)) {
      this.#anchors.noteScript(code);
      for (const href of scriptLinks(code)) this.#links.unshown(href, GUESSED);
    }
  }

  #option(): void {
    const value = this.#scanner.attribute(ATTR.value)?.trim();
    if (!value || !looksLikeAddress(value)) return;
    if (this.#isJumpMenu) this.#links.shown(value);
    else this.#options.push(value);
  }

  #handlers(tag: number, flags: number): void {
    for (const name of HANDLERS) {
      const code = this.#scanner.attribute(name);
      if (!code) continue;
      for (const href of scriptLinks(code)) this.#anchors.guess(href, flags);
      if (tag === TAG.select) this.#isJumpMenu ||= navigatesByValue(code);
      else if (this.#options.length > 0 && navigatesByValue(code))
        for (const href of this.#options.splice(0)) this.#links.shown(href);
    }
  }
}

/** Reads a page's links, what it declares and its fingerprint in one pass over its UTF-8. */
export function readHtml(page: Buffer, now: number, options: HtmlOptions = {}): Html {
  return new PageReader(page, now, options).read();
}
