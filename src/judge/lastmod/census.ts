import type { Content } from '../../model.js';
import { type Block, HAS_LINKS, LONG, listBlocks, shapesOf, WORDLESS } from '../../rules/blocks.js';
import { mix } from '../../rules/hash.js';
import type { Context } from '../context.js';
import { groupBy } from '../site/difference.js';
import { Table } from '../site/table.js';
import { hasPrice, slotOf, swapName } from '../site/volatile.js';
import { type Change, isCaption, placesOf, quotesName, relatedName } from './changes.js';

/** The same number has moved, or the same caption come or gone, on so many pages. An editor may well mend a pair. */
const FEWEST_PAGES = 3;
/** Or as often on each of two pages, as a forum's view counts do on its boards. */
const FEWEST_BLOCKS = 2 * FEWEST_PAGES;
/**
 * A change on this share of one kind's pages, and on at least so many, is that kind's template. The share leaves room
 * for the pages that a cache still holds, and fewer pages are an afternoon's editing.
 */
const KIND = { pages: 5, share: 0.8 };
/** Numbers in captions of one place have moved on this share of the site. A night's edits stay far below it. */
const CAPTION_SHARE = 0.2;
/** On fewer pages, the picks of half of them may by chance be mostly the same on two nights. */
const SMALL_KIND = 10;
/** Shops show up to two dozen picks. More is a list. */
const LARGEST_BOX = 24;

const [BLOCKS, ANY_CAPTION, ONE_WAY, REPLACED, CAME, WENT, EXACT, PICKS, SLOT, SIZE] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

/** One page's changes. */
export interface Changed {
  kind: number;
  before: Content;
  after: Content;
  changes: Change[];
  /** The last run had no whole reading of it, so its changes may be those that other pages had then. */
  isLate: boolean;
}

const exactName = ({ hash, place }: Block, what: number): number => mix(mix(hash, place), what);
const boxName = (slot: number, size: number): number => mix(mix(slot, size), 106);
const wayOf = ({ sort }: Change): number => (sort === 'removed' ? WENT : CAME);

/**
 * Counts on how many pages the same thing has changed tonight, and tells the site's model what that shows. Every page
 * goes through `count`, then every page through `weigh`, and then through `learn`.
 */
export class Census {
  readonly #context: Context;
  readonly #counts = new Table();
  /** The pages that were read again tonight, in all and of each kind. */
  readonly compared: number = 0;
  readonly #kinds = new Table(1 << 18);
  readonly #lastKnown: number;
  /** The hashes and the shapes of the homepage's blocks. What it shares with other pages is their template. */
  readonly #home: Set<number>;

  constructor(context: Context, compared: Iterable<string>) {
    const { before, model, pages, urls, facts } = context;
    this.#context = context;
    this.#lastKnown = before?.lastId() ?? 0;
    const home = pages.get(urls.idOf(facts.home))?.content;
    this.#home = new Set(home ? listBlocks(home).flatMap(({ hash, shape }) => [hash, shape]) : []);
    for (const key of compared) {
      this.compared++;
      this.#kinds.add(model.kindOf(key));
    }
  }

  /** On half of the site's pages, or on most of one kind. */
  isWidespread(name: number, kind: number): boolean {
    const [pages, ofKind] = [this.#counts.get(name), this.#counts.get(mix(name, kind))];
    return (
      (pages >= 2 && pages * 2 >= this.compared) || ofKind >= Math.max(KIND.pages, this.#kinds.get(kind) * KIND.share)
    );
  }

  /** Whether something has changed in a block's slot on most pages. */
  isRestless(block: Block, kind: number): boolean {
    return this.isWidespread(mix(slotOf(block), SLOT), kind);
  }

  isOnHomepage({ shape }: Block): boolean {
    return shape !== WORDLESS && this.#home.has(shape);
  }

  /** Whether a page is shorter than it was, and lacks the last line that it shared with the homepage. A banner below that is none. */
  hasLostEnd({ kind, before, after }: Changed): boolean {
    if (after.blocks.length >= before.blocks.length) return false;
    const { volatile } = this.#context.model;
    const last = listBlocks(before).findLast(
      (block) => !volatile.rotatesSomewhere(block.place) && !volatile.excludes(kind, block),
    );
    return last !== undefined && this.isOnHomepage(last) && !shapesOf(after.blocks).has(last.shape);
  }

  pagesWith(name: number): number {
    return this.#counts.get(name);
  }

  /** `more` are names of the caller's own. */
  count({ kind, changes }: Changed, more: number[]): void {
    const names = new Set(more);
    const exact = new Set<number>();
    for (const change of changes) {
      const { sort, block, name, isFact, isOneWay, opening } = change;
      names.add(mix(slotOf(block), SLOT));
      exact.add(exactName(block, wayOf(change)));
      if (isFact) {
        names.add(exactName(block, EXACT));
        continue;
      }
      names.add(name);
      this.#counts.add(mix(name, BLOCKS));
      if (sort === 'figure' && isCaption(block)) names.add(mix(block.place, ANY_CAPTION));
      if (isOneWay) names.add(mix(block.place, ONE_WAY));
      if (opening !== undefined) exact.add(mix(opening, wayOf(change)));
    }
    for (const name of [...names, ...exact]) this.#counts.add(name);
    for (const name of names) this.#counts.add(mix(name, kind));
  }

  #timesMoved(block: Block): [came: number, went: number] {
    return [this.pagesWith(exactName(block, CAME)), this.pagesWith(exactName(block, WENT))];
  }

  /** Finds the slots of a page that look like a box of picks: half of their blocks or more have made way for others. */
  weigh({ kind, after, changes }: Changed): void {
    const blocksOf = (list: Change[]) => groupBy([...new Set(list.map(({ block }) => block))], slotOf);
    const come = blocksOf(changes.filter(({ sort }) => sort !== 'removed' && sort !== 'title'));
    const vacated = blocksOf(changes.filter(({ sort }) => sort !== 'added'));
    const reworded = blocksOf(changes.filter(({ sort }) => sort !== 'figure'));
    const slots = groupBy(come.size > 0 ? listBlocks(after) : [], slotOf);
    const sizeOf = (block: Block): number => slots.get(slotOf(block))?.length ?? 0;
    const replaced = [...come].flatMap(([slot, blocks]) =>
      vacated.has(slot) && blocks.length * 2 >= sizeOf(blocks[0] as Block) ? [blocks] : [],
    );
    const news = new Set(after.links.filter((id) => id > this.#lastKnown)).size;
    const boxes = new Set(
      replaced.filter((blocks) => {
        const [block] = blocks as [Block];
        const moves = blocks.map((one) => this.#timesMoved(one));
        // A list's entries are new pages, or have moved on from one other page. A pick comes to some and leaves others.
        const entries = news + moves.filter(([came, went]) => came === 1 && went === 1).length;
        if (!reworded.has(slotOf(block)) || entries * 2 > blocks.length) return false;
        if ((block.flags & (LONG | HAS_LINKS)) === HAS_LINKS) return true;
        return block.flags & LONG && blocks.length === sizeOf(block) && moves.every(([, went]) => went > 0);
      }),
    );
    // The prices and captions of the picks are as many as their links.
    const sizes = new Set([...boxes].map(([block]) => sizeOf(block as Block)));
    for (const blocks of replaced) {
      const [block] = blocks as [Block];
      const isBox = boxes.has(blocks) || (sizeOf(block) >= 2 && sizes.has(sizeOf(block)));
      const name = relatedName(kind, block);
      this.#counts.add(mix(name, isBox ? PICKS : REPLACED));
      const size = Math.min(Math.max(sizeOf(block), vacated.get(slotOf(block))?.length ?? 0), LARGEST_BOX);
      if (isBox && size > this.pagesWith(mix(name, SIZE))) this.#counts.set(mix(name, SIZE), size);
    }
  }

  /**
   * Learns the boxes of picks of a page's kind, and their sizes. A kind of a few pages cannot show any, so there a slot
   * is taken for the box that it is on other kinds if it is no larger. Gives the changes in those.
   */
  #learnBoxes({ kind, before, after, changes }: Changed): Change[] {
    const { volatile } = this.#context.model;
    const [old, now] = [groupBy(listBlocks(before), slotOf), groupBy(listBlocks(after), slotOf)];
    const sizeOf = (slot: number): number => Math.max(old.get(slot)?.length ?? 0, now.get(slot)?.length ?? 0);
    const [boxes, pages] = [new Set<number>(), this.#kinds.get(kind)];
    const news = after.links.filter((id) => id > this.#lastKnown).length;
    let hasLinks = false;
    for (const [slot, blocks] of groupBy(
      changes.map(({ block }) => block),
      slotOf,
    )) {
      const block = blocks[0] as Block;
      const name = relatedName(kind, block);
      const [picks, others] = [this.pagesWith(mix(name, PICKS)), this.pagesWith(mix(name, REPLACED))];
      if (picks >= FEWEST_PAGES && picks >= others && (picks + others) * 2 >= pages) {
        volatile.add(name);
        for (let size = this.pagesWith(mix(name, SIZE)); size > 0; size--) volatile.add(boxName(slot, size));
      } else if (pages < SMALL_KIND && volatile.has(boxName(slot, sizeOf(slot)), false) && news * 2 < blocks.length) {
        boxes.add(slot);
        hasLinks ||= (block.flags & HAS_LINKS) !== 0;
      }
    }
    return hasLinks ? changes.filter(({ block }) => boxes.has(slotOf(block))) : [];
  }

  /** Gives the changes that are excused tonight, and need not be remembered. */
  learn(page: Changed): Set<Change> {
    const { kind, before, after, changes } = page;
    if (changes.length === 0) return new Set();
    const { volatile } = this.#context.model;
    const excused = new Set(this.#learnBoxes(page));
    const prose = new Set(listBlocks(after).flatMap(({ flags, place }) => (flags & LONG ? place : [])));
    const places = { added: placesOf(before), removed: placesOf(after) };
    const hasNewLinks = after.links.some((id) => id > this.#lastKnown);
    for (const change of changes) {
      const { sort, block, isFact, isOneWay, opening } = change;
      if (isFact) {
        // "Free delivery from €50".
        if (this.#home.has(block.hash) && this.isWidespread(exactName(block, EXACT), kind)) excused.add(change);
        continue;
      }
      if (this.#isVolatile(change, kind, hasNewLinks)) volatile.add(change.name);
      if (sort !== 'added' && sort !== 'removed') continue;
      // One of a few quotes, or a line such as "Users browsing this thread: Ann", has come to some pages and left others.
      const [came, went] = block.flags & LONG ? this.#timesMoved(block) : [0, 0];
      if (isBothWays([came, went]))
        for (const name of [change.name, swapName(block.place), quotesName(kind, block)]) volatile.add(name);
      // Only here: an edited post has come to its lists too.
      else if (came + went >= 2 && volatile.has(quotesName(kind, block))) excused.add(change);
      if (
        opening !== undefined &&
        isBothWays([CAME, WENT].map((way) => this.pagesWith(mix(opening, way)))) &&
        !hasNewLinks
      )
        volatile.add(opening);
      // A pick among a few may outlast a second request.
      if (change.tookTurn && !(block.flags & LONG) && !hasNewLinks && volatile.rotatesSomewhere(block.place))
        excused.add(change);
      // And its caption may have stood still by chance, until tonight. Beside paragraphs, it is the page's own.
      if (sort === 'removed' && !(block.flags & LONG) && volatile.rotates(kind, block.place) && !prose.has(block.place))
        excused.add(change);
      if (!isOneWay || hasPrice(block)) continue;
      // A redesign brings or takes a whole place, or short lines. Some pages may show it only on a later night.
      const [name, redesign] = [mix(block.place, ONE_WAY), mix(mix(slotOf(block), wayOf(change)), ONE_WAY)];
      const [isWhole, isShort] = [!places[sort].has(block.place), !(block.flags & LONG)];
      const isTonight = this.isWidespread(name, kind) && this.pagesWith(name) >= KIND.pages;
      if (isTonight && (isWhole || (isShort && !(hasNewLinks && block.flags & HAS_LINKS)))) {
        volatile.add(redesign);
        excused.add(change);
      } else if ((page.isLate || (isWhole && isShort)) && volatile.has(redesign, false)) excused.add(change);
    }
    return excused;
  }

  #isVolatile({ sort, name, block }: Change, kind: number, hasNewLinks: boolean): boolean {
    const [pages, blocks] = [this.pagesWith(name), this.pagesWith(mix(name, BLOCKS))];
    const hasWords = block.shape !== WORDLESS;
    if (this.isWidespread(name, kind)) return hasWords || sort === 'link' || !hasPrice(block);
    if (sort === 'figure') {
      if (pages >= FEWEST_PAGES || (pages >= 2 && blocks >= FEWEST_BLOCKS)) return true;
      // "by Ann, 120 views" has a shape for each author.
      const captions = isCaption(block) && hasWords && blocks < 2 ? this.pagesWith(mix(block.place, ANY_CAPTION)) : 0;
      return captions >= Math.max(KIND.pages, this.compared * CAPTION_SHARE);
    }
    // "Issue 31" is the new entry of each list that it has come to.
    const isEntry = (block.flags & HAS_LINKS) !== 0 && hasNewLinks;
    return (
      (sort === 'added' || sort === 'removed') && isCaption(block) && hasWords && !isEntry && pages >= FEWEST_PAGES
    );
  }
}

/** A text that has gone from one page to one other was moved by an editor. */
const isBothWays = ([came = 0, went = 0]: number[]): boolean => came > 0 && went > 0 && came + went >= FEWEST_PAGES;
