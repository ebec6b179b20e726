import type { Page } from '../../model.js';
import { failed, hasGrace } from '../../rules/page-state.js';
import type { Comparisons } from '../../store/comparisons.js';
import type { Known } from '../context.js';
import { LIST } from '../thresholds.js';
import { emptiedTogether } from './emptied.js';

/** What made-up addresses got on earlier nights too is the site's way to say 404. If it is new, a script has crashed. */
export const isUsual404 = ({ facts, startedAt }: Known, shape: number | undefined): boolean =>
  facts.errorPages.some(({ at, shapeHash }) => at !== startedAt && shapeHash === shape);

/** A page whose reply was an error after all. It stays listed while it has grace. */
export function asFailing({ before, trouble }: Known, page: Page, evidence: string): Page {
  const previous = before?.get(page.id);
  const visit = failed('error page', page.status, evidence, previous, page.checkedAt as number);
  return { ...page, ...visit, reason: hasGrace(previous, trouble.failures(page.id)) ? null : visit.reason };
}

/** Pages that used to differ and now all say the same ("Back soon", a database error) are failing, not duplicates. True if it found any. */
export function settleSharedErrors(context: Known, comparisons: Comparisons): boolean {
  const { pages, before, urls, facts, trouble, admission } = context;
  const home = urls.idOf(facts.home);
  let hasFound = false;
  function fail(id: number, hasHome: boolean, evidence = 'it shows a text that many pages have taken on'): void {
    const [page, previous] = [pages.get(id) as Page, before?.get(id)];
    // Another extractor may find one text in pages where the last found several. Then only a new title shows an error.
    const [now, was] = [page.content, previous?.content];
    if (was && now?.stamp !== was.stamp && now?.title === was.title) return;
    const [failing, errorShape] = [asFailing(context, page, evidence), now?.shapeHash];
    const isUsual = page.reason === 'soft 404' && !hasHome && isUsual404(context, errorShape);
    if ((isUsual && previous?.served.errorShape === undefined) || admission.isAllowed(page.key)) return;
    // A homepage that stays this way is the new homepage.
    if (id === home && failing.reason !== null) return;
    hasFound = true;
    // An error that has the page's own shape could not be told from its recovery.
    pages.put(errorShape === was?.shapeHash ? failing : { ...failing, served: { ...failing.served, errorShape } });
  }
  for (const column of ['text_hash', 'shape_hash'] as const)
    for (const [id, hasHome] of comparisons.converged(column, LIST.recurs, home)) fail(id, hasHome === 1);
  for (const id of trouble.stillInError(pages.run, before?.run ?? 0)) fail(id, false);

  const { ids = [], isWholeSite } = emptiedTogether(context) ?? {};
  for (const id of ids) {
    const { showsError } = (pages.get(id) as Page).served;
    // A page may really have become a stub, which is what it is if that outlasts the grace or the user says so.
    const isInDoubt = isWholeSite || hasGrace(before?.get(id), trouble.failures(id));
    if (showsError || (isInDoubt && !context.options.force))
      fail(id, true, 'it has lost its own content, as many pages have');
  }
  return hasFound;
}
