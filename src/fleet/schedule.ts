import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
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
  const last = await withSiteNamed(
    options.storage,
    name,
    ({ db }) => new Runs(db).history().find(({ kind, outcome }) => kind === 'crawl' && outcome !== 'dry run'),
    options.proxy,
  );
  if (!last) return false;
  if (last.outcome === 'running' || last.outcome === 'interrupted') return true;
  return (nextTime(timetable, last.activeAt) ?? Number.POSITIVE_INFINITY) <= Date.now();
}

/** Calls `start` at each time on the timetable, until the signal comes. */
async function keepTime(timetable: Timetable, start: () => void, signal: AbortSignal): Promise<void> {
  for (let next = nextTime(timetable); next !== undefined; next = nextTime(timetable, Math.max(next, Date.now()))) {
    // In short steps, since the machine may be suspended or its clock set.
    while (Date.now() < next && !signal.aborted)
      await sleep(Math.min(next - Date.now(), 30_000), undefined, { signal }).catch(() => {});
    if (signal.aborted) return;
    start();
  }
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
  const timers = timed.map(({ site, timetable }) => {
    onNote(`${site.url}: next run at ${new Date(nextTime(timetable) ?? 0).toISOString()}`);
    return keepTime(timetable, () => start(site), signal);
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
  await Promise.all(timers);
  await Promise.all(underWay.values());
}
