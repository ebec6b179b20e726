import { isDated } from '../../rules/dated.js';
import type { Table } from '../../rules/table.js';
import type { Known } from '../context.js';
import type { Probe } from '../probe.js';
import { isSearch } from '../site/address.js';
import type { Boilerplate } from '../site/boilerplate.js';
import { type Phrase, Shown } from '../site/shown.js';
import type { Survey } from '../site/survey.js';
import { decoysFor } from '../soft-404/decoys.js';
import { FETCH, LIST } from '../thresholds.js';

/** Tells a long catalogue from a kind without an end, by asking for two addresses far beyond those that are linked. */

const NUMBERS = /(?<!%[\dA-F]?)\d+/g;
const YEAR = /(?<![\d%])(?:19|20)\d\d/;
/**
 * How far the two addresses lie ahead: whole weeks and whole years of months, and then some more, so that two sheets have
 * other names. The nearer pair is for a server that fails on the first. A third address lies as far back.
 */
const FAR = { numbers: [10_080_000, 5_040], more: 45, seconds: 86_400, years: 9, yearsBack: 400 };

/** `key` with other values in the number by which it differs from `from`. None if they differ in words. */
function farKeys(from: string, key: string, far: number): string[] {
  const year = new Date().getUTCFullYear();
  if (isDated(key) && YEAR.test(key))
    return [FAR.years, FAR.years + 1, -FAR.yearsBack].map((years) => key.replace(YEAR, String(year + years)));
  const wordsOf = (address: string): string => address.replace(NUMBERS, '').replaceAll('-', '');
  const [before, numbers] = [from.match(NUMBERS) ?? [], [...key.matchAll(NUMBERS)]];
  const step = numbers.findLast(([digits], i) => digits !== before[i]);
  const own = Number(step?.[0]);
  if (!step || wordsOf(from) !== wordsOf(key) || own > Number.MAX_SAFE_INTEGER / 2) return [];
  const [ahead, unit] = own >= 1e8 ? [FAR.years * 365, FAR.seconds] : [far, 1];
  const [head, tail] = [key.slice(0, step.index), key.slice(step.index + step[0].length)];
  const keys = [ahead, ahead + FAR.more].map((more) => head + (own + more * unit) + tail);
  // A number with a sign runs both ways.
  const back = (head.endsWith('=-') ? head.slice(0, -1) : `${head}-`) + (own + far) + tail;
  return head.includes('=') ? [...keys, back] : keys;
}

export class EndlessKinds {
  /** The kinds whose far addresses lead on, or fail. */
  readonly names = new Set<string>();
  /** For each kind that was asked: what the server makes up, if it does. With no pages here, all count as made up. */
  readonly madeUp = new Map<string, Shown[] | undefined>();
  readonly #context: Known;
  readonly #probe: Probe;

  constructor(context: Known, probe: Probe) {
    this.#context = context;
    this.#probe = probe;
  }

  /** `from` links `to`, which is of its kind and has not been requested. Gives whether the answer is news. */
  async ask(from: Shown, to: string, requested: number): Promise<boolean> {
    const [{ model }, { kind }] = [this.#context, from.address];
    if (this.madeUp.has(kind)) return false;
    const learn = (beyond: Shown[] | undefined): boolean => {
      this.madeUp.set(kind, beyond);
      if (beyond) this.names.add(kind);
      return beyond !== undefined;
    };
    const [far = [], nearer = []] = FAR.numbers.map((distance) => farKeys(from.address.key, to, distance));
    // Made-up searches would be counted and shown by the site, and any word is one.
    if (far.length === 0 && isSearch(to, model.searchFields)) return learn([]);
    const isLarge = requested >= FETCH.madeUpWords;
    const keys = far.length > 0 ? far : isLarge ? decoysFor(to, this.#context) : [];
    if (keys.length === 0) return false;
    // A server that has failed is not asked again. Its kind goes on until it is large, and then while its pages differ in words.
    if (this.names.has(kind)) return isLarge && learn([from, from]);
    let beyond = await this.#read(kind, keys, far.length > 0);
    if (beyond === 'unknown' && nearer.length > 0) beyond = await this.#read(kind, nearer, true);
    return beyond === 'unknown' ? Boolean(this.names.add(kind)) : learn(beyond);
  }

  /** Undefined if the kind has an end. */
  async #read(kind: string, keys: string[], areNumbers: boolean): Promise<Shown[] | 'unknown' | undefined> {
    const { model, urls, sessions } = this.#context;
    const beyond: Shown[] = [];
    for (const key of keys) {
      const finding = await this.#probe.ask(key);
      // A page for a missing word may link that word's talk page, or its edit form.
      const word = areNumbers ? key : (/\w+(?=\W*(?:\.\w+)?$)/.exec(key)?.[0] ?? key);
      const leadsOn = (link: string): boolean =>
        !link.includes(word) && model.kinds.nameOf(link) === kind && urls.find(link) === undefined;
      if (finding.is === 'page' && finding.reading.links.split('\n').map(sessions.strip).some(leadsOn))
        beyond.push(new Shown(0, key, { ...finding.reading, links: new Int32Array() }, model));
      else if (beyond.length < 2) return finding.is === 'unknown' ? 'unknown' : undefined;
    }
    // One page for every far address, such as the last record, is a duplicate of itself and ends the kind that way.
    return beyond[0]?.hash === beyond[1]?.hash ? undefined : beyond;
  }

  /** Whether a page has no more lines of its own than the server makes up for any address. `seen` counts the sayings that go round. */
  isMadeUp(id: number, survey: Survey, boilerplate: Boilerplate, seen: Table): boolean {
    const madeUp = this.madeUp.get(survey.kindOf(id)?.name ?? '');
    const [page, [one, other, back] = []] = [madeUp && survey.shown(id), madeUp];
    if (!page || !one || !other) return page !== undefined;
    const isSaying = ({ hash, hasNumber, isLink }: Phrase): boolean =>
      !hasNumber && !isLink && seen.add(hash) > LIST.notice;
    const lines = (phrases: Phrase[]): number =>
      new Set(phrases.flatMap(({ block }) => (one.hasShape(block) || back?.hasShape(block) ? [] : block.index))).size;
    const own = boilerplate.beyondAddress(page).filter((phrase) => !isSaying(phrase));
    return lines(own) <= lines(boilerplate.beyondAddress(other));
  }
}
