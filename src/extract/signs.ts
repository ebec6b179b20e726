import { mix } from '../rules/hash.js';

/** What the fingerprint makes of each byte and sign. */

/**
 * A hash takes in a byte as `hash * factor + (factor >>> n)`. White space has the factor 1 and so changes nothing,
 * without a branch that the processor would mispredict at every word. The top two bits of a factor say for how many
 * letters the byte counts, and the next that it needs a closer look.
 */
export const LOOK_CLOSER = 1 << 29;

/** The first bytes of the UTF-8 ranges that hold digits, currency signs or punctuation. */
const MIXED_RANGES = [0xc2, 0xd8, 0xd9, 0xdb, 0xe0, 0xe1, 0xe2, 0xe3, 0xef];

/** What wiki markup puts around words, so that a phrase is the same in a page's source: `**bold**`, `[[Link]]`. */
const MARKS = /[*#_=~^`\\[\]{}<]/;

export const FACTORS = Int32Array.from({ length: 256 }, (_, byte) => {
  if (byte <= 32) return 1;
  // A letter counts once however many bytes it has, and one of Chinese, Japanese or Korean twice.
  const letters = byte >= 0x80 && byte < 0xc0 ? 0 : byte >= 0xe3 && byte <= 0xed ? 2 : 1;
  const sign = String.fromCharCode(byte);
  const isCloser = /[\d&.:;|!?>/$-]/.test(sign) || MARKS.test(sign) || MIXED_RANGES.includes(byte);
  return (mix(mix(byte, 1), 2) & (LOOK_CLOSER - 1)) | (letters << 30) | (isCloser ? LOOK_CLOSER : 0) | 1;
});

/** An odd factor has an inverse (by Newton's method), so a word's first letters can be taken out when a digit follows. */
export const INVERSES = FACTORS.map((factor) => {
  let inverse = factor;
  for (let step = 0; step < 4; step++) inverse = Math.imul(inverse, 2 - Math.imul(factor, inverse));
  return inverse;
});

export const [LETTER, DIGIT, BREAK, CURRENCY, SPACE, MARK] = [1, 2, 3, 4, 5, 6];

const SORTS = new Uint8Array(0x10000);

function sortOf(sign: string): number {
  if (/\p{Nd}/u.test(sign)) return DIGIT;
  if (/[\p{Sc}]/u.test(sign)) return CURRENCY;
  if (/[\s\u00ad\u200b-\u200f]/.test(sign)) return SPACE;
  if (MARKS.test(sign)) return MARK;
  return /[.:;|!?>/«»·–—•‹›…←-⇿。！？：；｜؛؟।]/.test(sign) ? BREAK : LETTER;
}

/** The length of the sign that begins with this byte, if it is below U+10000. */
export const bytesIn = (first: number): number => (first < 0x80 ? 1 : first < 0xe0 ? 2 : 3);

/** The sort of the sign at `at`, whose first byte needs a closer look. */
export function signAt(bytes: Uint8Array, at: number): number {
  let code = bytes[at] as number;
  const length = bytesIn(code);
  if (length > 1) code &= 0xff >> (length + 1);
  for (let i = 1; i < length; i++) code = (code << 6) | ((bytes[at + i] ?? 0) & 63);
  if (SORTS[code] === 0) SORTS[code] = sortOf(String.fromCharCode(code));
  return SORTS[code] as number;
}

const SILENT = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[\0- (),'"]/.test(String.fromCharCode(byte))));

/** False for what stands between words: the comma in a list of links, or the bracket after one. */
export function hasWords(bytes: Uint8Array, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (!SILENT[bytes[at] as number]) return true;
  return false;
}
