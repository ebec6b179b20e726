import { onTestFinished, vi } from 'vitest';
import { project } from './run.js';
import { serve, times } from './server.js';

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** The time as a sitemap gives it. */
export const stamp = (time = Date.now()) => `${new Date(time).toISOString().slice(0, 19)}Z`;

/** Stops this process's Date until the test ends. The result moves it on, by a day unless told otherwise. */
export function stopClock(at = '2024-03-05T03:07:00Z') {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(at) });
  onTestFinished(() => vi.useRealTimers());
  return (ms = DAY) => vi.setSystemTime(Date.now() + ms);
}

export const paths = (count, prefix = '/p') => times(count, (i) => prefix + String(i).padStart(3, '0'));
export const each = (list, page) => Object.fromEntries(list.map((path, i) => [path, page(path, i)]));
export const flat = (list) => ({ '/': list, ...each(list, () => []) });
export const redirect = (location, status = 301) => ({ status, headers: { location } });

/** A summary's warnings, but for the one that a test's site earns by not serving its sitemap. */
export const warningsOf = ({ warnings }) => warnings.filter((warning) => !warning.includes('never went live'));

/** A site, a project and a stopped clock. `night` moves the clock on by a day, and crawls. */
export async function nightly(pages, { etags, ...always } = {}) {
  const pass = stopClock();
  const [site, work] = [await serve(pages, { etags }), project()];
  const crawl = (options) => work.crawl(site, { ...always, ...options });
  const night = (options) => {
    pass();
    site.log.length = 0;
    return crawl(options);
  };
  /** Runs a night, and gives the paths whose lastmod it moved. */
  async function moved(options) {
    const before = work.lastmods();
    const { held } = await night(options);
    if (held) throw new Error(held);
    const after = work.lastmods();
    return work.listed().filter((path) => path in before && before[path] !== after[path]);
  }
  return { ...work, site, pass, crawl, night, moved };
}
