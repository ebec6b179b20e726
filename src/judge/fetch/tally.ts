import { COMMAND, nameIn, wordsOf } from '../../rules/phrases.js';
import { Table } from '../../rules/table.js';
import { pathOf } from '../../rules/url.js';
import type { Known } from '../context.js';
import { Ids } from '../marks.js';
import { parametersOf } from '../site/address.js';
import type { Kind, Survey } from '../site/survey.js';
import { FETCH } from '../thresholds.js';

/** What the requests for one kind have brought. */
export interface Score {
  requested: number;
  pages: number;
  /** Requests that brought no page, and that no listed page asked for. */
  strays: number;
  bounces: number;
  /** The URLs that have not been requested, and one of them that a page of the same kind links. */
  waiting: number[];
  chain?: number;
}

const noScore = (): Score => ({ requested: 0, pages: 0, strays: 0, bounces: 0, waiting: [] });
const MANY = -1;

/** Whether an address joins several filters that the site also offers one by one: `/shop/red/large/wool/`. */
function isFaceted(key: string, { urls }: Known): boolean {
  const [path, pairs] = [pathOf(key), parametersOf(key)];
  const folders = path.split('/').slice(1);
  const root = `/${folders.slice(0, -FETCH.facets - Number(path.endsWith('/'))).join('/')}/`;
  const parts = pairs.length > 0 ? pairs : folders.filter(Boolean).slice(-FETCH.facets);
  if (parts.length < FETCH.facets || (root === '//' && pairs.length === 0)) return false;
  const standsAlone = (part: string): boolean => {
    if (pairs.length > 0) return urls.find(`${path}?${part}`) !== undefined;
    if (!/\D/.test(part)) return false;
    for (let end = root.length - 1; end > 0; end = root.lastIndexOf('/', end - 1))
      if (urls.find(root.slice(0, end + 1) + part + (path.endsWith('/') ? '/' : ''))) return true;
    return false;
  };
  return parts.toReversed().every(standsAlone);
}

/** Counts what each kind has brought, and finds who links the URLs that wait. */
export class Tally {
  readonly scores = new Map<Kind, Score>();
  readonly total = { ...noScore(), listed: 0 };
  /** The URLs that a listed page links, or a page through which one is found. */
  readonly endorsed = new Ids();
  /** Of the waiting ones, those that such a page calls by a label that leads nowhere else. */
  readonly named = new Ids();
  /** And those whose label is a verb, and leads to other URLs too. */
  readonly commanded = new Ids();
  readonly faceted = new Ids();
  /** The listed pages, and the others that are needed to find one. */
  readonly #useful = new Ids();
  readonly #context: Known;
  readonly #survey: Survey;

  /** `counts` tells whether a listed page counts for its kind. */
  constructor(context: Known, survey: Survey, counts: (id: number) => boolean) {
    this.#context = context;
    this.#survey = survey;
    const facetedKinds = new Map<Kind, boolean>();
    const isFacet = (id: number, kind: Kind): boolean => {
      const mayBe = kind.name.split(/[/&;]/).length > FETCH.facets;
      const isOne = (own: number): boolean => isFaceted(context.urls.keyOf(own), context);
      if (!facetedKinds.has(kind)) facetedKinds.set(kind, mayBe && [id, ...kind.sample.slice(0, 2)].every(isOne));
      return facetedKinds.get(kind) as boolean;
    };
    for (let id = 1; id < survey.size; id++) {
      const kind = survey.kindOf(id);
      if (kind && isFacet(id, kind)) this.faceted.add(id);
      else if (kind && (survey.listed.has(id) || survey.unlisted.has(id)) && !survey.recombined.has(id) && counts(id))
        this.#useful.add(id);
    }
    this.#readLinks(this.#useful);
    const ways = this.#waysIn();
    for (const id of survey.sources) ways.add(id);
    this.#readLinks(ways);
    for (let id = 1; id < survey.size; id++) this.#count(id);
  }

  #readLinks(carriers: Ids): void {
    const [survey, { marks }] = [this.#survey, this.#context];
    const [targets, verbs] = [new Table(), new Table(1 << 16)];
    const read = (page: number, links: Int32Array, labels: Int32Array): void => {
      const isSource = survey.sources.has(page);
      for (let i = 0; i < links.length; i++) {
        const [id, label] = [links[i] as number, labels[i] as number];
        // A feed's older pages count for what is found through them, since they may go on for ever.
        if (!isSource || survey.kindOf(id) !== survey.kindOf(page)) this.endorsed.add(id);
        if (!marks.waiting.has(id) || wordsOf(label) === 0) continue;
        const table = label & COMMAND ? verbs : targets;
        const first = table.claim(wordsOf(label), label & COMMAND || nameIn(label) !== 0 ? id : MANY);
        if (first === 0 || first === id) continue;
        table.set(wordsOf(label), MANY);
        if (label & COMMAND) for (const own of first === MANY ? [id] : [id, first]) this.commanded.add(own);
      }
    };
    survey.inventory.links(survey.size, read, carriers);
    for (const id of targets.values()) if (id !== MANY) this.named.add(id);
    targets.clear();
  }

  /** The referrer of each page that no listed page links: a redirect, a list that is noindex or names its first page as canonical. */
  #waysIn(): Ids {
    const { referrers, hollow } = this.#survey;
    const ways = new Ids();
    for (const page of this.#useful) {
      const way = referrers[page] as number;
      if (!this.endorsed.has(page) && way !== 0 && !this.#useful.has(way) && !hollow.has(page)) ways.add(way);
    }
    for (const id of ways) this.#useful.add(id);
    return ways;
  }

  #count(id: number): void {
    const [survey, { marks }] = [this.#survey, this.#context];
    const kind = survey.kindOf(id);
    const isWaiting = marks.waiting.has(id);
    // One that was let through is a try, though a cap or its session id may have spared the request.
    if (!kind || !(isWaiting || survey.requested.has(id) || marks.released.has(id))) return;
    const score = this.scores.get(kind) ?? noScore();
    this.scores.set(kind, score);
    if (survey.bounces.has(id) || marks.bounced.has(id)) score.bounces++;
    if (isWaiting) {
      score.waiting.push(id);
      if (survey.kindOf(survey.referrers[id] as number) === kind && !marks.doubtful.has(id)) score.chain ??= id;
      return;
    }
    if (survey.listed.has(id)) this.total.listed++;
    for (const own of survey.requested.has(id) ? [score, this.total] : [score]) {
      own.requested++;
      if (this.#useful.has(id)) own.pages++;
      else if (!this.endorsed.has(id)) own.strays++;
    }
  }
}
