import type { Fingerprint } from '../../model.js';
import { type Block, CLOCK, FIGURES, figureAt, HAS_LINKS, LONG, listBlocks, PRICE } from '../../rules/blocks.js';
import { mix } from '../../rules/hash.js';
import { type Difference, differenceOf, groupBy, lostEnd, shuffledBlocks } from './difference.js';

/** What has not changed for two months of nights is forgotten, so that a part of the layout may become content again. */
const RUNS_REMEMBERED = 60;
/** A site with a counter in each page's own paragraph would need one entry for each page. */
const MOST_ENTRIES = 20_000;
/** Of four random picks among thirty, 87% are others next time. A place that an advert shares with a price has 50%. */
const ROTATING_SHARE = 0.6;
/** A place that rotates on this many kinds of page, and has stood still on none, is the site's. Two may be one script's. */
const KINDS_FOR_SITE = 3;

const [ROTATES, STANDS, TOGGLES, RELINKS, PAGES, FIGURE] = [1, 2, 3, 4, 5, 6];
const [SHARED, SWAPS] = [FIGURE + FIGURES, FIGURE + FIGURES + 1];

export const hasPrice = ({ figures }: Block): boolean => (figures & (PRICE * 0x01010101)) !== 0;

/** A block's place with its sort, which tells an advert from the price beside it in a layout without classes. */
export const slotOf = (block: Block): number =>
  mix(block.place, (block.flags & (LONG | HAS_LINKS)) | (hasPrice(block) ? PRICE : 0));

const countName = ({ place, shape, label }: Block): number => mix(mix(mix(place, shape), label), -1);

/** The names of the figures in which two blocks of one shape differ. An amount of money has an odd one. */
export function changedFigures(page: Fingerprint, block: Block, other: Block): number[] {
  const names: number[] = [];
  for (let i = 0; i < FIGURES; i++) {
    const figure = figureAt(block.figures, i);
    if (figure !== figureAt(other.figures, i)) names.push(figureName(page, block, i));
  }
  return names;
}

export const figureName = (_page: Fingerprint, block: Block, i: number): number =>
  (mix(mix(mix(block.place, block.shape), block.label), FIGURE + i) << 1) | Number(figureAt(block.figures, i) >= PRICE);

export const isPrice = (figure: number): boolean => (figure & 1) === 1;

/** The name of a line that comes and goes. */
export const toggleName = (block: Block): number =>
  mix(mix(block.place, block.shape), hasPrice(block) ? TOGGLES + PRICE : TOGGLES);
/** The name of a place where one such line takes the turn of another. */
export const swapName = (place: number): number => mix(place, SWAPS);
/** The name of a line whose links change while its text does not. */
export const relinkName = ({ place, shape }: Block): number => mix(mix(place, shape), RELINKS);
/** The name of a place that shows something else each time, on one kind of page. */
export const rotationName = (kind: number, place: number): number => mix(mix(place, kind), ROTATES);

/** The name of a slot where a page's own text stands among picks: a paragraph on any kind of page, and a short line on one. */
const sharedName = (kind: number, block: Block): number =>
  mix(mix(slotOf(block), SHARED), block.flags & LONG ? 0 : kind);

/** The parts of a site's pages that change by themselves: counters, lines that come and go, and rotating boxes. */
export class Volatile {
  /** Each name, with the runs since it last changed. */
  readonly #names = new Map<number, number>();
  /** For each place, the kinds of page on which it has rotated in this run. */
  readonly #kinds = new Map<number, Set<number>>();

  readonly #suspects = new Set<number>();

  constructor(stored: unknown[] = []) {
    for (let i = 0; i < stored.length; i += 2) {
      const runs = (stored[i + 1] as number) + 1;
      if (runs < RUNS_REMEMBERED) this.#names.set(stored[i] as number, runs);
    }
  }

  get stored(): number[] {
    return [...this.#names].flat();
  }

  get isEmpty(): boolean {
    return this.#names.size === 0;
  }

  add(name: number): void {
    if (this.#names.size < MOST_ENTRIES || this.#names.has(name)) this.#names.set(name, 0);
  }

  /** Asking renews the name. That of a whole place is not renewed, and so is learnt afresh now and then. */
  has(name: number, renews = true): boolean {
    const runs = this.#names.get(name);
    if (runs && renews) this.#names.set(name, 0);
    return runs !== undefined;
  }

  rotatesSomewhere(place: number): boolean {
    return !this.isEmpty && this.#names.has(mix(place, PAGES));
  }

  rotates(kind: number, place: number): boolean {
    if (!this.rotatesSomewhere(place)) return false;
    if (this.#names.has(rotationName(kind, place))) return true;
    return this.#names.has(mix(place, ROTATES)) && !this.#names.has(mix(place, STANDS));
  }

  /** Whether a block is in a place that rotates, and not of a sort that has been seen to stand still there. */
  isPicked(kind: number, block: Block): boolean {
    return this.rotates(kind, block.place) && !this.has(sharedName(kind, block));
  }

  /** Whether a place rotates on some kinds of page, while nothing is known of it on this one. */
  mayRotate(kind: number, place: number): boolean {
    return (
      this.rotatesSomewhere(place) &&
      !this.rotates(kind, place) &&
      !this.#names.has(mix(rotationName(kind, place), STANDS))
    );
  }

  addRotation(kind: number, place: number): void {
    this.add(mix(place, PAGES));
    this.add(rotationName(kind, place));
    const kinds = this.#kinds.get(place) ?? new Set();
    if (this.#kinds.set(place, kinds.add(kind)) && kinds.size >= KINDS_FOR_SITE) this.add(mix(place, ROTATES));
  }

  /** How many runs ago a name was added or renewed. */
  runsSince(name: number): number | undefined {
    return this.#names.get(name);
  }

  /** Whether a block is no part of its page at all. */
  excludes(kind: number, block: Block): boolean {
    if (block.flags & CLOCK) return true;
    return !this.isEmpty && (this.rotates(kind, block.place) || this.has(toggleName(block)));
  }

  /** Whether a block keeps its words while a number in it changes by itself. */
  counts(_kind: number, block: Block): boolean {
    return this.has(countName(block), false);
  }

  /** A block's figures, without those that change by themselves. */
  steadyFigures(page: Fingerprint, block: Block): number {
    let { figures } = block;
    for (let i = 0; i < FIGURES && block.figures !== 0; i++)
      if (this.has(figureName(page, block, i), false)) figures &= ~(255 << (i * 8));
    return figures;
  }

  /** Learns from two readings of one page that were made a moment apart. */
  learn(kind: number, one: Fingerprint, other: Fingerprint): void {
    const difference = differenceOf(one, other);
    const { added, removed } = difference;
    // A reply that was cut short would make the rest of its page a part that comes and goes.
    if (lostEnd(one, other, removed, added).length + lostEnd(other, one, added, removed).length > 0) return;
    const rotating = this.#learnPlaces(kind, other, difference, shuffledBlocks(one, other));
    this.#learnShared(kind, other, difference);
    for (const [before, after] of difference.altered) {
      if (rotating.has(after.place) && this.isPicked(kind, after)) continue;
      const figures = changedFigures(other, after, before);
      for (const name of figures.length > 0 ? figures : [relinkName(after)]) this.add(name);
      if (figures.length > 0 || !(after.flags & HAS_LINKS)) this.add(countName(after));
    }
    for (const block of [...added, ...removed])
      if (!rotating.has(block.place) || !this.isPicked(kind, block)) this.add(toggleName(block));
  }

  /** Notes the page's own text that stands in one place with what changes. A link or a price may be picked twice. */
  #learnShared(kind: number, page: Fingerprint, { added, removed, altered }: Difference): void {
    const vacated = new Set(removed.map(({ place }) => place));
    const swapping = new Set(added.flatMap(({ place }) => (vacated.has(place) ? place : [])));
    if (swapping.size === 0) return;
    const all = listBlocks(page);
    const changed = new Set([...added, ...altered.map(([, after]) => after)].map(({ index }) => index));
    for (const place of swapping) this.add(swapName(place));
    for (const block of all) {
      if (!swapping.has(block.place) || changed.has(block.index) || block.flags & HAS_LINKS) continue;
      if (block.flags & LONG || !this.rotates(kind, block.place)) this.add(sharedName(kind, block));
    }
    // A short line that has stood still by chance is given up when a page has none in its slot that does.
    for (const blocks of groupBy(all, slotOf).values()) {
      const block = blocks[0] as Block;
      if (!(block.flags & LONG) && blocks.every(({ index }) => changed.has(index)) && this.rotates(kind, block.place))
        this.#names.delete(sharedName(kind, block));
    }
  }

  /** Nine picks among eleven are mostly the same each time, and show as picks by their order. */
  #learnPlaces(
    kind: number,
    page: Fingerprint,
    { added, removed, altered }: Difference,
    shuffled: Block[],
  ): Set<number> {
    const counts = new Map<number, { all: number; changed: number }>();
    const changes = new Set([...added, ...shuffled, ...altered.map(([, after]) => after)].map(({ index }) => index));
    for (const { place, index } of listBlocks(page)) {
      const count = counts.get(place) ?? { all: 0, changed: 0 };
      counts.set(place, count);
      count.all++;
      if (changes.has(index)) count.changed++;
    }
    // A reply that was cut short only lacks blocks, while a box that rotates has others instead.
    const vacated = new Set(removed.map(({ place }) => place));
    const reworded = new Set(added.flatMap(({ place }) => (vacated.has(place) ? place : [])));
    // A long text may have made way for an error message, so it has to be seen to change twice.
    for (const { place, flags } of [...added, ...removed])
      if ((flags & (LONG | HAS_LINKS)) === LONG && reworded.has(place) && !this.#suspects.has(place))
        reworded.delete(place);
    for (const { place } of added) if (vacated.has(place)) this.#suspects.add(place);
    // Each price in a box of random products has one shape, and so has each picture.
    for (const [before, after] of altered) {
      const figures = changedFigures(page, after, before);
      // A counter's two values share their seven bits once in 128 times.
      const isOther = figures.length > 0 ? figures.every(isPrice) : after.figures === 0 || after.flags & HAS_LINKS;
      if (isOther && (counts.get(after.place)?.all ?? 0) + reworded.size > 1) reworded.add(after.place);
    }
    const rotating = new Set<number>();
    for (const [place, { all, changed }] of counts) {
      if (reworded.has(place) && changed >= all * ROTATING_SHARE) rotating.add(place);
      else if (changed === 0 && this.mayRotate(kind, place)) this.add(mix(rotationName(kind, place), STANDS));
      if (changed === 0 && this.mayRotate(0, place)) this.add(mix(place, STANDS));
    }
    for (const place of rotating) this.addRotation(kind, place);
    return rotating;
  }
}
