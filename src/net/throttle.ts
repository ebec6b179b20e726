import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { MAX_CRAWL_DELAY_SECONDS } from '../limits.js';
import { Pace, type Signal } from '../rules/pace.js';
import { LONGEST_PAUSE_MS, retryAfterMs } from '../rules/retry.js';
import { type Failure, header, isFailure, type Reply } from './reply.js';

/** The pause for a Retry-After that is too long to wait out. */
const TOKEN_PAUSE_MS = 5_000;

function signalOf(result: Reply | Failure): Signal {
  if (isFailure(result)) return ['timeout', 'reset', 'refused'].includes(result.fault) ? 'strain' : 'fine';
  if (result.status === 429) return 'limited';
  return result.status >= 500 && result.status !== 501 ? 'strain' : 'fine';
}

/** Every request to a site waits here for its turn: for a free slot, the Crawl-delay, and any Retry-After. */
export class Throttle {
  requests = 0;
  readonly #queue: PQueue;
  readonly #pace: Pace;
  #crawlDelayMs = 0;
  #notBefore = 0;

  constructor(concurrency: number) {
    this.#pace = new Pace(concurrency);
    this.#queue = new PQueue({ concurrency });
  }

  setCrawlDelay(seconds: number | undefined): void {
    this.#crawlDelayMs = Math.min(seconds ?? 0, MAX_CRAWL_DELAY_SECONDS) * 1000;
    this.#adjust();
  }

  /**
   * Runs `send` in its turn, or rejects with the signal's reason if that comes first.
   * `isRetry` marks a URL that has failed before, which says more about the page than about the server.
   */
  run<Result extends Reply | Failure>(
    send: () => Promise<Result>,
    signal?: AbortSignal,
    isRetry = false,
  ): Promise<Result> {
    return this.#queue.add(async () => {
      signal?.throwIfAborted();
      while (this.#notBefore > performance.now()) {
        await sleep(this.#notBefore - performance.now(), undefined, { signal }).catch(() => signal?.throwIfAborted());
      }
      this.#pause(Math.max(this.#crawlDelayMs, this.#pace.gapMs));
      const { round } = this.#pace;
      this.requests++;
      const result = await send();
      this.#observe(result, round, isRetry);
      return result;
    });
  }

  #observe(result: Reply | Failure, round: number, isRetry: boolean): void {
    const signal = signalOf(result);
    if (!isFailure(result) && signal !== 'fine') {
      const askedMs = retryAfterMs(header(result, 'retry-after'), Date.now()) ?? 0;
      this.#pause(askedMs > LONGEST_PAUSE_MS ? TOKEN_PAUSE_MS : askedMs);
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
    const limit = this.#crawlDelayMs > 0 ? 1 : this.#pace.limit;
    if (this.#queue.concurrency !== limit) this.#queue.concurrency = limit;
  }
}
