import { hash32, mix } from '../../rules/hash.js';
import { asLabel, wordsOf } from '../../rules/phrases.js';
import { isOnHost } from '../../rules/scope.js';
import { Table } from '../../rules/table.js';
import { pathOf } from '../../rules/url.js';
import type { Known } from '../context.js';
import type { EndlessKinds } from '../fetch/endless.js';
import { Ids } from '../marks.js';
import { type Address, addressOf, parametersOf, plainerForms, subsetsOf } from '../site/address.js';
import type { Boilerplate } from '../site/boilerplate.js';
import { NOTHING } from '../site/echoes.js';
import type { Phrase, Shown } from '../site/shown.js';
import type { Survey } from '../site/survey.js';
import { LIST } from '../thresholds.js';
import { hasTitleOf } from './overlap.js';
import type { Witness } from './proof.js';
import { isRecombined } from './recombined.js';

/** A page is held against so many others that share one thing with it, which keeps the work linear. */
const MOST_RIVALS = 8;
const SLOTS = [...Array(MOST_RIVALS).keys()];
const [MOST_LINKED, MOST_IDS] = [200, 4];

const sumOf = (ids: string[]): number => [...new Set(ids)].reduce((sum, id) => (sum + hash32(id)) | 0, 0);

/** The first few pages under each of some hashes. */
class Index {
  readonly #slots = new Table();

  add(hash: number, id: number): void {
    for (let slot = 0; slot < MOST_RIVALS; slot++) if ((this.#slots.claim(mix(hash, slot), id) || id) === id) return;
  }

  has = (hash: number): boolean => this.#slots.get(mix(hash, 0)) !== 0;
  get = (hash: number): number[] => SLOTS.map((slot) => this.#slots.get(mix(hash, slot))).filter(Boolean);
}

/** The pages that are listed so far, indexed for the rules and the proof. What its tables forget is listed once more. */
export class Listing implements Witness {
  readonly boilerplate: Boilerplate;
  readonly endless: EndlessKinds;
  readonly #context: Known;
  readonly #survey: Survey;
  readonly #tokens = new Table(1 << 18);
  /** For a page and the label of one of its headings: 1, or 2 if a link has it. */
  readonly #headings = new Map<number, number>();
  readonly #phrases = new Index();
  readonly #titles = new Index();
  readonly #ids = new Index();
  /** How many listed pages have each id. */
  readonly #idCounts = new Table();
  readonly #seriesOf = new Map<number, number>();
  readonly #series = new Table();
  /** The URLs that listed pages link. Undefined until the pages have been judged by their text. */
  #linked: Ids | undefined;
  /** How many pages link each file. */
  readonly #fileLinks = new Table();

  constructor(context: Known, survey: Survey, boilerplate: Boilerplate, endless: EndlessKinds) {
    this.#context = context;
    this.#survey = survey;
    this.boilerplate = boilerplate;
    this.endless = endless;
  }

  /** A date is no name, though a link and a heading agree on it. */
  #headingsOf(page: Shown): Phrase[] {
    const isName = (phrase: Phrase): boolean =>
      phrase.isHeading && !(page.address.isDated && page.frameOf(phrase) === NOTHING);
    return this.boilerplate.own(page).filter(isName);
  }

  /** Call it for each suspect, and then `readLabels`. */
  meet(page: Shown): void {
    for (const token of new Set([...page.address.tokens, ...parametersOf(page.address.key)]))
      this.#tokens.add(hash32(token));
    for (const { hash } of this.#headingsOf(page).slice(0, MOST_RIVALS))
      this.#headings.set(mix(page.id, asLabel(hash)), 1);
  }

  /** Gives the suspects that have a name. */
  readLabels(): Ids {
    const survey = this.#survey;
    const named = new Ids();
    survey.inventory.links(survey.size, (page, links, labels) => {
      for (let i = 0; i < links.length; i++) {
        const link = links[i] as number;
        const end = survey.suspects.has(link) ? link : survey.endOf(link);
        const mark = mix(end, wordsOf(labels[i] as number));
        if (end === page || !survey.suspects.has(end) || !this.#headings.has(mark)) continue;
        this.#headings.set(mark, 2);
        named.add(end);
      }
    });
    return named;
  }

  /** Call it when every page has been judged by its text. From then on, where a page's links lead counts too. */
  readLinks(): void {
    const survey = this.#survey;
    const linked = new Ids();
    survey.inventory.links(survey.size, (page, links) => {
      for (const link of links) if (survey.files.has(link)) this.#fileLinks.add(link);
      if (survey.listed.has(page)) for (const link of links) linked.add(survey.endOf(link));
    });
    this.#linked = linked;
  }

  /** All that is kept of a page that is no suspect, and so nobody's twin but by its address. */
  show({ id, phrases }: Shown): void {
    for (const { hash } of phrases) if (!this.#phrases.has(hash)) this.#phrases.add(hash, id);
  }

  add(page: Shown): void {
    const { id, address, content } = page;
    const own = this.boilerplate.own(page);
    this.#survey.listed.add(id);
    this.#survey.targets[id] = 0;
    if (this.boilerplate.isHollow(page)) this.#survey.hollow.add(id);
    if (isRecombined(page, this, this.#idCounts, this.#survey.recombined)) this.#survey.recombined.add(id);
    this.show(page);
    if (address.isDated) for (const { hash } of own) this.#phrases.add(hash, id);
    for (const { hash, isTitle } of own) if (isTitle) this.#titles.add(hash, id);
    if (address.ids.length > 0) this.#ids.add(sumOf(address.ids), id);
    if (this.#linked) for (const link of content.links) this.#linked.add(this.#survey.endOf(link));
    if (!address.key.includes('?')) return;
    for (const [base] of this.basesOf(page)) {
      if (!hasTitleOf(base, page, this.boilerplate)) continue;
      const series = this.#seriesOf.get(base.id) ?? base.id;
      for (const member of this.#seriesOf.has(base.id) ? [page] : [base, page]) {
        this.#seriesOf.set(member.id, series);
        for (const { hash } of member.phrases) this.#series.claim(mix(series, hash), member.id);
      }
      return;
    }
  }

  *#listed(ids: Iterable<number>): Generator<Shown> {
    for (const id of new Set(ids)) {
      const page = this.isListed(id) ? this.#survey.shown(id) : undefined;
      if (page) yield page;
    }
  }

  /** The page that is listed for the same text. */
  copyOf = ({ id }: Shown): Shown | undefined => this.#listed([this.#survey.endOf(id)]).next().value;

  /** The pages that its address leads to with less in it, the nearest first. */
  *basesOf({ address }: Shown): Generator<[Shown, Address]> {
    const { urls, model } = this.#context;
    for (const key of plainerForms(address.key)) {
      const id = urls.find(key);
      for (const twin of id ? this.#listed([this.#survey.endOf(id)]) : [])
        yield [twin, twin.id === id ? twin.address : addressOf(key, model.kinds)];
    }
  }

  /** The pages with some of its ids in their address, those with most first. */
  withIdOf({ address }: Shown): Iterable<Shown> {
    const ids = address.ids.slice(-MOST_IDS);
    return this.#listed(
      subsetsOf(ids)
        .slice(0, -1)
        .flatMap((some) => this.#ids.get(sumOf(some))),
    );
  }

  withTitleOf(page: Shown): Iterable<Shown> {
    const titles = this.boilerplate.own(page).filter(({ isTitle }) => isTitle);
    return this.#listed(titles.flatMap(({ hash }) => this.#titles.get(hash)));
  }

  *linkedFrom({ content }: Shown): Generator<Shown> {
    for (const link of content.links.subarray(0, MOST_LINKED)) {
      const page = this.#survey.kindOf(link)?.name.includes('*') ? this.#survey.shown(link) : undefined;
      if (page) yield page;
    }
  }

  namesOf(page: Shown): Phrase[] {
    return this.#headingsOf(page).filter(({ hash }) => this.#headings.get(mix(page.id, asLabel(hash))) === 2);
  }

  holderIn = (twin: Shown, { hash }: Phrase): number => this.#series.get(mix(this.#seriesOf.get(twin.id) ?? 0, hash));
  referrerOf = ({ id }: Shown): Shown | undefined => this.#survey.shown(this.#survey.referrers[id] as number);
  isListed = (id: number): boolean => this.#survey.listed.has(id);
  isOfKind = (id: number, page: Shown): boolean => this.#survey.kindOf(id) === this.#survey.kindOf(page.id);
  isShown = ({ hash }: Phrase): boolean => this.#phrases.has(hash);
  showing = ({ hash }: Phrase): Iterable<Shown> => this.#listed(this.#phrases.get(hash));
  recurs = (token: string): boolean => this.#tokens.get(hash32(token)) >= LIST.recurs;

  hasEntry(page: Shown, other?: Shown): boolean {
    const [survey, linked] = [this.#survey, this.#linked];
    if (!linked) return false;
    const theirs = other ? new Set([other.id, ...Array.from(other.content.links, survey.endOf)]) : linked;
    return page.content.links.some((link) => {
      const end = survey.endOf(link);
      if (theirs.has(end)) return false;
      if (!this.isListed(end)) return this.#isFile(end, page);
      if (survey.recombined.has(end) || (!other && this.isOfKind(end, page))) return false;
      // A tab or a form carries the page's own id or address along.
      const { key, ids } = addressOf(this.#context.urls.keyOf(link), this.#context.model.kinds);
      return !ids.some((id) => page.address.ids.includes(id)) && !key.includes(encodeURIComponent(page.address.key));
    });
  }

  hasFile(page: Shown, other?: Shown): boolean {
    const theirs = new Set(other?.content.links);
    // Each address of a page has its own feed and source beside it.
    const folder = /^\/[^?]*?\d[^?/]*\//.exec(page.address.key)?.[0] ?? '?';
    const isBeside = (id: number): boolean => this.#context.urls.keyOf(id).startsWith(folder);
    const isOwn = (id: number): boolean =>
      other ? !theirs.has(id) && !isBeside(id) : this.#fileLinks.get(id) < LIST.notice;
    return !!this.#linked && page.content.links.some((id) => isOwn(id) && this.#isFile(id, page));
  }

  /** A link that shares, validates or edits the page carries its address, and is no entry. */
  #isFile(id: number, { address }: Shown): boolean {
    if (!this.#survey.files.has(id)) return false;
    const key = this.#context.urls.keyOf(id);
    if (!key.includes('?')) return true;
    const path = pathOf(address.key);
    return !isOnHost(key) && !key.includes(path) && !key.includes(encodeURIComponent(path));
  }
}
