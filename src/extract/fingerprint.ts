import type { Fingerprint } from '../model.js';
import {
  CLOCK,
  FIGURES,
  FLAG_BITS,
  FURNITURE,
  HAS_LINKS,
  LONG,
  LONG_BLOCK_LETTERS,
  PRICE,
  withFigure,
} from '../rules/blocks.js';
import { isDigit, mayShowClock, showsClock } from '../rules/clock.js';
import { isQueryOrDate } from '../rules/dated.js';
import { hash32, hashBytes, mix } from '../rules/hash.js';
import { HAS_NUMBER, LAST_BLOCK, LINKED, MEDIA, MOST_LETTERS, PASSAGE_LETTERS } from '../rules/phrases.js';
import { folderOf } from '../rules/url.js';
import { entityAt, entityBytes } from './entities.js';
import { PagePrint } from './page-print.js';
import { isPriceAt } from './prices.js';
import {
  BREAK,
  bytesIn,
  CURRENCY,
  DIGIT,
  FACTORS,
  hasWords,
  INVERSES,
  LETTER,
  LOOK_CLOSER,
  MARK,
  SPACE,
  signAt,
} from './signs.js';
import { Transcript } from './transcript.js';

const [AMPERSAND, HYPHEN, COMMA, POINT, COLON, RETURN, NEWLINE] = Buffer.from('&-,.:\r\n');
const isLetter = (byte: number): boolean => ((byte | 32) - 97) >>> 0 < 26;

/** A picture weighs as much as a short sentence. */
const MEDIA_LETTERS = 30;

/** A book's worth. Further text still counts in its block. */
const MOST_PHRASES = 200_000;

/** Hashes a page block by block and phrase by phrase as it is read, straight from its UTF-8. White space never counts. */
export class Fingerprinter {
  /** Letters of text read so far. */
  letters = 0;
  linkCount = 0;
  mediaCount = 0;
  /** Where the open block stands. Whoever changes these ends the block first. */
  place = 0;
  inFurniture = false;
  inSidebar = false;
  /** The flags of the phrases that are read now. Whoever changes them ends the phrase first. */
  role = 0;
  /** The hash and the length of the longest phrase since the length was last set to zero. */
  label = 0;
  labelLetters = 0;
  /** What a bare number is hashed with. A table's rows may come in any order, so each begins without. */
  lastPhrase = 0;
  /** Numbers read so far. */
  numberCount = 0;
  /** If set, it gets the start and the end of each block's text. */
  spans: number[] | undefined;

  readonly #page: Buffer;
  readonly #now: number;
  readonly #key: string;
  /** Only a page whose address may be all that it shows needs its words. */
  readonly #transcript: Transcript | undefined;
  readonly #print = new PagePrint();
  // The open phrase.
  #phrase = 0;
  #phraseFrom = 0;
  #phraseNumbers = 0;
  #phraseDigits = 0;
  #hasWords = false;
  // The open block.
  #text = 0;
  #shape = 0;
  #masked = 0;
  #links = 0;
  #firstPhrase = 0;
  /** Letters outside of numbers, and signs within them. */
  #size = 0;
  #digits = 0;
  #numbers = 0;
  #figures = 0;
  /** The hash of the last number, and of the block's amounts of money. */
  #lastNumber = 0;
  #amounts = 0;
  /** The block's size at its last number and at its last currency sign, which belong together if no letter parts them. */
  #numberAt = -1;
  #currencyAt = -1;
  #from = -1;
  #to = 0;

  constructor(page: Buffer, now: number, key: string) {
    this.#page = page;
    this.#now = now;
    this.#key = key;
    this.#transcript = isQueryOrDate(key) ? new Transcript() : undefined;
  }

  /** In preformatted text, a line ends a phrase, and an empty one a block. */
  paragraphs(start: number, end: number): void {
    const page = this.#page;
    let from = start;
    for (let at = start; at < end; at++) {
      if (page[at] !== NEWLINE) continue;
      this.text(from, at);
      from = at;
      const next = page[at + 1] === RETURN ? at + 2 : at + 1;
      if (next < end && page[next] === NEWLINE) at = next;
      if (at > from) this.endBlock();
      else this.endPhrase();
    }
    this.text(from, end);
  }

  text(start: number, end: number): void {
    let from = start;
    // Most texts are only the white space between two tags.
    while (from < end && (this.#page[from] as number) <= 32) from++;
    if (from === end) return;
    const before = this.#size + this.#digits;
    this.#transcript?.space();
    this.#read(this.#page, from, end, true);
    if (this.#size + this.#digits === before) return;
    this.letters += this.#size + this.#digits - before;
    if (this.#from < 0) this.#from = start;
    this.#to = end;
  }

  #read(bytes: Buffer, start: number, end: number, hasEntities: boolean): void {
    for (let from = start; from < end; ) {
      const at = this.#plain(bytes, from, end);
      this.#hasWords ||= hasWords(bytes, from, at);
      this.#transcript?.add(bytes, from, at);
      if (at === end) return;
      const entity = hasEntities && bytes[at] === AMPERSAND && entityAt(bytes, at, end);
      if (entity) {
        const decoded = entityBytes(entity);
        this.#read(decoded, 0, decoded.length, false);
        from = at + entity.length;
      } else {
        const isDash = bytes[at] === HYPHEN && !((bytes[at + 1] as number) > 32 && (bytes[at - 1] as number) > 32);
        const sort = isDash ? BREAK : signAt(bytes, at);
        from = sort === DIGIT ? this.#number(bytes, from, at, end) : this.#sign(bytes, at, end, sort);
        if (sort === SPACE || sort === MARK) this.#transcript?.space();
        else if (sort !== BREAK) this.#transcript?.add(bytes, at, from);
      }
    }
  }

  /** Most of a crawl's bytes pass through this loop. It stops at a byte that needs a closer look. */
  #plain(bytes: Buffer, start: number, end: number): number {
    const factors = FACTORS;
    let text = this.#text;
    let shape = this.#shape;
    let phrase = this.#phrase;
    let size = 0;
    let at = start;
    for (; at < end; at++) {
      const factor = factors[bytes[at] as number] as number;
      if (factor & LOOK_CLOSER) break;
      const term = factor >>> 13;
      text = (Math.imul(text, factor) + (factor >>> 8)) | 0;
      shape = (Math.imul(shape, factor) + term) | 0;
      phrase = (Math.imul(phrase, factor) + term) | 0;
      size = (size + (factor >>> 30)) | 0;
    }
    this.#text = text;
    this.#shape = shape;
    this.#phrase = phrase;
    this.#size += size;
    return at;
  }

  /** The text's hash takes every byte in the same way, so that an entity and its character come to the same. */
  #spell(byte: number): number {
    const factor = FACTORS[byte] as number;
    this.#text = (Math.imul(this.#text, factor) + (factor >>> 8)) | 0;
    return factor;
  }

  #sign(bytes: Buffer, at: number, end: number, sort: number): number {
    const next = Math.min(at + bytesIn(bytes[at] as number), end);
    if (sort === SPACE) return next;
    if (sort === BREAK) this.endPhrase();
    this.#hasWords ||= sort === LETTER;
    if (sort === CURRENCY && this.#numberAt === this.#size) {
      this.#figures = withFigure(this.#figures, this.#numbers - 1, PRICE);
      this.#amounts = mix(this.#amounts, this.#lastNumber);
      this.#print.details.markAmount();
    }
    for (let i = at; i < next; i++) {
      const factor = this.#spell(bytes[i] as number);
      this.#shape = (Math.imul(this.#shape, factor) + (factor >>> 13)) | 0;
      if (sort === CURRENCY) this.#phraseNumbers = mix(this.#phraseNumbers, factor);
      if (sort === LETTER) this.#phrase = (Math.imul(this.#phrase, factor) + (factor >>> 13)) | 0;
      this.#size += factor >>> 30;
    }
    if (sort !== LETTER) this.#phraseFrom += (FACTORS[bytes[at] as number] as number) >>> 30;
    if (sort === CURRENCY) this.#currencyAt = this.#size;
    return next;
  }

  /** Masks the word that has a digit at `at`. A point, a comma or a colon between digits is part of it: 1,200.50. */
  #number(bytes: Buffer, start: number, at: number, end: number): number {
    let first = at;
    for (; first > start && isLetter(bytes[first - 1] as number); first--) {
      const byte = bytes[first - 1] as number;
      const term = (FACTORS[byte] as number) >>> 13;
      this.#shape = Math.imul(this.#shape - term, INVERSES[byte] as number);
      this.#phrase = Math.imul(this.#phrase - term, INVERSES[byte] as number);
    }
    let next = at;
    while (next < end) {
      const byte = bytes[next] as number;
      const isJoint = (byte === POINT || byte === COMMA || byte === COLON) && isDigit(bytes[next + 1] as number);
      const isForeign = byte > 127 && (FACTORS[byte] as number) & LOOK_CLOSER && signAt(bytes, next) === DIGIT;
      if (!isDigit(byte) && !isLetter(byte) && !isJoint && !isForeign) break;
      for (const last = Math.min(next + bytesIn(byte), end); next < last; next++) this.#spell(bytes[next] as number);
      this.#digits++;
    }
    this.#size -= at - first;
    this.#digits += at - first;
    const hash = hashBytes(bytes, first, next);
    const isPrice = this.#currencyAt === this.#size || isPriceAt(bytes, first, at, next);
    this.#lastNumber = hash;
    this.#print.details.number(hash, isPrice);
    if (isPrice) this.#amounts = mix(this.#amounts, hash);
    this.#masked = mix(this.#masked, hash);
    this.#figures = withFigure(this.#figures, this.#numbers++, (hash & (PRICE - 1)) | (isPrice ? PRICE : 0));
    this.#numberAt = this.#size;
    this.numberCount++;
    this.#currencyAt = -1;
    this.#phraseNumbers = mix(this.#phraseNumbers, hash);
    this.#phraseDigits += next - first;
    return next;
  }

  endPhrase(): void {
    const letters = this.#size - this.#phraseFrom;
    const digits = this.#phraseDigits;
    if (letters > 0) this.#print.details.phrase(mix(this.#phrase, 1), letters, (this.role & LINKED) !== 0);
    if (digits > 0 || (letters > 0 && this.#hasWords)) {
      const alone = mix(mix(this.#phrase, 1), this.#phraseNumbers);
      this.#addPhrase(
        letters > 0 || this.role & LINKED ? alone : mix(alone, this.lastPhrase),
        letters + digits,
        digits > 0 ? HAS_NUMBER : 0,
      );
      this.#label(alone, letters || 1);
      this.lastPhrase = alone;
    }
    this.#transcript?.drop();
    this.#phraseFrom = this.#size;
    this.#phrase = this.#phraseNumbers = this.#phraseDigits = 0;
    this.#hasWords = false;
  }

  #addPhrase(hash: number, letters: number, flags: number): void {
    const { phrases, blocks } = this.#print;
    if (phrases.length >= MOST_PHRASES * 2) return;
    phrases.add(hash);
    phrases.add((blocks.length << 15) | (Math.min(letters, MOST_LETTERS) << 8) | this.role | flags);
    if (letters >= PASSAGE_LETTERS) this.#transcript?.drop();
    this.#transcript?.endLine();
  }

  #label(hash: number, letters: number): void {
    if (!(this.role & LINKED) || letters <= this.labelLetters) return;
    this.label = hash;
    this.labelLetters = letters;
  }

  /** `written` hashes the link as it is written; `steady` leaves out whatever looks like a token. */
  link(written: number, steady: number): void {
    this.#print.addLink(written);
    this.#links = mix(this.#links, steady);
    this.linkCount++;
  }

  /** Embedded media count as text, numbers and all: pages that differ only in their picture are different pages. */
  media(address: string): void {
    const hash = hash32(address);
    this.endPhrase();
    // Each folder of a gallery may have a photo.jpg of its own.
    const folder = address.includes('/') ? '' : (folderOf(this.#key).split('/').at(-2) ?? '');
    this.#addPhrase(mix(hash, hash32(folder)), MEDIA_LETTERS, MEDIA);
    // Words name a link better than its icon does.
    this.#label(hash, 2);
    this.#text = mix(this.#text, hash);
    // A counter may be drawn with pictures of digits.
    this.#shape = mix(this.#shape, hash32(address.replace(/[a-z]*\d[a-z\d]*/gi, '')));
    this.#masked = mix(this.#masked, hash);
    this.#print.details.media(hash);
    this.#digits++;
    this.mediaCount++;
  }

  /** The last block that a page may have takes all the rest. */
  endBlock(): void {
    if (this.#print.blocks.length < LAST_BLOCK * 2) this.#closeBlock();
    else this.endPhrase();
  }

  #closeBlock(): void {
    if (this.#size + this.#digits === 0 && this.#links === 0) return;
    this.endPhrase();
    // An operator or a drawing has no words, and still tells two records apart. A link's arrow does not.
    if (this.#print.phrases.length === this.#firstPhrase && this.#links === 0) this.#addPhrase(this.#text, 0, 0);
    this.#firstPhrase = this.#print.phrases.length;
    const isLong = this.#size >= LONG_BLOCK_LETTERS;
    const flags =
      (isLong ? LONG : this.#isClock() ? CLOCK : 0) |
      (this.inFurniture ? FURNITURE : 0) |
      (this.#links === 0 ? 0 : HAS_LINKS);
    const shape = mix(this.#shape, 1);
    this.#print.blocks.add(mix(this.#text, this.#links));
    this.#print.blocks.add((shape & ~FLAG_BITS) | flags);
    // Beside a counter a price is known by its figure alone, whose seven bits would hide one new price in 128.
    if (this.#amounts !== 0 && this.#numbers < FIGURES)
      this.#figures = withFigure(this.#figures, FIGURES - 1, (this.#amounts >>> 8) | PRICE);
    this.#print.places.add(this.place);
    this.#print.places.add(this.#figures);
    this.#print.details.endBlock(this.#links, this.inSidebar);
    this.spans?.push(Math.max(this.#from, 0), this.#from < 0 ? 0 : this.#to);
    if (this.#size + this.#digits > 0) this.#print.addText(this.#text, shape, this.#masked);
    this.#text = this.#shape = this.#masked = this.#links = this.#size = this.#digits = 0;
    this.#numbers = this.#amounts = this.#figures = this.#phraseFrom = 0;
    this.#from = this.#numberAt = this.#currencyAt = -1;
  }

  #isClock(): boolean {
    if (this.#numbers === 0 || this.#digits < 3 || this.#from < 0 || this.#to - this.#from > 400) return false;
    return (
      mayShowClock(this.#page, this.#from, this.#to) &&
      showsClock(this.#page.toString('utf8', this.#from, this.#to), this.#now)
    );
  }

  finish(): Fingerprint {
    this.#closeBlock();
    return this.#print.finish(this.#transcript?.toString() ?? '');
  }
}

/** The hash that a text has as a phrase. */
export function phraseHash(text: string): number {
  const bytes = Buffer.from(text);
  const print = new Fingerprinter(bytes, 0, '/');
  print.text(0, bytes.length);
  return print.finish().phrases[0] ?? 0;
}
