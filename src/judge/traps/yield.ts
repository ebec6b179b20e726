import type { Content, Page, Visit } from '../../model.js';
import { FURNITURE, listBlocks } from '../../rules/blocks.js';
import { HashIndex } from '../../rules/hash.js';
import { asLabel, GUESSED, LINKED, lettersOf, nameIn, wordsOf } from '../../rules/phrases.js';
import type { Entry } from '../../store/frontier.js';
import type { Context } from '../context.js';
import { NAMED, QUEUED, YIELDED } from '../marks.js';
import type { Probe } from '../probe.js';
import { growthOf, isAbout, isCombination, isSearch } from '../site/addresses.js';
import type { News } from '../site/novelty.js';
import { hasPrice } from '../site/volatile.js';
import { decoysFor } from '../soft-404/decoys.js';
import { MOST_REPEATS, type Prospects } from './promise.js';
import { Rows } from './rows.js';
import { noteMiss, noteYield, scoresIn, type Traits } from './traits.js';

/** About six words, or a picture: what DESIGN's sketch asked of new text. */
const NEW_TEXT_LETTERS = 30;
/** A one-word entry. */
const NEW_NAME_LETTERS = 4;
/** Four filters have 15 combinations, and 64 orders of them. A script with fewer kinds than this has no facets. */
const FEW_KINDS = 12;
/** So many links from the homepage, a page's new text is checked against what the server makes up. */
const SUSPECT_DEPTH = 100;
/** At this yield of a kind, one page is read twice, in case its new text is picked afresh for each request. */
const REREAD_AT = 30;
/** At this yield of a kind that leads to itself, made-up addresses are tried, in case the server makes up pages. */
const DECOYS_AT = 2_000;
/** A blog with a post every other day has six days with one for each day with more. */
const PEERS_FOR_EACH_YIELD = 6;
/** The caps of last resort for one kind: on pages that show only their link's name, and on all. */
const MOST = { names: 1_000, pages: 2_000_000 };

const PICTURE = /\.(?:jpe?g|png|gif|webp|avif)$/i;

/** `text` and `name` are content. A `number` is a record in a row that ends. A `peer` is neither a yield nor a miss. */
type Yield = 'text' | 'name' | 'number' | 'peer' | undefined;

/** Says whether a visit has brought something new, and keeps the scores. */
export class Yields {
  readonly #context: Context;
  readonly #prospects: Prospects;
  readonly #probe: Probe;
  readonly #rows: Rows;
  readonly #onCredit: (page: Page) => void;
  /** The texts that were met, as far back as 3 MB hold. */
  readonly #texts = new HashIndex(1 << 18);
  readonly #bareNames = new Map<string, number>();
  /** Something has yielded since this was last set to false. */
  hasYielded = false;

  /** `onCredit` hears of each page that turns out to have led to something new. */
  constructor(context: Context, prospects: Prospects, probe: Probe, onCredit: (page: Page) => void) {
    this.#onCredit = onCredit;
    this.#context = context;
    this.#prospects = prospects;
    this.#probe = probe;
    this.#rows = new Rows(context, probe);
  }

  /** For a URL that had content on an earlier night: whether that is worth another look. */
  static isAsBefore({ content }: Visit, previous: Page | undefined): boolean {
    const before = previous?.content;
    if (!content || !before || before.stamp !== content.stamp) return false;
    return (
      previous.yielded ||
      content === before ||
      (content.shapeHash === before.shapeHash && content.links.length === before.links.length)
    );
  }

  /** Whether the page has content of its own. `from` gives its referrer's key. */
  async observe(entry: Entry, traits: Traits, visit: Visit, from: () => string): Promise<boolean> {
    const { marks } = this.#context;
    const { content, outcome, target } = visit;
    this.#prospects.noteRequest(entry.key);
    if (traits.kind.yields + traits.kind.misses === 0) traits.script.kinds++;
    if (outcome !== 'ok' || !content) {
      // A redirect's target takes its place. A dead link says nothing about the others of its kind.
      const isEmpty = target === null ? visit.status === 401 || visit.status === 403 : marks.has(target, QUEUED);
      if (isEmpty) this.#miss(entry, traits);
      if (isEmpty && target !== null) traits.kind.repeats = true;
      return false;
    }
    if (traits.files) traits.files[content.kind === 'asset' ? 'misses' : 'yields']++;
    const found =
      content.kind === 'page' ? await this.#ofPage(entry, traits, visit, content, from) : this.#ofOther(content);
    if (found === 'peer') return false;
    if (!found && entry.referrer !== null) {
      this.#miss(entry, traits);
      return false;
    }
    for (const score of scoresIn(traits)) noteYield(score);
    if (marks.has(entry.id, NAMED)) noteYield(this.#prospects.namesOf(traits));
    if (found === 'text') this.#prospects.noteText(entry.key);
    this.hasYielded = true;
    // The first page of a kind is new by its layout alone.
    if (traits.kind.yields > 1 || found !== 'text' || marks.has(entry.id, NAMED)) this.#credit(entry.referrer, 2);
    return true;
  }

  #miss({ id, referrer, hops }: Entry, traits: Traits): void {
    // What a redirect leads to is what the link to it has brought.
    const redirect = hops > 0 ? this.#context.pages.get(referrer ?? 0) : undefined;
    for (const score of redirect ? scoresIn(this.#prospects.traitsOf(redirect)) : [])
      noteMiss(score, redirect?.referrer ?? 0);
    for (const score of scoresIn(traits)) noteMiss(score, referrer ?? 0);
    if (this.#context.marks.has(id, NAMED)) noteMiss(this.#prospects.namesOf(traits), 0);
  }

  /** The page that led to something new yields too: a month that links an event, or a day and its month. */
  #credit(id: number | null, levels: number): void {
    const { marks, pages } = this.#context;
    const page = id === null || marks.add(id, YIELDED) & YIELDED ? undefined : pages.get(id);
    if (!page) return;
    pages.put({ ...page, yielded: true });
    this.#onCredit(page);
    for (const score of scoresIn(this.#prospects.traitsOf(page))) noteYield(score);
    if (levels > 1 || page.outcome === 'redirect') this.#credit(page.referrer, levels - 1);
  }

  #isNewText({ textHash }: Pick<Content, 'textHash'>): boolean {
    if (this.#texts.get(textHash) !== 0) return false;
    this.#texts.set(textHash, 1);
    return true;
  }

  #ofOther(content: Content): Yield {
    const { marks, model } = this.#context;
    if (content.kind === 'document') {
      if (this.#isNewText(content)) return 'text';
      model.hasRepeats = true;
    }
    // One new link of a feed may be only its next page.
    return content.links.filter((id) => !marks.has(id, QUEUED)).length > 1 ? 'text' : undefined;
  }

  async #ofPage(entry: Entry, traits: Traits, { served }: Visit, content: Content, from: () => string): Promise<Yield> {
    const { model, marks, admission } = this.#context;
    const { key, id, depth } = entry;
    const { volatile } = model;
    if (
      entry.hops === 0 &&
      !marks.has(id, NAMED) &&
      traits.kind.misses > 0 &&
      model.kinds.nameOf(from()) === traits.name
    )
      traits.kind.isChain = true;
    if (
      traits.kind.yields === REREAD_AT &&
      !traits.kind.wasReread &&
      !served.etag &&
      !served.modifiedAt &&
      model.kinds.nameOf(from()) === traits.name
    ) {
      traits.kind.wasReread = true;
      await model.reread(this.#probe, key, content);
    }
    const kind = volatile.isEmpty ? undefined : model.kindOf(key);
    const news = model.novelty.observe(
      content,
      nameIn(entry.label),
      kind === undefined ? undefined : (place) => volatile.rotates(kind, place),
      this.#ownPictures(content),
    );
    const isNewText = this.#isNewText(content);
    if (news.novel < Math.max(news.repeated, NEW_TEXT_LETTERS * 2)) model.hasRepeats = true;
    if (!isNewText) traits.kind.repeats = true;
    if (admission.isAllowed(key)) return 'text';
    // An address that relative links make ever longer yields only by leading somewhere.
    if ((depth ?? 0) > 1 && growthOf(from, key) >= MOST_REPEATS) return undefined;
    // A filter's page repeats its combination in a heading, and those never end.
    const mayBeFilter = traits.script.kinds > FEW_KINDS && isCombination(from(), key) && !marks.has(id, NAMED);
    if (mayBeFilter && news.novel < NEW_TEXT_LETTERS * 3 && !news.hasNovelMedia) return undefined;

    // One post of a thread keeps the thread's title and its id.
    const isHome =
      news.isHome &&
      !isSearch(key, model.searchFields) &&
      !this.#prospects.isRewrite(traits) &&
      (news.isRetitled || (!isAbout(from(), key) && model.kinds.nameOf(from()) !== traits.name));
    const hasText = news.novel >= NEW_TEXT_LETTERS && news.novel * 4 >= Math.min(news.repeated, NEW_TEXT_LETTERS * 12);
    if (hasText || isHome || (news.novel >= NEW_NAME_LETTERS && news.repeated < NEW_TEXT_LETTERS)) {
      if (traits.kind.yields === DECOYS_AT || traits.kind.yields === MOST.pages)
        await this.#tryCap(key, traits, from());
      if ((depth ?? 0) < SUSPECT_DEPTH || !(await this.#rows.isMadeUp(from(), key, content, news.novel))) return 'text';
      model.hasRepeats = true;
      return undefined;
    }
    if (news.showsLabel && marks.has(id, NAMED)) {
      if (model.kinds.nameOf(from()) === traits.name) this.#countBareName(traits.name);
      return 'name';
    }
    if (news.repeated >= NEW_TEXT_LETTERS) traits.kind.repeats = true;
    if (!isNewText) return undefined;
    if (await this.#isRecord(key, traits, content, news, from())) return 'number';
    return news.isPeer && this.#sparesPeer(key, traits, from()) ? 'peer' : undefined;
  }

  /** Gives a test of whether a picture opens only its larger self or a pop-up, and so is no thumbnail of another page. */
  #ownPictures({ links, labels }: Content): (picture: number) => boolean {
    let indexes: Map<number, number> | undefined;
    return (picture) => {
      indexes ??= new Map(Array.from(labels, (label, i) => [wordsOf(label), i]));
      const i = indexes.get(asLabel(picture));
      return (
        i !== undefined &&
        (((labels[i] as number) & GUESSED) !== 0 || PICTURE.test(this.#context.urls.keyOf(links[i] as number)))
      );
    };
  }

  /** A permalink is no narrower than the day that has only its post. That does not speak against a kind that has had homes. */
  #sparesPeer(key: string, traits: Traits, from: string): boolean {
    const { kind, label } = traits;
    // The first few of a folder are each a kind of their own, so their yields show only under their label.
    const yields = Math.max(kind.yields, label?.yields ?? 0);
    if (isAbout(from, key) || key.includes('?') || kind.peers >= yields * PEERS_FOR_EACH_YIELD) return false;
    kind.peers++;
    return true;
  }

  /** A page that differs from the others only in numbers is a record if its row has an end. */
  async #isRecord(key: string, { kind }: Traits, content: Content, news: News, from: string): Promise<boolean> {
    const isChain = this.#context.model.kinds.nameOf(from) === this.#context.model.kinds.nameOf(key);
    const isPriced = !isCombination(from, key) && this.#hasNewPrice(content);
    if (!news.isNumbered && !isPriced && (kind.misses < 2 || kind.repeats)) return false;
    if (!news.isNumbered && !isChain && isAbout(from, key)) return false;
    const sort = await this.#rows.sortOf(from, key, content);
    if (sort === 'filler') kind.isEndless = true;
    return sort === 'record' || (sort === undefined && isPriced && !isChain);
  }

  /** Whether a page shows one price, as a product does, and no page has shown it so before. */
  #hasNewPrice(content: Content): boolean {
    const [price, other] = listBlocks(content).filter((block) => !(block.flags & FURNITURE) && hasPrice(block));
    return price !== undefined && other === undefined && this.#isNewText({ textHash: price.hash >>> 0 });
  }

  #countBareName(name: string): void {
    const count = (this.#bareNames.get(name) ?? 0) + 1;
    if (count > 1 || this.#bareNames.size < 10_000) this.#bareNames.set(name, count);
    if (count === MOST.names)
      this.#cap(name, `${count} pages that show only the name that a page of their kind gave them`);
  }

  async #tryCap(key: string, { name, kind }: Traits, from: string): Promise<void> {
    const { model } = this.#context;
    if (kind.yields >= MOST.pages) return this.#cap(name, `${MOST.pages} pages`);
    if (model.kinds.nameOf(from) !== name) return;
    const seen = new Set<number>();
    const decoys = decoysFor(key, this.#context);
    for (const decoy of decoys) {
      const finding = await this.#probe.ask(decoy);
      const phrases = finding.is === 'page' ? finding.reading.phrases : [];
      let letters = 0;
      for (let i = 0; i < phrases.length; i += 2) {
        const [hash, facts] = [phrases[i] as number, phrases[i + 1] as number];
        if (!(facts & LINKED) && !model.novelty.has(hash) && !seen.has(hash)) letters += lettersOf(facts);
        seen.add(hash);
      }
      if (letters < NEW_TEXT_LETTERS * 3) return;
    }
    if (decoys.length > 0) this.#cap(name, `${DECOYS_AT} pages, since the server makes up a new text for any address`);
  }

  #cap(name: string, after: string): void {
    if (this.#prospects.capped.has(name)) return;
    this.#prospects.capped.add(name);
    this.#context.warn(
      `The URLs like ${name} were cut after ${after}. If they are real and have an end, use --allow; if not, --exclude.`,
    );
  }
}
