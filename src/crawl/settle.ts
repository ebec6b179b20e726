import { settleCanonicals } from '../judge/canonicals.js';
import type { Context } from '../judge/context.js';
import { settleDates } from '../judge/lastmod/settle.js';
import { ErrorPages } from '../judge/soft-404/error-pages.js';
import { settleSoft404s } from '../judge/soft-404/settle.js';
import { settleViews } from '../judge/views/settle.js';
import { findVolatile } from '../judge/views/steady.js';
import { settleErrorRedirects } from '../judge/walls/error-redirects.js';
import { settleSharedErrors } from '../judge/walls/shared-errors.js';
import type { Learnt } from '../model.js';
import { Comparisons } from '../store/comparisons.js';
import { Batch } from '../store/database.js';
import { Graph } from '../store/graph.js';
import { addHints } from './hints.js';
import { settlePlaces } from './places.js';
import type { WalkPlan } from './walk.js';

/** Makes the decisions that span pages, once the walk has ended. The order matters: each works on what is still listed. */
export async function settle(context: Context, { fetcher, probe, excerpts, roots }: WalkPlan): Promise<void> {
  const { db, pages, before, model, facts } = context;
  const learnt = facts.model as Learnt;
  const comparisons = new Comparisons(db, pages.run, before?.run);
  const batch = new Batch(db);
  try {
    await settleSoft404s(context, comparisons, new ErrorPages(context, probe, fetcher.reader));
    settleErrorRedirects(context);
    if (context.hasPublished && comparisons.hasNews()) settleSharedErrors(context, comparisons);
    // A first walk knows whether any page repeats another. A later one has compared only what is new.
    const isDue = (): boolean =>
      context.hasPublished ? !learnt.isSettled || comparisons.hasUnjudged() : model.hasRepeats;
    if (isDue()) await findVolatile(context, probe);
    settleCanonicals(context);
    if (context.hasPublished) comparisons.reopenVerdicts();
    // From here on a page's referrer no longer depends on the order of replies.
    settlePlaces(context, new Graph(db, pages.run), roots);
    if (isDue()) settleViews(context, comparisons);
    await settleDates(context, comparisons, probe, excerpts);
    learnt.volatile = model.volatile.stored;
    learnt.isSettled = addHints(context, comparisons).isWhole;
  } finally {
    batch.end();
  }
}
