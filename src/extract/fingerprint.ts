import { decodeHTML } from 'entities/decode';
import type { Fingerprint } from '../model.js';
import { CLOCK, FLAG_BITS, FURNITURE, LONG, LONG_BLOCK_LETTERS } from '../rules/blocks.js';
import { join53, mix } from '../rules/hash.js';

const PRIME = 0x01000193;
const AMPERSAND = 38;

/** Whether a short text shows the date or the time of `now`, in any time zone. */
function showsClock(text: string, now: Date): boolean {
  const minute = /\b\d\d?[:h](\d\d)\b/.exec(text)?.[1];
  const numbers = text.match(/\d+/g)?.map(Number) ?? [];
  if (!numbers.some((number) => number >= 1900 && number < 2200)) {
    // Zones differ by quarters of an hour.
    return minute !== undefined && (now.getUTCMinutes() - Number(minute) + 60) % 15 <= 1;
  }
  return [-12, 0, 14].some((hours) => {
    const there = new Date(now.getTime() + hours * 3_600_000);
    return numbers.includes(there.getUTCFullYear()) && numbers.includes(there.getUTCDate());
  });
}

/** Hashes a page block by block as it is read, straight from the source. White space never counts. */
export class Fingerprinter {
  /** Letters and digits read so far. */
  letters = 0;
  /** Links and media read so far. */
  embeds = 0;
  linkCount = 0;
  inFurniture = false;

  readonly #source: string;
  readonly #now: Date;
  readonly #year: string;
  readonly #blocks: number[] = [];
  // The open block. Its text gets two hashes, so that the page's is wide enough to tell a million pages apart.
  #low = 0;
  #high = 0;
  #shape = 0;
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

  constructor(source: string, now: number) {
    this.#source = source;
    this.#now = new Date(now);
    this.#year = String(this.#now.getUTCFullYear());
  }

  text(start: number, end: number): void {
    if (this.#from < 0) this.#from = start;
    this.#to = end;
    if (!this.#read(this.#source, start, end, AMPERSAND)) {
      const decoded = decodeHTML(this.#source.slice(start, end));
      this.#read(decoded, 0, decoded.length, -1);
    }
  }

  /** Takes nothing and returns false if it meets the character `stop`. */
  #read(text: string, start: number, end: number, stop: number): boolean {
    let low = this.#low;
    let high = this.#high;
    let shape = this.#shape;
    let beforeWord = shape;
    let masked = false;
    let skipped = 0;
    let digits = 0;
    for (let i = start; i < end; i++) {
      const code = text.charCodeAt(i);
      if (((code | 32) - 97) >>> 0 < 26) {
        if (!masked) shape = Math.imul(shape ^ code, PRIME);
      } else if (code <= 32 || code === 160) {
        beforeWord = shape;
        masked = false;
        skipped++;
        continue;
      } else if ((code - 48) >>> 0 < 10) {
        shape = beforeWord;
        masked = true;
        digits++;
      } else if (code === stop) {
        return false;
      } else {
        // Punctuation after a digit is part of the number. Scripts without spaces have a word in each character.
        if (!masked || code > 127) shape = Math.imul(shape ^ code, PRIME);
        beforeWord = shape;
        masked = false;
      }
      low = Math.imul(low ^ code, PRIME);
      high = Math.imul((high << 5) + (high >>> 27) + code, 0x85ebca6b);
    }
    this.#low = low;
    this.#high = high;
    this.#shape = shape;
    this.#size += end - start - skipped;
    this.#digits += digits;
    this.letters += end - start - skipped;
    return true;
  }

  /** `written` hashes the link as it is written; `steady` leaves out whatever looks like a token. */
  link(written: number, steady: number): void {
    this.#linkLow = mix(this.#linkLow, written);
    this.#linkHigh = mix(this.#linkHigh, this.#linkLow);
    this.#links = mix(this.#links, steady);
    this.linkCount++;
    this.embeds++;
  }

  /** Embedded media count as text: pages that differ only in their picture are different pages. */
  media(address: string): void {
    const size = this.#size;
    const letters = this.letters;
    this.#read(address, 0, address.length, -1);
    this.#size = size + 1;
    this.letters = letters;
    this.embeds++;
  }

  endBlock(): void {
    if (this.#size > 0 || this.#links !== 0) {
      const shape = mix(this.#shape, 1) & ~FLAG_BITS;
      const isLong = this.#size - this.#digits >= LONG_BLOCK_LETTERS;
      const flags = (isLong ? LONG : this.#isClock() ? CLOCK : 0) | (this.inFurniture ? FURNITURE : 0);
      this.#blocks.push(mix(this.#low, this.#links), shape | flags);
    }
    if (this.#size > 0) {
      this.#textLow = mix(this.#textLow, this.#low);
      this.#textHigh = mix(this.#textHigh, this.#high);
      this.#shapeLow = mix(this.#shapeLow, this.#shape);
      this.#shapeHigh = mix(this.#shapeHigh, this.#shapeLow);
    }
    this.#low = this.#high = this.#shape = this.#links = this.#size = this.#digits = 0;
    this.#from = -1;
  }

  #isClock(): boolean {
    if (this.#digits < 3 || this.#from < 0 || this.#to - this.#from > 400) return false;
    const text = this.#source.slice(this.#from, this.#to);
    return (
      (text.includes(this.#year) || /\d[:h]\d\d/.test(text)) && showsClock(text.replace(/<[^>]*>/g, ' '), this.#now)
    );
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
