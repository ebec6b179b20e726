import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { MAX_CRAWL_DELAY_SECONDS } from '../limits.js';
import { Pace, type Signal } from '../rules/pace.js';
import { Patience } from '../rules/patience.js';
import { LONGEST_PAUSE_MS, retryAfterMs } from '../rules/retry.js';
import { type Failure, header, isFailure, type Reply } from './reply.js';

/** The gap between requests after a first wall. It doubles with each further one. */
const FIRST_WALL_GAP_MS = 25;

function signalOf(result: Reply | Failure): Signal {
  if (isFailure(result)) return ['timeout', 'reset', 'refused'].includes(result.fault) ? 'strain' : 'fine';
  if (result.status === 429) return 'limited';
  return result.status >= 500 && result.status !== 501 ? 'strain' : 'fine';
}

/** How long a reply asks us to wait, if it does. */
function askedWait(result: Reply | Failure): number | undefined {
  if (isFailure(result) || signalOf(result) === 'fine') return undefined;
  return retryAfterMs(header(result, 'retry-after'), Date.now());
}

/** Every request to a site waits here for its turn: for a free slot, the Crawl-delay, and any Retry-After. */
export class Throttle {
  requests = 0;
  readonly #queue: PQueue;
  readonly #pace: Pace;
  /** A rate limit says 429, and is not to be taken for a closed section that says 503. */
  readonly #patience = { limited: new Patience(), other: new Patience() };
  #crawlDelayMs = 0;
  #wallGapMs = 0;
  #notBefore = 0;

  constructor(concurrency: number) {
    this.#pace = new Pace(concurrency);
    this.#queue = new PQueue({ concurrency });
  }

  setCrawlDelay(seconds: number | undefined): void {
    this.#crawlDelayMs = Math.min(seconds ?? 0, MAX_CRAWL_DELAY_SECONDS) * 1000;
    this.#adjust();
  }

  /** After a wall: one request at a time, for the rest of the run, and further apart each time. */
  slowDown(): void {
    this.#wallGapMs = this.#wallGapMs * 2 || FIRST_WALL_GAP_MS;
    this.#adjust();
  }

  /** Pages that had put us off have answered after all, so a Retry-After pauses the site again. */
  renewPatience(): void {
    for (const patience of Object.values(this.#patience)) patience.waitedWell();
  }

  /** Why this run will not make the wait that a reply asks for, so that its page fails for tonight. */
  unheeded(reply: Reply): 'too long' | 'in vain' | undefined {
    const askedMs = askedWait(reply);
    if (askedMs === undefined) return undefined;
    return askedMs > LONGEST_PAUSE_MS ? 'too long' : this.#patienceFor(reply).isSpent ? 'in vain' : undefined;
  }

  /** Like `run`, but a request that has made the site pause is sent again after it, to learn whether waiting helps. */
  async runPatiently(
    send: () => Promise<Reply | Failure>,
    signal?: AbortSignal,
    isRetry = false,
  ): Promise<Reply | Failure> {
    const first = await this.run(send, signal, isRetry);
    const askedMs = askedWait(first);
    if (!askedMs || isFailure(first) || this.unheeded(first)) return first;
    const patience = this.#patienceFor(first);
    const { round } = patience;
    const second = await this.run(send, signal, true, 1);
    if (askedWait(second) === undefined) patience.waitedWell();
    else patience.waitedInVain(askedMs, round);
    return second;
  }

  #patienceFor({ status }: Reply): Patience {
    return this.#patience[status === 429 ? 'limited' : 'other'];
  }

  /**
   * Runs `send` in its turn, or rejects with the signal's reason if that comes first.
   * `isRetry` marks a URL that has failed before, which says more about the page than about the server.
   */
  run<Result extends Reply | Failure>(
    send: () => Promise<Result>,
    signal?: AbortSignal,
    isRetry = false,
    priority = 0,
  ): Promise<Result> {
    return this.#queue.add(
      async () => {
        signal?.throwIfAborted();
        while (this.#notBefore > performance.now()) {
          await sleep(this.#notBefore - performance.now(), undefined, { signal }).catch(() => signal?.throwIfAborted());
        }
        this.#pause(Math.max(this.#crawlDelayMs, this.#wallGapMs, this.#pace.gapMs));
        const { round } = this.#pace;
        this.requests++;
        const result = await send();
        this.#observe(result, round, isRetry);
        return result;
      },
      { priority },
    );
  }

  #observe(result: Reply | Failure, round: number, isRetry: boolean): void {
    let signal = signalOf(result);
    const askedMs = askedWait(result);
    if (askedMs && !isFailure(result)) {
      const pauseMs = this.#patienceFor(result).pauseFor(askedMs);
      // A page that always puts us off says nothing against the server.
      if (pauseMs === undefined) signal = 'fine';
      else this.#pause(pauseMs);
    }
    const isPagesFault = isRetry && signal === 'strain' && this.#pace.limit === 1;
    // A 500 is more often one broken script than a load: it may lower the limit, but opens no gap.
    const isScripts = !isFailure(result) && result.status === 500 && this.#pace.limit === 1;
    if (isPagesFault || isScripts) this.#pace.observe('fine', 0, round);
    else if (signal !== 'fine') this.#pace.observe(signal, 0, round);
    else if (!isFailure(result) && result.status !== 404) this.#pace.observe(signal, result.latencyMs, round);
    this.#adjust();
  }

  #pause(ms: number): void {
    if (ms > 0) this.#notBefore = Math.max(this.#notBefore, performance.now() + ms);
  }

  #adjust(): void {
    const limit = this.#crawlDelayMs + this.#wallGapMs > 0 ? 1 : this.#pace.limit;
    if (this.#queue.concurrency !== limit) this.#queue.concurrency = limit;
  }
}
