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
export const FLAG_BITS = 7;

export const LONG_BLOCK_LETTERS = 80;

export interface Block {
  hash: number;
  shape: number;
  flags: number;
}

export const shapeAt = (blocks: Int32Array, index: number): number => (blocks[index + 1] as number) & ~FLAG_BITS;

export function listBlocks(blocks: Int32Array): Block[] {
  const list: Block[] = [];
  for (let i = 0; i < blocks.length; i += 2) {
    list.push({ hash: blocks[i] as number, shape: shapeAt(blocks, i), flags: (blocks[i + 1] as number) & FLAG_BITS });
  }
  return list;
}

export function shapesOf(blocks: Int32Array): Set<number> {
  const shapes = new Set<number>();
  for (let i = 0; i < blocks.length; i += 2) shapes.add(shapeAt(blocks, i));
  return shapes;
}

/** The blocks of `blocks` that `other` lacks, counting repeats. */
export function blocksMissingFrom(other: Int32Array, blocks: Int32Array): Block[] {
  const spare = new Map<number, number>();
  for (let i = 0; i < other.length; i += 2) spare.set(other[i] as number, (spare.get(other[i] as number) ?? 0) + 1);
  return listBlocks(blocks).filter(({ hash }) => {
    const left = spare.get(hash) ?? 0;
    spare.set(hash, left - 1);
    return left <= 0;
  });
}

export function sameNumbers(one: Int32Array, other: Int32Array): boolean {
  if (one.length !== other.length) return false;
  for (let i = 0; i < one.length; i++) if (one[i] !== other[i]) return false;
  return true;
}
