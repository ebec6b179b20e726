import type { Context } from '../judge/context.js';
import { settleDates } from '../judge/lastmod/settle.js';
import type { Learnt } from '../model.js';
import { Comparisons } from '../store/comparisons.js';
import { Batch } from '../store/database.js';
import { Graph } from '../store/graph.js';
import { addHints } from './hints.js';
import { settlePlaces } from './places.js';
import type { WalkPlan } from './walk.js';

/** Gives the pages their places and their dates, once the walk has ended. */
export async function settle(context: Context, { probe, excerpts, roots }: WalkPlan): Promise<void> {
  const { db, pages, before, model, facts } = context;
  const learnt = facts.model as Learnt;
  const comparisons = new Comparisons(db, pages.run, before?.run);
  const batch = new Batch(db);
  try {
    settlePlaces(context, new Graph(db, pages.run), roots);
    await settleDates(context, comparisons, probe, excerpts);
    learnt.volatile = model.volatile.stored;
    addHints(context, comparisons);
  } finally {
    batch.end();
  }
}
