import { folderOf, pathOf } from '../../rules/url.js';
import { hasDate, parametersOf } from '../site/addresses.js';
import { type Case, type Finding, hasOwnFigures, kindName, pageAt, type Scene } from './case.js';
import { type Own, ownContent } from './own.js';
import { BARE, REWRITTEN, SEARCH, VARIANT } from './survey.js';

/** A further page of a list is held against the other pages of its script, and any other list against all. */
export function scopeOf(scene: Scene, { page: { id, key, yielded, referrer }, kind }: Case): string | undefined {
  const { survey } = scene;
  const base = survey.bases[id] as number;
  // `/blog/` and `/blog/page/2/` lead to `/blog/page/3/`. A number at the end of an address from elsewhere is a record's.
  const isNear = (): boolean =>
    key.includes('?') ||
    key.startsWith(folderOf(pathOf(scene.context.urls.keyOf(referrer ?? id))).replace(/\d+\/$/, ''));
  const isPager = /\d\/?$|\d\.\w+$/.test(key) && (base === 0 ? yielded && isNear() : scene.shown.listsAny(base));
  // The weeks of a calendar list what its months do.
  if (survey.isEndless(kind) && hasDate(key)) return undefined;
  return isPager && !survey.is(id, SEARCH | BARE) ? key : undefined;
}

/** A list has nothing new in a link to the page that it repeats or varies, or in one that only carries its parameter along. */
export function mayBeNews({ survey, context: { urls } }: Scene, { home, page }: Case, item: number): boolean {
  if (item === home || item === survey.bases[page.id] || survey.is(item, REWRITTEN)) return false;
  if (!survey.is(item, VARIANT)) return true;
  const base = parametersOf(urls.keyOf(survey.bases[item] as number));
  return !parametersOf(urls.keyOf(item)).every((pair) => base.includes(pair) || parametersOf(page.key).includes(pair));
}

export function listsNews(scene: Scene, page: Case): boolean {
  const scope = scopeOf(scene, page);
  return page.items.some(
    (item) => mayBeNews(scene, page, item) && [0, page.page.id].includes(scene.shown.listerOf(item, scope)),
  );
}

/** For a page without text of its own. */
export function asList(scene: Scene, page: Case): Finding | undefined {
  const { survey } = scene;
  const { items, kind, isNumbered, isSuspect } = page;
  const { id, yielded, content } = page.page;
  const base = survey.bases[id] === 0 ? undefined : pageAt(scene, survey.bases[id] as number);
  const hasOnlyNotices = page.isBare && page.fresh + page.known === 0 && page.weight > 0;
  if (hasOnlyNotices && !isNumbered && !survey.isYielding(kind) && items.length <= 1)
    return ['blank', "it has neither the site's layout nor a text of its own", null];
  if (items.length > 0) {
    if (!(isSuspect || page.isBare) || listsNews(scene, page)) return undefined;
    // A ranking of another year has that year in its heading, and no word more.
    const isYearbook = base && isNumbered && !survey.isCut(kind) && content.textHash !== base.content.textHash;
    if (isYearbook && page.words === ownContent(scene.context, survey, base).words) return undefined;
    const lister = scene.shown.listerOf(items[0] as number, scopeOf(scene, page)) || page.home;
    return ['view', 'another order or choice of the same entries', lister || null];
  }
  if (yielded && (!isSuspect || isNumbered || (survey.isYielding(kind) && !survey.is(id, REWRITTEN)))) return undefined;
  if ((base && hasOwnFigures(scene, page, base)) || (!isSuspect && !survey.isRich(kind))) return undefined;
  const name = kindName(scene, page.page);
  return survey.isEndless(kind) ? ['trap', name, null] : ['blank', `${name} has nothing of its own here`, null];
}

/** Whether some of a page's links lead elsewhere than to its neighbours and the folders above it. */
export function hasEntries({ context: { urls, model } }: Scene, { page, kind }: Own, links: number[]): boolean {
  return links.some((item) => !page.key.startsWith(urls.keyOf(item)) && model.kindOf(urls.keyOf(item)) !== kind);
}
