/** Whether a run may replace what is published. */

/** A loss that has lasted this long is real, and stops counting. */
export const LOSS_IS_REAL = { runs: 3, ms: 48 * 3_600_000 } as const;

const MOST_LOST_SHARE = 0.2;
const ALWAYS_TOLERATED = 3;
const LEAST_LEFT_SHARE = 0.25;

/** More new URLs than one of these counts, and than its share of the published ones, are a sudden growth. */
const SUDDEN_GROWTH = [
  { count: 10, share: 0.5 },
  { count: 100, share: 0.25 },
];
/** The URLs of a sudden growth may go again for this long without being missed. */
export const GROWTH_TRIAL_MS = 30 * 86_400_000;

/** The published URLs that would go or are failing, by reason. Pages that have moved are not among them. */
export interface Loss {
  published: number;
  /** Published URLs whose going is no loss: junk that is now known as such, and a sudden growth that has gone again. */
  excused: number;
  /** Lost ones that redirect, if only for now, to a listed page of their own. */
  redirected: number;
  groups: { reason: string; goes: boolean; isReal: boolean; count: number }[];
}

export const isLargeLoss = (lost: number, published: number): boolean =>
  lost > ALWAYS_TOLERATED && lost > published * MOST_LOST_SHARE;

export const isTooLittle = (left: number, published: number): boolean => left < published * LEAST_LEFT_SHARE;

export const isSuddenGrowth = (added: number, published: number): boolean =>
  SUDDEN_GROWTH.some(({ count, share }) => added > count && added > published * share);

const total = (groups: Loss['groups']): number => groups.reduce((sum, { count }) => sum + count, 0);

export function mainReasons(counts: [reason: string, count: number][]): string {
  const sums = new Map<string, number>();
  for (const [reason, count] of counts) sums.set(reason, (sums.get(reason) ?? 0) + count);
  const largest = [...sums].sort(([, one], [, other]) => other - one).slice(0, 4);
  return largest.map(([reason, count]) => `${reason}: ${count}`).join(', ');
}

/** The guard's objection to listing `listed` URLs at this loss, if it has one. */
export function objection(listed: number, { published, excused, redirected, groups }: Loss): string | undefined {
  const pages = published - excused;
  const isRecent = isLargeLoss(total(groups.filter(({ isReal }) => !isReal)), pages);
  // New URLs do not make up for lost ones: a parking page has plenty.
  const left = pages - total(groups) + redirected;
  const isCollapse = isLargeLoss(total(groups), pages) && isTooLittle(left, pages);
  if (!isRecent && !isCollapse) return undefined;
  const going = total(groups.filter(({ goes }) => goes));
  const failing = total(groups) - going;
  const reasons = mainReasons(groups.map(({ reason, count }) => [reason, count]));
  const wait = isCollapse ? '' : ', or wait: a loss that lasts three runs and 48 hours is published without it';
  return (
    `Of the ${published} published URLs, ${going} would go and ${failing} ${failing === 1 ? 'is' : 'are'} failing (${reasons}); ${listed} would be listed. ` +
    `If that is right, run again with --force${wait}.`
  );
}
