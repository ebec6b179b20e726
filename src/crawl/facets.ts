import type { Context } from '../judge/context.js';
import type { Content } from '../model.js';
import { combination, countFilters, optionsOf, widePattern } from '../rules/families.js';

/** A plain list may well be sorted. With this many filters it is a faceted search. */
const MANY_FILTERS = 2;
const MOST_OPTIONS = 50_000;

/** Knows the pages of a faceted search by their links: each offers the filters that the page before it offered. */
export class Facets {
  readonly #context: Context;
  /** Values of filters, each with its script or folder. The last pages of a search have too few left to show it. */
  readonly #known = new Set<string>();
  /** The referrer that was last looked at, since its links come one after another. */
  #parent: { id: number; links: Set<number>; options?: Set<string> } | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Whether a page is one of a faceted search with at least `fewest` filters. */
  has(referrer: number, from: string, key: string, content: Content, fewest = MANY_FILTERS): boolean {
    const script = (): string => widePattern(key, this.#context.site.folder);
    const [step] = this.#known.size > 0 ? optionsOf(from, [key]) : [];
    if (step !== undefined && this.#known.has(`${script()} ${step}`)) return true;
    const shared = this.#sharedOptions(referrer, from, key, content);
    if (countFilters(shared) < fewest) return false;
    if (this.#known.size < MOST_OPTIONS) for (const option of shared) this.#known.add(`${script()} ${option}`);
    return true;
  }

  /** Whether a page's new text may be only the names of its filters or, in one long block, its list of results. */
  explain(referrer: number, from: string, key: string, content: Content, longBlocks: number): boolean {
    const kind = longBlocks > 1 ? undefined : combination(from, key);
    if (kind === undefined || (longBlocks > 0 && (kind === 'swaps' || !key.includes('?')))) return false;
    return this.has(referrer, from, key, content, MANY_FILTERS + longBlocks);
  }

  #sharedOptions(referrer: number, from: string, key: string, content: Content): string[] {
    const { pages, urls } = this.#context;
    const keysOf = (ids: Iterable<number>): string[] => Array.from(ids, (id) => urls.keyOf(id));
    if (content.links.length < MANY_FILTERS * 2) return [];
    if (this.#parent?.id !== referrer)
      this.#parent = { id: referrer, links: new Set(pages.get(referrer)?.content?.links) };
    const parent = this.#parent;
    const unshared = content.links.filter((id) => !parent.links.has(id));
    if (unshared.length < MANY_FILTERS * 2) return [];
    parent.options ??= optionsOf(from, keysOf(parent.links));
    return [...optionsOf(key, keysOf(unshared))].filter((option) => parent.options?.has(option));
  }
}
