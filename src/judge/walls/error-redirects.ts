import { unescape as percentDecode } from 'node:querystring';
import { MAX_REDIRECTS } from '../../limits.js';
import type { Page } from '../../model.js';
import { groupBy } from '../../rules/groups.js';
import { nameOf, pairsOf, pathOf } from '../../rules/url.js';
import { temporaryRedirects } from '../../store/detours.js';
import type { Pages } from '../../store/pages.js';
import type { Known } from '../context.js';
import { LIST } from '../thresholds.js';
import { asFailing, isUsual404 } from './shared-errors.js';

/** Whether a redirect's target says that the page `key` has failed, as /Oops.aspx?aspxerrorpath=/cart.aspx does. */
export function blames(target: string, key: string): boolean {
  const isBlame = (name: string, value: string): boolean =>
    // Where addresses are rewritten, an "error path" is the script's and not the page's.
    /errorpath$/i.test(name) || (/error/i.test(name) && percentDecode(value) === percentDecode(pathOf(key)));
  return pairsOf(target).some((pair) => isBlame(nameOf(pair), pair.slice(nameOf(pair).length + 1)));
}

export function endOfRedirects(pages: Pages, id: number): number {
  let end = id;
  for (let hops = 0; hops < MAX_REDIRECTS && pages.fateOf(end)?.reason === 'redirect'; hops++)
    end = pages.get(end)?.target ?? 0;
  return end;
}

/** A page that is sent to an error page for the time being is failing, and has not moved. The error page is not listed. */
export function settleErrorRedirects(context: Known): void {
  const { db, pages, before, urls, facts, admission } = context;
  // `text` is the shape of what a published page's redirects end on, if that may be an error. Without one, it surely is.
  const detours = temporaryRedirects(db, pages.run, before?.run).flatMap(([id, target, isPublished]) => {
    const end = pages.get(endOfRedirects(pages, target));
    const detour = { id, end: end?.id ?? target, text: undefined as number | undefined, isKnown: true };
    if (blames(urls.keyOf(target), urls.keyOf(id)) || (isPublished && (end?.status ?? 0) >= 500 && !end?.content))
      return detour;
    if (!isPublished || end?.outcome !== 'ok' || end.content?.kind !== 'page' || end.key === facts.home) return [];
    const [text, was] = [end.content.shapeHash, before?.get(end.id)?.reason];
    // A page that is published or linked is one of the site's own, such as the list that sold items lead to.
    const isOwn = was === null || end.hops === 0 || isUsual404(context, text);
    return was === 'error page' || !isOwn ? { ...detour, text, isKnown: was === 'error page' } : [];
  });
  for (const alike of groupBy(detours, ({ text }) => text ?? 'sure').values())
    for (const { id, end, text } of alike.length >= LIST.recurs || alike.some(({ isKnown }) => isKnown) ? alike : []) {
      const page = asFailing(context, pages.get(id) as Page, 'it redirects to an error page');
      pages.put(page);
      // A page that outlasts the grace may be the one into which the others were merged.
      const shown = page.reason === null || text === undefined ? pages.get(end) : undefined;
      if (shown?.reason === null && !admission.isExempt(shown.key))
        pages.judge(end, 'error page', 'failing pages redirect to it');
    }
}
