import type { Content, LastmodSource, Page } from '../model.js';
import { type Block, blocksMissingFrom, CLOCK, FLAG_BITS, FURNITURE, LONG, shapesOf } from './blocks.js';
import { hash32, mix } from './hash.js';

export type Dated = Pick<Page, 'lastmod' | 'lastmodSource'>;

/** A date this close to the reply was made for the reply. */
const SAME_MOMENT_MS = 2_000;
/** Earlier dates are a zero or a default, not an edit. */
const FIRST_WEB_PAGE = Date.UTC(1990, 0, 1);

/** A date, unless it is the time of the request, in the future, or no date at all. */
export function believable(date: number | undefined, now: number): number | undefined {
  return date !== undefined && date >= FIRST_WEB_PAGE && date < now - SAME_MOMENT_MS ? date - (date % 1000) : undefined;
}

export interface Dates {
  page: number | undefined;
  feed: number | undefined;
  header: number | undefined;
}

const BEST_FIRST = ['page', 'feed', 'header'] as const satisfies LastmodSource[];

export function firstLastmod(dates: Dates): Dated {
  const source = BEST_FIRST.find((name) => dates[name] !== undefined);
  return source ? { lastmod: dates[source] as number, lastmodSource: source } : { lastmod: null, lastmodSource: null };
}

/** The date of a change: the best of the dates that are news, else the time of the crawl. */
export function movedLastmod(dates: Dates, before: Dates, lastmod: number | null, crawledAt: number): Dated {
  const isNews = (name: keyof Dates): boolean => dates[name] !== before[name] && (dates[name] ?? 0) > (lastmod ?? 0);
  const source = BEST_FIRST.find(isNews);
  if (source) return { lastmod: dates[source] as number, lastmodSource: source };
  return { lastmod: Math.max(crawledAt - (crawledAt % 1000), (lastmod ?? 0) + 1000), lastmodSource: 'crawl' };
}

export interface Difference {
  added: Block[];
  removed: Block[];
}

/** The shape of a block that holds only numbers or links. */
const WORDLESS = mix(0, 1) & ~FLAG_BITS;

/** The words that left and joined a title: the same on every page when the site's name changes. */
function titleEdit(before: string, after: string): number {
  const [old, now] = [before, after].map((title) => title.replace(/\d+/g, '0').split(' ')) as [string[], string[]];
  const only = (words: string[], others: string[]): string[] => words.filter((word) => !others.includes(word));
  return hash32(JSON.stringify([only(old, now), only(now, old)]));
}

type Text = Pick<Content, 'title' | 'blocks'>;

/**
 * The blocks that differ between two readings, without navigation and without clocks that only ticked. Each has the
 * shape by which the same change is known on other pages.
 */
export function difference(before: Text, after: Text): Difference {
  const edit =
    before.title && after.title && before.title !== after.title ? titleEdit(before.title, after.title) : undefined;
  function onlyIn({ blocks }: Text, other: Text): Block[] {
    const own = blocksMissingFrom(other.blocks, blocks).filter(({ flags }) => !(flags & FURNITURE));
    const wordless = own.filter(({ shape }) => shape === WORDLESS).length;
    return own.map((block) => {
      if (edit !== undefined && block.hash === blocks[0]) return { ...block, shape: edit };
      // A bare price looks like a bare counter, and shows only as one more such block than other pages have.
      return block.shape === WORDLESS ? { ...block, shape: mix(WORDLESS, wordless) } : block;
    });
  }
  const [added, removed] = [onlyIn(after, before), onlyIn(before, after)];
  const clocks = (blocks: Block[]): number => blocks.filter(({ flags }) => flags & CLOCK).length;
  if (clocks(added) !== clocks(removed)) return { added, removed };
  return {
    added: added.filter(({ flags }) => !(flags & CLOCK)),
    removed: removed.filter(({ flags }) => !(flags & CLOCK)),
  };
}

/** Whether the blocks that came are the blocks that went, with other numbers or links in them. */
export function keepsShapes({ added, removed }: Difference): boolean {
  const shapes = new Set(removed.map(({ shape }) => shape));
  return added.length === removed.length && added.every(({ shape }) => shapes.has(shape));
}

/** Fewer pages than this cannot show a template. */
const FEWEST_PAGES = 2;
/** Far more shapes than any template has; bounds the memory of a night on which everything changed. */
const MOST_SHAPES = 200_000;

/** Counts on how many pages each shape of block changed. */
export class ChangeCensus {
  readonly #pages = new Map<number, number>();

  add(shapes: number[]): void {
    for (const shape of new Set(shapes)) this.#pages.set(shape, (this.#pages.get(shape) ?? 0) + 1);
    if (this.#pages.size <= MOST_SHAPES) return;
    for (const [shape, count] of this.#pages) {
      if (count > 1) this.#pages.set(shape, count - 1);
      else this.#pages.delete(shape);
    }
  }

  count(shape: number): number {
    return this.#pages.get(shape) ?? 0;
  }

  /** The shapes that changed on half of the pages that were compared. */
  template(compared: number): number[] {
    return [...this.#pages].flatMap(([shape, count]) =>
      count >= FEWEST_PAGES && count * 2 >= compared ? [shape] : [],
    );
  }
}

/** Whether a difference is more than blocks that change from one request to the next, as `again` shows them. */
export function outlastsReload({ added, removed }: Difference, after: Int32Array, again: Int32Array): boolean {
  const fleeting = new Set(blocksMissingFrom(again, after).map(({ hash }) => hash));
  const [steady, old] = [shapesOf(again), new Set(removed.map(({ shape }) => shape))];
  // A counter may stand in the very paragraph that was edited.
  const isReworded = ({ shape, flags }: Block): boolean => (flags & LONG) > 0 && steady.has(shape) && !old.has(shape);
  return added.some((block) => !fleeting.has(block.hash) || isReworded(block)) || removed.length > added.length;
}
