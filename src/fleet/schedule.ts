import { once } from 'node:events';
import { Cron } from 'croner';
import { nextTime, type Timetable } from '../config/cron.js';
import type { ReadySite } from '../run/config.js';
import { type PoolSettings, sitePool } from '../run/sites.js';
import { withSiteNamed } from '../run/stored.js';
import { Runs } from '../store/runs.js';

export interface ScheduleSettings extends PoolSettings {
  signal: AbortSignal;
  onNote(message: string): void;
}

/** Whether the ledger shows a crawl that was cut short, or a time on the timetable since the last one. */
async function hasMissedRun({ name, options }: ReadySite, timetable: Timetable): Promise<boolean> {
  const last = await withSiteNamed(options.storage, name, ({ db }) =>
    new Runs(db).history().find(({ kind }) => kind === 'crawl'),
  );
  if (!last) return false;
  if (last.outcome === 'running' || last.outcome === 'interrupted') return true;
  return (nextTime(timetable, last.activeAt) ?? Number.POSITIVE_INFINITY) <= Date.now();
}

/** Crawls each site at its times until the signal comes, and resolves once the crawls that it stopped have ended. */
export async function keepSchedule(sites: ReadySite[], settings: ScheduleSettings): Promise<void> {
  const { signal, onNote } = settings;
  const crawl = sitePool(settings);
  const underWay = new Map<ReadySite, Promise<unknown>>();
  const started = new Set<ReadySite>();
  const start = (site: ReadySite): void => {
    started.add(site);
    if (underWay.has(site)) onNote(`${site.url}: its last run has not ended, so this one is skipped`);
    else
      underWay.set(
        site,
        crawl(site).finally(() => underWay.delete(site)),
      );
  };

  const timed = sites.flatMap((site) => (site.timetable ? [{ site, timetable: site.timetable }] : []));
  const crons = timed.map(({ site, timetable: { schedule, timezone } }) => {
    const cron = new Cron(schedule, { timezone }, () => start(site));
    onNote(`${site.url}: next run at ${cron.nextRun()?.toISOString()}`);
    return cron;
  });
  for (const { site, timetable } of timed) {
    if (signal.aborted) break;
    // A crawl mends storage that cannot be read, or else reports it.
    const isMissed = await hasMissedRun(site, timetable).catch(() => true);
    if (!isMissed || started.has(site)) continue;
    onNote(`${site.url}: catching up on a missed run`);
    start(site);
  }
  if (!signal.aborted) await once(signal, 'abort');
  for (const cron of crons) cron.stop();
  await Promise.all(underWay.values());
}
