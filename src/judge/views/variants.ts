import { type Case, type Finding, pageAt, SAME_SHARE, type Scene, TEXT_LETTERS, WORD_LETTERS } from './case.js';
import { ownContent } from './own.js';
import { hashesIn, shareIn } from './shares.js';
import { PASSAGE_LETTERS, VARIANT } from './survey.js';

/** A list and one of its records differ in all of a layout that has fewer places. */
const FEWEST_PLACES = 4;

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
export function asViewOfView(scene: Scene, { page, freshSentences }: Case): Finding | undefined {
  if (page.yielded || freshSentences >= TEXT_LETTERS || !scene.survey.is(page.id, VARIANT)) return undefined;
  const { reason, detail, target } = pageAt(scene, scene.survey.bases[page.id] as number);
  return reason === 'view' && target !== page.id ? ['view', detail ?? '', target] : undefined;
}

/** Its address is another page's with more in it, and it shows that page's words in other markup. */
export function asOtherSkin(scene: Scene, page: Case): Finding | undefined {
  const { id, content } = page.page;
  if (!scene.survey.is(id, VARIANT) || page.freshSentences >= PASSAGE_LETTERS || page.freshBody >= WORD_LETTERS)
    return undefined;
  const base = pageAt(scene, scene.survey.bases[id] as number);
  const places = hashesIn(base.content.places);
  if (places.length < FEWEST_PLACES) return undefined;
  const isOtherMarkup = shareIn(places, content.places) < SAME_SHARE;
  if (!isOtherMarkup && !scene.survey.template.lacksPlaceOf(content, base.content)) return undefined;
  const { text, labels } = ownContent(scene.context, scene.survey, base);
  // A skin that changes only the head or the foot keeps every word.
  const isSkin =
    shareIn([...text.map(({ hash }) => hash), ...labels], content.phrases) >= (isOtherMarkup ? SAME_SHARE : 1);
  return isSkin ? ['view', 'the same page in another layout', base.id] : undefined;
}
