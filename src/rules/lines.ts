import type { Fingerprint } from '../model.js';
import { type Block, listBlocks } from './blocks.js';

/**
 * A block's *details* are whole hashes of its pieces, which tell what in it has changed. Each block has
 * a header (the flags below, and how many parts it has), its edges if any, and its parts.
 * Readings in storage of format 2 have none.
 */
export const HAS_EDGES = 1;
export const HAS_MEDIA = 2;
export const HEADER_BITS = 2;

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
}

export const isAmount = (line: Line, part: number): boolean => part > 0 && ((line.parts?.[part] ?? 0) & 1) === 1;

export function listLines(page: Pick<Fingerprint, 'blocks' | 'places' | 'details'>): Line[] {
  const { details = new Int32Array(0) } = page;
  let at = 0;
  const next = (): number => details[at++] ?? 0;
  return listBlocks(page).map((block) => {
    const header = next();
    const edges = header & HAS_EDGES ? { opening: next(), head: next(), tail: next() } : undefined;
    const count = header >>> HEADER_BITS;
    at += count;
    // Without numbers, only links and pictures can tell two blocks of one shape apart.
    const parts = count > 0 ? details.subarray(at - count, at) : Int32Array.of(block.hash);
    const hasMedia = (header & HAS_MEDIA) !== 0;
    return Object.assign(block, { parts: details.length > 0 ? parts : undefined, edges, hasMedia });
  });
}
