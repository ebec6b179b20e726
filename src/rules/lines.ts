import type { Fingerprint } from '../model.js';
import { type Block, FIGURES, figureAt, listBlocks, sameNumbers, slotOf } from './blocks.js';
import { mix } from './hash.js';

/**
 * A block's *details* are whole hashes of its pieces, which tell what in it has changed. Each block has
 * a header (the flags below, and how many parts it has), its edges if any, and its parts.
 * Readings in storage of format 2 have none.
 */
export const HAS_EDGES = 1;
export const HAS_MEDIA = 2;
export const IN_SIDEBAR = 4;
export const HEADER_BITS = 3;

/** Hashes of the words of a block that has several phrases. */
export interface Edges {
  /** Of the first phrase. Zero if that is a link, or too short to know a line by. */
  opening: number;
  /** Of all phrases but the last, and of all but the first. */
  head: number;
  tail: number;
}

/** A block with its details. */
export interface Line extends Block {
  /**
   * What its shape leaves open: a hash of its links and pictures, then one of each number, which is odd for an amount
   * of money. Undefined if the reading has no details.
   */
  parts: Int32Array | undefined;
  edges: Edges | undefined;
  hasMedia: boolean;
  /** Within an element whose class or id calls it one, as layouts did before `aside`. */
  inSidebar: boolean;
}

export const isAmount = (line: Line, part: number): boolean => part > 0 && ((line.parts?.[part] ?? 0) & 1) === 1;

/** Equal for lines that differ only in their numbers and links, and for those that differ in nothing. */
export const lineName = (block: Block): number => mix(mix(slotOf(block), block.shape), block.label);
export const textName = ({ hash, place }: Block): number => mix(hash, place);
export const partName = (block: Block, part: number): number => mix(lineName(block), part);

/** Equal for lines in one place that open with the same words. A line without such words is known by its text. */
export const openingName = ({ place, edges, hash }: Line): number => mix(mix(place, edges?.opening || hash), 1);

/** A line's amounts of money, as one value. */
const amountsOf = (line: Line): string => line.parts?.filter((_, part) => isAmount(line, part)).join() ?? '';

/** Stands for a part that cannot be named. */
export const ANY_PART = -1;

/** Whether a part that has changed is an amount of money. A timer looks like one, and `isTimer` says so. */
export function isRepriced(old: Line, line: Line, part: number, isTimer: boolean): boolean {
  if (part !== ANY_PART) return !isTimer && isAmount(line, part);
  return old.parts !== undefined && amountsOf(old) !== amountsOf(line);
}

/** The parts in which two lines of one shape differ. If the earlier has no details, its figures tell what they can. */
export function changedParts(old: Line, line: Line): number[] {
  const { length } = line.parts ?? [];
  const differs = (part: number): boolean =>
    old.parts
      ? old.parts[part] !== line.parts?.[part]
      : length === 1 || (part > 0 && figureAt(old.figures, part - 1) !== figureAt(line.figures, part - 1));
  const isAligned = old.parts ? old.parts.length === length : length <= FIGURES + 1;
  const parts = isAligned ? Array.from({ length }, (_, part) => part).filter(differs) : [];
  return parts.length > 0 ? parts : [ANY_PART];
}

export function listLines(page: Pick<Fingerprint, 'blocks' | 'places' | 'details'>): Line[] {
  const { details } = page;
  let at = 0;
  const next = (): number => details[at++] ?? 0;
  return listBlocks(page).map((block) => {
    const header = next();
    const edges = header & HAS_EDGES ? { opening: next(), head: next(), tail: next() } : undefined;
    const count = header >>> HEADER_BITS;
    at += count;
    // Without numbers, only links and pictures can tell two blocks of one shape apart.
    const parts = count > 0 ? details.subarray(at - count, at) : Int32Array.of(block.hash);
    const [hasMedia, inSidebar] = [(header & HAS_MEDIA) !== 0, (header & IN_SIDEBAR) !== 0];
    return Object.assign(block, { parts: details.length > 0 ? parts : undefined, edges, hasMedia, inSidebar });
  });
}

/** Whether two readings of a document have the same content or, if that of one is not known, the same bytes. */
export function isSameDocument(one: Fingerprint, other: Fingerprint): boolean {
  const known = one.details.length > 0 && other.details.length > 0 ? 'details' : 'blocks';
  return sameNumbers(one[known], other[known]);
}

/** A stamp's last part is that of its blocks. One of format 2 has it first. */
const blocksStamp = (stamp: string): string | undefined => stamp.split('.')[2] ?? stamp.split('.')[0];

/** Whether the same text has the same hash in readings with these stamps. */
export const haveComparableBlocks = (stamp: string, other: string): boolean =>
  blocksStamp(stamp) === blocksStamp(other);
