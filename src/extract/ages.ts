/** The languages that most of the web is written in. */
const LOCALES =
  'ar bg ca cs da de el en es et fa fi fr he hi hr hu id it ja ko lt lv nb nl pl pt ro ru sk sl sr sv th tr uk vi zh zh-TW'.split(
    ' ',
  );
const UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'] as const;
/** One number for each of the plural forms that languages have. */
const COUNTS = [1, 2, 3, 5, 11, 21];

/** What date libraries put before the number, and the locale data does not. */
const HEDGES =
  /(?<!\p{L})(?:etwa|fast|mehr als|environ|presque|plus d[e']|alrededor de|cerca de|casi|m[aá]i?s de)(?!\p{L})/gu;
const ONE = /(?<!\p{L})(?:(?<!il y )an?|one|eine[mr]|une?|una|uma?|een|en|ett?)(?!\p{L})/gu;
const DIGITS = /\p{Nd}+/u;

interface Wordings {
  /** What stands before and after the number, without spaces, by the first letter after it. */
  counted: Map<string, [before: string, after: string][]>;
  /** Each word of those. */
  words: Set<string>;
  /** "yesterday", "last month". */
  past: Set<string>;
  today: Set<string>;
}

let known: Wordings | undefined;

const compact = (text: string): string => text.replace(/\s+/g, '');
const bare = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[\p{Nd}\p{P}\s]+/gu, ' ')
    .trim();

/** From the locale data that Node carries. It takes a tenth of a second, so it waits for the first question. */
function wordings(): Wordings {
  if (known) return known;
  const [ages, past, today] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const locale of LOCALES) {
    for (const style of locale === 'en' ? (['long', 'short', 'narrow'] as const) : (['long', 'short'] as const)) {
      const format = new Intl.RelativeTimeFormat(locale, { style });
      for (const unit of UNITS)
        for (const count of COUNTS) ages.add(format.format(-count, unit).toLowerCase().replace(DIGITS, '0'));
    }
    const format = new Intl.RelativeTimeFormat(locale, { numeric: 'auto' });
    today.add(bare(format.format(0, 'day')));
    past.add(bare(format.format(-2, 'day')));
    for (const unit of UNITS.slice(3)) past.add(bare(format.format(-1, unit)));
  }
  known = { counted: new Map(), words: new Set(), past, today };
  for (const age of [...ages, ...['sec', 'min', 'hr'].flatMap((unit) => [`0 ${unit} ago`, `0 ${unit}s ago`])]) {
    const [before = '', after] = compact(age).split('0');
    if (after === undefined) past.add(age);
    else known.counted.set(after[0] ?? '', [...(known.counted.get(after[0] ?? '') ?? []), [before, after]]);
    for (const word of age.split(/[\s0]+/)) known.words.add(word);
  }
  return known;
}

/** Whether the number between two lower-case texts is an age: "vor" 3 "Tagen". */
export function isAgeBetween(before: string, after: string): boolean {
  const [lead, tail] = [compact(before.replace(HEDGES, '')), compact(after)];
  const { counted } = wordings();
  return [tail[0] ?? '', ''].some((initial) =>
    counted.get(initial)?.some(([start, end]) => lead.endsWith(start) && tail.startsWith(end)),
  );
}

/** Whether a text joins the two numbers of one age: 2 "weeks, " 3 days ago. */
export const joinsAge = (text: string): boolean => wordings().words.has(/^\s*(\p{L}+),?\s*$/u.exec(text)?.[1] ?? '?');

/** Whether a text begins with a unit of time. */
export const isTimeUnit = (text: string): boolean => wordings().words.has(/^\s*(\p{L}{4,})/u.exec(text)?.[1] ?? '?');

function hasName(text: string, names: Set<string>): boolean {
  const words = ` ${bare(text)} `;
  // From U+0E00 on come the scripts that put no space between words.
  for (const name of names) if (words.includes(name >= '\u0e00' ? name : ` ${name} `)) return true;
  return false;
}

/** Whether a lower-case text says how long ago something was: "3 days ago", "vor einem Monat", "yesterday". */
export function tellsAge(text: string, hasCounter = false): boolean {
  const isCounted = (spelt: string): boolean =>
    spelt.split(DIGITS).some((part, i, parts) => i > 0 && isAgeBetween(parts[i - 1] as string, part));
  const { past, today } = wordings();
  return (
    isCounted(text) ||
    isCounted(text.replace(ONE, '1')) ||
    hasName(text, past) ||
    // "Closed today" is no age, but "Today, 14:05" and "Today's best: Ann, 3 posts" are.
    (hasCounter || /\d:\d\d/.test(text) ? hasName(text, today) : today.has(bare(text)))
  );
}
