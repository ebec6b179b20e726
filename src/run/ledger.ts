import type { Context } from '../judge/context.js';
import { trueTimeIfBehind } from '../rules/run-times.js';
import type { Run, Runs } from '../store/runs.js';
import type { Workspace } from './workspace.js';

const HOUR_MS = 3_600_000;

/**
 * Work goes stale when it has rested or lasted this long. A crawl that cron cuts short goes on the next night, but
 * what was read just before a site went down is trusted only until the morning.
 */
const STALE_AFTER_MS = { stop: 24 * HOUR_MS, failure: 12 * HOUR_MS, start: 7 * 24 * HOUR_MS };

function isStale(runs: Runs, { id, startedAt, message }: Run): boolean {
  const activeAt = Math.max(startedAt, runs.lastCheck(id));
  const rested = Date.now() - activeAt;
  // Work from the future was done under another clock, and its age is unknown.
  if (rested < -HOUR_MS) return true;
  return (
    rested >= STALE_AFTER_MS[message === null ? 'stop' : 'failure'] || Date.now() - startedAt >= STALE_AFTER_MS.start
  );
}

/** Deletes the pages of every run but the published one, the one before it, and `others`. */
export function tidy({ runs, publications }: Workspace, ...others: (number | undefined)[]): void {
  runs.keepOnly([publications.get('current')?.pagesRun, publications.get('previous')?.pagesRun, ...others]);
}

/** The interrupted run that this one continues, if there is one and it is not stale; else a new run. */
export function openRun({ runs }: Workspace, site: string, settings: string): { run: Run; isResumed: boolean } {
  const last = runs.latestWalk();
  const isUnfinished = last?.outcome === 'running' || last?.outcome === 'interrupted';
  const isOvertaken = runs.history().some(({ id, outcome }) => outcome === 'published' && id > (last?.id ?? 0));
  const isResumed = isUnfinished && !isOvertaken && last.settings === settings && !isStale(runs, last);
  runs.closeAbandoned();
  if (!isResumed) return { run: runs.begin('crawl', site, settings), isResumed };
  runs.mark(last.id, 'running');
  return { run: last, isResumed };
}

/** Undoes in a run's pages what a wrong clock, its own or an earlier run's, would leave behind. Gives the best guess at the time. */
export function mendTimes({ runs, warnings }: Workspace, { pages, before, startedAt, client }: Context): number {
  const { run } = pages;
  const [starts, now] = [runs.starts(run), Date.now()];
  const earliest = trueTimeIfBehind(starts, client.siteTime);
  if (earliest !== undefined) {
    const [shown, last] = [now, earliest].map((time) => new Date(time).toISOString().slice(0, 16));
    warnings.push(`This machine's clock shows ${shown}Z, but the last run began at ${last}Z. Check the clock.`);
    runs.undoPast(run, before?.run ?? 0, startedAt, earliest);
  } else if (starts.some((start) => start > now + HOUR_MS)) runs.undoFuture(run, startedAt, now);
  return earliest ?? startedAt;
}
