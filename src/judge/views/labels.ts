import { nameIn, SIGN_IN, wordsOf } from '../../rules/phrases.js';
import { Table } from '../site/table.js';

/** A label that leads to so many URLs is a control. Two may be one page's. */
const FEWEST_TARGETS = 3;
/** An entry holds its last target above the number of targets. */
const COUNT_BITS = 3;
const [NAMED, AT_SIGN_IN, ELSEWHERE] = [1, 2, 4];

/** Tells the URLs that some link names from those that only controls lead to: "Print", "diff", an icon. */
export class Labels {
  readonly #targets = new Table(1 << 19);
  readonly #firsts = new Table(1 << 19);
  /** For each URL, the first control that leads to it. */
  readonly #controls: Int32Array;
  readonly #flags: Uint8Array;
  /** For each URL, the one page that links to it, or -1 if several do. */
  readonly #carriers: Int32Array;

  constructor(size: number) {
    this.#controls = new Int32Array(size);
    this.#flags = new Uint8Array(size);
    this.#carriers = new Int32Array(size);
  }

  /** Call it for every link, and then `enter` for every link. */
  count(to: number, label: number): void {
    const words = wordsOf(label);
    if (words === 0) return;
    const entry = this.#targets.get(words);
    const count = entry & COUNT_BITS;
    if (count === 0) this.#firsts.set(words, to);
    else if (count === FEWEST_TARGETS || entry >> 2 === to || this.#firsts.get(words) === to) return;
    this.#targets.set(words, (to << 2) | (count + 1));
  }

  /** `from` is absent for a page that the site itself keeps out. */
  enter(to: number, label: number, from: number | undefined): void {
    const words = wordsOf(label);
    const isControl = words !== 0 && (this.#targets.get(words) & COUNT_BITS) === FEWEST_TARGETS;
    if (isControl) this.#controls[to] ||= words;
    const flags = (!isControl && nameIn(label) !== 0 ? NAMED : 0) | (label & SIGN_IN ? AT_SIGN_IN : ELSEWHERE);
    this.#flags[to] = (this.#flags[to] as number) | flags;
    if (from !== undefined) this.#carriers[to] = this.#carriers[to] === 0 || this.#carriers[to] === from ? from : -1;
  }

  /** Frees what only `count` and `enter` need. */
  close(): void {
    this.#targets.clear();
    this.#firsts.clear();
  }

  isNamed(id: number): boolean {
    return ((this.#flags[id] as number) & NAMED) !== 0;
  }

  /** Whether every link to the URL stands in a login form, or on a login page. */
  isAtSignIn(id: number): boolean {
    return ((this.#flags[id] as number) & (AT_SIGN_IN | ELSEWHERE)) === AT_SIGN_IN;
  }

  /** Zero unless just one page links to the URL. */
  onlyCarrierOf(id: number): number {
    return Math.max(this.#carriers[id] as number, 0);
  }

  /** Zero if none leads to the URL. */
  controlOf(id: number): number {
    return this.#controls[id] as number;
  }

  hasOnlyControls(id: number): boolean {
    return this.controlOf(id) !== 0 && !this.isNamed(id);
  }
}
