import { type Case, type Finding, pageAt, SAME_SHARE, type Scene, TEXT_LETTERS, WORD_LETTERS } from './case.js';
import { mayBeNews } from './lists.js';
import { type Own, ownContent } from './own.js';
import { shareIn } from './shares.js';
import { addsFigures, differInFigures } from './steady.js';
import { FEWEST_VOTES, ITEM, PASSAGE_LETTERS, type Read, VARIANT } from './survey.js';

/** The versions of one file have its title, and each is the home of some of its lines. */
const MOST_HOMES = 5;

const textOf = ({ text }: Own): number[] => text.map(({ hash }) => hash);

function hasSameText({ context, survey }: Scene, page: Case, other: Read): boolean {
  const hasText = page.known - page.titleLetters >= WORD_LETTERS * 3;
  if (hasText) return shareIn(textOf(ownContent(context, survey, other)), page.page.content.phrases) >= SAME_SHARE;
  const isRecord = page.isNumbered && !survey.is(page.page.id, VARIANT);
  return !isRecord && shareIn(textOf(page), other.content.phrases) === 1;
}

function listsOthers(scene: Scene, page: Case, other: Read, isLong: boolean): boolean {
  const { survey } = scene;
  const theirs = new Set([other.id, ...Array.from(other.content.links, (link) => survey.targetOf(link))]);
  const others = page.items.filter((item) => !theirs.has(item) && mayBeNews(scene, page, item));
  // A long text has a few controls that carry its address along. A list's entries have labels of their own.
  const hasOwnLabels = page.labels.length > 1 && shareIn(page.labels, other.content.phrases) < SAME_SHARE;
  const areControls = others.length <= FEWEST_VOTES && !hasOwnLabels && !others.some((item) => survey.is(item, ITEM));
  return !(isLong && areControls) && others.length * 2 >= Math.max(1, page.items.length);
}

function showsAllOf(scene: Scene, page: Case, other: Read): boolean {
  // Beside a long text, a line more with a number is a date or a version.
  const isLong = page.known >= PASSAGE_LETTERS * 2;
  return (
    hasSameText(scene, page, other) &&
    !(isLong ? differInFigures : addsFigures)(scene.context, page.page, other) &&
    !listsOthers(scene, page, other, isLong)
  );
}

/** A listed page has its title, which is not the homepage's, and its text. */
export function asNamesake(scene: Scene, page: Case): Finding | undefined {
  const { context, shown } = scene;
  const { title } = page.page.content;
  const first =
    page.title.length > 0 && page.freshWords < WORD_LETTERS && page.fresh < TEXT_LETTERS ? shown.pageTitled(title) : 0;
  if (first === 0 || context.urls.keyOf(first) === context.facts.home) return undefined;
  const homes = [...new Set([first, ...textOf(page).map((hash) => shown.homeOf(hash))])].filter((id) => id > 0);
  const twin = homes.slice(0, MOST_HOMES).find((id) => {
    const other = pageAt(scene, id);
    return other.content.title === title && showsAllOf(scene, page, other);
  });
  return twin ? ['view', 'the same title and text', twin] : undefined;
}
