import type { Content } from '../../model.js';
import { HAS_LINKS, LONG, listBlocks, WORDLESS } from '../../rules/blocks.js';
import { mix } from '../../rules/hash.js';
import type { Context } from '../context.js';
import { groupBy } from '../site/difference.js';
import { Table } from '../site/table.js';
import { isPrice } from '../site/volatile.js';
import { type Change, hasPrice, isCaption, placesOf, redesignName, relatedName } from './changes.js';

/** The same number has moved, or the same caption come or gone, on so many pages: no editor works like that. */
const FEWEST_PAGES = 3;
/** Or this many times on two, as a forum's view counts do on its boards. */
const FEWEST_BLOCKS = 6;
/** A change on this share of one kind's pages, and on at least so many, is that kind's template. */
const KIND = { pages: 5, share: 0.8 };

const [BLOCKS, ANY_CAPTION, PURE, LISTS] = [1, 2, 3, 4];

/** One page's changes. */
export interface Changed {
  kind: number;
  before: Content;
  after: Content;
  changes: Change[];
}

/** Counts on how many pages the same thing has changed tonight, and tells the site's model what that shows. */
export class Census {
  readonly #context: Context;
  readonly #counts = new Table();
  /** The pages that were read again tonight, in all and of each kind. */
  #compared = 0;
  readonly #kinds = new Table(1 << 18);
  readonly #lastKnown: number;

  constructor(context: Context, compared: Iterable<string>) {
    this.#context = context;
    this.#lastKnown = context.before?.lastId() ?? 0;
    for (const key of compared) {
      this.#compared++;
      this.#kinds.add(context.model.kindOf(key));
    }
  }

  /** On half of the site's pages, or on most of one kind. */
  isWidespread(name: number, kind: number): boolean {
    const [pages, ofKind] = [this.#counts.get(name), this.#counts.get(mix(name, kind))];
    return (
      (pages >= 2 && pages * 2 >= this.#compared) || ofKind >= Math.max(KIND.pages, this.#kinds.get(kind) * KIND.share)
    );
  }

  pagesWith(name: number): number {
    return this.#counts.get(name);
  }

  /** `more` are names of the caller's own. */
  count(page: Changed, more: number[]): void {
    const { kind, changes } = page;
    const names = new Set([...more, ...this.#rotations(page)]);
    for (const change of changes) {
      names.add(change.name);
      this.#counts.add(mix(change.name, BLOCKS));
      if (change.sort === 'figure' && !isPrice(change.name) && isCaption(change.block))
        names.add(mix(change.block.place, ANY_CAPTION));
      if (isOneWay(change, changes)) names.add(mix(change.block.place, PURE));
    }
    for (const name of names) {
      this.#counts.add(name);
      this.#counts.add(mix(name, kind));
    }
  }

  /** The names of the places where most of a page's links have made way for others, and of those that go with them. */
  #rotations({ kind, after, changes }: Changed): number[] {
    const tally = (sorts: string[]): Map<number, number> => {
      const counts = new Map<number, number>();
      for (const { sort, block } of changes)
        if (sorts.includes(sort)) counts.set(block.place, (counts.get(block.place) ?? 0) + 1);
      return counts;
    };
    const [come, gone] = [tally(['added', 'link', 'figure']), tally(['removed', 'link', 'figure'])];
    const places = groupBy(listBlocks(after), ({ place }) => place);
    const replaced = [...come].flatMap(([place, count]) =>
      gone.has(place) && count * 2 >= (places.get(place)?.length ?? 0) ? [place] : [],
    );
    const blocksAt = (place: number) => places.get(place) ?? [];
    const linked = replaced.filter(
      (place) =>
        blocksAt(place).every(({ flags }) => flags & HAS_LINKS) &&
        changes.some(({ sort, block }) => block.place === place && sort !== 'figure'),
    );
    // Links to pages that are new tonight make it a list, which grows.
    const news = after.links.filter((id) => id > this.#lastKnown).length;
    for (const place of linked)
      if (news * 2 > (come.get(place) as number)) this.#counts.add(mix(relatedName(kind, place), LISTS));
    const sizes = linked.map((place) => blocksAt(place).length).filter((size) => size >= 2);
    return replaced
      .filter((place) => linked.includes(place) || sizes.includes(blocksAt(place).length))
      .map((place) => relatedName(kind, place));
  }

  /** Call it for each page once all are counted. Gives the changes that are excused tonight, and need not be remembered. */
  learn(page: Changed): Set<Change> {
    const { volatile } = this.#context.model;
    const { kind, before, after, changes } = page;
    const excused = new Set<Change>();
    for (const place of new Set(changes.map(({ block }) => block.place))) {
      const name = relatedName(kind, place);
      const pages = this.pagesWith(name);
      if (pages >= FEWEST_PAGES && pages * 2 >= this.#kinds.get(kind) && this.pagesWith(mix(name, LISTS)) === 0)
        volatile.add(name);
    }
    const places = { added: placesOf(before), removed: placesOf(after) };
    for (const change of changes) {
      if (this.#isVolatile(change, kind)) volatile.add(change.name);
      const { sort, block } = change;
      if ((sort !== 'added' && sort !== 'removed') || hasPrice(block) || !isOneWay(change, changes)) continue;
      const name = mix(block.place, PURE);
      if (!this.isWidespread(name, kind) || this.pagesWith(name) < KIND.pages) continue;
      if (!places[sort].has(block.place)) volatile.add(redesignName(block.place));
      else if (!(block.flags & LONG)) excused.add(change);
    }
    return excused;
  }

  #isVolatile({ sort, name, block }: Change, kind: number): boolean {
    const pages = this.pagesWith(name);
    if (sort === 'figure') {
      if (isPrice(name)) return false;
      // "by Ann, 120 views" has a shape for each author.
      const captions = isCaption(block) ? this.pagesWith(mix(block.place, ANY_CAPTION)) : 0;
      const isCounter = pages >= FEWEST_PAGES || (pages >= 2 && this.pagesWith(mix(name, BLOCKS)) >= FEWEST_BLOCKS);
      return (
        isCounter ||
        this.isWidespread(name, kind) ||
        (captions >= KIND.pages &&
          captions * 5 >= this.#compared &&
          this.pagesWith(mix(name, BLOCKS)) < 2 &&
          block.shape !== WORDLESS)
      );
    }
    if (hasPrice(block) && sort !== 'link') return this.isWidespread(name, kind) && block.shape !== WORDLESS;
    return (
      this.isWidespread(name, kind) ||
      (sort !== 'link' && sort !== 'title' && isCaption(block) && block.shape !== WORDLESS && pages >= FEWEST_PAGES)
    );
  }
}

/** Blocks have only come to its place, or only gone. */
function isOneWay({ sort, block }: Change, changes: Change[]): boolean {
  const opposite = sort === 'added' ? 'removed' : sort === 'removed' ? 'added' : undefined;
  return (
    opposite !== undefined &&
    !changes.slice(0, 500).some((other) => other.sort === opposite && other.block.place === block.place)
  );
}
