import { CrawlmapError } from '../errors.js';
import type { Context } from '../judge/context.js';
import { isFailure } from '../net/reply.js';
import { attemptsFor } from '../rules/retry.js';

const SUSPICIOUS_FAILURES = 20;

/** About as long as a server takes to restart. */
const WAITS_MS = [1_000, 2_000, 4_000, 8_000];

/** Tells pages that fail from a site that has gone down, which is not worth asking for every other page. */
export class OutageWatch {
  readonly #context: Context;
  #failuresInARow = 0;
  #check: Promise<void> | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Gives a promise to wait for while the site is in doubt. It rejects if the site is down. */
  note(hasFailed: boolean): Promise<void> | undefined {
    this.#failuresInARow = hasFailed ? this.#failuresInARow + 1 : 0;
    return this.#failuresInARow >= SUSPICIOUS_FAILURES ? this.confirmUp() : this.#check;
  }

  /** If the latest requests failed, makes sure that the homepage still answers. */
  confirmUp(): Promise<void> | undefined {
    if (this.#failuresInARow > 0 && !this.#context.budget?.aborted) this.#check ??= this.#askHomepage();
    return this.#check;
  }

  async #askHomepage(): Promise<void> {
    const { client, site, facts } = this.#context;
    for (let tries = 0; ; tries++) {
      const reply = await client.get(site.origin, facts.home, { wanted: () => 128 * 1024 });
      // A server that says 429 is up, and keeps us out: that is a wall.
      if (!isFailure(reply) && (attemptsFor(reply.status) === 1 || reply.status === 429)) break;
      const waitMs = WAITS_MS[tries];
      if (waitMs === undefined) {
        const cause = isFailure(reply) ? reply.message : `its homepage answers ${reply.status}`;
        throw new CrawlmapError(
          'failed',
          `${site.origin} went down during the crawl: ${cause}. Nothing was published; the same command goes on from here.`,
        );
      }
      await client.wait(waitMs);
    }
    this.#failuresInARow = 0;
    this.#check = undefined;
  }
}
