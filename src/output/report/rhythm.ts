import type { Run } from '../../store/runs.js';

const HOUR_MS = 3_600_000;

/** Runs that are closer than this count as one: somebody was trying things out. */
const SAME_NIGHT_MS = 12 * HOUR_MS;
/** A nightly site may be half a day late. One that has not shown its rhythm yet gets a week and a day. */
const [LEAST_PATIENCE_MS, FIRST_PATIENCE_MS] = [36 * HOUR_MS, 8 * 24 * HOUR_MS];
/** Two working weeks and their weekends. */
const GAPS_HEEDED = 12;

/** A run that cron may have started. */
export const isRoutine = ({ kind, outcome }: Run): boolean =>
  kind === 'write' || (kind === 'crawl' && outcome !== 'dry run');

/** When a site's next run is overdue, going by the gaps between its last ones. `history` has the newest first. */
export function dueBy(history: Run[]): number | undefined {
  const runs = history.filter(isRoutine);
  const gaps: number[] = [];
  let later = runs[0]?.startedAt ?? 0;
  for (const { startedAt } of runs) {
    if (later - startedAt < SAME_NIGHT_MS || gaps.length === GAPS_HEEDED) continue;
    gaps.push(later - startedAt);
    later = startedAt;
  }
  gaps.sort((one, other) => other - one);
  // Among several gaps the longest may be an outage. A weekend comes twice.
  const usual = gaps[gaps.length > 2 ? 1 : 0];
  const patience = usual === undefined ? FIRST_PATIENCE_MS : Math.max(LEAST_PATIENCE_MS, usual * 1.25);
  return runs[0] && runs[0].activeAt + patience;
}
