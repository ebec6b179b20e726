import { Cron } from 'croner';

/** When a site is crawled. Without a zone, the machine's own counts. */
export interface Timetable {
  schedule: string;
  timezone?: string | undefined;
}

const DAY_MS = 86_400_000;

/** Thousands of sites share a few lines and zones. */
const parsed = new Map<string, Cron>();
const clocks = new Map<string | undefined, Intl.DateTimeFormat>();

function cronFor(schedule: string, timezone: string | undefined): Cron {
  const key = `${schedule} ${timezone}`;
  const cron = parsed.get(key) ?? new Cron(schedule, { timezone });
  parsed.set(key, cron);
  return cron;
}

function clockFor(timeZone: string | undefined): Intl.DateTimeFormat {
  const clock = clocks.get(timeZone) ?? new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  clocks.set(timeZone, clock);
  return clock;
}

/** How far a zone's clocks are ahead of UTC at a moment. */
function offsetAt(time: number, timezone: string | undefined): number {
  const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(clockFor(timezone).format(time)) ?? [];
  return Number(`${sign}60000`) * (Number(hours) * 60 + Number(minutes));
}

/** The first moment at which a zone's clocks show `reading`, or jump past it. */
function momentOf(reading: number, timezone: string | undefined): number {
  const [before, after] = [offsetAt(reading - DAY_MS, timezone), offsetAt(reading + DAY_MS, timezone)];
  for (const offset of [before, after]) if (offsetAt(reading - offset, timezone) === offset) return reading - offset;
  let time = Math.floor((reading - after) / 60_000) * 60_000;
  while (offsetAt(time, timezone) === before) time += 60_000;
  return time;
}

const isHourly = (schedule: string): boolean => {
  const fields = schedule.trim().split(/\s+/);
  return /^@hourly$/i.test(fields[0] ?? '') || fields[fields.length > 5 ? 2 : 1] === '*';
};

/**
 * The first time on the timetable after `after`; undefined if there is none. croner skips or repeats some times of day
 * when the clocks change, so it is asked about a clock that never does.
 */
export function nextTime({ schedule, timezone }: Timetable, after = Date.now()): number | undefined {
  if (isHourly(schedule)) return cronFor(schedule, timezone).nextRun(new Date(after))?.getTime();
  let reading: Date | null = new Date(after + offsetAt(after, timezone));
  for (;;) {
    reading = cronFor(schedule, 'UTC').nextRun(reading);
    const time = reading && momentOf(reading.getTime(), timezone);
    if (time === null || time > after) return time ?? undefined;
  }
}

/** What is wrong with a cron line, if anything. */
export function cronProblem(schedule: string): string | undefined {
  const expected = 'must be a cron line such as "0 3 * * *" (minute, hour, day, month, weekday)';
  // croner takes text with a colon as the date of a single run.
  if (schedule.includes(':')) return expected;
  try {
    return nextTime({ schedule }) === undefined ? 'names a day that never comes' : undefined;
  } catch (error) {
    return `${expected}: ${(error as Error).message.replace(/^CronPattern: /, '')}`;
  }
}

export function isTimeZone(timeZone: string): boolean {
  try {
    clockFor(timeZone);
    return true;
  } catch {
    return false;
  }
}
