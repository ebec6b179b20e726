import { MAX_BYTES_IN_HAND } from '../limits.js';

/** A large body on its way in. */
export interface Inflow {
  readonly size: number;
  pause(): void;
  resume(): void;
}

/** Bounds the bytes of unfinished bodies. Past the limit only the one that came first goes on, so that one always ends. */
export class Intake {
  /** In order of coming, each with whether it waits. */
  readonly #inflows = new Map<Inflow, boolean>();

  /** Hears that a large body has grown. */
  grew(inflow: Inflow): void {
    if (!this.#inflows.has(inflow)) this.#inflows.set(inflow, false);
    if (this.#inflows.get(inflow) || this.#mayGoOn(inflow)) return;
    this.#inflows.set(inflow, true);
    inflow.pause();
  }

  ended(inflow: Inflow): void {
    // Later, since the body that has ended is yet to be read.
    if (this.#inflows.delete(inflow)) setImmediate(() => this.#wake());
  }

  #wake(): void {
    for (const [inflow, waits] of this.#inflows) {
      if (!waits || !this.#mayGoOn(inflow)) continue;
      this.#inflows.set(inflow, false);
      inflow.resume();
    }
  }

  #mayGoOn(inflow: Inflow): boolean {
    let bytes = 0;
    for (const { size } of this.#inflows.keys()) bytes += size;
    return bytes <= MAX_BYTES_IN_HAND || this.#inflows.keys().next().value === inflow;
  }
}
