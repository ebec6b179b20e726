import { dirname } from 'node:path';
import type { ReportJob } from '../output/report/report.js';
import { shownPath } from '../store/folder.js';
import type { Summary } from '../summary.js';
import { explained } from './faults.js';
import { tidy } from './ledger.js';
import type { Workspace } from './workspace.js';

/** What storage is told when a crawl has ended. */

async function report({ db, folder }: Workspace, run: number, ending: ReportJob['ending']): Promise<void> {
  const { writeReport } = await import('../output/report/report.js');
  writeReport({ db, run, ending, storage: dirname(folder.address), file: folder.report });
}

/** `imported` is the run that holds the URLs found in `--out`, which a held-back run is still compared with. */
export async function recordSummary(
  workspace: Workspace,
  run: number,
  summary: Summary,
  imported: number | undefined,
): Promise<void> {
  const { folder } = workspace;
  try {
    await report(workspace, run, summary);
    summary.report = shownPath(folder, folder.report);
  } catch (error) {
    const cause = shownPath(folder, String((explained(error, folder.report) as Error)?.message));
    summary.warnings.push(`No report was written for this run. ${cause}`);
  }
  workspace.runs.save(run, 'summary', summary);
  tidy(workspace, run, summary.publication ? undefined : imported);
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
    const message = isStopped ? null : String((explained(error, folder.path) as Error)?.message);
    runs.mark(id, isStopped || ending.isWalking ? 'interrupted' : 'failed', { message });
    if (message !== null)
      await report(workspace, id, { site: runs.get(id)?.site ?? ending.site, outcome: 'failed', message });
  } catch {
    // The first error is the one to tell.
  }
}
