import { LONGEST_PAUSE_MS } from './retry.js';

/** The pause for a Retry-After that is too long to wait out. */
const TOKEN_PAUSE_MS = 5_000;
/** Pauses in a row that may be in vain. */
const MOST_IN_VAIN = 3;
/** Replies that are passed over before one more pause is tried. It doubles each time. */
const FIRST_RESPITE = 64;

/**
 * Whether a Retry-After speaks for the site, or for pages that will send it whenever they are asked. It is the site's
 * as long as waiting helps.
 */
export class Patience {
  #inVain = 0;
  /** Counts the pauses in vain, since several requests may wait out one. */
  #round = 0;
  #wastedMs = 0;
  #passedOver = 0;
  #respite = FIRST_RESPITE;

  get round(): number {
    return this.#round;
  }

  get isSpent(): boolean {
    return this.#inVain >= MOST_IN_VAIN;
  }

  /** How long the whole site pauses for a reply that asks for `askedMs`; undefined if the wait is the page's alone. */
  pauseFor(askedMs: number): number | undefined {
    if (this.isSpent) {
      if (++this.#passedOver < this.#respite || this.#wastedMs >= LONGEST_PAUSE_MS) return undefined;
      [this.#passedOver, this.#respite, this.#inVain] = [0, this.#respite * 2, MOST_IN_VAIN - 1];
    }
    if (askedMs <= LONGEST_PAUSE_MS) return askedMs;
    this.waitedInVain(TOKEN_PAUSE_MS, this.#round);
    return TOKEN_PAUSE_MS;
  }

  /** A page was asked again after its pause, and did not put us off again. */
  waitedWell(): void {
    this.#inVain = 0;
  }

  /** `round` is what it was before the pause. */
  waitedInVain(ms: number, round: number): void {
    if (round !== this.#round) return;
    this.#round++;
    this.#wastedMs += ms;
    this.#inVain = this.#wastedMs >= LONGEST_PAUSE_MS ? MOST_IN_VAIN : this.#inVain + 1;
  }
}
