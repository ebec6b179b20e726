import { mix } from '../rules/hash.js';
import { HEADING, LINKED, TITLE } from '../rules/phrases.js';
import type { Fingerprinter } from './fingerprint.js';
import { nameCode, TagRoles, type TagScanner } from './tags.js';

// What an element does to the blocks in it. The lowest bits are the flags of their phrases.
const PHRASE_FLAGS = 255;
const FURNISHES = 256;
const OWNS = 512;
/** Its end tag may be left out before a sibling. */
const ENDS_ITSELF = 1024;
const IS_ROW = 2048;
const IS_CELL = 4096;
const IS_BOX = 8192;
const PREFORMATTED = 16_384;
const IS_SIDEBAR = 32_768;
/** As `firstWord` hashes it. */
const SIDEBAR = Buffer.from('sidebar').reduce((hash, byte) => (Math.imul(hash, 31) + byte) | 0, 0);

const BOXES = new TagRoles([
  [
    IS_BOX,
    'address article aside blockquote button caption center dd details div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header legend li main marquee nav ol option p pre section select summary table td textarea th title tr ul',
  ],
  [FURNISHES, 'aside footer nav'],
  [OWNS, 'article main'],
  [ENDS_ITSELF, 'dd dt li option p'],
  [PREFORMATTED, 'pre'],
  [IS_ROW, 'tr'],
  [IS_CELL, 'td th'],
  [HEADING, 'h1 h2 h3 title'],
  [TITLE, 'title'],
  [LINKED, 'button option textarea'],
]);

const [CLASS, ID, P, TABLE, UL, OL, DL, DD, DT] = 'class id p table ul ol dl dd dt'
  .split(' ')
  .map(nameCode) as number[];
/** Deeper elements share the place of the last one above them. */
const DEEPEST = 200;
/** An end tag closes an element only this far up, so that stray ones cost no more than others. */
const REACH = 32;

/** Zero unless the element makes a block of its own. */
export const boxRole = (tag: number): number => BOXES.of(tag);

/**
 * The open elements that make blocks. A block's *place* is a hash of their names and first classes, which is the same
 * for one part of a layout on every page.
 */
export class Outline {
  readonly #print: Fingerprinter;
  readonly #scanner: TagScanner;
  readonly #tags: number[] = [0];
  readonly #places: number[] = [0];
  /** An element's own role, with what it inherits. */
  readonly #roles: number[] = [0];
  #depth = 0;
  /** The depth at which the open link began, or -1. */
  #linkDepth = -1;

  constructor(print: Fingerprinter, scanner: TagScanner) {
    this.#print = print;
    this.#scanner = scanner;
  }

  /** Whether the element that holds the open link has ended. */
  get hasLeftLink(): boolean {
    return this.#depth < this.#linkDepth;
  }

  get isPreformatted(): boolean {
    return ((this.#roles[this.#depth] as number) & PREFORMATTED) !== 0;
  }

  open(tag: number, role: number): void {
    this.#print.endBlock();
    if (role & IS_ROW) this.#print.lastPhrase = 0;
    if (this.#tags[this.#depth] === P) this.#depth--;
    if (role & (ENDS_ITSELF | IS_ROW | IS_CELL) && tag !== P) this.#endSibling(tag, role);
    if (this.#depth >= DEEPEST) return;
    const above = (this.#roles[this.#depth] as number) & (PHRASE_FLAGS | FURNISHES | OWNS | IS_SIDEBAR);
    const name = this.#scanner.firstWord(CLASS as number) || this.#scanner.firstWord(ID as number);
    const place = mix(this.#places[this.#depth] as number, tag + name);
    this.#tags[++this.#depth] = tag;
    this.#places[this.#depth] = place;
    // A footer or an aside within the article is the page's own.
    this.#roles[this.#depth] = above | (above & OWNS ? role & ~FURNISHES : role) | (name === SIDEBAR ? IS_SIDEBAR : 0);
    this.#apply();
  }

  #endSibling(tag: number, role: number): void {
    for (let at = this.#depth; at > 0 && at > this.#depth - REACH; at--) {
      const open = this.#tags[at];
      if (open === TABLE || (role & ENDS_ITSELF && (open === UL || open === OL || open === DL))) return;
      const isPair = (tag === DD || tag === DT) && (open === DD || open === DT);
      if (open === tag || isPair || role & (this.#roles[at] as number) & IS_CELL) {
        this.#depth = at - 1;
        return;
      }
    }
  }

  /** Also closes what was left open within the element. */
  close(tag: number): void {
    this.#print.endBlock();
    for (let at = this.#depth; at > 0 && at > this.#depth - REACH; at--) {
      if (this.#tags[at] !== tag) continue;
      this.#depth = at - 1;
      this.#apply();
      return;
    }
  }

  /** A link begins or ends. */
  setLink(isOpen: boolean): void {
    this.#print.endPhrase();
    this.#linkDepth = isOpen ? this.#depth : -1;
    this.#apply();
  }

  #apply(): void {
    const role = this.#roles[this.#depth] as number;
    this.#print.place = this.#places[this.#depth] as number;
    this.#print.inFurniture = (role & FURNISHES) !== 0;
    this.#print.inSidebar = (role & IS_SIDEBAR) !== 0;
    this.#print.role = (role & PHRASE_FLAGS) | (this.#linkDepth < 0 ? 0 : LINKED);
  }
}
