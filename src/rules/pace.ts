/** How hard a server may be asked: a limit on requests in flight and, below one, a gap between them. */

/** `strain`: the server refused or dropped a request, as overloaded ones do. `limited`: it said 429. */
export type Signal = 'fine' | 'strain' | 'limited';

const LONGEST_GAP_MS = { strain: 250, limited: 2_000 };
const FIRST_GAP_MS = 20;

/** Slower than this many times the usual, and by more than the noise of a busy machine, counts as rising latency. */
const SLOW_FACTOR = 3;
const SLOW_MARGIN_MS = 100;

/** Good replies before one more request is let in. It doubles each time that step is refused. */
const FIRST_PATIENCE = 8;
const LONGEST_PATIENCE = 128;

export class Pace {
  limit: number;
  gapMs = 0;
  /** Counts the changes of pace. A reply to a request of an earlier round says nothing about this one. */
  round = 0;
  readonly #most: number;
  #patience = FIRST_PATIENCE;
  #justRaised = false;
  #replies = 0;
  #totalMs = 0;
  #usualMs = Number.POSITIVE_INFINITY;
  /** The latency that made us slow down, until we know whether slowing down helped. */
  #slowMs = 0;

  constructor(most: number) {
    this.limit = this.#most = most;
  }

  observe(signal: Signal, latencyMs: number, round: number): void {
    if (round !== this.round) return;
    if (signal !== 'fine') {
      this.#backOff(LONGEST_GAP_MS[signal]);
      return;
    }
    // The first replies come one at a time, so they show the server at rest.
    if (this.#usualMs === Number.POSITIVE_INFINITY) this.#usualMs = latencyMs;
    this.#totalMs += latencyMs;
    if (++this.#replies >= (this.gapMs > 0 ? 4 : Math.max(this.#patience, this.limit))) this.#review();
  }

  #backOff(longestGapMs: number): void {
    if (this.limit === 1)
      this.gapMs = Math.min(Math.max(this.gapMs * 2, FIRST_GAP_MS), Math.max(longestGapMs, this.gapMs));
    if (this.#justRaised) this.#patience = Math.min(this.#patience * 2, LONGEST_PATIENCE);
    this.#change(this.#justRaised ? this.limit - 1 : this.limit >> 1);
  }

  #review(): void {
    const meanMs = this.#totalMs / this.#replies;
    const slowMs = this.#slowMs;
    this.#slowMs = 0;
    if (slowMs > 0 && meanMs > slowMs * 0.8) {
      // Half the load was no quicker: these pages are slow by nature.
      this.#usualMs = meanMs;
      this.#change(this.limit * 2);
    } else if (meanMs > this.#usualMs * SLOW_FACTOR + SLOW_MARGIN_MS && this.limit > 1) {
      if (!this.#justRaised) this.#slowMs = meanMs;
      this.#backOff(0);
    } else if (this.gapMs > 0) {
      this.gapMs = this.gapMs > FIRST_GAP_MS ? this.gapMs * 0.7 : 0;
      this.#change(1);
    } else {
      this.#usualMs = this.limit === 1 ? meanMs : Math.min(this.#usualMs, meanMs);
      if (this.#justRaised) this.#patience = FIRST_PATIENCE;
      const canRise = this.limit < this.#most;
      this.#change(this.limit + 1);
      this.#justRaised = canRise;
    }
  }

  #change(limit: number): void {
    const bounded = Math.max(1, Math.min(limit, this.#most));
    if (bounded !== this.limit || this.gapMs > 0) this.round++;
    this.limit = bounded;
    this.#justRaised = false;
    this.#replies = this.#totalMs = 0;
  }
}
