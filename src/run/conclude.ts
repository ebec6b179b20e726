import type { Context } from '../judge/context.js';
import { layoutWarnings } from '../output/indexes.js';
import { publish } from '../output/publish.js';
import { stageSite } from '../output/site-files.js';
import type { Survey } from '../output/survey.js';
import { LOSS_IS_REAL, mainReasons, objection } from '../rules/guard.js';
import { trustedStart } from '../rules/run-times.js';
import { publicUrl } from '../rules/scope.js';
import { pruneGrowth } from '../store/growth.js';
import { Notices } from '../store/notices.js';
import type { IndexLayout } from '../store/publications.js';
import { type Tally, tally } from '../store/tally.js';
import type { Summary } from '../summary.js';
import { suddenGrowth, warnOfClosedPages, warnOfGate } from './cautions.js';
import { mendTimes } from './ledger.js';
import type { Workspace } from './workspace.js';

export type Conclusion = Tally & Pick<Summary, 'outcome' | 'held' | 'publication'>;

function nothingListed({ pages, urls, facts, site }: Context, { leftOut }: Tally, published: number): string {
  const home = pages.get(urls.idOf(facts.home));
  const evidence = home?.target ? publicUrl(site, urls.keyOf(home.target)) : home?.detail;
  const isStaging = leftOut.private !== undefined || home?.reason === 'canonical';
  return (
    `Nothing would be listed (${mainReasons(Object.entries(leftOut) as [string, number][])}). ` +
    (published > 0 ? `The ${published} published URLs stay; even --force cannot publish a sitemap of 0 URLs. ` : '') +
    `The homepage is left out as "${home?.reason}"${evidence ? ` (${evidence})` : ''}.` +
    (isStaging ? ' If this is a staging copy of a public site, give that address with --public-url.' : '')
  );
}

/** Counts a settled run, asks the guard, and publishes unless it objects or the run is a dry one. */
export async function conclude(
  context: Context,
  workspace: Workspace,
  layout: IndexLayout,
  survey: Survey,
): Promise<Conclusion> {
  const { db, pages, before, trouble, site, options, startedAt, signal } = context;
  const { run } = pages;
  const now = mendTimes(workspace, context);
  const counts = tally(db, site, run, before?.run);
  const { listed } = counts;
  const starts = workspace.runs.starts(run);
  const hasLasted = (since: number): boolean => Date.now() - trustedStart(starts, since) >= LOSS_IS_REAL.ms;
  const loss = trouble.measure(run, before?.run ?? 0, startedAt, hasLasted);
  const held =
    listed === 0 ? nothingListed(context, counts, loss.published) : options.force ? undefined : objection(listed, loss);
  warnOfClosedPages(context);
  const growth = held === undefined ? suddenGrowth(context, counts, loss.published) : undefined;
  if (held === undefined) warnOfGate(context, counts);
  if (options.dryRun) {
    workspace.warnings.push(...layoutWarnings(layout));
    workspace.runs.mark(run, 'dry run', { listed, message: held ?? null });
    return { ...counts, outcome: 'dry run', held: held ?? null, publication: null };
  }
  if (held !== undefined) {
    db.transaction(() => {
      trouble.record(startedAt);
      workspace.runs.mark(run, 'held', { listed, message: held });
    })();
    return { ...counts, outcome: 'held', held, publication: null };
  }

  const files = await stageSite(context, workspace.staging);
  signal.throwIfAborted();
  const publication = await publish(workspace, { run, pagesRun: run, listed, layout, files }, survey, () => {
    trouble.record(startedAt);
    pruneGrowth(db, run, starts.at(-2) ?? now, now);
    growth?.record(now);
    if (before && options.indexnowKey) new Notices(db).addChanges(site, run, before.run);
  });
  return { ...counts, outcome: 'published', held: null, publication };
}
