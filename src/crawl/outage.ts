import { CrawlmapError } from '../errors.js';
import type { Context } from '../judge/context.js';
import { BEHIND_A_WALL } from '../judge/walls/watch.js';
import { isFailure } from '../net/reply.js';
import { attemptsFor } from '../rules/retry.js';
import { Runs } from '../store/runs.js';

const WENT_DOWN = 'went down during the crawl';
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

  /** Gives a promise to wait for while the site is in doubt. It rejects if the site is down, and was not so last time. */
  note(hasFailed: boolean): Promise<void> | undefined {
    this.#failuresInARow = hasFailed ? this.#failuresInARow + 1 : 0;
    return this.#failuresInARow >= SUSPICIOUS_FAILURES ? this.confirmUp() : this.#check;
  }

  /** If the latest requests failed, makes sure that the homepage still answers. */
  confirmUp(): Promise<void> | undefined {
    if (this.#failuresInARow > 0 && !this.#context.budget.aborted) this.#check ??= this.#askHomepage();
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
        this.#giveUp(`${site.origin} ${WENT_DOWN}: ${cause}.`);
        break;
      }
      await client.wait(waitMs);
    }
    this.#failuresInARow = 0;
    this.#check = undefined;
  }

  /** A site that is up when each crawl begins, and down before it ends, has a firewall that drops a busy client. */
  #giveUp(what: string): void {
    const { db, pages, client, warn } = this.#context;
    const runs = new Runs(db);
    const last = runs.history().find(({ id, kind }) => kind === 'crawl' && id !== pages.run);
    const told = last ? [last.message ?? '', ...(runs.summaryOf(last.id)?.warnings ?? [])] : [];
    if (!told.some((text) => text.includes(WENT_DOWN)))
      throw new CrawlmapError('failed', `${what} Nothing was published; the same command goes on from here.`);
    warn(`${what} It did so last time too, so it is taken for a wall, such as a ban. ${BEHIND_A_WALL}`);
    client.giveUp();
  }
}
