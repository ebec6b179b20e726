const HAS_YEAR = /(?<!\d)(?:19|20|21)\d\d(?!\d)/;
const TIME = /(?<!\d)\d\d?[:h](\d\d)(:\d\d)?(?!\d)/;

/** Whether a short piece of markup shows the date or the time of `now`, in any time zone. */
export function showsClock(markup: string, now: number): boolean {
  if (!HAS_YEAR.test(markup) && !TIME.test(markup)) return false;
  const text = markup.replace(/<[^>]*>|&#\w+;/g, ' ');
  if (HAS_YEAR.test(text)) return showsDay(text, now);
  const [, minute, seconds] = TIME.exec(text) ?? [];
  // Opening hours must not pass for a clock when cron starts on a quarter of an hour.
  return (Number(minute) % 15 !== 0 || seconds !== undefined) && showsTime(text, now);
}

/** Whether a text's first time of day is `time` or the minute before, in any time zone. Zones differ by quarters of an hour. */
export function showsTime(text: string, time: number): boolean {
  return (new Date(time).getUTCMinutes() - Number(TIME.exec(text)?.[1]) + 60) % 15 <= 1;
}

/** Whether a text has the year and the day of the month of `time`, in any time zone. Months have too many names. */
export function showsDay(text: string, time: number): boolean {
  const numbers =
    text
      .replace(/\d\d?(?::\d\d)+/g, ' ')
      .match(/\d+/g)
      ?.map(Number) ?? [];
  return [-12, 0, 14].some((hours) => {
    const there = new Date(time + hours * 3_600_000);
    return numbers.includes(there.getUTCFullYear()) && numbers.includes(there.getUTCDate());
  });
}
