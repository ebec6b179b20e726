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

/** An entry of a box has a picture, a name and a price. */
const ENTRY_BLOCKS = 3;

/** The entries of `other` that follow another than they do in `one`, in the places whose order is another. */
export function shuffledBlocks(one: Fingerprint, other: Fingerprint): Block[] {
  const earlier = groupBy(listBlocks(one), ({ hash, place }) => mix(hash, place));
  return [...groupBy(listBlocks(other), ({ place }) => place).values()].flatMap((lastFirst) => {
    const blocks = lastFirst.reverse();
    const twins = blocks.flatMap(({ hash, place }, at) => {
      const [twin, second] = earlier.get(mix(hash, place)) ?? [];
      return twin && !second ? { at, was: twin.index } : [];
    });
    const order = twins.map(({ was }) => was).sort((low, high) => low - high);
    const next = new Map(order.map((was, i) => [order[i - 1], was]));
    const starts = twins.filter(({ was }, i) => next.get(twins[i - 1]?.was) !== was);
    return [...new Set(starts.flatMap(({ at }) => blocks.slice(at, at + ENTRY_BLOCKS)))];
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
