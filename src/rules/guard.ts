/** Whether a run may replace what is published. */

/** A loss that has lasted this long is real, and stops counting. */
export const LOSS_IS_REAL = { runs: 3, ms: 48 * 3_600_000 } as const;

const MOST_LOST_SHARE = 0.2;
const ALWAYS_TOLERATED = 3;
const LEAST_LEFT_SHARE = 0.25;

/** The published URLs that would go or are failing, by reason. Pages that have moved are not among them. */
export interface Loss {
  published: number;
  groups: { reason: string; goes: boolean; isReal: boolean; count: number }[];
}

const total = (groups: Loss['groups']): number => groups.reduce((sum, { count }) => sum + count, 0);

export function mainReasons(counts: [reason: string, count: number][]): string {
  const sums = new Map<string, number>();
  for (const [reason, count] of counts) sums.set(reason, (sums.get(reason) ?? 0) + count);
  const largest = [...sums].sort(([, one], [, other]) => other - one).slice(0, 4);
  return largest.map(([reason, count]) => `${reason}: ${count}`).join(', ');
}

/** The guard's objection to listing `listed` URLs at this loss, if it has one. */
export function objection(listed: number, { published, groups }: Loss): string | undefined {
  const isLarge = (lost: number): boolean => lost > ALWAYS_TOLERATED && lost > published * MOST_LOST_SHARE;
  const isRecent = isLarge(total(groups.filter(({ isReal }) => !isReal)));
  const isCollapse = isLarge(total(groups)) && listed < published * LEAST_LEFT_SHARE;
  if (!isRecent && !isCollapse) return undefined;
  const going = total(groups.filter(({ goes }) => goes));
  const failing = total(groups) - going;
  const reasons = mainReasons(groups.map(({ reason, count }) => [reason, count]));
  const wait = isCollapse ? '' : ', or wait: a loss that lasts three runs and 48 hours is published without it';
  return (
    `Of the ${published} published URLs, ${going} would go and ${failing} are failing (${reasons}); ${listed} would be listed. ` +
    `If that is right, run again with --force${wait}.`
  );
}
