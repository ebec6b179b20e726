import type { Context } from '../crawl/context.js';
import type { ErrorPage, ErrorPages } from '../crawl/error-pages.js';
import type { Page } from '../model.js';
import { type Scope, scopesOf } from '../rules/error-page.js';
import { isIndexFile } from '../rules/twins.js';
import { folderOf, pathOf } from '../rules/url.js';
import type { Comparisons } from '../store/comparisons.js';

interface Candidate extends Scope {
  pages: number;
  hasNews: boolean;
  samples: string[];
}

interface Trial {
  scope: Candidate;
  errorPage: ErrorPage;
  matching: number[];
  hasOthers: boolean;
}

const MOST_SCOPES = 20_000;
/** Made-up addresses cost requests: at most this many, and beyond the first 20 no more than one for ten pages. */
const MOST_DECOYS = 200;

/** The scopes that have a new or changed page, largest first. */
function candidates(context: Context, comparisons: Comparisons): Candidate[] {
  const scopes = new Map<string, Candidate>();
  let total = 0;
  for (const [, key, isNews] of comparisons.answering()) {
    total++;
    for (const scope of scopesOf(key, context.site.folder)) {
      let candidate = scopes.get(scope.name);
      if (!candidate) {
        if (scopes.size >= MOST_SCOPES) continue;
        candidate = { ...scope, pages: 0, hasNews: false, samples: [] };
        scopes.set(scope.name, candidate);
      }
      if (candidate.pages++ < 2) candidate.samples.push(key);
      candidate.hasNews ||= isNews === 1;
    }
  }
  return [...scopes.values()]
    .filter(({ kind, pages, hasNews }) => hasNews && (kind === 'root' || pages > 1))
    .sort(
      (one, other) =>
        Number(other.kind === 'root') - Number(one.kind === 'root') ||
        other.pages - one.pages ||
        (one.name < other.name ? -1 : 1),
    )
    .slice(0, Math.min(MOST_DECOYS, 20 + total / 10));
}

/** An error page that visitors are redirected to is one only as long as no page links to it. */
function isOnlyRedirectedTo({ pages }: Context, page: Page): boolean {
  const referrer = page.referrer === null ? undefined : pages.get(page.referrer);
  if (referrer?.reason !== 'redirect' || (folderOf(referrer.key) === referrer.key && page.key.startsWith(referrer.key)))
    return false;
  for (const { content } of pages.each('linking'))
    if (content?.kind === 'page' && !content.declared.refresh && content.links.includes(page.id)) return false;
  return true;
}

/** The pages of a trial that are errors. */
function verdict(context: Context, { scope, errorPage, matching, hasOthers }: Trial): Page[] {
  const { pages, before } = context;
  const found = matching.map((id) => pages.get(id) as Page);
  const { redirectsTo } = errorPage;
  const targets = found.filter(({ key }) => redirectsTo !== undefined && pathOf(key) === pathOf(redirectsTo));
  const isLinked = targets.length > 0 && !isOnlyRedirectedTo(context, targets[0] as Page);
  const errors = isLinked ? found.filter((page) => page !== targets[0]) : found;
  if (scope.kind === 'root' || redirectsTo !== undefined) return errors;
  // If every page is alike, the server ignores this part of the address, and they are duplicates.
  if (!hasOthers) return [];
  // A server may show a real record for ids that it does not know.
  if (errors.length === 1 && (scope.kind === 'id' || !errorPage.isEcho)) return [];
  return errors.filter(({ id, key, content }) => {
    const old = before?.get(id);
    return !(old?.reason === null && old.content?.id === content?.id) && !(scope.kind === 'folder' && isIndexFile(key));
  });
}

/** Leaves out the pages that look like what the server answers for a made-up address. */
export async function settleSoft404s(
  context: Context,
  comparisons: Comparisons,
  errorPages: ErrorPages,
): Promise<void> {
  const { pages, urls, facts, admission, site } = context;
  const trials = new Map<string, Trial>();
  const scopes = candidates(context, comparisons).filter(({ kind }) => kind === 'root' || !context.budget?.aborted);
  const answers = await Promise.all(scopes.map((scope) => errorPages.of(scope, scope.samples)));
  scopes.forEach((scope, i) => {
    const errorPage = answers[i];
    if (errorPage) trials.set(scope.name, { scope, errorPage, matching: [], hasOthers: false });
  });
  if (trials.size === 0) return;

  const homeText = pages.get(urls.idOf(facts.home))?.content?.textHash;
  for (const [id, key] of comparisons.answering()) {
    const own = scopesOf(key, site.folder).flatMap(({ name }) => trials.get(name) ?? []);
    const content =
      own.length > 0 && key !== facts.home && !admission.isAllowed(key) ? pages.get(id)?.content : undefined;
    if (!content) continue;
    for (const trial of own) {
      if (!(await trial.errorPage.matches(key, content))) trial.hasOthers = true;
      // A copy of the homepage is its duplicate.
      else if (content.textHash !== homeText) trial.matching.push(id);
    }
  }
  for (const trial of trials.values()) {
    for (const { id } of verdict(context, trial)) pages.judge(id, 'soft 404', trial.errorPage.decoy.key);
  }
}
