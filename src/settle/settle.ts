import type { WalkPlan } from '../crawl/walk.js';
import { settleCanonicals } from '../judge/canonicals.js';
import type { Context } from '../judge/context.js';
import { settleSharedErrors } from '../judge/walls/shared-errors.js';
import { Comparisons } from '../store/comparisons.js';
import { Batch } from '../store/database.js';
import { Graph } from '../store/graph.js';
import { countUnreached } from '../store/tally.js';
import { settleDates } from './dates.js';
import { settleCounters, settleDuplicates } from './duplicates.js';
import { settlePlaces } from './places.js';
import { settleSoft404s } from './soft-404.js';

function addHints({ pages, urls, facts, options, db, budget, startedAt, warn }: Context): void {
  if (!options.render && pages.get(urls.idOf(facts.home))?.content?.declared.empty === 'shell') {
    warn('The homepage is an empty shell that scripts fill in, so its links cannot be seen. Run again with --render.');
  }
  const unreached = budget?.aborted ? countUnreached(db, pages.run, startedAt) : 0;
  if (unreached > 0)
    warn(`The time budget ran out with ${unreached} URLs unchecked. They keep their state, and come first next time.`);
}

/** Makes the decisions that span pages, once the walk has ended. The order matters: each works on what is still listed. */
export async function settle(context: Context, { fetcher, errorPages, roots }: WalkPlan): Promise<void> {
  const { db, pages, before } = context;
  const comparisons = new Comparisons(db, pages.run, before?.run);
  const graph = new Graph(db, pages.run);
  const batch = new Batch(db);
  try {
    await settleSoft404s(context, comparisons, errorPages);
    if (context.hasPublished && comparisons.hasNews()) settleSharedErrors(context, comparisons);
    settleCanonicals(context);
    settleDuplicates(context, comparisons, graph);
    await settleCounters(context, comparisons, fetcher);
    await settleDates(context, comparisons, fetcher);
    settlePlaces(context, graph, roots);
    addHints(context);
  } finally {
    batch.end();
  }
}
