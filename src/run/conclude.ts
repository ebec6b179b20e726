import type { EntryHooks } from '../config/entry.js';
import { IF_CLOSED_STAGING } from '../crawl/robots.js';
import type { Context } from '../judge/context.js';
import { layoutWarnings } from '../output/indexes.js';
import { publish } from '../output/publish.js';
import { droppedWarnings } from '../output/replaced.js';
import { stageSite } from '../output/site-files.js';
import type { Survey } from '../output/survey.js';
import { LOSS_IS_REAL, mainReasons, objection } from '../rules/guard.js';
import { trustedStart } from '../rules/run-times.js';
import { locator, publicUrl } from '../rules/scope.js';
import { sectionFinder, sectionsOf } from '../rules/sections.js';
import { pruneGrowth } from '../store/growth.js';
import { listedKeys } from '../store/listed.js';
import { Notices } from '../store/notices.js';
import type { IndexLayout } from '../store/publications.js';
import { type Tally, tally } from '../store/tally.js';
import type { Section, Summary } from '../summary.js';
import { suddenGrowth, warnOfClosedPages, warnOfGate } from './cautions.js';
import { editEntries } from './entries.js';
import { failingIn, failureText } from './fail-on.js';
import { mendTimes } from './ledger.js';
import type { Workspace } from './workspace.js';

export type Conclusion = Tally & Pick<Summary, 'outcome' | 'held' | 'failedOn' | 'sections' | 'publication'>;

function nothingListed({ pages, urls, facts, site }: Context, { leftOut }: Tally, published: number): string {
  const home = pages.get(urls.idOf(facts.home));
  const evidence = home?.target ? publicUrl(site, urls.keyOf(home.target)) : home?.detail;
  const isStaging = leftOut.private !== undefined || home?.reason === 'canonical';
  return (
    `Nothing would be listed (${mainReasons(Object.entries(leftOut) as [string, number][])}). ` +
    (published > 0 ? `The ${published} published URLs stay; even --force cannot publish a sitemap of 0 URLs. ` : '') +
    `The homepage is left out as "${home?.reason}"${evidence ? ` (${evidence})` : ''}.` +
    (isStaging ? ' If this is a staging copy of a public site, give that address with --public-url.' : '') +
    (home?.reason === 'noindex' ? ` ${IF_CLOSED_STAGING}` : '')
  );
}

function countSections({ db, pages, options, warn }: Context): Section[] {
  const sections = new Map(sectionsOf(options.section).map((one) => [one.name, { ...one, listed: 0 }]));
  const sectionOf = sectionFinder(options.section);
  for (const key of sections.size > 0 ? listedKeys(db, pages.run) : []) {
    const section = sections.get(sectionOf(key));
    if (section) section.listed++;
  }
  for (const { name, listed } of sections.values())
    if (listed === 0)
      warn(`The section ${name} has no URL. Check its pattern, and that no earlier one takes them all.`);
  return [...sections.values()];
}

function warnOfDroppedExtras({ pages, urls, site, options, warn }: Context, { extras }: Survey): void {
  const locate = locator(site);
  const isOn = { images: options.images, videos: options.videos, article: options.news };
  const warnings = droppedWarnings(extras, (extra, url) => {
    if (extra !== 'alternates') return !isOn[extra];
    const page = pages.get(urls.find(locate(new URL(url))) ?? 0);
    return page?.reason === null && !page.content?.declared.alternates;
  });
  for (const warning of warnings) warn(warning);
}

/** Counts a settled run, asks the guard, and publishes unless it objects or the run is a dry one. */
export async function conclude(
  context: Context,
  workspace: Workspace,
  layout: IndexLayout,
  survey: Survey,
  hooks: EntryHooks,
): Promise<Conclusion> {
  const { db, pages, before, trouble, site, options, startedAt, signal } = context;
  const { run } = pages;
  const now = mendTimes(workspace, context);
  const edits = await editEntries(context, hooks);
  const counts = {
    ...tally(db, site, run, before?.run),
    sections: countSections(context),
    failedOn: failingIn(context),
  };
  const { listed } = counts;
  const starts = workspace.runs.starts(run);
  const hasLasted = (since: number): boolean => Date.now() - trustedStart(starts, since) >= LOSS_IS_REAL.ms;
  const loss = trouble.measure(run, before?.run ?? 0, startedAt, hasLasted);
  const objected =
    listed === 0 ? nothingListed(context, counts, loss.published) : options.force ? undefined : objection(listed, loss);
  const held = listed > 0 && counts.failedOn.length > 0 ? failureText(counts.failedOn) : objected;
  warnOfDroppedExtras(context, survey);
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
      // Trying a bad build again and again must not make its loss a real one.
      if (counts.failedOn.length === 0) trouble.record(startedAt);
      workspace.runs.mark(run, 'held', { listed, message: held });
    })();
    return { ...counts, outcome: 'held', held, publication: null };
  }

  const files = await stageSite(context, workspace.staging, edits);
  signal.throwIfAborted();
  const publication = await publish(workspace, { run, pagesRun: run, listed, layout, files }, survey, () => {
    trouble.record(startedAt);
    pruneGrowth(db, run, starts.at(-2) ?? now, now);
    growth?.record(now);
    if (before && options.indexnowKey) new Notices(db).addChanges(site, run, before.run);
  });
  return { ...counts, outcome: 'published', held: null, publication };
}
