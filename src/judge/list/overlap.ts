import { groupBy } from '../../rules/groups.js';
import { PASSAGE_LETTERS } from '../../rules/phrases.js';
import type { Boilerplate } from '../site/boilerplate.js';
import { wordsIn, wordsOfAddress } from '../site/echoes.js';
import { lettersIn, type Phrase, perPage, type Shown } from '../site/shown.js';

/** What two pages share, and what one lacks of the other. */

export const isText = ({ isLink, isPicture }: Phrase): boolean => !isLink && !isPicture;

export function hasPassage(phrases: Phrase[]): boolean {
  const letters = new Map<number, number>();
  for (const { block, letters: more } of phrases.filter(isText))
    letters.set(block.index, (letters.get(block.index) ?? 0) + more);
  return [...letters.values()].some((sum) => sum >= PASSAGE_LETTERS);
}

const headingsOf = perPage(({ phrases }) => new Set(phrases.flatMap(({ isHeading, hash }) => (isHeading ? hash : []))));
export const isHeadedBy = (twin: Shown, { hash }: Phrase): boolean => headingsOf(twin).has(hash);
export const placesOf = perPage(({ phrases }) => new Set(phrases.map(({ block }) => block.place)));
export const framesOf = perPage((page) => groupBy(page.phrases, (phrase) => page.frameOf(phrase)));
export const textOf = perPage(({ phrases }) => phrases.filter(isText));
export const proseOf = perPage((page, boilerplate: Boilerplate) => {
  const prose = boilerplate.own(page).filter((phrase) => isText(phrase) && !phrase.isHeading);
  return { letters: lettersIn(prose), byHash: groupBy(prose, ({ hash }) => hash) };
});
/** How much of the twin's own text the page has. */
export const repeatedLetters = (page: Shown, twin: Shown, boilerplate: Boilerplate): number =>
  lettersIn([...page.hashes].flatMap((hash) => proseOf(twin, boilerplate).byHash.get(hash) ?? []));

/** Whether the twin's title is the page's, but for the words that all such pages add and those of its address. */
export function hasTitleOf(twin: Shown, page: Shown, boilerplate: Boilerplate): boolean {
  const [known, echoes] = [new Set(wordsIn(twin.content.title ?? '')), wordsOfAddress(page.address)];
  return wordsIn(page.content.title ?? '').every(
    (word) => known.has(word) || echoes.has(word) || boilerplate.hasTitleWord(page, word),
  );
}

/** What a page has and its twin lacks. Without a query, each line must be there whole, and its kind's boilerplate excuses no heading and no long text. */
export function lacking(page: Shown, twin: Shown, boilerplate: Boilerplate): Phrase[] {
  if (page.address.key.includes('?'))
    return boilerplate.own(page).filter((phrase) => phrase.letters > 0 && !twin.has(phrase));
  const isLacking = (phrase: Phrase): boolean =>
    !twin.has(phrase) || !(phrase.isPicture || phrase.isTitle || twin.hasShape(phrase.block));
  const all = page.phrases.filter((phrase) => isLacking(phrase) && !boilerplate.isOfSite(page, phrase));
  return lettersIn(all) >= PASSAGE_LETTERS || all.some(({ isHeading }) => isHeading)
    ? all
    : boilerplate.own(page).filter(isLacking);
}

export const areEqual = (one: Phrase[], other: Phrase[]): boolean =>
  one.length === other.length && one.every(({ hash }, i) => hash === other[i]?.hash);
