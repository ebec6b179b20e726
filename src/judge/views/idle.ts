import { type Case, pageAt, SAME_SHARE, type Scene, TEXT_LETTERS, WORD_LETTERS } from './case.js';
import { listsNews } from './lists.js';
import { type Own, ownContent } from './own.js';
import { PASSAGE_LETTERS } from './survey.js';

/** Signs that a listed page adds nothing. None is enough to leave it out: its family decides. */

const ownOf = (scene: Scene, id: number): Own => ownContent(scene.context, scene.survey, pageAt(scene, id));

/** Whether some of a page's links lead elsewhere than to its neighbours and the folders above it. */
export function hasEntries({ context: { urls, model } }: Scene, { page, kind }: Own, links: number[]): boolean {
  return links.some((item) => !page.key.startsWith(urls.keyOf(item)) && model.kindOf(urls.keyOf(item)) !== kind);
}

/** It has no text, or another page is the narrowest home of its text, and it is no list. */
export function addsNothing(scene: Scene, page: Case): boolean {
  const { known, freshText, freshBody, items, isSuspect } = page;
  const { id, yielded } = page.page;
  if (known < TEXT_LETTERS) {
    if (freshText > 0 || freshBody >= WORD_LETTERS || ((yielded || page.isNumbered) && !isSuspect)) return false;
    const isControlled = scene.survey.labels.hasOnlyControls(id) && page.names.length === 0;
    return (items.length <= 1 || isSuspect || isControlled) && !listsNews(scene, page);
  }
  const most = Math.max(freshText, freshBody);
  if (freshText >= PASSAGE_LETTERS || (most * 2 > known && (most >= TEXT_LETTERS || (freshBody > 0 && !isSuspect))))
    return false;
  const home = ownOf(scene, page.home);
  // A post is its title's home, though the month that has no other post is no longer.
  if (page.title.some((part) => home.headings.includes(part) && !home.title.includes(part))) return false;
  const isList = page.knownAtHome < known * SAME_SHARE && items.length > 1;
  return !isList || (isSuspect && !listsNews(scene, page));
}

/** For one post without a heading of its own: the only page that links to it, if that has a name and shows the post. Else zero. */
export function threadOf(scene: Scene, { page: { id }, text, headings }: Case): number {
  const { survey, shown } = scene;
  const carrier = survey.targetOf(survey.labels.onlyCarrierOf(id));
  if (headings.length > 0 || !shown.has(carrier)) return 0;
  const thread = ownOf(scene, carrier);
  const shows = new Set(thread.page.content.phrases);
  const more = text.reduce(
    (sum, { hash, letters, isCaption }) => sum + (isCaption || shows.has(hash) ? 0 : letters),
    0,
  );
  const hasText = text.some(({ hash, isCaption }) => !isCaption && shows.has(hash));
  return thread.names.length > 0 && thread.page.key !== scene.context.facts.home && hasText && more < WORD_LETTERS * 3
    ? carrier
    : 0;
}
