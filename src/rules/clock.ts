const HAS_YEAR = /(?<!\d)(?:19|20|21)\d\d(?!\d)/;
const TIME = /(?<!\d)\d\d?[:h](\d\d)(:\d\d)?(?!\d)/;

const [COLON, LETTER_H] = Buffer.from(':h');
export const isDigit = (byte: number): boolean => (byte - 48) >>> 0 < 10;

/** False if a range of bytes has neither of the above, which spares most blocks with numbers their decoding. */
export function mayShowClock(bytes: Uint8Array, start: number, end: number): boolean {
  for (let at = start; at + 3 < end; at++) {
    const first = bytes[at] as number;
    if (!isDigit(first) || !isDigit(bytes[at + 2] as number) || !isDigit(bytes[at + 3] as number)) continue;
    const second = bytes[at + 1] as number;
    const century = (first - 48) * 10 + second - 48;
    if (second === COLON || second === LETTER_H || (century >= 19 && century <= 21)) return true;
  }
  return false;
}

/** Whether a short piece of markup shows the date or the time of `now`, in any time zone. */
export function showsClock(markup: string, now: number): boolean {
  if (!HAS_YEAR.test(markup) && !TIME.test(markup)) return false;
  const text = markup.replace(/<[^>]*>|&#\w+;/g, ' ');
  // Today's timetable has today's date too.
  if (HAS_YEAR.test(text)) return showsDay(text, now) && (!TIME.test(text) || showsTime(text, now));
  const [, minute, seconds] = TIME.exec(text) ?? [];
  // Opening hours must not pass for a clock when cron starts on a quarter of an hour.
  return (Number(minute) % 15 !== 0 || seconds !== undefined) && showsTime(text, now);
}

/** Whether a text's first time of day is `time` or the minute before, in any time zone. Zones differ by quarters of an hour. */
export function showsTime(text: string, time: number): boolean {
  return (new Date(time).getUTCMinutes() - Number(TIME.exec(text)?.[1]) + 60) % 15 <= 1;
}

/** In English, German, French, Spanish, Italian, Portuguese and Dutch. */
const MONTHS = [
  'jan|janv|january|januar|januari|janvier|janeiro|enero|gennaio',
  'feb|february|februar|februari|février|fevereiro|febrero|febbraio',
  'mar|march|märz|maart|mars|março|marzo',
  'apr|april|aprile|avril|abril',
  'may|mai|mei|maio|mayo|maggio',
  'jun|june|juni|juin|junho|junio|giugno',
  'jul|july|juli|juillet|julho|julio|luglio',
  'aug|august|augustus|août|agosto',
  'sep|sept|september|septembre|setembro|septiembre|settembre',
  'oct|october|oktober|octobre|outubro|octubre|ottobre',
  'nov|november|novembre|novembro|noviembre',
  'dec|december|dezember|décembre|dezembro|diciembre|dicembre',
].map((names) => names.split('|'));
const DATE_IN_NUMBERS = /\d[-./]\d\d?[-./]\d/;

/** A month whose name is unknown may be any. "mar" is also a weekday, so it rules none out. */
function mayShowMonth(text: string, numbers: number[], month: number): boolean {
  if (DATE_IN_NUMBERS.test(text)) return numbers.includes(month + 1);
  const words = text.toLowerCase().split(/\P{L}+/u);
  if (MONTHS[month]?.some((name) => words.includes(name))) return true;
  return !MONTHS.some((names) => names.some((name) => name !== 'mar' && words.includes(name)));
}

/** Whether a text has the date of `time`, in any time zone. */
export function showsDay(text: string, time: number): boolean {
  const days = [-12, 0, 14].map((hours) => new Date(time + hours * 3_600_000));
  if (!days.some((there) => text.includes(String(there.getUTCFullYear())))) return false;
  const numbers =
    text
      .replace(/\d\d?(?::\d\d)+/g, ' ')
      .match(/\d+/g)
      ?.map(Number) ?? [];
  return days.some((there) => {
    const isDay = numbers.includes(there.getUTCFullYear()) && numbers.includes(there.getUTCDate());
    return isDay && mayShowMonth(text, numbers, there.getUTCMonth());
  });
}

/** A date this close to a reply was made for the reply. */
export const SAME_MOMENT_MS = 2_000;
const [ZONE_STEP_MS, WIDEST_ZONE_MS] = [15 * 60_000, 14 * 3_600_000];

/** Whether a date is `now`, perhaps as the local time of another zone that is called GMT. */
export function isMomentOf(date: number, now: number): boolean {
  const zone = Math.round((now - date) / ZONE_STEP_MS) * ZONE_STEP_MS;
  return Math.abs(zone) <= WIDEST_ZONE_MS && Math.abs(now - date - zone) <= SAME_MOMENT_MS;
}
