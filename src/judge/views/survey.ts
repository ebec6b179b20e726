import type { Content, Page } from '../../model.js';
import { LONG } from '../../rules/blocks.js';
import { hash32, mix } from '../../rules/hash.js';
import { asLabel, blockOf, ECHO, HEADING, LINKED, lettersOf, nameIn, SIGN_IN, wordsOf } from '../../rules/phrases.js';
import { pathOf } from '../../rules/url.js';
import type { Comparisons } from '../../store/comparisons.js';
import type { Context } from '../context.js';
import { foldersAbove, isAbout, isSearch, plainerForms, rewriteOf } from '../site/addresses.js';
import { Table } from '../site/table.js';
import { Template } from '../site/template.js';
import { Labels } from './labels.js';

export type Read = Page & { content: Content };

/** It has a passage that no other page has. */
export const CLEAR = 1;
/** It lacks most of the site's layout. */
export const BARE = 2;
/** It is no page, but a list may be made of links to it: a file, a dead link, another site. */
export const ITEM = 4;
/** Its address is another page's with a rewrite that recurs on the site. */
export const REWRITTEN = 8;
/** Its address is another page's with more in it, and its title is the same. */
export const VARIANT = 16;
/** It shows the results of a search. */
export const SEARCH = 32;
/** It was read, or was cut as one of a kind that was. */
export const PAGE = 64;

/** Two lines of text: what a view never adds to its page. */
export const PASSAGE_LETTERS = 80;
/** A form explains itself in a few sentences. */
export const FORM_LETTERS = 400;
/** Less is a label, or part of a date. */
export const SENTENCE_LETTERS = 20;
/** DESIGN's vote: a difference of address counts when it recurs on this many pages. */
export const FEWEST_VOTES = 3;
const TEMPLATE_SAMPLE = 300;
/** Half of what makes a text template. */
const RARE_SHARE = 0.2;

const [PAGES, YIELDS, CUTS, TRAPS, ABOUTS, RICH, PASSWORDS] = [1, 2, 3, 4, 5, 6, 7];

const wordsIn = (title: string | null | undefined): string => title?.replace(/\p{Nd}+/gu, '') ?? '';

/** The hash of a page's longest sentence, or zero. */
function longestOf({ phrases }: Content): number {
  let [hash, most] = [0, SENTENCE_LETTERS * 2];
  for (let i = 0; i < phrases.length; i += 2) {
    const facts = phrases[i + 1] as number;
    if (!(facts & LINKED) && lettersOf(facts) > most) [hash, most] = [phrases[i] as number, lettersOf(facts)];
  }
  return hash;
}

/** A hash of a page's text and the name of its script. */
const noticeAt = ({ key, content }: Read): number =>
  mix(content.shapeHash | 0, hash32(pathOf(key).slice(pathOf(key).lastIndexOf('/'))));

/** What all the pages of a run show when they are taken together, in a few bytes for each. */
export class Survey {
  readonly template: Template;
  readonly labels: Labels;
  readonly #context: Context;
  readonly #homePasswords: number;
  /** If the homepage has a login box, few other pages share it. */
  readonly #isLoginRare: boolean;
  readonly #flags: Uint8Array;
  /** For a URL that is another's with more in it: that one. */
  readonly bases: Int32Array;
  /** A hash of the variable parts of its address, which is the same for a thread and its print view. */
  readonly records: Int32Array;
  /** A page of another kind that has the same record and links to it. */
  readonly subjects: Int32Array;
  readonly signatures: Int32Array;
  /** Where a URL's redirect or canonical leads. */
  readonly #targets: Int32Array;
  readonly #kinds = new Table(1 << 20);
  /** For each page and each of its headings: 1, or 2 if a link to it has that label beside a number, or 3 if without. */
  readonly #headings = new Table(1 << 20);
  /** For each kind and place: how many differing pages have a paragraph of their own there. */
  readonly #places = new Table(1 << 19);
  /** For each text: how many scripts answer with it. */
  readonly #notices = new Table(1 << 18);
  readonly #rewrites = new Table(1 << 18);

  constructor(context: Context, comparisons: Comparisons) {
    const { pages, urls, model } = context;
    const size = urls.lastId() + 1;
    this.#context = context;
    this.labels = new Labels(size);
    this.#flags = new Uint8Array(size);
    this.bases = new Int32Array(size);
    this.records = new Int32Array(size);
    this.subjects = new Int32Array(size);
    this.signatures = new Int32Array(size);
    this.#targets = new Int32Array(size);
    const sample = comparisons.sample(TEMPLATE_SAMPLE).flatMap((id) => pages.get(id)?.content ?? []);
    const home = pages.get(urls.idOf(context.facts.home))?.content;
    this.#homePasswords = home?.declared.passwords ?? 0;
    this.#isLoginRare = sample.filter(({ declared }) => declared.passwords).length < sample.length * RARE_SHARE;
    this.template = new Template(
      sample.filter(({ kind }) => kind === 'page'),
      home,
      model.volatile,
    );
    for (const [id, target] of comparisons.standIns()) this.#targets[id] = target;
    for (const [id, key, cut] of comparisons.unread()) {
      if (cut === 'trap') this.#kinds.add(mix(model.kindOf(key), TRAPS));
      if (cut) this.set(id, PAGE);
      if (cut) this.#kinds.add(mix(model.kindOf(key), CUTS));
      else if (!key.endsWith('.js')) this.set(id, ITEM);
    }
    for (const page of pages.each('read')) this.#count(page as Read);
    for (const page of pages.each('read')) this.#describe(page as Read);
    this.labels.close();
    if (this.is(urls.idOf(context.facts.home), BARE)) this.#findFront();
  }

  /** Frees the large tables at once, since publishing needs the room before the next full collection comes. */
  close(): void {
    this.template.close();
    for (const table of [this.#kinds, this.#headings, this.#places]) table.clear();
  }

  is(id: number, flags: number): boolean {
    return ((this.#flags[id] as number) & flags) !== 0;
  }

  set(id: number, flags: number, isOn = true): void {
    this.#flags[id] = isOn ? (this.#flags[id] as number) | flags : (this.#flags[id] as number) & ~flags;
  }

  /** The page that a link to this URL comes to. */
  targetOf(id: number): number {
    const first = this.#targets[id] || id;
    return this.#targets[first] || first;
  }

  #count(page: Read): void {
    const { model, urls, pages } = this.#context;
    const { id, key, content, yielded, referrer } = page;
    const kind = model.kindOf(key);
    this.signatures[id] = this.template.add(kind, page);
    this.set(id, PAGE, content.kind === 'page');
    this.#kinds.add(mix(kind, PAGES));
    if (yielded) this.#kinds.add(mix(kind, YIELDS));
    const from = referrer === null || yielded ? undefined : urls.keyOf(referrer);
    if (from && isAbout(from, key) && model.kindOf(from) !== kind) this.#kinds.add(mix(kind, ABOUTS));
    // A hash is often cut short.
    const values = model.kinds
      .valuesOf(key)
      .map((value) => (/^[\da-f]{10,}$/.test(value) ? value.slice(0, 10) : value));
    if (values.length > 0) this.records[id] = hash32(values.join());
    const { phrases, links, labels } = content;
    for (let i = 0; i < links.length; i++) this.labels.count(this.targetOf(links[i] as number), labels[i] ?? 0);
    for (let i = 0; i < phrases.length; i += 2)
      if (((phrases[i + 1] as number) & (HEADING | LINKED)) === HEADING)
        this.#headings.set(mix(asLabel(phrases[i] as number), id), 1);

    if (key.includes('?') && !yielded && this.#notices.add(noticeAt(page)) === 1)
      this.#notices.add(content.shapeHash | 0);
    if (key.includes('?') && isSearch(key, model.searchFields)) this.set(id, SEARCH);
    if (content.declared.passwords) this.#kinds.add(mix(kind, PASSWORDS));
    for (const form of plainerForms(key)) {
      const base = pages.fateOf(urls.find(form) ?? 0);
      if (!base?.isPage) continue;
      this.bases[id] = base.id;
      if (wordsIn(content.title) === wordsIn(base.title) || !key.includes('?')) this.set(id, VARIANT);
      const rewrite = this.#rewriteOf(form, key);
      if (this.#rewrites.add(mix(rewrite, base.id)) === 1) this.#rewrites.add(rewrite);
      return;
    }
    // A script may answer for any path below it, and show the path.
    for (const folder of key.includes('?') || !content.title ? [] : foldersAbove(key)) {
      const above = pages.fateOf(urls.find(folder) ?? 0);
      const other = above?.isPage && above.title === content.title && pages.get(above.id)?.content;
      if (!other || longestOf(other) !== longestOf(content) || longestOf(other) === 0) continue;
      this.bases[id] = above.id;
      this.set(id, VARIANT);
      return;
    }
  }

  #describe({ id, key, content, reason }: Read): void {
    const { model, urls } = this.#context;
    const { template } = this;
    const { phrases, links, labels, blocks, places } = content;
    const [kind, record, base] = [model.kindOf(key), this.records[id], this.bases[id] as number];
    const homes = new Set<number>();
    let [unique, all] = [0, 0];
    for (const i of template.own(kind, content)) {
      const facts = phrases[i + 1] as number;
      if (facts & (LINKED | ECHO)) continue;
      all += lettersOf(facts);
      if (lettersOf(facts) >= SENTENCE_LETTERS && template.pagesWith(phrases[i] as number) <= 1)
        unique += lettersOf(facts);
      const isProse = (blocks[blockOf(facts) + 1] as number) & LONG && !(facts & HEADING);
      if (isProse) homes.add(places[blockOf(facts)] as number);
    }
    for (const place of homes)
      if (this.#places.add(mix(place, this.signatures[id] as number)) === 1) this.#places.add(mix(place, kind));
    if (base !== 0 && this.#rewrites.get(this.#rewriteOf(urls.keyOf(base), key)) >= FEWEST_VOTES)
      this.set(id, REWRITTEN);
    if (template.isBare(content)) this.set(id, BARE);
    if (unique >= PASSAGE_LETTERS * 2 && unique * 2 >= all && base === 0 && this.isYielding(kind)) this.set(id, CLEAR);
    const isLogin = this.asksForPassword(content, kind) && all < FORM_LETTERS;
    if (all >= PASSAGE_LETTERS) this.#kinds.add(mix(kind, RICH));
    for (let i = 0; i < links.length; i++) {
      const to = this.targetOf(links[i] as number);
      const name = wordsOf(labels[i] ?? 0);
      if (to === id) continue;
      this.labels.enter(
        to,
        (labels[i] ?? 0) | (isLogin && !template.hasLink(links[i] as number) ? SIGN_IN : 0),
        reason === 'noindex' ? undefined : id,
      );
      const known = name === 0 ? 0 : this.#headings.get(mix(name, to));
      if (known !== 0) this.#headings.set(mix(name, to), Math.max(known, nameIn(labels[i] as number) === 0 ? 2 : 3));
      const isSubject = record !== 0 && this.records[to] === record && !template.hasLink(links[i] as number);
      if (
        isSubject &&
        this.bases[id] !== to &&
        model.kindOf(urls.keyOf(to)) !== kind &&
        (this.subjects[to] === 0 || (base === 0 && unique > 0))
      )
        this.subjects[to] = id;
    }
  }

  /** A copy without the layout lies behind a page that has it. What the homepage leads to before any such page is none. */
  #findFront(): void {
    const { pages, urls, facts } = this.#context;
    const front = [urls.idOf(facts.home)];
    this.set(front[0] as number, BARE, false);
    for (const id of front) {
      for (const to of Array.from(pages.get(id)?.content?.links ?? [], (link) => this.targetOf(link))) {
        if (!this.is(to, BARE)) continue;
        this.set(to, BARE, false);
        front.push(to);
      }
    }
  }

  #rewriteOf(base: string, variant: string): number {
    return mix(this.#context.model.kindOf(variant), hash32(rewriteOf(base, variant)));
  }

  /** From now on, a link to a page that was left out counts as one to its twin. */
  replace(id: number, twin: number): void {
    this.#targets[id] = twin;
  }

  /** Whether several scripts answer with a page's text, as they do with "You are not logged in". */
  isNotice(page: Read): boolean {
    const scripts = this.#notices.get(page.content.shapeHash | 0) + Number(this.#notices.get(noticeAt(page)) === 0);
    return page.key.includes('?') && scripts >= FEWEST_VOTES;
  }

  /** Whether a page has a password field that is no part of the site's layout, nor of its kind's, as in some boards' comment form. */
  asksForPassword({ declared: { passwords = 0 } }: Content, kind: number, isNotice = false): boolean {
    const isUsual = (): boolean =>
      this.isYielding(kind) && this.#tally(kind, PASSWORDS) * 2 >= this.#tally(kind, PAGES);
    return passwords > (isNotice && this.#isLoginRare ? 0 : this.#homePasswords) && !isUsual();
  }

  /** Whether a place is where the pages of a kind have their text, as the body of a post is. */
  holdsText(kind: number, place: number): boolean {
    return this.#places.get(mix(place, kind)) >= FEWEST_VOTES;
  }

  /** Whether some link to a page has this phrase as its label. Where both have a number beside it, it is a date's month. */
  isLabelOf(id: number, phrase: number, isCaption: boolean): boolean {
    return this.#headings.get(mix(asLabel(phrase), id)) > (isCaption ? 2 : 1);
  }

  #tally(kind: number, what: number): number {
    return this.#kinds.get(mix(kind, what));
  }

  /** Some of its kind were not requested, since the others brought nothing new. */
  isCut(kind: number): boolean {
    return this.#tally(kind, CUTS) > 0;
  }

  isEndless(kind: number): boolean {
    return this.#tally(kind, TRAPS) > 0;
  }

  /** The first page of any kind is new by its layout, and one in ten may be by chance. */
  isYielding(kind: number): boolean {
    return this.#tally(kind, YIELDS) > 1 + this.#tally(kind, PAGES) / 10;
  }

  /** Whether enough pages of a kind have text for one without any to be an empty frame, and no record of numbers. */
  isRich(kind: number): boolean {
    return this.#tally(kind, RICH) >= Math.max(2, this.#tally(kind, PAGES) / 10);
  }

  /** A page that has to show more than others: it varies another's address, or its kind brings next to nothing. */
  isSuspect(id: number, kind: number, yielded: boolean): boolean {
    if (this.is(id, REWRITTEN | SEARCH)) return true;
    // A script may show its latest record when it is given no id, so the others vary that one's address.
    const yields = this.#tally(kind, YIELDS);
    if (this.is(id, VARIANT) && (yields < FEWEST_VOTES || yields * 2 < this.#tally(kind, PAGES))) return true;
    if (this.isYielding(kind)) return this.isEndless(kind) && !yielded;
    return this.isCut(kind) || this.#tally(kind, ABOUTS) >= Math.max(2, this.#tally(kind, PAGES) / 2);
  }
}
