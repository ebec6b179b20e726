import type { Reader } from '../../extract/read.js';
import { isDated } from '../../rules/dated.js';
import { groupBy } from '../../rules/groups.js';
import { pathOf } from '../../rules/url.js';
import type { Comparisons } from '../../store/comparisons.js';
import type { Known } from '../context.js';
import type { Probe } from '../probe.js';
import { isSearch } from '../site/address.js';
import type { Survey } from '../site/survey.js';
import { SOFT_404 } from '../thresholds.js';
import { decoyFor, reachOf, type Scope, scopesOf } from './decoys.js';
import { type ErrorPage, errorPageOf } from './error-pages.js';
import { errorsOf, type Trial } from './verdict.js';

/** `listed` counts its listed pages: a scope without any is one of views, which show their page for any id. */
type Candidate = Trial['scope'] & { pages: number; listed: number; hasNews: boolean; samples: string[] };
type Answer = ErrorPage | 'unknown' | undefined;

const MOST = { samples: 8, scopes: 20_000, remembered: 500, hops: 5 };

/** The scopes that have a new or changed page, the site's own first and then the largest. */
function candidates({ facts, site }: Known, comparisons: Comparisons, survey: Survey): Candidate[] {
  const scopes = new Map<string, Candidate>();
  let total = 0;
  for (const [id, key, isNews] of comparisons.answering()) {
    total++;
    for (const { kind, name } of scopesOf(key, site.folder)) {
      if ((kind === 'id' && isDated(key)) || (scopes.size >= MOST.scopes && !scopes.has(name))) continue;
      const isUnasked = facts.unasked?.includes(name) === true;
      const scope = scopes.get(name) ?? { kind, name, isUnasked, pages: 0, listed: 0, hasNews: isUnasked, samples: [] };
      scopes.set(name, scope);
      if (scope.pages++ < MOST.samples) scope.samples.push(key);
      scope.hasNews ||= isNews === 1;
      scope.listed += Number(survey.listed.has(id));
    }
  }
  const isInner = ({ kind }: Scope): number => Number(kind !== 'root');
  return [...scopes.values()]
    .filter((one) => one.hasNews && (one.name === `${site.folder}*` || one.listed > isInner(one)))
    .sort((one, other) => isInner(one) - isInner(other) || other.pages - one.pages || (one.name < other.name ? -1 : 1))
    .slice(0, Math.min(SOFT_404.mostDecoys, 20 + total / 10));
}

/** Undefined where the server answers a made-up address as it should, or where none may be asked for. */
async function ask(context: Known, scope: Candidate, probe: Probe, reader: Reader): Promise<Answer> {
  const { admission, model, facts, startedAt } = context;
  const decoy = decoyFor(scope, scope.samples);
  let key = isSearch(decoy.key, model.searchFields, decoy.token) ? undefined : decoy.key;
  for (let hops = 0; key !== undefined && hops < MOST.hops && admission.mayProbe(key); hops++) {
    const finding = await probe.ask(key);
    if (finding.is === 'unknown') return 'unknown';
    if (finding.is === 'page' && finding.reading.kind === 'page' && finding.reading.declared.refresh === undefined) {
      const { shapeHash } = finding.reading;
      if (!facts.errorPages.some((known) => known.shapeHash === shapeHash))
        facts.errorPages = [...facts.errorPages, { at: startedAt, shapeHash }].slice(-MOST.remembered);
      return errorPageOf({ ...finding, decoy, key }, probe, reader);
    }
    key = finding.is === 'absent' ? finding.target : finding.reading.declared.refresh;
  }
  return undefined;
}

/** Holds each page against the error pages of its scopes. */
async function compare(context: Known, comparisons: Comparisons, trials: Trial[]): Promise<void> {
  const { pages, urls, facts, site, admission } = context;
  const byReach = groupBy(trials, ({ scope }) => reachOf(scope));
  // The page that a script sends visitors to lies outside its scope.
  const byTarget = groupBy(trials, ({ errorPage }) => errorPage.redirectsTo && pathOf(errorPage.redirectsTo));
  const homeText = pages.get(urls.idOf(facts.home))?.content?.textHash;
  for (const [id, key] of comparisons.answering()) {
    const inReach = scopesOf(key, site.folder).flatMap((scope) => byReach.get(reachOf(scope)) ?? []);
    const own = new Set(inReach.concat(byTarget.get(pathOf(key)) ?? []));
    const content = own.size > 0 && !admission.isExempt(key) ? pages.get(id)?.content : undefined;
    if (!content) continue;
    for (const trial of own)
      if (await trial.errorPage.matches(key, content)) {
        // A copy of the homepage is its duplicate.
        if (content.textHash !== homeText) trial.matching.push(id);
      } else if (trial.others++ === 0) trial.other = content;
  }
}

/** Gives a step that leaves out the pages which look like the answer for a made-up address. It tells whether it found any. */
export function soft404Judge(context: Known, probe: Probe, reader: Reader) {
  const { pages, facts } = context;
  const answers = new Map<string, Answer>();
  return async (comparisons: Comparisons, survey: Survey): Promise<boolean> => {
    const scopes = comparisons.hasNews() || facts.unasked ? candidates(context, comparisons, survey) : [];
    const fresh = scopes.filter(({ name }) => !answers.has(name));
    await Promise.all(fresh.map(async (scope) => answers.set(scope.name, await ask(context, scope, probe, reader))));
    const unasked = scopes.flatMap(({ name }) => (answers.get(name) === 'unknown' ? name : []));
    facts.unasked = unasked.length > 0 ? unasked : undefined;
    const trials = scopes.flatMap((scope): Trial[] => {
      const errorPage = answers.get(scope.name);
      return typeof errorPage === 'object' ? [{ scope, errorPage, matching: [], others: 0 }] : [];
    });
    if (trials.length > 0) await compare(context, comparisons, trials);
    let hasFound = false;
    for (const trial of trials)
      for (const { id, reason } of await errorsOf(context, probe, trial)) {
        hasFound ||= reason !== 'soft 404';
        pages.judge(id, 'soft 404', trial.errorPage.decoy.key);
      }
    return hasFound;
  };
}
