import type { Fingerprint } from '../model.js';
import { mix } from './hash.js';

/**
 * A page's blocks of text, two numbers each: a hash of the block's text, links and media, then its *shape*, a hash of
 * the text and media with every word that holds a digit masked. The shape's lowest bits are the flags below.
 */

/** At least a sentence or two: content rather than a label. */
export const LONG = 1;
/** Shows the date or time of the request. */
export const CLOCK = 2;
/** Inside navigation, a sidebar or the site's footer. */
export const FURNITURE = 4;
export const HAS_LINKS = 8;
export const FLAG_BITS = 15;

/** The shape of a block that holds only numbers or links. */
export const WORDLESS = mix(0, 1) & ~FLAG_BITS;

export const LONG_BLOCK_LETTERS = 80;

/**
 * Beside the blocks stand their *places*, two numbers each as well: where the block stands in the markup, then its
 * *figures*. Those are four bytes, which take the block's numbers in turn: seven bits of hash, and the flag below.
 * That is enough to tell that a block has numbers, and too little to compare them: see lines.ts.
 */
export const FIGURES = 4;
/** The number is an amount of money. */
export const PRICE = 128;

export const figureAt = (figures: number, index: number): number => (figures >>> ((index % FIGURES) * 8)) & 255;

export function withFigure(figures: number, index: number, figure: number): number {
  const shift = (index % FIGURES) * 8;
  return (figures ^ ((figure & (PRICE - 1)) << shift)) | ((figure & PRICE) << shift);
}

export const hasPrice = ({ figures }: Block): boolean => (figures & (PRICE * 0x01010101)) !== 0;

export const isProse = ({ flags }: Block): boolean => (flags & (LONG | HAS_LINKS)) === LONG;
export const isLink = ({ flags }: Block): boolean => (flags & (LONG | HAS_LINKS)) === HAS_LINKS;

/** A block's place with its sort, which tells an advert from the price beside it in a layout without classes. */
export const slotOf = (block: Block): number =>
  mix(block.place, (block.flags & (LONG | HAS_LINKS)) | (hasPrice(block) ? PRICE : 0));

export interface Block {
  hash: number;
  shape: number;
  flags: number;
  place: number;
  figures: number;
  /** Tells bare numbers apart: by the short text before one ("Views", "Price"), else by how many stand before it. */
  label: number;
  /** Into `blocks` and `places`. */
  index: number;
}

export const shapeAt = (blocks: Int32Array, index: number): number => (blocks[index + 1] as number) & ~FLAG_BITS;

/** A table with more columns of numbers than this has one label for the rest. */
const MOST_COLUMNS = 8;

function labelAt(blocks: Int32Array, places: Int32Array, index: number): number {
  const isBare = (at: number): boolean => at >= 0 && shapeAt(blocks, at) === WORDLESS && places[at + 1] !== 0;
  if (!isBare(index)) return 0;
  let columns = 0;
  while (columns < MOST_COLUMNS && isBare(index - 2 * (columns + 1))) columns++;
  const before = blocks[index - 1] ?? HAS_LINKS;
  return columns === 0 && places[index - 1] === 0 && (before & FLAG_BITS) === 0 ? before : columns;
}

export const blockAt = ({ blocks, places }: Pick<Fingerprint, 'blocks' | 'places'>, index: number): Block => ({
  hash: blocks[index] as number,
  shape: shapeAt(blocks, index),
  flags: (blocks[index + 1] as number) & FLAG_BITS,
  place: places[index] ?? 0,
  figures: places[index + 1] ?? 0,
  label: labelAt(blocks, places, index),
  index,
});

export function listBlocks(page: Pick<Fingerprint, 'blocks' | 'places'>): Block[] {
  const list: Block[] = [];
  for (let i = 0; i < page.blocks.length; i += 2) list.push(blockAt(page, i));
  return list;
}

export function shapesOf(blocks: Int32Array): Set<number> {
  const shapes = new Set<number>();
  for (let i = 0; i < blocks.length; i += 2) shapes.add(shapeAt(blocks, i));
  return shapes;
}

export function sameNumbers(one: Int32Array, other: Int32Array): boolean {
  if (one.length !== other.length) return false;
  for (let i = 0; i < one.length; i++) if (one[i] !== other[i]) return false;
  return true;
}
