import { isQueryOrDate } from '../../rules/dated.js';
import { hash32, mix } from '../../rules/hash.js';
import { isOnHost } from '../../rules/scope.js';
import { Table } from '../../rules/table.js';
import { pathOf } from '../../rules/url.js';
import { Inventory, type InventoryRow } from '../../store/inventory.js';
import type { Known } from '../context.js';
import { Ids } from '../marks.js';
import { LIST } from '../thresholds.js';
import { Shown } from './shown.js';

/** The URLs of one pattern. */
export interface Kind {
  name: string;
  /** Some of its pages that were read, picked by a hash of their address. */
  sample: number[];
}

/** About 20 MB of pages as they are shown. A large site's would be gone before their next turn, so it keeps only a few. */
const CACHE = { phrases: 100_000, phrasesForPage: 40, largeSite: 5_000, pages: 100 };

/** What a run has recorded so far, in a few bytes for each URL. It is made afresh for each round. */
export class Survey {
  readonly size: number;
  readonly inventory: Inventory;
  readonly kinds = new Map<string, Kind>();
  readonly sample: number[] = [];
  readonly requested = new Ids();
  /** A suspect counts as listed only once it has been judged. */
  readonly listed = new Ids();
  /** The pages that may be junk: those whose address, title, text or id says so. Any other is listed unread. */
  readonly suspects = new Ids();
  /** The listed pages that only combine the ids and the text of others. They lead a crawl no further than junk does. */
  readonly recombined = new Ids();
  /** The listed pages that show nothing but the template and their number. */
  readonly hollow = new Ids();
  /** The pages that only the user's patterns keep off the list. */
  readonly unlisted = new Ids();
  /** Feeds, sitemaps and scripts. */
  readonly sources = new Ids();
  /** Files, dead links and other sites: what a list may be made of besides pages. */
  readonly files = new Ids();
  /** They redirect, for now, to the page that links them. */
  readonly bounces = new Ids();
  /** The pages that others name as their canonical. */
  readonly canonicals = new Ids();
  readonly referrers: Int32Array;
  /** A hash of each address, by which samples are picked. */
  readonly lots: Int32Array;
  /** What a URL redirects to, names as its canonical, or is a copy of. */
  readonly targets: Int32Array;
  readonly #kindOf: (Kind | undefined)[];
  readonly #context: Known;
  /** Two generations, since a Map that has entries deleted keeps them from being collected young. */
  #shown = new Map<number, Shown>();
  #earlier = new Map<number, Shown>();
  #cached = 0;

  constructor(context: Known) {
    this.#context = context;
    this.size = context.urls.lastId() + 1;
    this.inventory = new Inventory(context.db, context.pages.run);
    this.referrers = new Int32Array(this.size);
    this.lots = new Int32Array(this.size);
    this.targets = new Int32Array(this.size);
    this.#kindOf = new Array(this.size);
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
      if (first && (isOfOneKind || this.#kindOf[first] !== kind)) for (const own of [first, id]) this.suspects.add(own);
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
    const at = sample.findLastIndex((other) => this.byLot(other, id) < 0) + 1;
    if (at < most) sample.splice(at, 0, id);
    if (sample.length > most) sample.pop();
  }

  /** Undefined for a URL on another host. */
  kindOf = (id: number): Kind | undefined => this.#kindOf[id];
  byLot = (one: number, other: number): number => (this.lots[one] as number) - (this.lots[other] as number);

  /** The URL where redirects, canonicals and copies end. */
  endOf = (id: number): number => {
    let end = id;
    for (let hops = 0; hops < 20 && this.targets[end] && !this.listed.has(end); hops++)
      end = this.targets[end] as number;
    return end;
  };

  /** Undefined unless the page was read by this run's extractor. */
  shown(id: number): Shown | undefined {
    const { pages, model, stamp } = this.#context;
    if (this.#shown.has(id)) return this.#shown.get(id);
    const page = this.#earlier.has(id) ? undefined : pages.get(id);
    const shown = page?.content?.stamp === stamp ? new Shown(id, page.key, page.content, model) : this.#earlier.get(id);
    if (!shown) return undefined;
    const isFull = this.#cached > CACHE.phrases || (this.size > CACHE.largeSite && this.#shown.size > CACHE.pages);
    if (isFull && this.#shown.size > LIST.sample.kind / 2)
      [this.#earlier, this.#shown, this.#cached] = [this.#shown, new Map(), 0];
    this.#cached += shown.phrases.length + CACHE.phrasesForPage;
    this.#shown.set(id, shown);
    return shown;
  }
}

/** The script that answers for a kind, whatever its query. */
export const scriptOf = (kind: string): string => (kind.includes('?') ? `${pathOf(kind)}?` : kind);
