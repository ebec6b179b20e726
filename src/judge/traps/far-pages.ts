import { narrowPattern } from '../site/addresses.js';

/** Experiments that show whether a row of numbered pages has an end. */

/** An address far along a row. */
export interface FarPage {
  key: string;
  /** Whether a link on its page leads further still. */
  leadsOn(link: string): boolean;
  /** Whether a link on its page passes the far number on, and so exists for every number. */
  isRepeatedIn(link: string): boolean;
}

export interface Row {
  /** Its pattern, which of its numbers counts, and how it was reached. */
  name: string;
  isDate: boolean;
  /** The page was reached from its neighbour, not from a list. */
  isChain: boolean;
  probes: FarPage[];
  /** A far page with the same names of days and months, to hold this page against. */
  twin: string | undefined;
}

// Digits that are not part of an escape.
const NUMBERS = /(?<!%[\dA-F]?)\d+/g;
const numbersIn = (key: string): string[] => key.match(NUMBERS) ?? [];
const isYear = (digits: string): boolean => /^(?:19|20)\d\d$/.test(digits);
const isPackedDate = (digits: string): boolean => /^(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d)?$/.test(digits);

/** More numbers than this are the pieces of a hash. */
const MOST_NUMBERS = 8;
/** Whole weeks and whole years of months. */
const FAR = 10_080_000;
/** No multiple of a week or a year, so names of days and months differ between two probes. */
const ODD = 45;
const DAY_SECONDS = 86_400;
const LONG_AGO_YEARS = 30;
/** Dates fall on the same weekdays again. */
const CYCLE_YEARS = 400;

function withNumber(key: string, index: number, digits: string | number): string {
  let seen = 0;
  return key.replace(NUMBERS, (own) => (seen++ === index ? String(digits) : own));
}

/** `way` is 1 if the row goes on upward from the probe, and -1 if downward. */
function probe(to: string, index: number, digits: string, way: number, isDate: boolean): FarPage {
  const key = withNumber(to, index, digits);
  const [pattern, numbers] = [narrowPattern(key), numbersIn(key)];
  // A neighbour shares the year, or all but the last digits.
  const stem = digits.slice(0, isDate ? 4 : -3);
  return {
    key,
    isRepeatedIn: (link) => numbersIn(link).some((found) => found.length === digits.length && found.startsWith(stem)),
    leadsOn(link) {
      if (link === key || narrowPattern(link) !== pattern) return false;
      const found = numbersIn(link);
      const steps = found.map((own, i) => (Number(own) - Number(numbers[i])) * way).filter((step) => step !== 0);
      // Where a month or a year turns over, several numbers change, and their order is not known.
      if (isDate) return found.some((own) => own.startsWith(stem)) && (steps.length > 1 || (steps[0] as number) > 0);
      return found.some((own) => (Number(own) - Number(digits)) * way > 0 && own.length >= digits.length - 1);
    },
  };
}

/** The row of a page, if its address has a number that the address of the page before it has not. */
export function rowOf(
  from: string,
  to: string,
  now: number,
  isCalendar = (_name: string): boolean => false,
): Row | undefined {
  const [pattern, before, numbers] = [narrowPattern(to), numbersIn(from), numbersIn(to)];
  const isChain = before.length === numbers.length && narrowPattern(from) === pattern;
  const step = isChain
    ? numbers.findIndex((digits, i) => digits !== before[i])
    : numbers.findLastIndex((digits, i) => digits !== before[i]);
  if (step < 0 || numbers.length > MOST_NUMBERS) return undefined;
  const name = `${pattern} ${isChain}`;

  // A year by itself is as likely an id, unless the step has changed a word beside it too: the name of a month.
  const mayBeYear = numbers.length > 1 || (!isChain && before.length === 1 && isYear(before[0] as string));
  const year = numbers.findIndex((digits) => isPackedDate(digits) || (mayBeYear && isYear(digits)));
  // No calendar opens on a year of long ago and counts on from there, but a catalogue's ids may.
  const isId = isChain && year === step && Number(numbers[year]) < new Date(now).getUTCFullYear() - LONG_AGO_YEARS;
  if (year >= 0 && (!isId || isCalendar(`${name} date`))) {
    const digits = numbers[year] as string;
    const [own, rest, present] = [Number(digits.slice(0, 4)), digits.slice(4), new Date(now).getUTCFullYear()];
    // An archive has nothing nine years from now, nor a thousand years ago. A calendar has.
    const probes = [probe(to, year, present + 9 + rest, 1, true), probe(to, year, `1001${rest}`, -1, true)];
    const twin = own <= present ? withNumber(to, year, own - CYCLE_YEARS + rest) : undefined;
    return { name: `${name} date`, isDate: true, isChain, probes, twin };
  }
  const own = Number(numbers[step]);
  const mayBeTime = own >= 1e8 && own < 1e10;
  const isTime = mayBeTime && isChain && (own - Number(before[step])) % 3600 === 0;
  const way = isTime && own < Number(before[step]) ? -1 : 1;
  const far = !isTime ? own + FAR : own + (way > 0 ? 3_290 : -Math.floor(own / DAY_SECONDS / 1.1)) * DAY_SECONDS;
  if (!Number.isSafeInteger(far)) return undefined;
  const values = [far, far + ODD * (mayBeTime ? DAY_SECONDS : 1)];
  const probes = values.map((value) => probe(to, step, String(value), way, false));
  return { name: `${name} ${step} ${way}`, isDate: false, isChain, probes, twin: probes[0]?.key };
}
