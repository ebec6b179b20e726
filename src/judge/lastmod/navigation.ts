import type { Content } from '../../model.js';
import { type Block, figureAt, HAS_LINKS, LONG, listBlocks } from '../../rules/blocks.js';
import { mix } from '../../rules/hash.js';
import { isOnHost } from '../../rules/scope.js';
import type { Comparisons } from '../../store/comparisons.js';
import type { Context } from '../context.js';
import { Table } from '../site/table.js';
import { hasPrice } from '../site/volatile.js';
import type { Changed } from './census.js';
import { type Change, type Line, linesOf } from './changes.js';

/** A line that one page in a hundred has is in a sample of this size three times, which is one more than a pair of pages. */
const [SAMPLE, FEWEST_PAGES] = [300, 3];
/** "Pages (9): « Previous 1 2 3 Next »" has 17. */
const PAGER_LETTERS = 20;

const DAY_IN_QUERY = /=(20\d\d)(-?)(\d\d)\2(\d\d)(?!\d)/;
/** A week's sheet links to its own days and to the weeks beside it. */
const NEAR_MS = 14 * 86_400_000;

const isLinks = (block: Block): boolean => (block.flags & (LONG | HAS_LINKS)) === HAS_LINKS && !hasPrice(block);
const nameOf = ({ place, shape }: Block): number => mix(place, shape);

function linksOnlyOn(page: Content, other: Content): number[] {
  const known = new Set(other.links);
  return [...page.links].filter((id) => !known.has(id));
}

const isPager = ({ figures, phrases }: Line): boolean =>
  figureAt(figures, 1) !== 0 && phrases.reduce((sum, { letters }) => sum + letters, 0) <= PAGER_LETTERS;
const isLinkAlone = ({ phrases }: Line): boolean => phrases.every(({ isLinked }) => isLinked);

/**
 * Knows the breadcrumbs, pagers and "Next" links of a layout without `nav`. They lead elsewhere when a thread slides down
 * its board, or a product gets a new neighbour.
 */
export class Navigation {
  readonly #context: Context;
  readonly #comparisons: Comparisons;
  readonly #lastKnown: number;
  #pages: Table | undefined;

  constructor(context: Context, comparisons: Comparisons) {
    this.#context = context;
    this.#comparisons = comparisons;
    this.#lastKnown = context.before?.lastId() ?? 0;
  }

  #isCommon(block: Block): boolean {
    if (!this.#pages) {
      this.#pages = new Table(1 << 18);
      for (const id of this.#comparisons.sample(SAMPLE)) {
        const content = this.#context.pages.get(id)?.content;
        for (const name of new Set(content ? listBlocks(content).filter(isLinks).map(nameOf) : []))
          this.#pages.add(name);
      }
    }
    return this.#pages.get(nameOf(block)) >= FEWEST_PAGES;
  }

  /** Whether the first link that differs leads to a day near the crawl's, in both readings. */
  #hasMovedOn(before: Content, after: Content): boolean {
    const { urls, startedAt } = this.#context;
    const at = after.links.findIndex((id, i) => id !== before.links[i]);
    return [before.links[at], after.links[at]].every((id) => {
      const [, year, , month, day] = (id && DAY_IN_QUERY.exec(urls.keyOf(id))) || [];
      return Math.abs(Date.UTC(Number(year), Number(month) - 1, Number(day)) - startedAt) < NEAR_MS;
    });
  }

  /** Gives no changes if all are in such lines, or if a calendar has only moved on a day. */
  without({ before, after }: Changed, changes: Change[]): Change[] {
    if (changes.length === 0) return changes;
    const isRenumbered = changes.every(({ sort, isFact }) => (sort === 'link' || sort === 'figure') && !isFact);
    if (isRenumbered && changes.some(({ sort }) => sort === 'link') && this.#hasMovedOn(before, after)) return [];
    if (!changes.every(({ block }) => isLinks(block))) return changes;
    const lines = (page: Content, ...sorts: Change['sort'][]): Line[] =>
      linesOf(
        page,
        changes.flatMap(({ sort, block }) => (sorts.includes(sort) ? block : [])),
      );
    const others = [...lines(after, 'added', 'figure', 'title'), ...lines(before, 'removed')];
    const gained = linksOnlyOn(after, before);
    const isNavigation =
      lines(after, 'link').every((line) => isLinkAlone(line) || isPager(line)) &&
      others.every(isPager) &&
      // A pager that leads to a new page has a longer list, and "Download" that leads to a new file has news.
      !gained.some((id) => this.#isNews(id, others.length > 0)) &&
      changes.every(({ block }) => this.#isCommon(block));
    return isNavigation ? [] : changes;
  }

  #isNews(id: number, hasPager: boolean): boolean {
    const page = this.#context.pages.get(id);
    if (hasPager) return id > this.#lastKnown && page?.reason === null;
    return !isOnHost(this.#context.urls.keyOf(id)) || page?.reason === 'asset' || page?.content?.kind === 'document';
  }
}
