import { isDated } from '../../rules/dated.js';
import { hash32 } from '../../rules/hash.js';
import type { Context } from '../context.js';
import type { Probe } from '../probe.js';
import { isSearch } from '../site/addresses.js';
import type { Boilerplate } from '../site/boilerplate.js';
import { Shown } from '../site/shown.js';
import { decoysFor } from '../soft-404/decoys.js';
import { FETCH } from '../thresholds.js';

/** Tells a long catalogue from a kind without an end, by asking for two addresses far beyond those that are linked. */

const NUMBERS = /(?<!%[\dA-F]?)\d+/g;
const YEAR = /(?<![\d%])(?:19|20)\d\d/;
/** Whole weeks and whole years of months, and then some days more, so that the two sheets have other names. */
const FAR = [10_080_000, 10_080_045];
/** Nine years, for a time in seconds. */
const FAR_SECONDS = [3_290 * 86_400, 3_335 * 86_400];
const FAR_YEARS = [9, 10];

/** `key` with another value in the number by which it differs from `from`. None if they differ in words. */
function farKeys(from: string, key: string): string[] {
  const year = new Date().getUTCFullYear();
  if (isDated(key) && YEAR.test(key)) return FAR_YEARS.map((years) => key.replace(YEAR, String(year + years)));
  if (from.replace(NUMBERS, '').replaceAll('-', '') !== key.replace(NUMBERS, '').replaceAll('-', '')) return [];
  const [before, numbers] = [from.match(NUMBERS) ?? [], [...key.matchAll(NUMBERS)]];
  const step = numbers.find(([digits], i) => digits !== before[i]);
  const own = Number(step?.[0]);
  if (!step || own > Number.MAX_SAFE_INTEGER / 2) return [];
  return (own >= 1e8 ? FAR_SECONDS : FAR).map(
    (far) => key.slice(0, step.index) + (own + far) + key.slice(step.index + step[0].length),
  );
}

/** A kind that leads to itself: one of its pages, and a link on it that has not been followed. */
export interface Chain {
  kind: string;
  from: Shown;
  to: string;
  requested: number;
}

/** What the server makes up for addresses that it cannot have. Without any, every page of the kind counts as made up. */
type Beyond = Shown[];

export class EndlessKinds {
  /** The kinds whose far addresses lead on, or fail. */
  readonly names = new Set<string>();
  readonly #beyonds = new Map<string, Beyond | undefined>();
  readonly #context: Pick<Context, 'model' | 'urls' | 'site' | 'sessions'>;
  readonly #probe: Probe;

  constructor(context: Pick<Context, 'model' | 'urls' | 'site' | 'sessions'>, probe: Probe) {
    this.#context = context;
    this.#probe = probe;
  }

  /** Whether the answer is news. */
  async ask({ kind, from, to, requested }: Chain): Promise<boolean> {
    const { model, urls, sessions } = this.#context;
    if (this.#beyonds.has(kind)) return false;
    const learn = (beyond: Beyond | undefined): boolean => {
      this.#beyonds.set(kind, beyond);
      if (beyond) this.names.add(kind);
      return beyond !== undefined;
    };
    const numbered = farKeys(from.address.key, to);
    // Made-up searches would be counted and shown by the site, and any word is one.
    if (numbered.length === 0 && isSearch(to, model.searchFields)) return learn([]);
    const isLarge = requested >= FETCH.madeUpWords;
    const keys = numbered.length > 0 ? numbered : isLarge ? decoysFor(to, this.#context) : [];
    if (keys.length === 0) return false;
    const beyond: Beyond = [];
    for (const key of keys) {
      const finding = this.names.has(kind) ? undefined : await this.#probe.ask(key);
      if (!finding || finding.is === 'unknown')
        return isLarge ? learn([from, from]) : this.names.size < this.names.add(kind).size;
      if (finding.is === 'absent') return learn(undefined);
      const word = numbered.length > 0 ? key : (/\w+(?=\W*(?:\.\w+)?$)/.exec(key)?.[0] ?? key);
      const leadsOn = (link: string): boolean =>
        !link.includes(word) && model.kinds.nameOf(link) === kind && urls.find(link) === undefined;
      if (!finding.reading.links.split('\n').map(sessions.strip).some(leadsOn)) return learn(undefined);
      beyond.push(new Shown(0, key, { ...finding.reading, links: [] }, model, hash32(kind)));
    }
    // One page for every far address, such as the last record, is a duplicate of itself and ends the kind that way.
    return learn(beyond[0]?.hash === beyond[1]?.hash ? undefined : beyond);
  }

  makesUpPages(kind: string): boolean {
    return this.#beyonds.get(kind) !== undefined;
  }

  /** Whether a page has no more lines of its own than the server makes up for any address. */
  isMadeUp(page: Shown, boilerplate: Boilerplate): boolean {
    const [one, other] = this.#beyonds.get(page.address.kind) ?? [];
    if (!one || !other) return true;
    const lines = (own: Shown): number =>
      new Set(boilerplate.beyondAddress(own).flatMap(({ block }) => (one.hasShape(block) ? [] : block.index))).size;
    return lines(page) <= lines(other);
  }
}
