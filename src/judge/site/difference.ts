import type { Fingerprint } from '../../model.js';
import { type Block, HAS_LINKS, LONG, listBlocks, shapeAt, slotOf, WORDLESS } from '../../rules/blocks.js';
import { groupBy } from '../../rules/groups.js';
import { mix } from '../../rules/hash.js';
import { changedParts, isAmount, type Line, lineName, listLines, textName } from '../../rules/lines.js';

/** How two readings of a page differ. A line that has only moved does not count. */
export interface Difference {
  before: Line[];
  after: Line[];
  added: Line[];
  removed: Line[];
  /** Lines that kept their place and their words, with other numbers or links. */
  altered: [before: Line, after: Line][];
}

/** Surest first. Unlike lines are paired from the end, or one that is added above a counter would be paired with it. */
const PAIRINGS: [keyOf: (line: Line) => number, isFromEnd: boolean][] = [
  [(line) => mix(textName(line), line.label), false],
  [({ hash, label }) => mix(hash, label), false],
  [lineName, true],
  [({ hash }) => hash, false],
  [({ shape, place }) => mix(shape, place), true],
];

export function differenceOf(one: Fingerprint, other: Fingerprint): Difference {
  const [before, after, altered] = [listLines(one), listLines(other), [] as [Line, Line][]];
  let [removed, added] = [before, after];
  for (const [keyOf, isFromEnd] of PAIRINGS) {
    if (removed.length === 0 || added.length === 0) break;
    const [groups, paired] = [groupBy(isFromEnd ? removed : removed.toReversed(), keyOf), new Set<Line>()];
    for (const line of isFromEnd ? added.toReversed() : added) {
      const twin = groups.get(keyOf(line))?.pop();
      if (twin) paired.add(twin).add(line);
      if (twin && twin.hash !== line.hash) altered.push([twin, line]);
    }
    [removed, added] = [removed.filter((line) => !paired.has(line)), added.filter((line) => !paired.has(line))];
  }
  return { before, after, added, removed, altered };
}

/** The blocks of a reading that another has otherwise, one by one. Undefined unless both have as many. */
export function unlikeBlocks(
  one: Fingerprint,
  other: Fingerprint | undefined,
): (Block & { inWords: boolean })[] | undefined {
  if (one.blocks.length !== other?.blocks.length) return undefined;
  const unlike = listBlocks(one).filter(({ hash, index }) => hash !== other.blocks[index]);
  return unlike.map((block) => ({ ...block, inWords: block.shape !== shapeAt(other.blocks, block.index) }));
}

/** The lines of one slot in both readings, and those that have made way for others. `line` is one of them. */
export type Slot = { line: Line } & Record<'before' | 'after' | 'come' | 'gone', Line[]>;

/** An altered line counts as another where it is one of several of its shape, as the prices of random products are. */
export function slotsOf({ before, after, added, removed, altered }: Difference): Map<number, Slot> {
  const alike = groupBy(after, lineName);
  const others = altered.filter(([old, line]) => {
    if (alike.get(lineName(line))?.length === 1 && (line.figures !== 0 || line.shape !== WORDLESS)) return false;
    const parts = changedParts(old, line);
    return parts.length === line.parts?.length || parts.some((part) => isAmount(line, part));
  });
  const [come, gone] = [added.concat(others.map(([, line]) => line)), removed.concat(others.map(([old]) => old))];
  const slots = new Map<number, Slot>();
  for (const [list, lines] of Object.entries({ before, after, come, gone }))
    for (const line of lines) {
      const slot = slots.get(slotOf(line)) ?? { line, before: [], after: [], come: [], gone: [] };
      slot[list as 'come'].push(line);
      slots.set(slotOf(line), slot);
    }
  return slots;
}

export const sizeOf = (slot: Slot | undefined): number => Math.max(slot?.before.length ?? 0, slot?.after.length ?? 0);

/** The end of the earlier reading, if the later lacks it as a reply does that was cut short, perhaps within a line. */
export function lostEnd({ before, after, added, removed }: Difference): Line[] {
  const atEnd = (some: Line[], all: Line[]): Line[] => some.filter((line, i) => line === all.at(i - some.length));
  const [lost, broken] = [atEnd(removed, before), atEnd(added, after).length];
  const [first, texts] = [lost[0], lost.filter(({ flags }) => !(flags & HAS_LINKS)).length];
  if (!first || lost.length <= broken || (lost.length === 1 && !(first.flags & LONG))) return [];
  // Up to the cut it is the same reply.
  if (before.at(-lost.length - 1)?.hash !== after.at(-broken - 1)?.hash) return [];
  // The items of a box that has become shorter have a link each, and perhaps a price and a caption.
  const isBox = broken > 1 ? texts <= broken * 2 : texts === 0 && lost.every(({ place }) => place === first.place);
  return isBox ? [] : lost;
}

/** The end of the later reading, if the earlier was cut short. */
export const foundEnd = ({ before, after, added, removed }: Difference): Line[] =>
  lostEnd({ before: after, after: before, added: removed, removed: added, altered: [] });
