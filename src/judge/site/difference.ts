import type { Fingerprint } from '../../model.js';
import { type Block, HAS_LINKS, LONG, listBlocks } from '../../rules/blocks.js';
import { mix } from '../../rules/hash.js';

/** How two readings of a page differ. A block that has only moved does not count. */
export interface Difference {
  added: Block[];
  removed: Block[];
  /** Blocks that kept their place and their words, with other numbers or links. */
  altered: [before: Block, after: Block][];
}

/** Each group holds its last block first. */
export function groupBy(blocks: Block[], keyOf: (block: Block) => number): Map<number, Block[]> {
  const groups = new Map<number, Block[]>();
  for (const block of blocks.toReversed())
    if (!groups.get(keyOf(block))?.push(block)) groups.set(keyOf(block), [block]);
  return groups;
}

/** Pairs blocks that have one key, in their order, and gives those that are left on either side. */
function match(before: Block[], after: Block[], keyOf: (block: Block) => number): Difference {
  const groups = groupBy(before, keyOf);
  const difference: Difference = { added: [], removed: [], altered: [] };
  for (const block of after) {
    const twin = groups.get(keyOf(block))?.pop();
    if (twin) difference.altered.push([twin, block]);
    else difference.added.push(block);
  }
  difference.removed = [...groups.values()].flat().sort((one, other) => one.index - other.index);
  return difference;
}

export function differenceOf(before: Fingerprint, after: Fingerprint): Difference {
  // A price may stand in the page and in a box beside it, so a block is first looked for in its own place.
  const placed = match(listBlocks(before), listBlocks(after), ({ hash, place }) => mix(hash, place));
  const { added, removed } = match(placed.removed, placed.added, ({ hash }) => hash);
  // From the end, since a line that is added or removed above a counter would else be paired with it.
  const paired = match(removed.reverse(), added.reverse(), ({ shape, place }) => mix(shape, place));
  return { added: paired.added.reverse(), removed: paired.removed, altered: paired.altered.reverse() };
}

/** The places in which the links that both readings have stand in another order. */
export function shuffledPlaces(one: Fingerprint, other: Fingerprint): number[] {
  const linksOf = (page: Fingerprint): Block[] => listBlocks(page).filter(({ flags }) => flags & HAS_LINKS);
  const earlier = groupBy(linksOf(one), ({ hash, place }) => mix(hash, place));
  return [...groupBy(linksOf(other), ({ place }) => place)].flatMap(([place, blocks]) => {
    const twins = blocks.map(({ hash }) => earlier.get(mix(hash, place)) ?? []).filter(({ length }) => length === 1);
    const indexes = twins.map(([twin]) => (twin as Block).index);
    return indexes.some((index, i) => index > (indexes[i - 1] ?? index)) ? place : [];
  });
}

/** How many of these blocks, which are in the page's order, are its very last. */
function countAtEnd(blocks: Block[], page: Fingerprint): number {
  let count = 0;
  while (blocks.at(-1 - count)?.index === page.blocks.length - 2 * (count + 1)) count++;
  return count;
}

/**
 * The end of `whole` that `part` lacks, if it looks like a reply that was cut short: it stops early, perhaps within a
 * block. A last line that is missing does not look so, nor does a shorter box of links.
 */
export function lostEnd(whole: Fingerprint, part: Fingerprint, missing: Block[], extra: Block[]): Block[] {
  const lost = missing.slice(missing.length - countAtEnd(missing, whole));
  const [first] = lost;
  const broken = countAtEnd(extra, part);
  if (!first || lost.length <= broken) return [];
  // Items in a box have a link each, and perhaps a price and a caption.
  const texts = lost.filter(({ flags }) => !(flags & HAS_LINKS)).length;
  const isBox = broken > 1 ? texts <= broken * 2 : texts === 0 && lost.every(({ place }) => place === first.place);
  return isBox || (lost.length === 1 && !(first.flags & LONG)) ? [] : lost;
}
