import { type Case, type Finding, pageAt, SAME_SHARE, type Scene, TEXT_LETTERS, WORD_LETTERS } from './case.js';
import { mayBeNews } from './lists.js';
import { type Own, ownContent } from './own.js';
import { shareIn } from './shares.js';
import { addsFigures, differInFigures } from './steady.js';
import { FEWEST_VOTES, ITEM, PASSAGE_LETTERS, type Read, VARIANT } from './survey.js';

/** The versions of one file have its title, and each is the home of some of its lines. */
const MOST_HOMES = 5;

const textOf = ({ text }: Own): number[] => text.map(({ hash }) => hash);

const isLong = ({ known }: Case): boolean => known >= PASSAGE_LETTERS * 2;

function hasSameText({ context, survey }: Scene, page: Case, other: Read): boolean {
  const hasText = page.known - page.titleLetters >= WORD_LETTERS * 3;
  if (hasText) return shareIn(textOf(ownContent(context, survey, other)), page.page.content.phrases) >= SAME_SHARE;
  const isRecord = page.isNumbered && !survey.is(page.page.id, VARIANT);
  return !isRecord && shareIn(textOf(page), other.content.phrases) === 1;
}

function listsOthers(scene: Scene, page: Case, other: Read): boolean {
  const { survey } = scene;
  const theirs = new Set([other.id, ...Array.from(other.content.links, (link) => survey.targetOf(link))]);
  const others = page.items.filter((item) => !theirs.has(item) && mayBeNews(scene, page, item));
  // A long text has a few controls that carry its address along. A list's entries have labels of their own.
  const hasOwnLabels = page.labels.length > 1 && shareIn(page.labels, other.content.phrases) < SAME_SHARE;
  const areControls = others.length <= FEWEST_VOTES && !hasOwnLabels && !others.some((item) => survey.is(item, ITEM));
  return !(isLong(page) && areControls) && others.length * 2 >= Math.max(1, page.items.length);
}

function showsAllOf(scene: Scene, page: Case, other: Read): boolean {
  // Beside a long text, a line more with a number is a date or a version.
  return (
    hasSameText(scene, page, other) &&
    !(isLong(page) ? differInFigures : addsFigures)(scene.context, page.page, other) &&
    !listsOthers(scene, page, other)
  );
}

/** A listed page has its text, and its title, which is not the homepage's. With a long text, a part of its address will do. */
export function asNamesake(scene: Scene, page: Case): Finding | undefined {
  const { context, survey, shown } = scene;
  const { id, content } = page.page;
  if (page.freshWords >= WORD_LETTERS || page.fresh >= TEXT_LETTERS) return undefined;
  const isListed = (other: number): boolean => shown.has(other) && context.urls.keyOf(other) !== context.facts.home;
  const first = shown.pageTitled(content.title);
  const homes = isListed(first) ? [...new Set([first, ...textOf(page).map((hash) => shown.homeOf(hash))])] : [];
  const twin = homes
    .filter((home) => home > 0)
    .slice(0, MOST_HOMES)
    .find((home) => {
      const other = pageAt(scene, home);
      return other.content.title === content.title && showsAllOf(scene, page, other);
    });
  if (twin) return ['view', 'the same title and text', twin];
  const base = survey.bases[id] as number;
  if (!isLong(page) || survey.labels.isNamed(id) || !isListed(base)) return undefined;
  const other = pageAt(scene, base);
  const isSame = shareIn(textOf(page), other.content.phrases) >= SAME_SHARE && showsAllOf(scene, page, other);
  return isSame ? ['view', 'the same text', base] : undefined;
}
