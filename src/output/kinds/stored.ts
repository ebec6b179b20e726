import type { Runs } from '../../store/runs.js';
import type { Summary } from '../../summary.js';
import type { KindTally } from './tally.js';

/** A summary as the ledger keeps it. An older release's lacks these, and the summary's own later fields. */
export type StoredSummary = Summary & {
  /** Every kind, so that `crawlmap kinds` need not count again. */
  kindTally?: KindTally | undefined;
  /** The run that `changes` compares with. */
  base?: number | undefined;
};

export const storedSummary = (runs: Runs, run: number): StoredSummary | undefined => runs.summaryOf(run);
