import { decodeHTML } from 'entities/decode';
import type { Fingerprint } from '../model.js';
import { CLOCK, FLAG_BITS, FURNITURE, LONG, LONG_BLOCK_LETTERS } from '../rules/blocks.js';
import { showsClock } from '../rules/clock.js';
import { join53, mix } from '../rules/hash.js';

const AMPERSAND = 38;
const isDigit = (byte: number): boolean => (byte - 48) >>> 0 < 10;
const isLetter = (byte: number): boolean => ((byte | 32) - 97) >>> 0 < 26;

/**
 * A hash takes in a byte as `hash * factor + (factor >>> n)`. White space has the factor 1 and so changes nothing,
 * without a branch that the processor would mispredict at every word. The top bit of a factor says that the byte
 * counts, and the next that it needs a closer look.
 */
const LOOK_CLOSER = 1 << 30;
const FACTORS = Int32Array.from({ length: 256 }, (_, byte) => {
  if (byte <= 32) return 1;
  const factor = (mix(mix(byte, 1), 2) & (LOOK_CLOSER - 1)) | (1 << 31) | 1;
  return isDigit(byte) || byte === AMPERSAND ? factor | LOOK_CLOSER : factor;
});

/** An odd factor has an inverse (by Newton's method), so a word's first letters can be taken out when a digit follows. */
const INVERSES = FACTORS.map((factor) => {
  let inverse = factor;
  for (let step = 0; step < 4; step++) inverse = Math.imul(inverse, 2 - Math.imul(factor, inverse));
  return inverse;
});

const ENTITY = /^&#?\w+;?/;
const decodedEntities = new Map<string, Buffer>();

function entityBytes(entity: string): Buffer {
  let bytes = decodedEntities.get(entity);
  if (!bytes) {
    bytes = Buffer.from(decodeHTML(entity).replace('\xa0', ' '));
    if (decodedEntities.size < 10_000) decodedEntities.set(entity, bytes);
  }
  return bytes;
}

/** Hashes a page block by block as it is read, straight from its UTF-8. White space never counts. */
export class Fingerprinter {
  /** Bytes of text read so far, without white space. */
  letters = 0;
  linkCount = 0;
  mediaCount = 0;
  inFurniture = false;

  readonly #page: Buffer;
  readonly #now: number;
  readonly #blocks: number[] = [];
  // The open block. The shape and the masked words together are a second hash of its text, which makes the page's
  // hash wide enough to tell a million pages apart.
  #text = 0;
  #shape = 0;
  #masked = 0;
  #links = 0;
  #size = 0;
  #digits = 0;
  #from = -1;
  #to = 0;
  // The page so far.
  #textLow = 0;
  #textHigh = 0;
  #shapeLow = 0;
  #shapeHigh = 0;
  #linkLow = 0;
  #linkHigh = 0;

  constructor(page: Buffer, now: number) {
    this.#page = page;
    this.#now = now;
  }

  text(start: number, end: number): void {
    const before = this.#size;
    this.#read(this.#page, start, end, true);
    if (this.#size === before) return;
    this.letters += this.#size - before;
    if (this.#from < 0) this.#from = start;
    this.#to = end;
  }

  #read(bytes: Buffer, start: number, end: number, hasEntities: boolean): void {
    for (let from = start; from < end; ) {
      const at = this.#plain(bytes, from, end);
      if (at === end) return;
      from =
        bytes[at] === AMPERSAND ? this.#ampersand(bytes, at, end, hasEntities) : this.#number(bytes, from, at, end);
    }
  }

  /** Most of a crawl's bytes pass through this loop. It stops at a byte that needs a closer look. */
  #plain(bytes: Buffer, start: number, end: number): number {
    const factors = FACTORS;
    let text = this.#text;
    let shape = this.#shape;
    let size = 0;
    let at = start;
    for (; at < end; at++) {
      const factor = factors[bytes[at] as number] as number;
      if (factor & LOOK_CLOSER) break;
      text = (Math.imul(text, factor) + (factor >>> 8)) | 0;
      shape = (Math.imul(shape, factor) + (factor >>> 13)) | 0;
      size = (size + (factor >>> 31)) | 0;
    }
    this.#text = text;
    this.#shape = shape;
    this.#size += size;
    return at;
  }

  #ampersand(bytes: Buffer, at: number, end: number, hasEntities: boolean): number {
    const entity = hasEntities ? ENTITY.exec(bytes.toString('latin1', at, Math.min(end, at + 12)))?.[0] : undefined;
    if (entity === undefined) {
      this.#text = mix(this.#text, AMPERSAND);
      this.#shape = mix(this.#shape, AMPERSAND);
      this.#size++;
      return at + 1;
    }
    const decoded = entityBytes(entity);
    this.#read(decoded, 0, decoded.length, false);
    return at + entity.length;
  }

  /** Masks the word that has a digit at `at`, and the punctuation right after it, as in "1,200.50". */
  #number(bytes: Buffer, start: number, at: number, end: number): number {
    for (let back = at - 1; back >= start && isLetter(bytes[back] as number); back--) {
      const byte = bytes[back] as number;
      this.#shape = Math.imul(this.#shape - ((FACTORS[byte] as number) >>> 13), INVERSES[byte] as number);
      this.#masked = mix(this.#masked, byte);
    }
    let next = at;
    for (let isInWord = true; isInWord && next < end; next++) {
      const byte = bytes[next] as number;
      if (byte <= 32 || byte > 127 || byte === AMPERSAND) break;
      if (isDigit(byte)) this.#digits++;
      else isInWord = isLetter(byte);
      this.#text = mix(this.#text, byte);
      this.#masked = mix(this.#masked, byte << 8);
    }
    this.#size += next - at;
    return next;
  }

  /** `written` hashes the link as it is written; `steady` leaves out whatever looks like a token. */
  link(written: number, steady: number): void {
    this.#linkLow = mix(this.#linkLow, written);
    this.#linkHigh = mix(this.#linkHigh, this.#linkLow);
    this.#links = mix(this.#links, steady);
    this.linkCount++;
  }

  /** Embedded media count as text: pages that differ only in their picture are different pages. */
  media(address: string): void {
    const [size, digits, bytes] = [this.#size, this.#digits, Buffer.from(address)];
    this.#read(bytes, 0, bytes.length, false);
    this.#size = size + 1;
    this.#digits = digits;
    this.mediaCount++;
  }

  endBlock(): void {
    if (this.#size === 0 && this.#links === 0) return;
    const isLong = this.#size - this.#digits >= LONG_BLOCK_LETTERS;
    const flags = (isLong ? LONG : this.#isClock() ? CLOCK : 0) | (this.inFurniture ? FURNITURE : 0);
    const shape = mix(this.#shape, 1);
    this.#blocks.push(mix(this.#text, this.#links), (shape & ~FLAG_BITS) | flags);
    if (this.#size > 0) {
      this.#textLow = mix(this.#textLow, this.#text);
      this.#textHigh = mix(this.#textHigh, shape ^ this.#masked);
      this.#shapeLow = mix(this.#shapeLow, shape);
      this.#shapeHigh = mix(this.#shapeHigh, this.#shapeLow);
    }
    this.#text = this.#shape = this.#masked = this.#links = this.#size = this.#digits = 0;
    this.#from = -1;
  }

  #isClock(): boolean {
    if (this.#digits < 3 || this.#from < 0 || this.#to - this.#from > 400) return false;
    return showsClock(this.#page.toString('latin1', this.#from, this.#to), this.#now);
  }

  finish(): Fingerprint {
    this.endBlock();
    return {
      textHash: join53(this.#textHigh, this.#textLow),
      shapeHash: join53(this.#shapeHigh, this.#shapeLow),
      linkHash: join53(this.#linkHigh, this.#linkLow),
      blocks: new Int32Array(this.#blocks),
    };
  }
}
