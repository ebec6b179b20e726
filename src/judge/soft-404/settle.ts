import type { Content, Page } from '../../model.js';
import { LONG, listBlocks, shapesOf } from '../../rules/blocks.js';
import { isDated } from '../../rules/dated.js';
import { folderOf, pathOf } from '../../rules/url.js';
import type { Comparisons } from '../../store/comparisons.js';
import type { Context } from '../context.js';
import { isIndexFile } from '../site/addresses.js';
import type { Survey } from '../site/survey.js';
import { SOFT_404 } from '../thresholds.js';
import { isExempt } from '../verdict.js';
import { reachOf, type Scope, scopesOf } from './decoys.js';
import type { ErrorPage, ErrorPages } from './error-pages.js';

type Soft404Context = Pick<Context, 'pages' | 'before' | 'urls' | 'facts' | 'site' | 'admission'>;

interface Candidate extends Scope {
  pages: number;
  /** A scope without listed pages is one of views, which show their page for any id. */
  listed: number;
  hasNews: boolean;
  /** Last night's question got no answer, so its pages were listed untried. */
  isUnasked: boolean;
  samples: string[];
}

interface Trial {
  scope: Candidate;
  errorPage: ErrorPage;
  matching: number[];
  /** How many pages of the scope do not match, and the first of them. */
  others: number;
  other?: Content;
}

const SAMPLES = 8;
const MOST_SCOPES = 20_000;

/** The scopes that have a new or changed page, largest first. */
function candidates(context: Soft404Context, comparisons: Comparisons, survey: Survey): Candidate[] {
  const scopes = new Map<string, Candidate>();
  const unasked = new Set(context.facts.unasked);
  let total = 0;
  for (const [id, key, isNews] of comparisons.answering()) {
    total++;
    for (const scope of scopesOf(key, context.site.folder)) {
      if (scope.kind === 'id' && isDated(key)) continue;
      let candidate = scopes.get(scope.name);
      if (!candidate) {
        if (scopes.size >= MOST_SCOPES) continue;
        const { kind, name } = scope;
        candidate = { kind, name, pages: 0, listed: 0, hasNews: false, isUnasked: unasked.has(name), samples: [] };
        scopes.set(scope.name, candidate);
      }
      if (candidate.pages++ < SAMPLES) candidate.samples.push(key);
      candidate.hasNews ||= isNews === 1 || candidate.isUnasked;
      candidate.listed += Number(survey.listed.has(id));
    }
  }
  return [...scopes.values()]
    .filter(
      ({ kind, name, listed, hasNews }) =>
        hasNews && (name === `${context.site.folder}*` || listed > Number(kind !== 'root')),
    )
    .sort(
      (one, other) =>
        Number(other.kind === 'root') - Number(one.kind === 'root') ||
        other.pages - one.pages ||
        (one.name < other.name ? -1 : 1),
    )
    .slice(0, Math.min(SOFT_404.mostDecoys, 20 + total / 10));
}

/** An error page that visitors are redirected to is one only as long as no page links to it. */
function isOnlyRedirectedTo({ pages }: Soft404Context, page: Page): boolean {
  const referrer = page.referrer === null ? undefined : pages.get(page.referrer);
  if (referrer?.reason !== 'redirect' || (folderOf(referrer.key) === referrer.key && page.key.startsWith(referrer.key)))
    return false;
  for (const { content } of pages.each('linking'))
    if (content?.kind === 'page' && !content.declared.refresh && content.links.includes(page.id)) return false;
  return true;
}

/** Whether a page has a long text, or a link out of its script, that another page of the script has not. */
function hasOwnContent({ urls }: Soft404Context, { key, content }: Page, other: Content): boolean {
  const shapes = shapesOf(other.blocks);
  const { links } = content as Content;
  return (
    listBlocks(content as Content).some(({ shape, flags }) => flags & LONG && !shapes.has(shape)) ||
    links.some((id) => !other.links.includes(id) && pathOf(urls.keyOf(id)) !== pathOf(key))
  );
}

/** Whether a page showed something else on an earlier night, and so has turned into the error page. */
function hadOwnContent({ before }: Soft404Context, { id, content }: Page): boolean {
  const old = before?.get(id);
  if (old?.reason === 'soft 404') return true;
  if (!old?.content || !content || old.content.stamp !== content.stamp || old.reason !== null) return false;
  // The record that a server shows for unknown ids may be edited, but keeps its title or most of its text.
  const shapes = shapesOf(content.blocks);
  const long = listBlocks(old.content).filter(({ flags }) => flags & LONG);
  return (
    old.content.title !== content.title ||
    (long.length > 0 &&
      listBlocks(content).filter(({ flags }) => flags & LONG).length < long.length &&
      !long.every(({ shape }) => shapes.has(shape)))
  );
}

/** The pages of a trial that are errors. */
async function verdict(context: Soft404Context, errorPages: ErrorPages, trial: Trial): Promise<Page[]> {
  const { scope, errorPage, matching, others, other } = trial;
  const { pages, before } = context;
  const found = matching.map((id) => pages.get(id) as Page);
  const { redirectsTo } = errorPage;
  const targets = found.filter(({ key }) => redirectsTo !== undefined && pathOf(key) === pathOf(redirectsTo));
  const isLinked = targets.length > 0 && !isOnlyRedirectedTo(context, targets[0] as Page);
  const errors = isLinked ? found.filter((page) => page !== targets[0]) : found;
  if (scope.kind === 'root' || redirectsTo !== undefined) return errors;
  // If every page is alike, the server ignores this part of the address, and they are duplicates unless it repeats that.
  if (!other && !(scope.kind === 'folder' && errorPage.isEcho)) return [];
  // A server may show a real record for ids that it does not know.
  if (errors.length === 1 && (scope.kind === 'id' || !errorPage.isEcho))
    return errors.filter((page) => hadOwnContent(context, page));
  if (scope.kind === 'id' && other && errors.length > 0) {
    if (errorPage.isEcho && errors.length > others * SOFT_404.errorsForEachPage) return [];
    // Or its last record for every id past it.
    errors.sort((one, two) => one.key.length - two.key.length || (one.key < two.key ? -1 : 1));
    if (hasOwnContent(context, errors[0] as Page, other) && (await errorPages.clampsIds(errorPage))) errors.shift();
  }
  return errors.filter(({ id, key, content }) => {
    const old = before?.get(id);
    return (
      (scope.isUnasked || old?.reason !== null || old.content?.id !== content?.id) &&
      !(scope.kind === 'folder' && isIndexFile(key) && folderOf(key) === reachOf(scope))
    );
  });
}

/** Leaves out the pages that look like what the server answers for a made-up address. True if it found any. */
export async function settleSoft404s(
  context: Soft404Context,
  comparisons: Comparisons,
  errorPages: ErrorPages,
  survey: Survey,
): Promise<boolean> {
  const { pages, urls, facts, site } = context;
  if (!comparisons.hasNews() && !facts.unasked) return false;
  const trials = new Map<string, Trial[]>();
  const scopes = candidates(context, comparisons, survey);
  const answers = await Promise.all(scopes.map((scope) => errorPages.of(scope, scope.samples)));
  const unasked = scopes.filter((_, i) => answers[i] === 'unknown').map(({ name }) => name);
  facts.unasked = unasked.length > 0 ? unasked : undefined;
  scopes.forEach((scope, i) => {
    const errorPage = answers[i];
    if (!errorPage || errorPage === 'unknown') return;
    const trial = { scope, errorPage, matching: [], others: 0 };
    // The page that a script sends visitors to lies outside its scope.
    const reaches = [reachOf(scope), ...(errorPage.redirectsTo ? [`>${pathOf(errorPage.redirectsTo)}`] : [])];
    for (const reach of reaches) trials.set(reach, [...(trials.get(reach) ?? []), trial]);
  });
  if (trials.size === 0) return false;

  const homeText = pages.get(urls.idOf(facts.home))?.content?.textHash;
  for (const [id, key] of comparisons.answering()) {
    const reaches = [...scopesOf(key, site.folder).map(reachOf), `>${pathOf(key)}`];
    const own = new Set(reaches.flatMap((reach) => trials.get(reach) ?? []));
    const content = own.size > 0 && !isExempt(context, key) ? pages.get(id)?.content : undefined;
    if (!content) continue;
    for (const trial of own) {
      if (!(await trial.errorPage.matches(key, content))) {
        trial.others++;
        trial.other ??= content;
      } else if (content.textHash !== homeText) {
        // A copy of the homepage is its duplicate.
        trial.matching.push(id);
      }
    }
  }
  let hasFound = false;
  for (const trial of new Set([...trials.values()].flat())) {
    for (const { id, reason } of await verdict(context, errorPages, trial)) {
      hasFound ||= reason !== 'soft 404';
      pages.judge(id, 'soft 404', trial.errorPage.decoy.key);
    }
  }
  return hasFound;
}
