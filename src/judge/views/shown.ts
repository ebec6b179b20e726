import { hash32, mix } from '../../rules/hash.js';
import { pathOf } from '../../rules/url.js';
import { Table } from '../site/table.js';
import type { Own } from './own.js';
import { ITEM, SENTENCE_LETTERS, type Survey } from './survey.js';

/** How a page's own text stands to the listed pages, in letters. */
export interface Overlap {
  /** What none of them has: all of it, and what stands outside of captions, in sentences, in paragraphs and in the body. */
  fresh: number;
  freshWords: number;
  freshSentences: number;
  freshParagraphs: number;
  freshBody: number;
  /** The sentences outside of headings. */
  freshText: number;
  /** What one has, and the page that is home to most of that. */
  known: number;
  home: number;
  knownAtHome: number;
}

/** The pages with content and the files that a page links to. */
export const itemsOf = ({ links }: Own, survey: Survey, shown: Shown): number[] =>
  links.filter((id) => shown.isContent(id) || survey.is(id, ITEM));

const titleClaim = (title: string | null): number => mix(hash32(title ?? ''), 4);

/** What the pages that are listed so far show. */
export class Shown {
  /** For each phrase, its narrowest home. A link's label is no home, and has -1. */
  readonly #homes = new Table();
  /** For a phrase that several have, the next narrowest. */
  readonly #seconds = new Table(1 << 19);
  readonly #heirs = new Map<number, number>();
  readonly #weights: Int32Array;
  readonly #contents: Uint8Array;
  /** For each heading, and for each item under each path, the first page that has it. */
  readonly #claims = new Table(1 << 20);
  /** For each item, the first page that lists it. */
  readonly #listers: Int32Array;

  constructor(size: number) {
    this.#weights = new Int32Array(size);
    this.#contents = new Uint8Array(size);
    this.#listers = new Int32Array(size);
  }

  add(
    { page: { id, key, content }, text, weight, labels, headings, names, links }: Own,
    record: number,
    isContent = true,
  ): void {
    this.#contents[id] = Number(isContent);
    this.#weights[id] = weight + 1;
    for (const { hash } of text) {
      const home = this.#homes.get(hash);
      const isNarrowest = home <= 0 || weight < this.weightOf(home);
      if (isNarrowest) this.#homes.set(hash, id);
      if (home <= 0 || home === id) continue;
      const second = this.#seconds.get(hash);
      if (isNarrowest || second === 0 || weight < this.weightOf(second))
        this.#seconds.set(hash, isNarrowest ? home : id);
    }
    for (const hash of labels) this.#homes.claim(hash, -1);
    const path = hash32(pathOf(key));
    // A list may have its entries' titles as headings. That does not make them its names.
    const claim = (name: number): number => this.#claims.claim(name, id);
    claim(mix(record, 2));
    claim(titleClaim(content.title));
    for (const hash of headings) claim(hash);
    for (const hash of names) claim(mix(hash, 1));
    for (const item of links) claim(mix(path, item));
    if (links.some((item) => this.isContent(item))) this.#claims.set(mix(id, 3), id);
    for (const item of links) this.#listers[item] ||= id;
  }

  close(): void {
    this.#homes.clear();
    this.#seconds.clear();
    this.#claims.clear();
  }

  /** A notice is nobody's content, and makes no page new. */
  dismiss({ text }: Own): void {
    for (const { hash } of text) this.#homes.claim(hash, -1);
  }

  /** What stands on `common` pages or more is a notice or a second layout, and does not count as fresh. */
  overlapOf({ page, text }: Own, common = Number.POSITIVE_INFINITY): Overlap {
    const overlap: Overlap = {
      fresh: 0,
      freshWords: 0,
      freshSentences: 0,
      freshParagraphs: 0,
      freshBody: 0,
      freshText: 0,
      knownAtHome: 0,
      known: 0,
      home: 0,
    };
    const shares = new Map<number, number>();
    for (const { hash, letters, isCaption, isHeading, isLong, isBody, pages } of text) {
      const home = this.homeOf(hash) === page.id ? 0 : this.homeOf(hash);
      if (home > 0 && !isCaption) {
        overlap.known += letters;
        shares.set(home, (shares.get(home) ?? 0) + letters);
        if ((shares.get(home) as number) > (shares.get(overlap.home) ?? 0)) overlap.home = home;
      } else if (home === 0 && pages < common) {
        overlap.fresh += letters;
        if (!isCaption) overlap.freshWords += letters;
        if (letters >= SENTENCE_LETTERS) overlap.freshSentences += letters;
        if (letters >= SENTENCE_LETTERS && !isHeading) overlap.freshText += letters;
        if (isBody && !isCaption) overlap.freshBody += letters;
        if (isLong) overlap.freshParagraphs += letters;
      }
    }
    overlap.knownAtHome = shares.get(overlap.home) ?? 0;
    return overlap;
  }

  /** The first listed page whose address has these variable parts. */
  recordOf(record: number): number {
    return record === 0 ? 0 : this.#claims.get(mix(record, 2));
  }

  /** Zero if no listed page has the phrase, and -1 if it is only a label there. */
  homeOf(phrase: number): number {
    return this.#homes.get(phrase);
  }

  /** Up to two listed pages that are likely to have a phrase: its narrowest homes, or those that they were left out for. */
  homesOf(phrase: number): number[] {
    return [this.#homes.get(phrase), this.#seconds.get(phrase)]
      .map((home) => (home <= 0 || this.has(home) ? home : (this.#heirs.get(home) ?? 0)))
      .filter((home) => home > 0 && this.has(home));
  }

  /** For a page that is left out after all, in favour of `heir` or of none. */
  remove(id: number, heir: number): void {
    this.#weights[id] = 0;
    this.#heirs.set(id, heir);
  }

  weightOf(id: number): number {
    return this.#weights[id] as number;
  }

  /** Whether a page is listed for a text or a name of its own, and not only as a list. */
  isContent(id: number): boolean {
    return this.#contents[id] === 1;
  }

  has(id: number): boolean {
    return this.#weights[id] !== 0;
  }

  /** Whether a listed page links to pages with content. */
  listsAny(id: number): boolean {
    return this.#claims.get(mix(id, 3)) !== 0;
  }

  /** The first listed page with this heading, or zero. */
  pageHeaded(phrase: number): number {
    return this.#claims.get(phrase);
  }

  /** The first listed page with this whole title, or zero. */
  pageTitled(title: string | null): number {
    return this.#claims.get(titleClaim(title));
  }

  /** The first listed page that a link calls so, or zero. */
  pageNamed(phrase: number): number {
    return this.#claims.get(mix(phrase, 1));
  }

  /** The listed page that first links to an item: any, or one with the path of `key`. Zero if there is none. */
  listerOf(item: number, key?: string): number {
    return key === undefined ? (this.#listers[item] as number) : this.#claims.get(mix(hash32(pathOf(key)), item));
  }
}
