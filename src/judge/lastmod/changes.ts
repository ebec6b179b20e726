import type { Content } from '../../model.js';
import { type Block, CLOCK, FURNITURE, HAS_LINKS, LONG, PRICE } from '../../rules/blocks.js';
import { hash32, mix } from '../../rules/hash.js';
import type { Context } from '../context.js';
import { differenceOf } from '../site/difference.js';
import { changedFigures, relinkName, toggleName } from '../site/volatile.js';

/** One thing that differs between two nights' readings of a page. */
export interface Change {
  sort: 'added' | 'removed' | 'figure' | 'link' | 'title';
  block: Block;
  /** Equal for the same change on other pages, and what the site's model knows it by if it is volatile. */
  name: number;
}

export const hasPrice = ({ figures }: Block): boolean => (figures & (PRICE * 0x01010101)) !== 0;

/** A short line with a number in it, such as a date or "3 guests". */
export const isCaption = (block: Block): boolean => block.figures !== 0 && !(block.flags & LONG) && !hasPrice(block);

/** The name of a place whose links are others from night to night, on one kind of page. */
export const relatedName = (kind: number, place: number): number => mix(mix(place, kind), 101);
/** The name of a place that a redesign has brought or taken. */
export const redesignName = (place: number): number => mix(place, 102);

/** The words that left and joined a title: the same on every page when the site's name changes. */
function titleName(before: string, after: string): number {
  const [old, now] = [before, after].map((title) => title.replace(/\d+/g, '0').split(' ')) as [string[], string[]];
  const only = (words: string[], others: string[]): string[] => words.filter((word) => !others.includes(word));
  return hash32(JSON.stringify([only(old, now), only(now, old)]));
}

export const placesOf = ({ places }: Content): Set<number> => new Set(places.filter((_, i) => i % 2 === 0));

/** What has changed on a page, without what is known to change by itself. `isAge` tells the new blocks that give an age. */
export function changesOf(
  { model }: Context,
  key: string,
  before: Content,
  after: Content,
  isAge?: (block: Block) => boolean,
): Change[] {
  const { volatile } = model;
  const kind = volatile.isEmpty ? 0 : model.kindOf(key);
  const isOut = (block: Block): boolean =>
    (block.flags & (FURNITURE | CLOCK)) !== 0 ||
    volatile.rotates(kind, block.place) ||
    volatile.has(relatedName(kind, block.place), false);
  const { added, removed, altered } = differenceOf(before, after);
  const changes: Change[] = [];
  for (const [old, block] of altered) {
    if (isOut(block) || isOut(old)) continue;
    const figures = changedFigures(after, block, old);
    for (const name of figures)
      if (!volatile.has(name) && !(!hasPrice(block) && isAge?.(block))) changes.push({ sort: 'figure', block, name });
    // A counter's two values share their seven bits once in 128 times.
    const mayBeCounter = figures.length > 0 || volatile.steadyFigures(after, block) !== block.figures;
    if (!mayBeCounter && !volatile.has(relinkName(block)))
      changes.push({ sort: 'link', block, name: relinkName(block) });
  }
  if (before.title && after.title && added[0]?.index === 0 && removed[0]?.index === 0) {
    const [name, block] = [titleName(before.title, after.title), added.shift() as Block];
    removed.shift();
    if (!volatile.has(name) && !isOut(block)) changes.push({ sort: 'title', block, name });
  }
  if (added.length + removed.length === 0) return changes;

  // For each place: how many more volatile blocks have come than gone. As many others have made way for them.
  const balance = new Map<number, number>();
  const settle = (place: number, step: number): void => void balance.set(place, (balance.get(place) ?? 0) + step);
  const [oldPlaces, newPlaces] = [placesOf(before), placesOf(after)];
  const isOwn = (block: Block, step: number, others: Set<number>): boolean => {
    if (isOut(block) || (!others.has(block.place) && volatile.has(redesignName(block.place), false))) return false;
    const isAged =
      step > 0 && !(block.flags & LONG) && removed.some(({ place }) => place === block.place) && isAge?.(block);
    if (isAged) volatile.add(toggleName(block));
    if (volatile.has(toggleName(block))) settle(block.place, step);
    return !volatile.has(toggleName(block));
  };
  const [come, gone] = [
    added.filter((block) => isOwn(block, 1, oldPlaces)),
    removed.filter((block) => isOwn(block, -1, newPlaces)),
  ];
  for (const block of come) {
    // "Yesterday, 14:05" has turned into a date.
    if ((balance.get(block.place) ?? 0) < 0 && isCaption(block)) settle(block.place, 1);
    else changes.push({ sort: 'added', block, name: toggleName(block) });
  }
  // What has made way is most like a volatile block where it is no price and no link.
  for (const block of gone.sort(
    (one, other) =>
      Number(hasPrice(one)) - Number(hasPrice(other)) || (one.flags & HAS_LINKS) - (other.flags & HAS_LINKS),
  )) {
    if ((balance.get(block.place) ?? 0) > 0) settle(block.place, -1);
    else changes.push({ sort: 'removed', block, name: toggleName(block) });
  }
  return changes;
}
