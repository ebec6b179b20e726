import { hashBytes } from '../rules/hash.js';

/** Currencies that are written in letters: the common ISO codes, and a few short forms. */
const CURRENCIES = new Set(
  'AED ARS AUD BGN BRL CAD CHF CLP CNY COP CZK DKK EUR GBP HKD HUF IDR ILS INR JPY KRW MXN MYR NOK NZD PLN RON RUB SEK SGD THB TRY UAH USD VND ZAR Euro euro euros Fr Ft Rs Rp TL kr lei zł Kč руб грн лв 円 元 원'
    .split(' ')
    .map((word) => hashBytes(Buffer.from(word), 0, Buffer.byteLength(word))),
);

const [SPACE, ZERO, COMMA, POINT, HYPHEN] = Buffer.from(' 0,.-');
const NO_BREAK_SPACE = Buffer.from('&nbsp;');
const LONGEST_WORD = 6;

const isInWord = (byte = 0): boolean => ((byte | 32) - 97) >>> 0 < 26 || byte > 127;

function isCurrencyFrom(bytes: Buffer, at: number): boolean {
  const isEntity = bytes[at] === NO_BREAK_SPACE[0] && bytes[at + 1] === NO_BREAK_SPACE[1];
  const start = at + (isEntity ? NO_BREAK_SPACE.length : bytes[at] === SPACE ? 1 : 0);
  let end = start;
  while (end <= start + LONGEST_WORD && isInWord(bytes[end])) end++;
  return end > start && CURRENCIES.has(hashBytes(bytes, start, end));
}

/**
 * Whether the word from `start` to `end`, whose first digit is at `at`, is written as an amount of money: 12.50, 12,-,
 * 12 EUR or CHF 12. A timer has two decimals too, but stays below one. Currency signs are the fingerprint's business.
 */
export function isPriceAt(bytes: Buffer, start: number, at: number, end: number): boolean {
  const isPoint = (byte: number | undefined): boolean => byte === POINT || byte === COMMA;
  if (end - 3 > at && isPoint(bytes[end - 3]) && bytes[at] !== ZERO && !isInWord(bytes[end - 1])) {
    // 02.01.27 is a date.
    if (bytes[end - 6] !== bytes[end - 3] || end - 6 < at) return true;
  }
  if (isPoint(bytes[end]) && bytes[end + 1] === HYPHEN) return true;
  if (isCurrencyFrom(bytes, end)) return true;
  const before = bytes[start - 1] === SPACE ? start - 4 : start;
  return before >= 0 && (bytes[before] as number) < 91 && !isInWord(bytes[before - 1]) && isCurrencyFrom(bytes, before);
}
