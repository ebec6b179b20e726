import type { Entry } from '../store/frontier.js';
import type { Stepper, Turn } from './step.js';

/**
 * How far requests may run ahead of the oldest that has not ended. It is the same at every concurrency, so each URL is
 * decided on knowing the same replies, whichever came first.
 */
const WINDOW = 256;
/** Steps that need no request never wait, and must still let signals and timers through. */
const STEPS_BETWEEN_BREATHS = 500;

export interface Pipeline {
  stepper: Stepper;
  /** Time may run out, so a link that is found must not queue behind many that were taken before. */
  isHurried: boolean;
  /** How many visits may be under way. */
  width(): number;
  /** Called after each step. */
  onStep(turn: Turn): Promise<void> | undefined;
  /** Ends the visits that are under way, once one step has failed. */
  stop(): void;
}

/** Visits entries side by side and records them in their order, until there is none left. */
export async function drain(
  next: () => Entry | undefined,
  { stepper, width, isHurried, onStep, stop }: Pipeline,
): Promise<void> {
  const [window, unsent]: [Turn[], Turn[]] = [[], []];
  let open = 0;
  let failure: { error: unknown } | undefined;
  let wake = (): void => {};
  const woken = (): Promise<void> =>
    new Promise((resolve) => {
      wake = resolve;
    });
  const fail = (error: unknown): void => {
    failure ??= { error };
    stop();
  };
  function send(): void {
    while (open < width() && unsent.length > 0 && !failure) {
      open++;
      stepper
        .visit(unsent.shift() as Turn)
        .catch(fail)
        .then(ended);
    }
  }
  function ended(): void {
    open--;
    send();
    wake();
  }

  try {
    for (let steps = 1; !failure; steps++) {
      while (window.length < (isHurried ? width() : WINDOW)) {
        const entry = next();
        if (!entry) break;
        const turn = stepper.begin(entry);
        window.push(turn);
        if (!turn.visit) unsent.push(turn);
      }
      send();
      const turn = window.shift();
      if (!turn) break;
      while (!turn.visit && !failure) await woken();
      if (failure) break;
      const trial = stepper.finish(turn);
      if (trial) await trial;
      const pause = onStep(turn);
      if (pause) await pause;
      if (steps % STEPS_BETWEEN_BREATHS === 0) await new Promise(setImmediate);
    }
  } catch (error) {
    fail(error);
  }
  while (open > 0) await woken();
  if (failure) throw failure.error;
}
