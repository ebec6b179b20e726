import { pathOf } from '../../rules/url.js';
import { parametersOf } from '../site/addresses.js';
import {
  type Case,
  type Finding,
  hasOwnFigures,
  hasTitleOf,
  pageAt,
  SAME_SHARE,
  type Scene,
  TEXT_LETTERS,
  WORD_LETTERS,
} from './case.js';
import { listsNews, mayBeNews, scopeOf } from './lists.js';
import { differInFigures } from './steady.js';
import { BARE, PASSAGE_LETTERS, REWRITTEN, type Read, SENTENCE_LETTERS } from './survey.js';

const STRIPPED = "the same text without the site's layout";

/** A thread that an index names has a plainer layout than its many messages, which lie behind it. It is no copy of theirs. */
function mayBeStripped(scene: Scene, { id, depth }: Read, original: number): boolean {
  const isInFront = depth !== null && depth < (pageAt(scene, original).depth ?? 0) && scene.survey.labels.isNamed(id);
  return !isInFront && !scene.survey.is(original, BARE);
}

/** A list without the site's layout, which has the name of a listed page and links to it. */
export function asStrippedList(scene: Scene, { isBare, freshSentences, names, page }: Case): Finding | undefined {
  const { survey, shown } = scene;
  if (!isBare || freshSentences >= SENTENCE_LETTERS * 2) return undefined;
  const linked = new Set(Array.from(page.content.links, (id) => survey.targetOf(id)));
  const namesake = names
    .map((name) => shown.pageHeaded(name))
    .find((id) => linked.has(id) && mayBeStripped(scene, page, id));
  return namesake ? ['view', STRIPPED, namesake] : undefined;
}

/** Page 1 of a list leads to entry 1 among others, and `?page=2` has nothing to do with `?colour=2`. */
function sharesIdByChance({ context, survey }: Scene, { page, kind }: Case, other: Read): boolean {
  const { model, urls } = context;
  if (pathOf(page.key) === pathOf(other.key))
    return !parametersOf(page.key).some((pair) => parametersOf(other.key).includes(pair));
  const isSibling = (id: number): boolean => id !== page.id && model.kindOf(urls.keyOf(id)) === kind;
  return page.yielded && survey.isYielding(kind) && other.content.links.filter(isSibling).length > 1;
}

/** A form or a pop-up about a listed page, under that page's id. */
export function asSatellite(scene: Scene, page: Case): Finding | undefined {
  const { survey, shown } = scene;
  const { id } = page.page;
  const { subjects, records } = survey;
  if (records[id] === 0 || page.freshParagraphs >= PASSAGE_LETTERS || page.freshBody >= TEXT_LETTERS) return undefined;
  // A short page may have its id in common with its own history. A form's words stand behind a control.
  if (page.freshText > 0 && !page.isSuspect && !page.isBare && !survey.labels.hasOnlyControls(id)) return undefined;
  const isOtherKind = (other: number): boolean =>
    shown.has(other) && scene.context.model.kindOf(scene.context.urls.keyOf(other)) !== page.kind;
  const isEmpty = page.freshWords < WORD_LETTERS;
  const namesakes = isEmpty
    ? [page.home, ...page.links, page.isBare && !page.page.yielded ? shown.recordOf(records[id] as number) : 0]
    : [];
  const subject = [
    survey.targetOf(subjects[id] as number),
    ...(subjects[id] !== 0 && page.freshWords < TEXT_LETTERS && records[page.home] === records[id] ? [page.home] : []),
    ...namesakes.filter((other) => records[other] === records[id]),
  ].find((other) => isOtherKind(other) && !sharesIdByChance(scene, page, pageAt(scene, other)));
  // An album may have its artist's id, and lists its own tracks.
  const listsMore = page.items.filter((item) => shown.listerOf(item) === 0 && item !== subject).length > 1;
  if (subject === undefined || listsMore) return undefined;
  const isCopy = page.isBare && page.known >= shown.weightOf(subject) * SAME_SHARE;
  return ['view', isCopy ? STRIPPED : 'a form, a pop-up or a copy about that page', subject];
}

/** For a page that repeats a listed text. */
export function asRepeat(scene: Scene, page: Case): Finding | undefined {
  const { survey, shown } = scene;
  const { home, isSuspect, hasOwnHeading, kind } = page;
  const isYielding = survey.isYielding(kind);
  const enough = page.isBare || (isSuspect && !isYielding) ? PASSAGE_LETTERS : TEXT_LETTERS;
  if (page.freshSentences >= enough) return undefined;
  const other = pageAt(scene, home);
  const share = page.weight / shown.weightOf(home);
  const isStripped = page.isBare && mayBeStripped(scene, page.page, home);
  const isOtherKind = scene.context.model.kindOf(other.key) !== kind;

  if (share < SAME_SHARE) {
    // An answer may quote all of a message, under its title.
    const isPart =
      ((isSuspect || isOtherKind) && hasTitleOf(scene, page, home)) ||
      (isSuspect && (isStripped || !isYielding || (survey.is(page.page.id, REWRITTEN) && !hasOwnHeading)));
    return isPart ? ['view', 'a part of that page', home] : undefined;
  }
  if (isStripped) return ['view', STRIPPED, home];
  if (share > 1 / SAME_SHARE)
    return isSuspect && !listsNews(scene, page) ? ['view', 'its entries stand on listed pages', home] : undefined;
  // The pages of a list share its introduction.
  const news = page.items.filter(
    (item) =>
      mayBeNews(scene, page, item) &&
      !other.content.links.includes(item) &&
      shown.listerOf(item, scopeOf(scene, page)) === 0,
  );
  if (
    news.length > 0 &&
    (pathOf(other.key) === pathOf(page.page.key) || !isSuspect) &&
    news.length * 2 >= page.items.length
  )
    return undefined;
  if (
    (isSuspect && !(isYielding && page.page.yielded && !survey.is(page.page.id, REWRITTEN))) ||
    (isOtherKind && survey.isEndless(kind) && !hasOwnHeading)
  )
    return hasOwnFigures(scene, page, other) ? undefined : ['view', 'the same text', home];
  if (hasOwnHeading) return undefined;
  if (isOtherKind) {
    const isLonger = pathOf(other.key).length > 1 && page.page.key.startsWith(other.key);
    const isView = isLonger || (!page.isNumbered && hasTitleOf(scene, page, home));
    return isView && !hasOwnFigures(scene, page, other) ? ['view', 'the same text', home] : undefined;
  }
  if (page.isNumbered) return undefined;
  // Two records may share their text. Two addresses that share an id, or a title and every number, are one record.
  const sharesId = parametersOf(page.page.key).some(
    (pair) => /=.*\d/.test(pair) && parametersOf(other.key).includes(pair),
  );
  const isSameRecord =
    sharesId || (page.title.length > 0 && page.fresh === 0 && !differInFigures(scene.context, page.page, other));
  return isSameRecord && page.page.content.title === other.content.title
    ? ['view', 'the same record under another address', home]
    : undefined;
}
