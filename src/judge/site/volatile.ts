import type { Cause, Fingerprint, Learnt, VolatileRow } from '../../model.js';
import { type Block, FIGURES, isLink, isProse, slotOf, WORDLESS } from '../../rules/blocks.js';
import { mix } from '../../rules/hash.js';
import { ANY_PART, changedParts, type Line, partName, textName } from '../../rules/lines.js';
import { MODEL } from '../thresholds.js';
import { differenceOf, foundEnd, lostEnd, type Slot, sizeOf, slotsOf } from './difference.js';

/** A site with a counter in each page's own paragraph would need a row for each page. The oldest make way. */
const MOST_ROWS = 20_000;

/** Of two causes for one row, the earlier stays. */
const SUREST_FIRST: Cause[] = ['partly', 'request', 'rotation', 'presence', 'many pages', 'template', 'most pages'];
/** What has been seen in a slot: some lines made way for others; all did; the page's own text stood beside them; their number varied. */
export const [SWAPS, BOX, SHARED, UNEVEN] = [11, 12, 13, 14];
/** Stands for the kind in a row that holds for all pages. */
export const SITE = 0;

export type Row = { cause: Cause; size: number; runs: number };

export const slotName = (block: Block, seen: number): number => mix(slotOf(block), seen);

const wordsOf = ({ edges, shape }: Line): number[] =>
  [edges?.head, edges?.tail, edges?.opening, shape !== WORDLESS && shape].flatMap((hash) => hash || []);

/**
 * The table of what changes by itself. A row names a number in a line, a line or a slot, on one kind of page or on
 * all, and gives the cause. That of a slot has the most lines that it was seen to hold.
 */
export class Volatile {
  readonly #rows = new Map<number, Row>();

  constructor(stored: Learnt['volatile'] = []) {
    for (const [name, cause, size, runs] of stored.filter((row) => typeof row !== 'number'))
      if (runs + 1 < MODEL.runsRemembered) this.#rows.set(name, { cause, size, runs: runs + 1 });
  }

  get stored(): VolatileRow[] {
    return [...this.#rows].map(([name, { cause, size, runs }]) => [name, cause, size, runs]);
  }

  get = (kind: number, name: number): Row | undefined => this.#rows.get(mix(name, kind));
  /** The rows for a kind and for the site. */
  find = (kind: number, name: number): Row[] => [kind, SITE].flatMap((scope) => this.get(scope, name) ?? []);

  add(kind: number, name: number, cause: Cause, size = 0): void {
    const [key, row] = [mix(name, kind), this.get(kind, name)];
    if (row && SUREST_FIRST.indexOf(row.cause) < SUREST_FIRST.indexOf(cause) && size <= row.size) return;
    if (!this.#rows.delete(key) && this.#rows.size >= MOST_ROWS) this.#rows.delete(this.#rows.keys().next().value ?? 0);
    this.#rows.set(key, { cause, size: Math.max(size, row?.size ?? 0), runs: 0 });
  }

  #wasSeen = (kind: number, name: number): boolean => this.get(kind, name)?.cause === 'request';

  /** Whether a whole block has been seen to change between two requests. */
  excludes(kind: number, block: Block): boolean {
    if (this.#wasSeen(kind, textName(block)) || this.#wasSeen(SITE, textName(block))) return true;
    return this.#wasSeen(kind, slotName(block, BOX)) && !this.get(kind, slotName(block, SHARED));
  }

  /** Whether a block has been seen to keep its words while a number in it changed between two requests. */
  counts = (block: Block): boolean => this.#wasSeen(SITE, partName(block, ANY_PART));

  /** A block's figures, without those numbers. */
  steadyFigures(block: Block): number {
    let { figures } = block;
    for (let i = 0; i < FIGURES * 4; i++)
      if (this.#wasSeen(SITE, partName(block, i + 1))) figures &= ~(255 << ((i % FIGURES) * 8));
    return figures;
  }

  /** Learns from two readings of one page that were made a moment apart, unless one was cut short. */
  learn(kind: number, one: Fingerprint, other: Fingerprint): void {
    const difference = differenceOf(one, other);
    if (lostEnd(difference).length + foundEnd(difference).length > 0) return;
    const slots = [...slotsOf(difference).values()];
    const come = new Set(slots.flatMap((slot) => slot.come));
    for (const [old, line] of difference.altered) {
      const parts = come.has(line) ? [] : changedParts(old, line);
      for (const part of parts) this.add(SITE, partName(line, part), 'request');
      if (parts.some((part) => part !== 0)) this.add(SITE, partName(line, ANY_PART), 'request');
    }
    for (const slot of slots) this.#learnSlot(kind, slot);
  }

  #learnSlot(kind: number, slot: Slot): void {
    const { line, before, after, come, gone } = slot;
    const [old, fresh] = [new Set(gone.flatMap(wordsOf)), new Set(come.flatMap(wordsOf))];
    // A line that keeps some of its words may be the page's own, with a rotating piece in it.
    const isPartly = (one: Line): boolean => wordsOf(one).some((hash) => old.has(hash) && fresh.has(hash));
    // "1 guest online" comes and goes on every kind of page.
    const scope = come.length * gone.length === 0 && !isProse(line) ? SITE : kind;
    for (const one of [...gone, ...come]) this.add(scope, textName(one), isPartly(one) ? 'partly' : 'request');
    if (come.length === 0 || gone.length === 0) return;
    // A pick may come again, but seldom in the same position.
    const stays = after.some(({ hash }, i) => hash === before[i]?.hash || hash === before.at(i - after.length)?.hash);
    if (come.some(isPartly) || (stays && !isLink(line))) this.add(kind, slotName(line, SHARED), 'request');
    // A page's text may have made way for an error message, so it has to be seen to change twice.
    if (!stays && (!isProse(line) || this.get(kind, slotName(line, SWAPS)))) this.addBox(kind, slot, 'request');
    this.add(kind, slotName(line, SWAPS), 'request');
    if (before.length !== after.length) this.add(SITE, slotName(line, UNEVEN), 'request');
  }

  /** Where one kind has a quote, another may have its own text. */
  addBox(kind: number, slot: Slot, cause: Cause, size = sizeOf(slot)): void {
    for (const scope of isProse(slot.line) ? [kind] : [kind, SITE])
      this.add(scope, slotName(slot.line, BOX), cause, size);
  }
}
