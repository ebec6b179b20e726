import type { Content } from '../../model.js';
import { FURNITURE } from '../../rules/blocks.js';
import { hash32 } from '../../rules/hash.js';
import { asLabel, blockOf, ECHO, isCaption, LINKED, lettersOf, MEDIA, NUMBERED } from '../../rules/phrases.js';
import { Table } from './table.js';

/** What a page adds to the pages that were read before it. All measures are in letters. */
export interface News {
  /** Text and media that no page had. */
  novel: number;
  hasNovelMedia: boolean;
  /** Text that few other pages have: content, and no template. */
  repeated: number;
  /** It is a much narrower home for such a text than any before it, or the first with the site's layout. */
  isHome: boolean;
  /** It is about as narrow a home as the narrowest. */
  isPeer: boolean;
  /** No other page has its title, or the homepage has. */
  isRetitled: boolean;
  /** It is the first page to show its link's label as text. */
  showsLabel: boolean;
  /** A heading shows the last number of its address. */
  isNumbered: boolean;
}

/** An entry of a blog stands on about ten lists, and a member's name on more. */
const MOST_LISTS = 12;
/** What is on more pages than this, or on a third of all, is template. */
const MOST_HOMES = 30;
/** Two entries of equal length make an index twice the size of either. */
const NARROWER = 0.6;
/** The first so many pages show how many of the homepage's links the site's layout has. */
const LAYOUT_SAMPLE = 100;
/** Less is a word in passing. */
const FEWEST_SHARED_LETTERS = 12;

// An entry holds, from its top: on how many pages the phrase stands, and the least weight among those with the site's layout.
const pagesIn = (entry: number): number => entry >>> 24;
const UNHOUSED = 0xffffff;
const weightIn = (entry: number): number => entry & UNHOUSED;

/** The phrases that a walk has met, in at most 16 MB. */
export class Novelty {
  readonly #phrases = new Table();
  readonly #titles = new Table(1 << 18);
  #pages = 0;
  #homeLinks: Set<number> | undefined;
  readonly #layouts: number[] = [];
  #homeTitle: string | null | undefined;

  forget(): void {
    this.#phrases.clear();
    this.#titles.clear();
  }

  /** Whether any page has shown this phrase. */
  has(phrase: number): boolean {
    return this.#phrases.get(phrase) !== 0;
  }

  /** Takes in a page. `rotates` tells the places that show something else each time, and `isOwn` the pictures in links that are the page's. */
  observe(
    content: Content,
    label: number,
    rotates?: (place: number) => boolean,
    isOwn?: (picture: number) => boolean,
  ): News {
    const { phrases, blocks, places, title } = content;
    const table = this.#phrases;
    table.prefetch(phrases, LINKED);
    const mostPages = Math.max(2, Math.min(MOST_HOMES, ++this.#pages / 3));
    let novel = 0;
    let repeated = 0;
    let longest = 0;
    let home = 0;
    let showsLabel = false;
    let isNumbered = false;
    let hasNovelMedia = false;
    for (let i = 0; i < phrases.length; i += 2) {
      const facts = phrases[i + 1] as number;
      if ((facts & (LINKED | MEDIA)) === LINKED) continue;
      const hash = phrases[i] as number;
      // A thumbnail does not make the picture known.
      if (facts & LINKED && (table.add(hash ^ LINKED) > 1 || !isOwn?.(hash))) continue;
      const block = blockOf(facts);
      if (facts & NUMBERED) isNumbered = true;
      if ((blocks[block + 1] as number) & FURNITURE || rotates?.(places[block] as number)) continue;
      const entry = table.get(hash);
      if (entry === 0 && asLabel(hash) === label) showsLabel = true;
      if (facts & ECHO || isCaption(content, facts)) continue;
      const letters = lettersOf(facts);
      if (entry === 0) {
        novel += letters;
        hasNovelMedia ||= (facts & MEDIA) !== 0;
      } else if (pagesIn(entry) <= mostPages) {
        repeated += letters;
        if (letters <= longest || pagesIn(entry) > MOST_LISTS) continue;
        longest = letters;
        home = entry;
      }
    }
    if (this.#homeTitle === undefined) this.#homeTitle = title;
    const isRetitled = this.#titles.add(hash32(title ?? '')) === 1 || title === this.#homeTitle;
    const weight = this.#isBare(content) ? UNHOUSED : Math.min(novel + repeated, UNHOUSED - 1);
    const isHome = longest >= FEWEST_SHARED_LETTERS && weight < weightIn(home) * NARROWER;
    const isPeer = longest >= FEWEST_SHARED_LETTERS && weight !== UNHOUSED && weight * NARROWER < weightIn(home);
    this.#enter(phrases, weight);
    return { novel, hasNovelMedia, repeated, isHome, isPeer, isRetitled, showsLabel, isNumbered };
  }

  /** A print view or a pop-up lacks most of the links that other pages share with the homepage. */
  #isBare({ links }: Content): boolean {
    const home = this.#homeLinks;
    const layouts = this.#layouts;
    if (!home) {
      this.#homeLinks = new Set(links);
      return false;
    }
    const enough = (layouts[Math.floor(layouts.length * 0.75)] ?? 0) / 4;
    const isSampled = layouts.length < LAYOUT_SAMPLE;
    let shared = 0;
    for (let i = 0; i < links.length && (isSampled || shared < enough); i++) if (home.has(links[i] as number)) shared++;
    if (isSampled) layouts.splice(layouts.findLastIndex((count) => count <= shared) + 1, 0, shared);
    return shared < enough;
  }

  #enter(phrases: Int32Array, weight: number): void {
    const table = this.#phrases;
    for (let i = 0; i < phrases.length; i += 2) {
      if ((phrases[i + 1] as number) & LINKED) continue;
      const entry = table.claim(phrases[i] as number, (1 << 24) | weight);
      if (entry !== 0 && pagesIn(entry) <= MOST_HOMES)
        table.set(phrases[i] as number, ((pagesIn(entry) + 1) << 24) | Math.min(weight, weightIn(entry)));
    }
  }
}
