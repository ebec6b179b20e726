import type { Run } from '../store/runs.js';
import type { Workspace } from './workspace.js';

/** Work this old no longer shows the site as it is. It lets a crawl that cron cuts short go on over two more nights. */
const RESUME_WITHIN_MS = 60 * 3_600_000;

/** Deletes the pages of every run but the published one, the one before it, and `others`. */
export function tidy({ runs, publications }: Workspace, ...others: (number | undefined)[]): void {
  runs.keepOnly([publications.get('current')?.pagesRun, publications.get('previous')?.pagesRun, ...others]);
}

/** The interrupted run that this one continues, if there is one and it is not stale; else a new run. */
export function openRun({ runs }: Workspace, site: string, settings: string): { run: Run; isResumed: boolean } {
  const last = runs.latestWalk();
  const isUnfinished = last?.outcome === 'running' || last?.outcome === 'interrupted';
  const isOvertaken = runs.history().some(({ id, outcome }) => outcome === 'published' && id > (last?.id ?? 0));
  const isResumed =
    isUnfinished && !isOvertaken && last.settings === settings && Date.now() - last.startedAt < RESUME_WITHIN_MS;
  runs.closeAbandoned();
  if (!isResumed) return { run: runs.begin('crawl', site, settings), isResumed };
  runs.mark(last.id, 'running');
  return { run: last, isResumed };
}
