import { unescape as percentDecode } from 'node:querystring';
import { MAX_REDIRECTS } from '../../limits.js';
import type { Page } from '../../model.js';
import { failed, hasGrace } from '../../rules/page-state.js';
import { nameOf, pairsOf, pathOf } from '../../rules/url.js';
import { temporaryRedirects } from '../../store/detours.js';
import type { Context } from '../context.js';
import { LIST } from '../thresholds.js';

/** Whether a redirect's target says that the page `key` has failed, as /Oops.aspx?aspxerrorpath=/cart.aspx does. */
export function blames(target: string, key: string): boolean {
  const isBlame = (name: string, value: string): boolean =>
    // Where addresses are rewritten, an "error path" is the script's and not the page's.
    /errorpath$/i.test(name) || (/error/i.test(name) && percentDecode(value) === percentDecode(pathOf(key)));
  return pairsOf(target).some((pair) => isBlame(nameOf(pair), pair.slice(nameOf(pair).length + 1)));
}

interface Detour {
  id: number;
  /** The page on which its redirects end. */
  end: number;
}

/** The redirects that surely lead to an error page, and those of published pages that may, by the text that they end on. */
function findDetours({ db, pages, before, urls, facts, startedAt }: Context): { sure: Detour[]; likely: Detour[] } {
  const sure: Detour[] = [];
  const byText = new Map<number, Detour[]>();
  const known = new Set<number>();
  // What made-up addresses got on earlier nights too is the site's way to say 404.
  const notFound = new Set(facts.errorPages.flatMap(({ at, shapeHash }) => (at === startedAt ? [] : shapeHash)));
  for (const [id, target, isPublished] of temporaryRedirects(db, pages.run, before?.run)) {
    let end = pages.get(target);
    for (let hops = 0; end?.outcome === 'redirect' && hops < MAX_REDIRECTS; hops++) end = pages.get(end.target ?? 0);
    const detour = { id, end: end?.id ?? target };
    if (blames(urls.keyOf(target), urls.keyOf(id))) sure.push(detour);
    else if (isPublished && (end?.status ?? 0) >= 500 && !end?.content) sure.push(detour);
    else if (isPublished && end?.outcome === 'ok' && end.content?.kind === 'page' && end.key !== facts.home) {
      const { shapeHash } = end.content;
      const was = before?.get(end.id)?.reason;
      if (was === 'error page') known.add(shapeHash);
      // A page that is published or linked is one of the site's own, such as the list that sold items lead to.
      else if (was === null || end.hops === 0 || notFound.has(shapeHash)) continue;
      if (!byText.get(shapeHash)?.push(detour)) byText.set(shapeHash, [detour]);
    }
  }
  const likely = [...byText].flatMap(([text, some]) => (some.length >= LIST.recurs || known.has(text) ? some : []));
  return { sure, likely };
}

/** A page that is sent to an error page for the time being is failing, and has not moved. The error page is not listed. */
export function settleErrorRedirects(context: Context): void {
  const { pages, before, trouble, admission, facts } = context;
  const { sure, likely } = findDetours(context);
  function fail({ id, end }: Detour, isSure: boolean): void {
    const [page, previous] = [pages.get(id) as Page, before?.get(id)];
    const stays = hasGrace(previous, trouble.failures(id));
    const visit = failed(
      'error page',
      page.status,
      'it redirects to an error page',
      previous,
      page.checkedAt as number,
    );
    pages.put({ ...page, ...visit, reason: stays ? null : visit.reason });
    // A page that outlasts the grace may be the one into which the others were merged.
    const shown = stays || isSure ? pages.get(end) : undefined;
    if (shown?.reason === null && shown.key !== facts.home && !admission.isAllowed(shown.key))
      pages.judge(end, 'error page', 'failing pages redirect to it');
  }
  for (const detour of sure) fail(detour, true);
  for (const detour of likely) fail(detour, false);
}
