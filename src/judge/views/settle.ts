import { haveComparableFingerprints } from '../../rules/page-state.js';
import type { Comparisons } from '../../store/comparisons.js';
import { Ranking } from '../../store/ranking.js';
import type { Context } from '../context.js';
import { parametersOf } from '../site/addresses.js';
import { isExempt, leaveOut } from '../verdict.js';
import { caseOf } from './case.js';
import { Copies } from './copies.js';
import { staysListed, staysOut } from './earlier.js';
import { evidenceAgainst } from './evidence.js';
import { Families } from './families.js';
import { Idlers } from './idle.js';
import { type Own, ownContent } from './own.js';
import { Shown } from './shown.js';
import { Sizes } from './sizes.js';
import { settleSpares } from './spares.js';
import { BARE, CLEAR, REWRITTEN, type Read, SEARCH, Survey, VARIANT } from './survey.js';

const LAST_STEP = 1_023;

/** Lower goes first, and so stays where two pages show the same. Each test outweighs all that follow it. */
function rankOf(context: Context, survey: Survey, canonicals: Set<number>, own: Own): number {
  const { id, key, content } = own.page;
  const [base, pairs] = [survey.bases[id] as number, parametersOf(key)];
  const isControlled = survey.labels.hasOnlyControls(id);
  // "Re: Honey" leads to each answer of a thread, and names none of them.
  const isNameless = own.names.length === 0 || (isControlled && survey.is(id, REWRITTEN));
  const tests = [
    key !== context.facts.home,
    content.kind === 'page',
    !canonicals.has(id),
    context.before?.fateOf(id)?.reason !== null || !context.hasPublished,
    survey.is(id, BARE | SEARCH),
    survey.is(id, REWRITTEN) ||
      (survey.is(id, VARIANT) &&
        (survey.bases[base] !== 0 || pairs.length > parametersOf(context.urls.keyOf(base)).length + 1)),
    isNameless,
    isNameless && isControlled,
    isNameless && survey.is(id, VARIANT),
  ];
  const rank = tests.reduce((sum, test) => sum * 2 + Number(test), 0);
  // A pager adds a small number to its list's address, where a post's link adds a large one and a sort order a word.
  const step = base === 0 ? 0 : Number(/=(\d+)$/.exec(pairs.at(-1) ?? '')?.[1] ?? LAST_STEP);
  return (rank * 16 + Math.min(pairs.length, 15)) * (LAST_STEP + 1) + Math.min(step, LAST_STEP);
}

/** Lists each piece of content once: goes through the pages, best address first, and leaves out what adds nothing. */
export function settleViews(context: Context, comparisons: Comparisons): void {
  const { pages, db, urls } = context;
  const survey = new Survey(context, comparisons);
  const shown = new Shown(urls.lastId() + 1);
  const ranking = new Ranking(db);
  const canonicals = new Set(comparisons.canonicals());
  const scene = { context, survey, shown };
  const families = new Families(scene, comparisons.hollow());
  const idlers = new Idlers(scene, families);
  for (const page of pages.each('unjudged') as Generator<Read>) {
    if (page.reason !== null || !haveComparableFingerprints(page.content.stamp, context.stamp)) continue;
    const own = ownContent(context, survey, page);
    if (survey.is(page.id, CLEAR)) {
      shown.add(own, survey.records[page.id] as number);
      families.listed(own, true);
    } else ranking.add(page.id, page.key, rankOf(context, survey, canonicals, own));
  }

  const [copies, sizes] = [new Copies(context, survey, shown), new Sizes(context)];
  const isDue = new Uint8Array(urls.lastId() + 1).fill(1);
  // The first round lists what has text or a name of its own. The second judges the rest, and knows what lists are made of.
  for (const isLast of [false, true]) {
    for (const id of ranking.inOrder()) {
      if (!isDue[id]) continue;
      const page = pages.get(id) as Read;
      const own = ownContent(context, survey, page);
      const isFile = page.content.kind !== 'page';
      const stays = staysListed(context, page);
      const copy = copies.of(own, isLast, stays);
      const isSpared = isFile || isExempt(context, page.key) || canonicals.has(id) || stays;
      const trial = isSpared || copy.finding ? undefined : caseOf(scene, own, isLast);
      const finding = copy.finding ?? (trial && (staysOut(scene, own) ?? evidenceAgainst(scene, trial)));
      if (!isLast && (finding ? finding[0] !== 'duplicate' : copy.isInDoubt)) continue;
      isDue[id] = 0;
      if (finding && leaveOut(context, page, ...finding)) {
        if (finding[0] === 'duplicate') survey.replace(id, finding[2] as number);
        families.leftOut(id, finding[2], finding[0] === 'duplicate');
        continue;
      }
      copy.enter();
      families.listed(own, !trial || trial.isNamed);
      idlers.listed(own);
      // What a list may be made of: not another list, nor a sheet that only repeats.
      const isHollow =
        own.names.length === 0 &&
        own.links.length > 0 &&
        (own.weight === 0 || (survey.isSuspect(id, own.kind, page.yielded) && shown.overlapOf(own).fresh === 0));
      shown.add(own, survey.records[id] as number, (!isLast || own.links.length === 0) && !isHollow);
      sizes.add(page);
    }
  }
  sizes.settle();
  idlers.settle();
  settleSpares(scene, families);
  comparisons.followTwins();
  survey.close();
  shown.close();
}
