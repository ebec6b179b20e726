/** The languages of 98% of the web's sites. */
const LOCALES =
  'ar bg ca cs da de el en es et fa fi fr he hi hr hu id it ja ko lt lv nb nl pl pt ro ru sk sl sr sv th tr uk vi zh zh-TW'.split(
    ' ',
  );
const UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'] as const;
/** One number for each of the plural forms that languages have. */
const COUNTS = [1, 2, 3, 5, 11, 21];

const masked = (text: string): string =>
  text
    .toLowerCase()
    .replace(/\p{Nd}+/gu, '0')
    .replace(/\s+/g, '');

let phrases: { counted: Set<string>; named: Set<string> } | undefined;

/** From the locale data that Node carries. It takes a tenth of a second, so it waits for the first question. */
function agePhrases(): NonNullable<typeof phrases> {
  const [counted, named] = [new Set<string>(), new Set<string>()];
  for (const locale of LOCALES) {
    for (const style of ['long', 'short'] as const) {
      const format = new Intl.RelativeTimeFormat(locale, { style });
      for (const unit of UNITS) for (const count of COUNTS) counted.add(masked(format.format(-count, unit)));
    }
    const format = new Intl.RelativeTimeFormat(locale, { numeric: 'auto' });
    for (const days of [0, -1, -2]) named.add(format.format(days, 'day').toLowerCase());
    for (const unit of UNITS.slice(4)) named.add(format.format(-1, unit).toLowerCase());
  }
  return { counted, named };
}

/** Whether a text says how long ago something was: "3 days ago", "vor einem Monat", "Yesterday, 14:05". */
export function tellsAge(text: string): boolean {
  phrases ??= agePhrases();
  const lower = text.toLowerCase();
  const compact = masked(lower.replace(/\b(?:an?|one|eine[mr]|une?|una|een)\b/g, '1'));
  for (const phrase of phrases.counted) if (compact.includes(phrase)) return true;
  // "Closed today" is no age.
  const words = lower.replace(/[\p{Nd}\p{P}]+/gu, ' ').trim();
  for (const name of phrases.named)
    if (words === name || (/\d:\d\d/.test(text) && ` ${words} `.includes(` ${name} `))) return true;
  return false;
}
