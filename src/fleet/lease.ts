import type { Job } from 'bullmq';
import { PassingError } from '../net/passing.js';
import { unlessAborted } from './redis.js';

/** A worker's hold on one job. `lost` aborts once another worker may have it. */
export class Lease {
  readonly job: Job;
  readonly #lost = new AbortController();
  readonly #durationMs: number;
  readonly #expiry: NodeJS.Timeout;

  constructor(job: Job, durationMs: number) {
    this.job = job;
    this.#durationMs = durationMs;
    // A worker that is cut off from Redis hears of no failure, so it goes by its own clock.
    this.#expiry = setTimeout(() => this.lose(), durationMs).unref();
  }

  get lost(): AbortSignal {
    return this.#lost.signal;
  }

  renewed(): void {
    this.#expiry.refresh();
  }

  lose(): void {
    this.#lost.abort(new PassingError('This worker has lost the job, and leaves the site to whoever has it now.'));
  }

  /** Asks Redis itself. Afterwards the job is this worker's for the whole duration. */
  async confirm(): Promise<void> {
    this.lost.throwIfAborted();
    const extended = this.job.extendLock(this.job.token ?? '', this.#durationMs).catch(() => 0);
    if (await unlessAborted(extended, this.lost)) this.renewed();
    else this.lose();
    this.lost.throwIfAborted();
  }

  end(): void {
    clearTimeout(this.#expiry);
  }
}
