import type { Context } from '../judge/context.js';
import type { Page } from '../model.js';
import { absent } from '../rules/page-state.js';
import { backoffMs } from '../rules/retry.js';
import { type Entry, LANE } from '../store/frontier.js';
import type { Queue } from './queue.js';
import type { Tried, Visitor } from './visit.js';

const MOST_BOUNCES = 1_000;

/** Second tries. They wait until the queue is empty, so that no slot sleeps while there is other work. */
export class Retries {
  readonly #context: Context;
  readonly #queue: Queue;
  readonly #visitor: Visitor;
  readonly #doors: number[] = [];
  #notBefore = 0;
  /** Temporary redirects, with the number of cookies that we had when the walk met them. */
  #bounced: { entry: Entry; cookies: number }[] = [];

  constructor(context: Context, queue: Queue, visitor: Visitor) {
    this.#visitor = visitor;
    this.#context = context;
    this.#queue = queue;
  }

  /** Queues another try if the visit deserves one, in which case it is not to be recorded. `cookies` is how many we had before it. */
  wants(entry: Entry, { outcome, status, attempts = 1 }: Tried, cookies: number): boolean {
    const attempt = entry.attempt + 1;
    if (
      outcome === 'redirect' &&
      status !== 301 &&
      status !== 308 &&
      attempt === 1 &&
      this.#bounced.length < MOST_BOUNCES
    ) {
      this.#bounced.push({ entry, cookies });
    }
    if (attempt >= attempts) return false;
    this.#queue.frontier.add(LANE.retry, entry.id, entry, attempt);
    this.#notBefore = Math.max(this.#notBefore, performance.now() + backoffMs(attempt));
    return true;
  }

  /** Queues again the pages whose visits met a wall, and leaves out the wall's own pages, which they were sent to. */
  async #takeBack(): Promise<void> {
    const { pages, before, urls } = this.#context;
    for (const key of await this.#visitor.owed()) {
      const page = pages.get(urls.idOf(key));
      if (!page) continue;
      this.#queue.frontier.add(LANE.retry, page.id, page, 1);
      const door = page.outcome === 'redirect' ? pages.get(page.target ?? 0) : undefined;
      if (door?.referrer === page.id && before?.get(door.id)?.reason !== null) this.#doors.push(door.id);
    }
    for (const id of this.#doors) {
      const detail = 'it is the page of a wall, such as a captcha';
      pages.put({ ...(pages.get(id) as Page), ...absent('skipped', 'blank', undefined, { detail }) });
    }
  }

  /** Waits out the backoff, and gives the tries that are due. Undefined if there are none. */
  async round(): Promise<(() => Entry | undefined) | undefined> {
    const { client, budget } = this.#context;
    const { frontier } = this.#queue;
    await this.#takeBack();
    // A page may have sent us away to fetch a cookie, and answer now that we have it.
    const cookies = client.user.cookieNames.size;
    for (const bounce of this.#bounced)
      if (bounce.cookies < cookies) frontier.add(LANE.retry, bounce.entry.id, bounce.entry, 1);
    this.#bounced = this.#bounced.filter((bounce) => bounce.cookies >= cookies);

    let due = frontier.waiting(LANE.retry);
    if (due === 0) return undefined;
    if (!budget.aborted) await client.wait(Math.max(0, this.#notBefore - performance.now()));
    return () => (due-- > 0 ? frontier.take(LANE.retry) : undefined);
  }
}
