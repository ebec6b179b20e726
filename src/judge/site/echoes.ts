import { unescape as percentDecode } from 'node:querystring';
import { hash32 } from '../../rules/hash.js';
import type { Address } from './address.js';

/** Where a page only says what its address says: the search term, the number of a sheet, its date. */

/** Beside the page's own: a calendar that declares no language is mostly in one of these. */
const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'pl', 'ru'];
const DAY_MS = 86_400_000;

const dateNames = new Map<string, Set<string>>();

/** The names of months and weekdays, from the locale data that Node carries. */
function namesIn(language: string): Set<string> {
  const known = dateNames.get(language);
  if (known) return known;
  const formats = (['long', 'short'] as const).flatMap((style) =>
    [{ month: style }, { month: style, weekday: style, day: 'numeric' as const }].flatMap((parts) =>
      [language, ...LANGUAGES].map(
        (one) => new Intl.DateTimeFormat(one, { ...parts, timeZone: 'UTC', calendar: 'gregory' }),
      ),
    ),
  );
  // Steps of 31 days pass every month and every weekday.
  const dates = Array.from({ length: 12 }, (_, i) => formats.map((format) => format.format(i * 31 * DAY_MS)));
  const names = new Set(wordsIn(dates.join()).filter((word) => !isNumber(word)));
  dateNames.set(language, names);
  return names;
}

const isNumber = (word: string): boolean => (word.charCodeAt(0) - 48) >>> 0 < 10;

/** Unicode keeps each script's ten digits in a row. */
function digitOf(sign: string): string {
  let value = 0;
  while (value < 9 && /\p{Nd}/u.test(String.fromCodePoint((sign.codePointAt(0) as number) - value - 1))) value++;
  return String(value);
}

/** In lower case, with numbers in Latin digits and without leading zeros. */
export function wordsIn(text: string): string[] {
  const lower = text.toLowerCase();
  const words = /^[ -~]*$/.test(lower)
    ? lower.match(/[a-z]+|\d+/g)
    : lower.replace(/(?![0-9])\p{Nd}/gu, digitOf).match(/[\p{L}\p{M}]+|\d+/gu);
  return words?.map((word) => (word[0] === '0' ? word.replace(/^0+(?=\d)/, '') : word)) ?? [];
}

/** The words of an address, with a packed date such as 20270304 in its parts too. */
export function wordsOfAddress({ key, isDated }: Address): Set<string> {
  const parted = isDated ? key.replace(/(?<=\d{4})(\d\d)/g, ' $1') : '';
  // An address may hold another, which is then escaped twice.
  return new Set(wordsIn(`${percentDecode(key)} ${percentDecode(percentDecode(key))} ${parted}`));
}

/** The frame of a phrase that has nothing left. */
export const NOTHING = hash32('');

/** `2027-03-04`, `4.3.2027`, and `2027-10` for a week. */
const WRITTEN_DATE = /\b\d{4}-\d\d(?:-\d\d)?\b|\b\d\d?\.\d\d?\.\d{4}\b/g;

/**
 * Gives the *frame* of a page's nth phrase: a hash of its words without those of the address and, where that is a date,
 * without dates. Numbers that count on, as in a pager or a month's grid, are left out too. Undefined if nothing is left out.
 */
export function framer(texts: string[], address: Address, language: string): (nth: number) => number | undefined {
  const echoes = wordsOfAddress(address);
  const names = address.isDated ? namesIn(/^[a-z]{2,3}$/.test(language) ? language : 'en') : undefined;
  const isName = (word = ''): boolean => names?.has(word) === true;
  const isYear = (word: string): boolean => address.isDated && /^[12]\d{3}$/.test(word);
  const counts = (i: number, step: number): boolean =>
    Number(texts[i + step] || Number.NaN) === Number(texts[i]) + step;
  return (nth) => {
    const text = texts[nth];
    if (!text) return undefined;
    if (isNumber(text) && (counts(nth, 1) || counts(nth, -1))) return NOTHING;
    const words = wordsIn(text);
    const undated = address.isDated ? text.replace(WRITTEN_DATE, '') : text;
    const rest = (undated === text ? words : wordsIn(undated)).filter(
      (word, at, all) =>
        !echoes.has(word) && !isName(word) && !(isNumber(word) && (isName(all[at - 1]) || isName(all[at + 1]))),
    );
    const isDate =
      (words.some(isName) || words.some(isYear)) &&
      words.length > 1 &&
      rest.every((word) => isNumber(word) || /^(?:st|nd|rd|th|am|pm|utc|gmt)$/.test(word));
    return isDate ? NOTHING : rest.length < words.length || words.length === 0 ? hash32(rest.join(' ')) : undefined;
  };
}
