import { isQueryOrDate } from '../../rules/dated.js';
import { hash32, mix } from '../../rules/hash.js';
import { isOnHost } from '../../rules/scope.js';
import { Table } from '../../rules/table.js';
import { pathOf } from '../../rules/url.js';
import { Inventory, type InventoryRow } from '../../store/inventory.js';
import type { Context } from '../context.js';
import { LIST } from '../thresholds.js';
import { Shown } from './shown.js';

/** The URLs of one pattern. */
export interface Kind {
  name: string;
  /** Some of its pages that were read, picked by a hash of their address. */
  sample: number[];
}

/** A set of URL ids, at a byte each. */
export class Ids {
  readonly #members: Uint8Array;

  constructor(size: number) {
    this.#members = new Uint8Array(size);
  }

  has(id: number): boolean {
    return this.#members[id] === 1;
  }

  add(id: number): void {
    this.#members[id] = 1;
  }

  delete(id: number): void {
    this.#members[id] = 0;
  }

  *[Symbol.iterator](): Generator<number> {
    for (let id = this.#members.indexOf(1); id >= 0; id = this.#members.indexOf(1, id + 1)) yield id;
  }
}

/** About 20 MB of pages as they are shown. A large site's would be gone before their next turn, so it keeps only a few. */
const CACHE = { phrases: 100_000, phrasesForPage: 40, largeSite: 5_000, pages: 100 };

export type SurveyContext = Pick<Context, 'db' | 'pages' | 'urls' | 'model' | 'stamp'>;

/** What a run has recorded so far, in a few bytes for each URL. It is made afresh for each round. */
export class Survey {
  readonly size: number;
  readonly inventory: Inventory;
  readonly kinds = new Map<string, Kind>();
  readonly sample: number[] = [];
  readonly requested: Ids;
  /** A suspect counts as listed only once it has been judged. */
  readonly listed: Ids;
  /** The pages that may be junk: those whose address, title, text or id says so. Any other is listed unread. */
  readonly suspects: Ids;
  /** The listed pages that only combine the ids and the text of others. They lead a crawl no further than junk does. */
  readonly recombined: Ids;
  /** The listed pages that show nothing but the template and their number. */
  readonly hollow: Ids;
  /** The pages that only the user's patterns keep off the list. */
  readonly unlisted: Ids;
  /** Feeds, sitemaps and scripts. */
  readonly sources: Ids;
  /** Files, dead links and other sites: what a list may be made of besides pages. */
  readonly files: Ids;
  /** They redirect, for now, to the page that links them. */
  readonly bounces: Ids;
  /** The pages that others name as their canonical. */
  readonly canonicals: Ids;
  readonly referrers: Int32Array;
  /** A hash of each address, by which samples are picked. */
  readonly lots: Int32Array;
  /** What a URL redirects to, names as its canonical, or is a copy of. */
  readonly targets: Int32Array;
  readonly #kindOf: (Kind | undefined)[];
  readonly #context: SurveyContext;
  /** Two generations, since a Map that has entries deleted keeps them from being collected young. */
  #shown = new Map<number, Shown>();
  #earlier = new Map<number, Shown>();
  #cached = 0;

  constructor(context: SurveyContext) {
    this.#context = context;
    const size = context.urls.lastId() + 1;
    this.size = size;
    this.inventory = new Inventory(context.db, context.pages.run);
    this.requested = new Ids(size);
    this.listed = new Ids(size);
    this.suspects = new Ids(size);
    this.recombined = new Ids(size);
    this.hollow = new Ids(size);
    this.unlisted = new Ids(size);
    this.sources = new Ids(size);
    this.files = new Ids(size);
    this.bounces = new Ids(size);
    this.canonicals = new Ids(size);
    this.referrers = new Int32Array(size);
    this.lots = new Int32Array(size);
    this.targets = new Int32Array(size);
    this.#kindOf = new Array(size);
    const firsts = new Table(1 << 22);
    for (const row of this.inventory.rows()) this.#add(row, firsts);
    firsts.clear();
  }

  #add(row: InventoryRow, firsts: Table): void {
    const [id, key, outcome, status, reason, target, referrer, sort, stamp, title, shapeHash, asksPassword] = row;
    this.referrers[id] = referrer ?? 0;
    this.targets[id] = target ?? 0;
    if (reason === null) this.listed.add(id);
    if (reason === 'canonical') this.canonicals.add(target ?? 0);
    if (outcome !== 'skipped') this.requested.add(id);
    if (outcome === 'redirect' && target === referrer && status !== 301 && status !== 308) this.bounces.add(id);
    if (sort === 'feed' || sort === 'sitemap' || sort === 'script') this.sources.add(id);
    else if (outcome === 'gone' || /^(?:asset|off-site|out of scope|robots)/.test(reason ?? '')) this.files.add(id);
    if (!isOnHost(key)) return;
    const [name, values] = this.#context.model.kinds.read(key);
    const kind = this.kinds.get(name) ?? { name, sample: [] };
    this.kinds.set(name, kind);
    this.#kindOf[id] = kind;
    this.lots[id] = hash32(key);
    if (reason === 'unlisted') this.unlisted.add(id);
    if (outcome !== 'ok' || stamp !== this.#context.stamp || (reason !== null && reason !== 'unlisted')) return;

    const suspectWith = (mark: number, isOfOneKind = true): void => {
      const first = firsts.claim(mark, id);
      if (first === 0 || (!isOfOneKind && this.#kindOf[first] === kind)) return;
      this.suspects.add(first);
      this.suspects.add(id);
    };
    suspectWith((shapeHash as number) | 0);
    if (sort !== 'page') return;
    suspectWith(hash32(title ?? ''));
    if (values.length > 0) suspectWith(mix(hash32(values.at(-1) as string), 1), false);
    if (asksPassword || isQueryOrDate(key)) this.suspects.add(id);
    this.#pick(kind.sample, id, LIST.sample.kind);
    this.#pick(this.sample, id, LIST.sample.site);
  }

  /** Keeps the ids with the lowest lots. */
  #pick(sample: number[], id: number, most: number): void {
    const at = sample.findLastIndex((other) => (this.lots[other] as number) < (this.lots[id] as number)) + 1;
    if (at < most) sample.splice(at, 0, id);
    if (sample.length > most) sample.pop();
  }

  /** Undefined for a URL on another host. */
  kindOf(id: number): Kind | undefined {
    return this.#kindOf[id];
  }

  /** The URL where redirects, canonicals and copies end. */
  endOf(id: number): number {
    let end = id;
    for (let hops = 0; hops < 20 && this.targets[end] && !this.listed.has(end); hops++)
      end = this.targets[end] as number;
    return end;
  }

  /** Undefined unless the page was read by this run's extractor. */
  shown(id: number): Shown | undefined {
    const { pages, model, stamp } = this.#context;
    if (this.#shown.has(id)) return this.#shown.get(id);
    const known = this.#earlier.get(id);
    const page = known ? undefined : pages.get(id);
    const shown =
      page?.content?.stamp === stamp
        ? new Shown(id, page.key, page.content, model, hash32(this.#kindOf[id]?.name ?? ''))
        : known;
    if (!shown) return undefined;
    const isFull = this.#cached > CACHE.phrases || (this.size > CACHE.largeSite && this.#shown.size > CACHE.pages);
    if (isFull && this.#shown.size > LIST.sample.kind / 2)
      [this.#earlier, this.#shown, this.#cached] = [this.#shown, new Map(), 0];
    this.#cached += shown.phrases.length + CACHE.phrasesForPage;
    this.#shown.set(id, shown);
    return shown;
  }

  /** Call it when more is known of what changes by itself. */
  forgetPages(): void {
    [this.#earlier, this.#shown, this.#cached] = [new Map(), new Map(), 0];
  }
}

/** The script that answers for a kind, whatever its query. */
export const scriptOf = (kind: string): string => (kind.includes('?') ? `${pathOf(kind)}?` : kind);
