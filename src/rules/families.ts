import { folderOf, nameOf, pairsOf, pathOf } from './url.js';

/** The families that a URL belongs to, for the trap rules. In a pattern, `*` stands for a word with a digit in it. */

const masked = (text: string): string =>
  text.replace(/%[\dA-F]{2}|[a-zA-Z\d]+/g, (word) => (word[0] !== '%' && /\d/.test(word) ? '*' : word));

/** URLs that differ only in numbers and in the order of their parameters: `/cal?m=*&y=*`. */
export function narrowPattern(key: string): string {
  const pairs = pairsOf(key).map((pair) => nameOf(pair) + masked(pair.slice(nameOf(pair).length)));
  return masked(pathOf(key)) + (pairs.length > 0 ? `?${[...new Set(pairs)].sort().join('&')}` : '');
}

/** One script with any query, or else everything under one top folder: `/shop.php?…`, `/shop/…`. */
export function widePattern(key: string, folder: string): string {
  const path = pathOf(key);
  if (path !== key) return `${masked(path)}?…`;
  const slash = path.indexOf('/', folder.length);
  return slash < 0 ? `${folder}…` : `${masked(path.slice(0, slash))}/…`;
}

export const WHOLE_SITE = 'any URL';

/** Whether a link only varies its page: another number, one more parameter, or one more folder. */
export function isVariation(from: string, to: string): boolean {
  const [fromPath, toPath] = [pathOf(from), pathOf(to)];
  if (masked(fromPath) !== masked(toPath))
    return fromPath.length > 1 && toPath.startsWith(fromPath.endsWith('/') ? fromPath : `${fromPath}/`);
  const names = pairsOf(from).map(nameOf);
  return names.length === 0 || pairsOf(to).some((pair) => names.includes(nameOf(pair)));
}

/** Such URLs multiply by combination, and their pages echo the combination in a heading. */
export function isCombination(from: string, to: string): boolean {
  const count = pairsOf(to).length;
  if (count >= 2) return (count >= 3 || count > pairsOf(from).length) && isVariation(from, to);
  const segments = pathOf(to).split('/').filter(Boolean);
  const isDeeper = to.length > from.length && to.startsWith(folderOf(from)) && folderOf(to) !== folderOf(from);
  return isDeeper && (segments.length >= 4 || new Set(segments).size < segments.length);
}

/** An experiment that shows whether a row of numbered pages has an end. */
export interface FarOff {
  /** Names the row: its pattern, and which of its numbers counts up. */
  row: string;
  isDate: boolean;
  /** Addresses far along the row, each with a test for a link that leads further still. */
  probes: { key: string; leadsOn(link: string): boolean }[];
}

// Digits that are not part of an escape.
const NUMBERS = /(?<!%[\dA-F]?)\d+/g;
const numbersIn = (key: string): string[] => key.match(NUMBERS) ?? [];
const isYear = (digits: string): boolean => /^(?:19|20)\d\d$/.test(digits);
const isPackedDate = (digits: string): boolean => /^(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d)?$/.test(digits);
const isTimestamp = (digits: string): boolean => /^\d{9,10}$/.test(digits);

/** The experiment for a page that was reached from the one before it in a row, if it was. */
export function farOff(from: string, to: string, now: number): FarOff | undefined {
  const pattern = narrowPattern(to);
  const [before, numbers] = [numbersIn(from), numbersIn(to)];
  const step = numbers.findIndex((digits, i) => digits !== before[i]);
  if (step < 0 || before.length !== numbers.length || narrowPattern(from) !== pattern) return undefined;

  const probe = (index: number, digits: string, leadsOn: (found: string) => boolean): FarOff['probes'][number] => {
    let seen = 0;
    const key = to.replace(NUMBERS, (own) => (seen++ === index ? digits : own));
    return { key, leadsOn: (link) => link !== key && narrowPattern(link) === pattern && numbersIn(link).some(leadsOn) };
  };

  const year = numbers.findIndex((digits) => isPackedDate(digits) || (isYear(digits) && numbers.length > 1));
  if (year >= 0) {
    // An archive has nothing ten years from now, nor a thousand years ago. A calendar has.
    const years = [String(new Date(now).getUTCFullYear() + 10), '1001'];
    const probes = years.map((far) =>
      probe(year, far + (numbers[year] as string).slice(4), (found) => found.startsWith(far)),
    );
    return { row: `${pattern} date`, isDate: true, probes };
  }
  const own = numbers[step] as string;
  const far = Number(own) + (isTimestamp(own) ? 315_360_000 : 10_000_000);
  if (numbers.length > 3 || !Number.isSafeInteger(far)) return undefined;
  // 45 is no multiple of a week or a year, so names of days and months differ between the two.
  const probes = [far, far + 45].map((value) => probe(step, String(value), (found) => Number(found) > value));
  return { row: `${pattern} ${step}`, isDate: isTimestamp(own), probes };
}
