import type { Reason } from '../../model.js';
import { Outcasts } from '../../store/outcasts.js';
import type { Context } from '../context.js';
import { RESTING } from '../marks.js';

/** What crawlmap or the site has left out, though it answers. Asking for it again seldom changes the sitemap. */
export const RESTING_REASONS: Reason[] = [
  'view',
  'blank',
  'duplicate',
  'trap',
  'soft 404',
  'canonical',
  'redirect',
  'noindex',
  'asset',
  'feed',
  '401',
  '403',
];

/** So many requests a night, and this share of the listed pages, go to URLs that are not listed. */
const SAMPLES = { fixed: 30, share: 0.12, fewest: 10 };
/** Fewer, where the night would else pass this many in all. The aim is 50 and 1.3, and second requests are yet to come. */
const NIGHT = { fixed: 25, share: 1.2 };
/** Past this age a URL is asked for whatever the count, and one that was never requested joins the rotation after a week. */
const [OVERDUE_MS, UNTRIED_MS] = [30 * 86_400_000, 7 * 86_400_000];
/** A listed page may lie behind a few that are not: a month, a day and a redirect. */
const LONGEST_WAY = 1_000;
/** Enough pages to know a site's kinds by. */
const MOST_WEIGHED = 2_000;

/** The URLs that are not listed and whose turn it is tonight: all that listed pages are found through, and some of each kind. */
export function* dueTonight({ before, client, db, marks, model, startedAt, facts }: Context): Generator<number> {
  if (!before) return;
  const outcasts = new Outcasts(db, before.run);
  const due = new Set<number>();
  for (const first of outcasts.waysIn()) {
    for (
      let id: number | null = first, steps = 0;
      id !== null && marks.has(id, RESTING) && !due.has(id) && steps < LONGEST_WAY;
      steps++
    ) {
      due.add(id);
      id = outcasts.referrerOf(id);
    }
  }
  yield* due;

  const listed = outcasts.countListed();
  const unspent = NIGHT.fixed + listed * NIGHT.share - client.throttle.requests;
  let left = Math.max(SAMPLES.fewest, Math.min(SAMPLES.fixed + listed * SAMPLES.share, unspent) - due.size);
  // A new event shows first on an empty sheet of the kind that the others were found through.
  const empties = outcasts.empties(MOST_WEIGHED).filter(([id]) => marks.has(id, RESTING) && !due.has(id));
  const sources = new Set(empties.length > 0 ? outcasts.sources(MOST_WEIGHED).map((key) => model.kindOf(key)) : []);
  const likely = empties.filter(([, key]) => sources.has(model.kindOf(key))).slice(0, left / 2);
  for (const [id] of likely) {
    due.add(id);
    yield id;
  }
  left -= likely.length;

  const kinds = new Map<string, number[]>();
  for (const [id, key, checkedAt, isUntried] of outcasts.each(RESTING_REASONS)) {
    if (due.has(id) || !(isUntried || marks.has(id, RESTING))) continue;
    if (isUntried && startedAt - (facts.model?.since ?? startedAt) < UNTRIED_MS) continue;
    if (!isUntried && (startedAt - checkedAt > OVERDUE_MS || checkedAt > startedAt)) yield id;
    else {
      const name = model.kinds.nameOf(key);
      const ids = kinds.get(name) ?? (kinds.size < left * 2 ? kinds.set(name, []).get(name) : undefined);
      if (ids && ids.length < (isUntried ? 1 : left)) ids.push(id);
    }
  }
  for (let turn = 0, queues = [...kinds.values()]; queues.length > 0; turn++) {
    queues = queues.filter((ids) => turn < ids.length);
    for (const ids of queues) {
      if (left-- <= 0) return;
      yield ids[turn] as number;
    }
  }
}
