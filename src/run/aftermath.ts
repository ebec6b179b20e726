import type { Summary } from '../model.js';
import { explained } from './faults.js';
import { tidy } from './ledger.js';
import type { Workspace } from './workspace.js';

/** What storage is told when a crawl has ended. */

/** `imported` is the run that holds the URLs found in `--out`, which a held-back run is still compared with. */
export async function recordSummary(
  workspace: Workspace,
  run: number,
  summary: Summary,
  imported: number | undefined,
): Promise<void> {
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

/** Enters a run that ended in an error in the ledger, if the disk still lets us. `isStopped`: the user stopped it. */
export async function recordFailure(
  { runs, folder }: Workspace,
  ending: Ending,
  error: unknown,
  isStopped: boolean,
): Promise<void> {
  try {
    const id = ending.run ?? runs.begin('crawl', ending.site).id;
    if (runs.get(id)?.outcome !== 'running') return;
    const message = isStopped ? null : String((explained(error, folder.path) as Error)?.message);
    runs.mark(id, isStopped || ending.isWalking ? 'interrupted' : 'failed', { message });
  } catch {
    // The first error is the one to tell.
  }
}
