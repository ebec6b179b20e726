// Longer than any date with a weekday and a zone's name in brackets; it also bounds the work of the patterns.
const MAX_LENGTH = 100;
/** As every reply writes it, on a day that every month has. */
const HTTP_DATE = /^\w{3}, (?:0[1-9]|1\d|2[0-8]) \w{3} [12]\d{3} (?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d GMT$/;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');

// Hours east of UTC. Where a name is shared (CST, BST), RFC 822's or the commonest on the web; IST has no clear winner.
const ZONE_NAMES: [number, string][] = [
  [-10, 'hst'],
  [-9, 'akst'],
  [-8, 'pst akdt'],
  [-7, 'mst pdt'],
  [-6, 'cst mdt'],
  [-5, 'est cdt'],
  [-4, 'edt ast'],
  [-3.5, 'nst'],
  [-3, 'adt brt art'],
  [-2.5, 'ndt'],
  [-2, 'brst'],
  [0, 'z ut utc gmt wet'],
  [1, 'cet met mez bst west wat'],
  [2, 'cest mest mesz eet sast cat'],
  [3, 'eest msk eat trt'],
  [4, 'msd'],
  [5, 'pkt'],
  [7, 'ict wib'],
  [8, 'hkt sgt awst pht'],
  [9, 'jst kst'],
  [9.5, 'acst'],
  [10, 'aest'],
  [10.5, 'acdt'],
  [11, 'aedt'],
  [12, 'nzst'],
  [13, 'nzdt'],
];
const ZONE_HOURS = new Map(ZONE_NAMES.flatMap(([hours, names]) => names.split(' ').map((name) => [name, hours])));

const WEEKDAY = String.raw`(?:\p{L}+\.?,? ?)??`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|\.)?`;
const MONTH = String.raw`(?<month>[a-z]{3,9})\.?`;
const CLOCK = String.raw`(?<hour>\d\d?):(?<minute>\d\d?)(?::(?<second>\d\d?)(?:[.,](?<fraction>\d+))?)?(?: ?(?<half>[ap])m)?`;
const ZONE = String.raw` ?(?<zone>[a-z]{1,5})?? ?(?:(?<sign>[+-])(?<hours>\d\d?):?(?<minutes>\d\d)?)?(?: \(.*\))?`;
const TIME = `(?:(?:t|,? (?:at |- )?)${CLOCK})?${ZONE}`;
const FORMS = [
  // HTTP, RFC 822 and RFC 850
  String.raw`${WEEKDAY}${DAY}[ -]${MONTH},?[ -](?<year>\d{4}|\d\d)${TIME}`,
  // ISO 8601, and the same order with other separators
  String.raw`(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)${TIME}`,
  String.raw`(?<year>(?:19|20)\d\d)(?:-(?<month>\d\d))?`,
  String.raw`(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)(?:t(?<hour>\d\d):?(?<minute>\d\d):?(?<second>\d\d)?${ZONE})?`,
  // asctime and date(1)
  String.raw`${WEEKDAY}${MONTH} ${DAY} ${CLOCK}${ZONE} (?<year>\d{4})`,
  String.raw`(?:\p{L}+\.?,? )?${MONTH} ${DAY},? (?<year>\d{4})${TIME}`,
].map((form) => new RegExp(`^${form}$`, 'u'));

type Parts = Partial<Record<string, string>>;

function monthIndex(month = '1'): number {
  return month < 'a' ? Number(month) - 1 : MONTHS.findIndex((name) => name.startsWith(month));
}

function fullYear(digits = ''): number {
  const year = Number(digits);
  // The pivot is RFC 2822's.
  return digits.length > 2 ? year : year + (year < 50 ? 2000 : 1900);
}

function minutesEast({ zone = 'z', sign, hours, minutes = '0' }: Parts): number | undefined {
  if (!sign) return ZONE_HOURS.has(zone) ? (ZONE_HOURS.get(zone) ?? 0) * 60 : undefined;
  if (Number(hours) > 14 || Number(minutes) > 59) return undefined;
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

function timeOfDay({ hour = '0', minute = '0', second = '0', fraction = '', half }: Parts): number | undefined {
  const hours = half && Number(hour) <= 12 ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : Number(hour);
  const seconds = (hours * 60 + Number(minute)) * 60 + Number(second);
  // ISO 8601 allows 24:00:00 and a leap second.
  if (seconds > 86_400 || Number(minute) > 59 || Number(second) > 60) return undefined;
  return seconds * 1000 + Number(fraction.slice(0, 3).padEnd(3, '0'));
}

function instant(parts: Parts): number | undefined {
  const year = fullYear(parts.year);
  const month = monthIndex(parts.month);
  const midnight = Date.UTC(year, month, Number(parts.day ?? 1));
  // Date.UTC rolls 31 February over into March. Year 1 is what .NET writes for "no date".
  if (year < 1000 || new Date(midnight).getUTCMonth() !== month) return undefined;
  const time = timeOfDay(parts);
  const east = minutesEast(parts);
  return time === undefined || east === undefined ? undefined : midnight + time - east * 60_000;
}

/**
 * Epoch milliseconds of a date from a header, a feed, a sitemap or a page. No zone means UTC. An impossible date, an
 * unknown zone and an ambiguous order such as 01/02/2024 give undefined, since a lastmod is true or absent.
 */
export function parseDate(text: string): number | undefined {
  const time = HTTP_DATE.test(text) ? Date.parse(text) : Number.NaN;
  if (time > 0) return time;
  const trimmed = text.trim();
  if (trimmed.length > MAX_LENGTH) return undefined;
  const spelled = trimmed.toLowerCase().replace(/\s{2,}|[^\S ]/g, ' ');
  for (const form of FORMS) {
    const parts = form.exec(spelled)?.groups;
    if (parts) return instant(parts);
  }
  return undefined;
}
