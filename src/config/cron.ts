import { Cron } from 'croner';

/** When a site is crawled. Without a zone, the machine's own counts. */
export interface Timetable {
  schedule: string;
  timezone?: string | undefined;
}

/** Thousands of sites share a few lines. */
const parsed = new Map<string, Cron>();

/** The first time on the timetable after `after`; undefined if there is none. */
export function nextTime({ schedule, timezone }: Timetable, after = Date.now()): number | undefined {
  const key = `${schedule} ${timezone}`;
  const cron = parsed.get(key) ?? new Cron(schedule, { timezone });
  parsed.set(key, cron);
  return cron.nextRun(new Date(after))?.getTime();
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

const zones = new Set<string>();

export function isTimeZone(timeZone: string): boolean {
  try {
    if (!zones.has(timeZone)) new Intl.DateTimeFormat('en', { timeZone });
    zones.add(timeZone);
    return true;
  } catch {
    return false;
  }
}
