import { isLargeLoss } from '../../rules/guard.js';
import { MARK, type Outline } from '../../store/outline.js';

/**
 * How many more published URLs an option may take out of a crawl before the guard asks for `--force`. Null if nothing is
 * published. `hasBase`: the outline's marks compare it with what is.
 */
export function leewayOf(outline: Outline, isPublished: boolean, hasBase: boolean): number | null {
  if (!isPublished && !hasBase) return null;
  const marked = (mark: number): number => outline.marks.reduce((sum, marks) => sum + Number((marks & mark) !== 0), 0);
  const [added = 0, removed = 0, moved = 0] = isPublished ? [] : [MARK.added, MARK.removed, MARK.moved].map(marked);
  const published = outline.count('listed') - added + removed;
  let tolerated = 0;
  while (!isLargeLoss(tolerated + 1, published)) tolerated++;
  return tolerated - (removed - moved) - marked(MARK.failing);
}

export const FORCE_ONCE = 'The guard holds back a crawl that loses so many, so give --force once.';
