import type { Content } from '../../model.js';
import {
  type Block,
  CLOCK,
  FIGURES,
  FURNITURE,
  figureAt,
  HAS_LINKS,
  LONG,
  listBlocks,
  PRICE,
} from '../../rules/blocks.js';
import { hash32, mix } from '../../rules/hash.js';
import { blockOf, LINKED, lettersOf, MEDIA } from '../../rules/phrases.js';
import type { Context } from '../context.js';
import { type Difference, differenceOf } from '../site/difference.js';
import {
  figureName,
  hasPrice,
  isPrice,
  relinkName,
  slotOf,
  swapName,
  toggleName,
  type Volatile,
} from '../site/volatile.js';
import type { Meaning } from './meaning.js';

/** One thing that differs between two nights' readings of a page. */
export interface Change {
  sort: 'added' | 'removed' | 'figure' | 'link' | 'title';
  block: Block;
  /** Equal for the same change on other pages, and what the site's model knows it by if it is volatile. */
  name: number;
  /** A new price or measure, which is an edit on however many pages. */
  isFact?: boolean;
  /** Blocks have only come to its place, or only gone. */
  isOneWay?: boolean;
  /** It stands where a volatile line has gone, whose turn another takes on a second request. */
  tookTurn?: boolean;
  /** The name of the words that the line begins with, if no such line has gone the other way. */
  opening?: number | undefined;
}

/** By the index of a block of the later reading. */
export type Meanings = Record<number, Meaning>;

/** "Users browsing this thread" and "Online now" open a line. "Re" and "Size" are too common to know one by. */
const OPENING_LETTERS = 8;
/** "Posted by Christopher Robinson about 11 months ago" has 42. */
const AGE_LETTERS = 50;

/** A short line with a number in it, such as a date or "3 guests". */
export const isCaption = (block: Block): boolean => block.figures !== 0 && !(block.flags & LONG) && !hasPrice(block);

/** The name of a slot whose blocks are others from night to night, on one kind of page. */
export const relatedName = (kind: number, block: Block): number => mix(mix(slotOf(block), kind), 101);
/** The name of a slot through which a few texts go round from page to page, on one kind. So do a blog's posts, but not on their own pages. */
export const quotesName = (kind: number, block: Block): number => mix(mix(slotOf(block), kind), 105);

/** The words that left and joined a title: the same on every page when the site's name changes. */
function titleName(before: string, after: string): number {
  const [old, now] = [before, after].map((title) => title.replace(/\d+/g, '0').split(' ')) as [string[], string[]];
  const only = (words: string[], others: string[]): string[] => words.filter((word) => !others.includes(word));
  return hash32(JSON.stringify([only(old, now), only(now, old)]));
}

export const placesOf = ({ places }: Content): Set<number> => new Set(places.filter((_, i) => i % 2 === 0));
const placesIn = (blocks: Block[]): Set<number> => new Set(blocks.map(({ place }) => place));
const clocksOf = (page: Content): Set<number> => placesIn(listBlocks(page).filter(({ flags }) => flags & CLOCK));

const amountsIn = ({ figures }: Block): number[] =>
  Array.from({ length: FIGURES }, (_, i) => figureAt(figures, i)).filter((figure) => figure >= PRICE);

export interface Line extends Block {
  phrases: { hash: number; letters: number; isLinked: boolean }[];
  opening?: number;
}

export function linesOf({ phrases }: Content, blocks: Block[]): Line[] {
  const lines = new Map(blocks.map((block): [number, Line] => [block.index, { ...block, phrases: [] }]));
  for (let i = 0; i < phrases.length && lines.size > 0; i += 2) {
    const [hash, facts] = [phrases[i] as number, phrases[i + 1] as number];
    const line = lines.get(blockOf(facts));
    const letters = lettersOf(facts);
    if (
      line?.phrases.push({ hash, letters, isLinked: (facts & (LINKED | MEDIA)) !== 0 }) === 1 &&
      letters >= OPENING_LETTERS &&
      !(facts & LINKED) &&
      !hasPrice(line)
    )
      line.opening = mix(mix(line.place, hash), 103);
  }
  return [...lines.values()];
}

function alterations(volatile: Volatile, page: Content, old: Block, block: Block, meaning?: Meaning): Change[] {
  const changes: Change[] = [];
  // A date that an editor wrote may be that of one crawl, but not of both.
  const isClock = (old.flags & block.flags & CLOCK) !== 0 || meaning?.isClock;
  for (let i = 0; i < FIGURES; i++) {
    if (figureAt(block.figures, i) === figureAt(old.figures, i)) continue;
    const name = figureName(page, block, i);
    const isFact = isPrice(name) || ((meaning?.stated ?? 0) & (1 << i)) !== 0;
    if ((meaning?.moving ?? 0) & (1 << i)) volatile.add(name);
    if (!volatile.has(name) && (isFact || !isClock)) changes.push({ sort: 'figure', block, name, isFact });
  }
  // A counter's two values share their seven bits once in 128 times.
  const mayBeCounter =
    isClock ||
    block.figures !== old.figures ||
    meaning?.moving ||
    volatile.steadyFigures(page, block) !== block.figures;
  if (!mayBeCounter && !volatile.has(relinkName(block)))
    changes.push({
      sort: 'link',
      block,
      name: relinkName(block),
      isFact: hasPrice(block) && !(block.flags & HAS_LINKS),
    });
  return changes;
}

/** Gives a test of whether a line that tells an age is one of those that have gone, with no more than that reworded. */
function agedFrom(gone: Line[]): (line: Line) => boolean {
  const phrases = new Set(gone.flatMap(({ phrases, place }) => phrases.map(({ hash }) => mix(hash, place))));
  const sortOf = ({ place, flags }: Line): number => mix(place, flags & LONG);
  const sorts = new Set(gone.map(sortOf));
  return (line) => {
    const news = line.phrases.flatMap(({ hash }, i) => (phrases.has(mix(hash, line.place)) ? [] : i));
    const letters = news.reduce((sum, i) => sum + (line.phrases[i]?.letters ?? 0), 0);
    const isAtEdge = (i: number): boolean => i < 2 || i >= line.phrases.length - 2;
    return (
      sorts.has(sortOf(line)) &&
      letters <= AGE_LETTERS &&
      (!(line.flags & LONG) || (news.length === 1 && news.every(isAtEdge)))
    );
  };
}

/** The blocks that have come or gone, but for the volatile ones and those whose turn they have taken. */
function turnover(
  volatile: Volatile,
  kind: number,
  before: Content,
  after: Content,
  difference: Difference,
  meanings: Meanings,
): Change[] {
  const [added, removed] = [linesOf(after, difference.added), linesOf(before, difference.removed)];
  const amounts = new Set(removed.flatMap(amountsIn));
  const isRepriced = (line: Line): boolean =>
    amounts.size > 0 && amountsIn(line).some((amount) => !amounts.has(amount));
  const isAged = agedFrom(removed);
  // For each place: how many more volatile lines have come than gone.
  const balance = new Map<number, number>();
  const settle = (place: number, step: number): void => void balance.set(place, (balance.get(place) ?? 0) + step);
  const [slots, clocksGone] = [new Set<number>(), [] as number[]];
  const own = (lines: Line[], step: number, other: Content): Line[] => {
    const clocks = clocksOf(other);
    return lines.filter((line) => {
      const { place, opening, flags } = line;
      const meaning = step > 0 ? meanings[line.index] : undefined;
      if (meaning?.isPresence) volatile.add(opening ?? toggleName(line));
      if (opening !== undefined && volatile.has(opening)) return false;
      const isTime = flags & CLOCK ? clocks.has(place) : false;
      const isAge = meaning?.isAge && isAged(line) && !isRepriced(line);
      if (isTime && !isAge) {
        // "Today, 14:05" becomes a date, which for a day looks like the clock's.
        if (step > 0) settle(place, step);
        else clocksGone.push(place);
        return step > 0 && isRepriced(line);
      }
      if (!isAge && !volatile.has(toggleName(line))) return true;
      if (isAge || volatile.has(swapName(place))) settle(place, step);
      if (step > 0) slots.add(slotOf(line));
      return false;
    });
  };
  // What has made way is most likely of the volatile line's sort, and else no price.
  const rank = (line: Line): number => (slots.has(slotOf(line)) ? 0 : 1 + Number(hasPrice(line)));
  const [allCome, allGone] = [own(added, 1, before), own(removed, -1, after)];
  for (const place of clocksGone) if ((balance.get(place) ?? 0) > 0) settle(place, -1);
  const gone = allGone
    .sort((one, other) => rank(one) - rank(other))
    .filter(({ place }) => (balance.get(place) ?? 0) <= 0 || settle(place, -1));
  const come = allCome.filter(
    (line) =>
      (balance.get(line.place) ?? 0) >= 0 ||
      !(isCaption(line) || volatile.has(quotesName(kind, line), false)) ||
      settle(line.place, 1),
  );

  const listed = (sort: Change['sort'], lines: Line[], others: Line[]): Change[] => {
    const [places, openings] = [placesIn(others), new Set(others.map(({ opening }) => opening))];
    return lines.map((block) => ({
      sort,
      block,
      name: toggleName(block),
      isFact: sort === 'added' && isRepriced(block),
      isOneWay: !places.has(block.place),
      tookTurn: sort === 'added' && (balance.get(block.place) ?? 0) < 0,
      opening: openings.has(block.opening) ? undefined : block.opening,
    }));
  };
  return [...listed('added', come, gone), ...listed('removed', gone, come)];
}

/** What has changed on a page, without what is known to change by itself. What `meanings` show to do so becomes known. */
export function changesOf(
  { model }: Context,
  key: string,
  before: Content,
  after: Content,
  meanings: Meanings = {},
): Change[] {
  const { volatile } = model;
  const kind = volatile.isEmpty ? 0 : model.kindOf(key);
  const isIn = (block: Block): boolean =>
    !(block.flags & FURNITURE) && !volatile.isPicked(kind, block) && !volatile.has(relatedName(kind, block), false);
  const difference = differenceOf(before, after);
  const [added, removed] = [difference.added.filter(isIn), difference.removed.filter(isIn)];
  const changes = difference.altered.flatMap(([old, block]) =>
    isIn(block) && isIn(old) ? alterations(volatile, after, old, block, meanings[block.index]) : [],
  );
  if (before.title && after.title && added[0]?.index === 0 && removed[0]?.index === 0) {
    const [old, block] = [removed.shift() as Block, added.shift() as Block];
    const name = titleName(before.title, after.title);
    if (!volatile.has(name) && !(old.flags & block.flags & CLOCK)) changes.push({ sort: 'title', block, name });
  }
  if (added.length + removed.length === 0) return changes;
  return changes.concat(turnover(volatile, kind, before, after, { added, removed, altered: [] }, meanings));
}
