/** What the order of runs shows about the clock. `starts` are the times at which the runs began, oldest run first. */

/** Clocks are set right by seconds or minutes all the time. */
const SLACK_MS = 3_600_000;

/**
 * If the last run's clock is behind: the earliest time that it can really be. Of two runs that are out of order, the
 * run before them tells which is wrong, or else the site's own clock.
 */
export function trueTimeIfBehind(starts: number[], siteTime: number | undefined): number | undefined {
  const [now = 0, last, earlier] = starts.toReversed();
  if (last === undefined || now >= last - SLACK_MS) return undefined;
  return now < (earlier ?? siteTime ?? last) - SLACK_MS ? last : undefined;
}

/** The start of a run or, if its clock proved wrong, that of the next one: no span that is counted from it is too long. */
export function trustedStart(starts: number[], start: number): number {
  const at = starts.indexOf(start);
  const [before, next] = [starts[at - 1], starts[at + 1]];
  if (at < 0 || next === undefined) return start;
  const wasBehind = before !== undefined && start < before - SLACK_MS && next >= before - SLACK_MS;
  const wasAhead = start > next + SLACK_MS && start > (starts.at(-1) as number);
  return wasBehind || wasAhead ? next : start;
}
