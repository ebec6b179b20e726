import type { Content, Page } from '../../model.js';
import { blockAt, FURNITURE } from '../../rules/blocks.js';
import { mix } from '../../rules/hash.js';
import { blockOf, ECHO, LINKED, lettersOf } from '../../rules/phrases.js';
import { Seen } from './seen.js';
import { Table } from './table.js';
import type { Volatile } from './volatile.js';

/** Two pages may share a text by being one page. Three that differ otherwise share a layout. */
const FEWEST_PAGES = 3;
/** Up to half of a site may be print views, which lack the site's layout. */
const SITE_SHARE = 0.4;
const KIND_SHARE = 0.5;
/** A print view of a layout without classes has a few of its places by chance. */
const [FEWEST_PLACES, LAYOUT_SHARE] = [4, 0.6];
/** A phrase this long is a sentence, by which a page is known among the others of its kind. */
const SENTENCE_LETTERS = 40;

/** A category's name is template as an entry of the menu, and not as its page's heading. */
const roleOf = (phrases: Int32Array, i: number): number =>
  (phrases[i] as number) ^ ((phrases[i + 1] as number) & LINKED);

/** What a site's pages, and those of each kind, have in common. A page's *own* content is what is left. */
export class Template {
  /** How many letters of the site's template a page has that has the whole layout. */
  readonly #fullLetters: number;
  readonly #volatile: Volatile;
  readonly #phrases = new Set<number>();
  readonly #layout: Set<number>;
  /** The places in the markup that the homepage shares with most pages. */
  readonly #places = new Set<number>();
  readonly #links = new Set<number>();
  /** On how many pages a phrase stands: on the site, and among the differing pages of one kind. */
  readonly #counts = new Table();
  readonly #kindCounts = new Table(1 << 20);
  readonly #seen = new Seen();

  /** `sample` is spread over the site. */
  constructor(sample: Content[], home: Content | null | undefined, volatile: Volatile) {
    this.#volatile = volatile;
    const distinct = [...new Map(sample.map((content) => [content.shapeHash, content])).values()];
    const enough = Math.max(FEWEST_PAGES, distinct.length * SITE_SHARE);
    const common = (into: Set<number>, step: number, numbersOf: (content: Content) => Int32Array): void => {
      const counts = new Table();
      for (const content of distinct) {
        const numbers = numbersOf(content);
        const seen = this.#seen.clear(numbers.length);
        for (let i = 0; i < numbers.length; i += step) {
          const number = numbers[i] as number;
          if (seen.isNew(number) && counts.add(number) >= enough) into.add(number);
        }
      }
    };
    common(this.#phrases, 2, ({ phrases }) => phrases.map((_, i) => (i % 2 ? 0 : roleOf(phrases, i))));
    common(this.#links, 1, ({ links }) => links);
    // Where threads are half of a site, their buttons are common too. The homepage has only what all pages have.
    const shared = new Set(
      Array.from(home?.phrases ?? [], (_, i) => (i % 2 ? 0 : roleOf((home as Content).phrases, i))),
    );
    const layout = [...this.#phrases].filter((role) => shared.has(role));
    this.#layout = layout.length * 5 >= this.#phrases.size ? new Set(layout) : this.#phrases;
    common(this.#places, 2, ({ places }) => places);
    const homePlaces = new Set(home?.places);
    for (const place of this.#places) if (!homePlaces.has(place)) this.#places.delete(place);
    const letters = distinct.map((content) => this.#layoutLetters(content)).sort((one, other) => one - other);
    this.#fullLetters = letters[Math.floor(letters.length * 0.75)] ?? 0;
  }

  /** Whether a page lacks most of the layout. Another section or language has other words in the same places. */
  isBare(content: Content): boolean {
    if (this.#layoutLetters(content) * 2 >= this.#fullLetters) return false;
    const filled = new Set(content.places.filter((place, i) => i % 2 === 0 && this.#places.has(place)));
    return filled.size < Math.max(FEWEST_PLACES, this.#places.size * LAYOUT_SHARE);
  }

  /** Whether a page lacks a place of the site's layout that another has, as it does in another skin. */
  lacksPlaceOf(content: Content, other: Content): boolean {
    const filled = new Set(content.places);
    return other.places.some((place, i) => i % 2 === 0 && this.#places.has(place) && !filled.has(place));
  }

  #layoutLetters({ phrases }: Content): number {
    let letters = 0;
    for (let i = 0; i < phrases.length; i += 2)
      if (this.#layout.has(roleOf(phrases, i))) letters += lettersOf(phrases[i + 1] as number);
    return letters;
  }

  close(): void {
    this.#counts.clear();
    this.#kindCounts.clear();
  }

  hasLink(id: number): boolean {
    return this.#links.has(id);
  }

  /** The indexes of a page's phrases that are neither the site's template nor volatile, each phrase once. */
  #steady(kind: number, content: Content): number[] {
    const { phrases, blocks } = content;
    const indexes: number[] = [];
    const seen = this.#seen.clear(phrases.length / 2);
    let [block, isOut] = [-1, false];
    for (let i = 0; i < phrases.length; i += 2) {
      const hash = phrases[i] as number;
      const facts = phrases[i + 1] as number;
      if (blockOf(facts) !== block) {
        block = blockOf(facts);
        isOut =
          ((blocks[block + 1] as number) & FURNITURE) !== 0 || this.#volatile.excludes(kind, blockAt(content, block));
      }
      // A heading may come again as a link, and the other way round.
      if (!isOut && !this.#phrases.has(roleOf(phrases, i)) && seen.isNew(hash ^ (facts & 7))) indexes.push(i);
    }
    return indexes;
  }

  /** Counts a page. Gives a hash of its sentences, which its copies share. */
  add(kind: number, { content }: Page & { content: Content }): number {
    const { phrases } = content;
    const indexes = this.#steady(kind, content);
    let [sentences, words] = [0, 0];
    for (const i of indexes) {
      const hash = phrases[i] as number;
      const facts = phrases[i + 1] as number;
      if (!(facts & ECHO)) words = (words + hash) | 0;
      if (!(facts & (LINKED | ECHO)) && lettersOf(facts) >= SENTENCE_LETTERS) sentences = (sentences + hash) | 0;
    }
    const signature = mix(kind, sentences || words);
    const isDistinct = this.#kindCounts.add(signature) === 1;
    if (isDistinct) this.#kindCounts.add(kind);
    const seen = this.#seen.clear(indexes.length);
    for (const i of indexes) {
      const role = roleOf(phrases, i);
      // A phrase's first page is not counted for its kind, so that one which stands alone takes one entry.
      if (seen.isNew(role) && this.#counts.add(role) > 1 && isDistinct) this.#kindCounts.add(mix(role, kind));
    }
    return signature;
  }

  /** How many pages of a kind have this signature, and how many signatures the kind has. */
  copiesOf(signature: number): number {
    return this.#kindCounts.get(signature);
  }

  varietyOf(kind: number): number {
    return this.#kindCounts.get(kind);
  }

  /** On how many pages a phrase stands as text. */
  pagesWith(phrase: number): number {
    return this.#counts.get(phrase);
  }

  /** The indexes of a page's own phrases. Call it when every page has been added. */
  own(kind: number, content: Content): number[] {
    const indexes = this.#steady(kind, content);
    const pages = this.#kindCounts.get(kind);
    if (pages < FEWEST_PAGES) return indexes;
    const enough = Math.max(FEWEST_PAGES, pages * KIND_SHARE) - 1;
    return indexes.filter((i) => this.#kindCounts.get(mix(roleOf(content.phrases, i), kind)) < enough);
  }
}
