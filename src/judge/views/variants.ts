import { type Case, type Finding, pageAt, SAME_SHARE, type Scene, TEXT_LETTERS, WORD_LETTERS } from './case.js';
import { mayBeNews } from './lists.js';
import { ownContent } from './own.js';
import { addsFigures, differInFigures } from './steady.js';
import { FEWEST_VOTES, ITEM, PASSAGE_LETTERS, type Read, VARIANT } from './survey.js';

/** The versions of one file have its title, and each is the home of some of its lines. */
const MOST_HOMES = 5;

function showsAllOf(scene: Scene, page: Case, other: Read): boolean {
  const { context, survey } = scene;
  const hasText = page.known - page.titleLetters >= WORD_LETTERS * 3;
  const theirText = ownContent(context, survey, other).text.map(({ hash }) => hash);
  const isAlike = shareIn(theirText, page.page.content.phrases) >= SAME_SHARE;
  const isOnOther =
    shareIn(
      page.text.map(({ hash }) => hash),
      other.content.phrases,
    ) === 1;
  if (!hasText && (!isOnOther || (page.isNumbered && !survey.is(page.page.id, VARIANT)))) return false;
  const isLong = page.known >= PASSAGE_LETTERS * 2;
  if ((hasText && !isAlike) || (isLong ? differInFigures : addsFigures)(context, page.page, other)) return false;
  const theirs = new Set([other.id, ...Array.from(other.content.links, (link) => survey.targetOf(link))]);
  const others = page.items.filter((item) => !theirs.has(item) && mayBeNews(scene, page, item));
  // A long text has a few controls that carry its address along. A list's entries have labels of their own.
  const hasOwnLabels = shareIn(page.labels, other.content.phrases) < SAME_SHARE && page.labels.length > 1;
  if (isLong && others.length <= FEWEST_VOTES && !hasOwnLabels && !others.some((item) => survey.is(item, ITEM)))
    return true;
  return others.length * 2 < Math.max(1, page.items.length);
}

/** A listed page has its title, which is not the homepage's, and its text. */
export function asNamesake(scene: Scene, page: Case): Finding | undefined {
  const { context, shown } = scene;
  const { title } = page.page.content;
  const first =
    page.title.length > 0 && page.freshWords < WORD_LETTERS && page.fresh < TEXT_LETTERS ? shown.pageTitled(title) : 0;
  if (first === 0 || context.urls.keyOf(first) === context.facts.home) return undefined;
  const homes = [...new Set([first, ...page.text.map(({ hash }) => shown.homeOf(hash))])].filter((id) => id > 0);
  const twin = homes.slice(0, MOST_HOMES).find((id) => {
    const other = pageAt(scene, id);
    return other.content.title === title && showsAllOf(scene, page, other);
  });
  return twin ? ['view', 'the same title and text', twin] : undefined;
}

/** Only a second address of a listed page links to it, and it has nothing but a link back: "Redirected from". */
export function asPointer(
  { survey, shown }: Scene,
  { page, links, freshText, freshWords, weight }: Case,
): Finding | undefined {
  const carrier = survey.labels.onlyCarrierOf(page.id);
  const twin = survey.targetOf(carrier);
  const isEmpty = freshText === 0 && freshWords < TEXT_LETTERS && weight < PASSAGE_LETTERS;
  if (!isEmpty || twin === carrier || !shown.has(twin) || !links.includes(twin)) return undefined;
  return links.some((id) => id !== twin && shown.has(id)) ? undefined : ['view', 'a pointer to that page', twin];
}

/** It brought nothing new, and varies a page that is a view itself. */
export function asViewOfView({ context, survey }: Scene, { page, freshSentences }: Case): Finding | undefined {
  if (page.yielded || freshSentences >= TEXT_LETTERS || !survey.is(page.id, VARIANT)) return undefined;
  const { reason, detail, target } = context.pages.get(survey.bases[page.id] as number) as Read;
  return reason === 'view' && target !== page.id ? ['view', detail ?? '', target] : undefined;
}

const everyOther = (numbers: Int32Array): number[] => [...new Set(numbers.filter((_, i) => i % 2 === 0))];

function shareIn(numbers: number[], others: Int32Array): number {
  const theirs = new Set(everyOther(others));
  return numbers.filter((number) => theirs.has(number)).length / Math.max(numbers.length, 1);
}

/** Its address is another page's with more in it, and it shows that page's words in other markup. */
export function asOtherSkin(scene: Scene, page: Case): Finding | undefined {
  const { id, content } = page.page;
  if (!scene.survey.is(id, VARIANT) || page.freshSentences >= PASSAGE_LETTERS || page.freshBody >= WORD_LETTERS)
    return undefined;
  const base: Read = pageAt(scene, scene.survey.bases[id] as number);
  if (shareIn(everyOther(base.content.places), content.places) >= SAME_SHARE) return undefined;
  const { text, labels } = ownContent(scene.context, scene.survey, base);
  const isSkin = shareIn([...text.map(({ hash }) => hash), ...labels], content.phrases) >= SAME_SHARE;
  return isSkin ? ['view', 'the same page in another layout', base.id] : undefined;
}
