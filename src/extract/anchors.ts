import { ACTION, asLabel, COMMAND, COUNTS, DATE_LETTERS, GUESSED, LABEL_FLAGS, NOFOLLOW } from '../rules/phrases.js';
import { CommandLabel } from './command-label.js';
import { askingFunctions, calledOnClick, isAction } from './controls.js';
import type { Fingerprinter } from './fingerprint.js';
import type { Outline } from './outline.js';
import type { PageLinks } from './page-links.js';
import { scriptLinks } from './script.js';
import { nameCodes, type TagScanner } from './tags.js';

const ATTR = nameCodes('href', 'rel');
/** One letter is an index's tab, and no name. A picture counts for two. */
const FEWEST_LETTERS = 2;

/** Reads the links that a visitor clicks: where each leads, its label, and whether it does something. */
export class Anchors {
  readonly #scanner: TagScanner;
  readonly #print: Fingerprinter;
  readonly #links: PageLinks;
  readonly #outline: Outline;
  readonly #command: CommandLabel;
  /** The index of the open link's first href, or -1. */
  #first = -1;
  #numberCount = 0;
  /** The page's own functions that ask before they go on, and the links that call any function. */
  #asking: Set<string> | undefined;
  readonly #callers: [link: number, names: string[]][] = [];

  constructor(scanner: TagScanner, print: Fingerprinter, links: PageLinks, outline: Outline) {
    this.#scanner = scanner;
    this.#print = print;
    this.#links = links;
    this.#outline = outline;
    this.#command = new CommandLabel(scanner);
  }

  /** Gives the flags of the link's label. `hasText` is false for an area of an image map. */
  open(hasText: boolean): number {
    this.close();
    const scanner = this.#scanner;
    const rel = scanner.attribute(ATTR.rel);
    let flags = rel !== undefined && /\bnofollow\b/i.test(rel) ? NOFOLLOW : 0;
    if ((scanner.hasHandler || scanner.hasExtension) && isAction(scanner)) flags |= ACTION;
    const first = this.#links.hrefs.length;
    const path = scanner.plainPath(ATTR.href);
    const href = path || scanner.attribute(ATTR.href);
    if (href === undefined) return flags;
    this.#command.begin();
    if (!hasText && this.#command.isCommand(href)) flags |= COMMAND;
    if (path) this.#links.shownPath(path, scanner.pathHash, flags);
    else if (href[0] !== '/' && /^\s*javascript:/i.test(href)) {
      const code = href.slice(href.indexOf(':') + 1).replace(/%2[027]/g, decodeURIComponent);
      for (const link of scriptLinks(code)) this.#links.shown(link, flags | GUESSED);
    } else this.#links.shown(href, flags);
    if (scanner.hasHandler && this.#links.hrefs.length > first) this.#callers.push([first, calledOnClick(scanner)]);
    // A link to a place on the page, such as a heading's own, speaks of this page.
    if (hasText && (href[0] !== '#' || scanner.hasHandler)) {
      this.#outline.setLink(true);
      this.#print.labelLetters = 0;
      this.#numberCount = this.#print.numberCount;
      this.#first = first;
    } else this.#print.endPhrase();
    return flags;
  }

  /** Text or a tag that may be within a link. */
  text(start: number, end: number, letters: number): void {
    if (this.#first >= 0) this.#command.text(start, end, letters);
  }

  tag(): void {
    if (this.#first >= 0) this.#command.tag();
  }

  /** An address that the open tag's handler may go to. */
  guess(href: string, flags: number): void {
    this.#links.shown(href, flags | GUESSED | (isAction(this.#scanner) ? ACTION : 0));
  }

  close(): void {
    if (this.#first < 0) return;
    this.#outline.setLink(false);
    const { labels } = this.#links;
    const { label, labelLetters, numberCount } = this.#print;
    const counts =
      numberCount > this.#numberCount && labelLetters <= DATE_LETTERS && labelLetters > FEWEST_LETTERS ? COUNTS : 0;
    const words = labelLetters >= FEWEST_LETTERS ? asLabel(label) | counts : label & ~LABEL_FLAGS;
    if (labelLetters > 0 && this.#first < labels.length) labels[this.#first] = (labels[this.#first] as number) | words;
    if (
      this.#first < labels.length &&
      this.#command.isCommand(this.#links.hrefs[this.#first] as string, labelLetters && label)
    )
      labels[this.#first] = (labels[this.#first] as number) | COMMAND;
    this.#first = -1;
  }

  noteScript(code: string): void {
    for (const name of askingFunctions(code)) {
      this.#asking ??= new Set();
      this.#asking.add(name);
    }
  }

  /** A script may come after the links that call it. */
  finish(): void {
    this.close();
    const { labels } = this.#links;
    for (const [link, names] of this.#callers)
      if (names.some((name) => this.#asking?.has(name))) labels[link] = (labels[link] as number) | ACTION;
  }
}
