import { nameCode, type TagScanner } from './tags.js';

const SIDES = [nameCode('width'), nameCode('height')];

/** Whether the element at hand is a beacon, a spacer or a placeholder: at most one pixel wide or high. */
export const isPixel = (scanner: TagScanner): boolean =>
  SIDES.some((side) => /^[01](?:px)?$/.test(scanner.attribute(side) ?? ''));
