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
 */
export const FIGURES = 4;
/** The number is an amount of money. */
export const PRICE = 128;

export const figureAt = (figures: number, index: number): number => (figures >>> ((index % FIGURES) * 8)) & 255;

export function withFigure(figures: number, index: number, figure: number): number {
  const shift = (index % FIGURES) * 8;
  return (figures ^ ((figure & (PRICE - 1)) << shift)) | ((figure & PRICE) << shift);
}

export interface Block {
  hash: number;
  shape: number;
  flags: number;
  place: number;
  figures: number;
  /** For a bare number, the shape of the short text before it, if there is one: "Views" or "Price". Else zero. */
  label: number;
  /** Into `blocks` and `places`. */
  index: number;
}

export const shapeAt = (blocks: Int32Array, index: number): number => (blocks[index + 1] as number) & ~FLAG_BITS;

function labelAt(blocks: Int32Array, places: Int32Array, index: number): number {
  const before = blocks[index - 1] ?? HAS_LINKS;
  return shapeAt(blocks, index) === WORDLESS && places[index - 1] === 0 && (before & FLAG_BITS) === 0 ? before : 0;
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
