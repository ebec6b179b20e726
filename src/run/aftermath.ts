import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { doubtsAmong } from '../output/kinds/guesses.js';
import { type StoredSummary, storedSummary } from '../output/kinds/stored.js';
import type { ReportPlace } from '../output/report/report.js';
import type { Halt } from '../output/report/state.js';
import { DAYS_KEPT, daysBefore } from '../rules/look-back.js';
import { ChangeLog } from '../store/change-log.js';
import { shownPath } from '../store/folder.js';
import type { Summary } from '../summary.js';
import { explained } from './faults.js';
import { tidy } from './ledger.js';
import type { Workspace } from './workspace.js';

/** What storage is told when a run has begun, and when it has ended. */

const KINDS_IN_SUMMARY = 20;

type Reports = typeof import('../output/report/report.js');

/** A report that cannot be written costs a warning, and no more. */
async function reporting(
  { db, folder, warnings }: Workspace,
  write: (reports: Reports, place: ReportPlace) => Promise<unknown>,
): Promise<void> {
  try {
    await write(await import('../output/report/report.js'), {
      db,
      storage: dirname(folder.address),
      file: folder.report,
    });
  } catch (error) {
    const cause = shownPath(folder, String((explained(error, folder.report) as Error)?.message));
    warnings.push(`No report was written for this run. ${cause}`);
  }
}

/** If the report cannot be written, the run's end will say so. */
export const recordStart = (workspace: Workspace, site: string): Promise<void> =>
  reporting({ ...workspace, warnings: [] }, ({ markUnfinished }, place) => markUnfinished(place, site));

function logChanges({ db, runs }: Workspace, run: number, { changes }: Summary, base: number | undefined): void {
  const log = new ChangeLog(db);
  // Going by the run before, one clock that is ahead erases nothing.
  log.forget(daysBefore(Math.min(...runs.starts(run).slice(-2)), DAYS_KEPT));
  if (changes && base !== undefined) log.record(run, base, changes);
}

/** `base` is the run that this one was compared with. If it holds the URLs found in `--out`, an unpublished run keeps it. */
export async function recordSummary(
  workspace: Workspace,
  run: number,
  summary: Summary,
  base: number | undefined,
): Promise<void> {
  const { folder } = workspace;
  if (summary.publication) logChanges(workspace, run, summary, base);
  let kindTally: StoredSummary['kindTally'];
  await reporting(workspace, async ({ viewOf, writeReport }, place) => {
    const view = viewOf(place, { run, base }, summary);
    if (view) {
      const { kinds, smaller, hosts } = view.kinds;
      kindTally = { kinds, smaller, hosts };
      summary.doubts = doubtsAmong(view.guesses);
      summary.kinds = { count: kinds.length + smaller.kinds, first: kinds.slice(0, KINDS_IN_SUMMARY) };
    }
    await writeReport(place, summary, view);
    summary.report = shownPath(folder, folder.report);
  });
  const stored: StoredSummary = { ...summary, kindTally, base };
  workspace.runs.save(run, 'summary', stored);
  tidy(workspace, run, summary.publication ? undefined : base);
}

/** The command runs when the site's lock has been let go, so its failure is entered afterwards. */
export async function recordUndeployed(workspace: Workspace, run: number, summary: Summary): Promise<void> {
  const { runs, publications } = workspace;
  if (publications.get('current')?.run !== run) return;
  runs.mark(run, 'published', { message: summary.afterPublishError });
  runs.save(run, 'summary', { ...storedSummary(runs, run), ...summary });
  await reporting(workspace, ({ restateReport }, place) => restateReport(place, summary));
}

/** After `rollback` or `write`, so that the report does not go on saying that its crawl is published. */
export async function recordReplacement(workspace: Workspace, halt: Halt): Promise<void> {
  // From a bucket the report is not fetched, but a crawl has left one.
  const { pagesRun } = workspace.publications.get('current') ?? {};
  if (!pagesRun && !existsSync(workspace.folder.report)) return;
  await reporting(workspace, async ({ restateReport, writeHaltReport }, place) => {
    if (halt.outcome === 'rollback' || !(await restateReport(place, halt, 'the last crawl')))
      await writeHaltReport(place, halt);
  });
}

export interface Ending {
  site: string;
  /** Absent if the run failed before it reached the homepage. */
  run?: number;
  /** Its walk is unfinished, so the next run can go on with it. */
  isWalking?: boolean;
}

/** Enters a run that ended in an error in the ledger and the report, if the disk still lets us. `isStopped`: the user stopped it. */
export async function recordFailure(
  workspace: Workspace,
  ending: Ending,
  error: unknown,
  isStopped: boolean,
): Promise<void> {
  const { runs, folder } = workspace;
  try {
    const id = ending.run ?? runs.begin('crawl', ending.site).id;
    if (runs.get(id)?.outcome !== 'running') return;
    const message = isStopped ? undefined : String((explained(error, folder.path) as Error)?.message);
    runs.mark(id, isStopped || ending.isWalking ? 'interrupted' : 'failed', { message });
    const halt: Halt = {
      site: runs.get(id)?.site ?? ending.site,
      outcome: isStopped ? 'interrupted' : 'failed',
      message,
    };
    await reporting(workspace, ({ writeHaltReport }, place) => writeHaltReport(place, halt, id));
  } catch {
    // The first error is the one to tell.
  }
}
