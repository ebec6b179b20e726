import { setTimeout as sleep } from 'node:timers/promises';
import { attemptsFor, backoffMs } from '../rules/retry.js';
import type { Http, RequestOptions } from './http.js';
import type { Identity } from './identity.js';
import { type Failure, headerValues, isFailure, type Reply } from './reply.js';
import type { Throttle } from './throttle.js';

export { Identity } from './identity.js';

export interface GetOptions extends RequestOptions {
  /** Who asks. By default the user, with their credentials. */
  as?: Identity | undefined;
  /** `name=value` pairs to send. By default there are none but the user's own. */
  cookies?: string[] | undefined;
  isRetry?: boolean | undefined;
  /** Gives up waiting for a turn. */
  signal?: AbortSignal | undefined;
}

/** Requests to one site: paced, and with the user's credentials for the site's own origins alone. */
export class Client {
  readonly throttle: Throttle;
  readonly user: Identity;
  /** What the site's own clock showed on the way to its homepage. */
  siteTime: number | undefined;
  readonly #http: Http;
  readonly #signal: AbortSignal | undefined;
  readonly #trusted = new Set<string>();
  readonly #wall = new AbortController();

  constructor(http: Http, throttle: Throttle, user: Identity, signal?: AbortSignal) {
    this.#http = http;
    this.throttle = throttle;
    this.user = user;
    this.#signal = signal;
  }

  /** Takes the start URL's origin as the site's own, and no other. */
  startAt(origin: string): void {
    this.#trusted.clear();
    this.#trusted.add(origin);
  }

  /** Takes one more origin as the site's own. Credentials never go down from https to http. */
  trust(origin: string): void {
    if (origin.startsWith('https:') || ![...this.#trusted].some((known) => known.startsWith('https:')))
      this.#trusted.add(origin);
  }

  /** Fires when a wall stands before the site, so that no further request is of use. */
  get walled(): AbortSignal {
    return this.#wall.signal;
  }

  giveUp(): void {
    this.#wall.abort();
  }

  /** The headers that `as` sends to this origin: by default with the cookies that a browser would send. */
  headersFor(
    origin: string,
    path: string,
    as: Identity,
    cookies = as.offeredFor(origin + path),
  ): Record<string, string> {
    return this.#trusted.has(origin) ? as.headersWith(cookies) : {};
  }

  get(
    origin: string,
    path: string,
    { as = this.user, cookies = [], isRetry, signal = this.#signal, headers, wanted }: GetOptions = {},
  ): Promise<Reply | Failure> {
    const send = async (): Promise<Reply | Failure> => {
      const result = await this.#http.request(origin, path, {
        wanted,
        headers: Object.assign({}, this.headersFor(origin, path, as, cookies), headers),
      });
      if (!isFailure(result) && result.headers['set-cookie'] && this.#trusted.has(origin)) {
        // Cookies that were sent and did not bring the page have run out, and these are their successors.
        await as.accept(headerValues(result, 'set-cookie'), origin + path, cookies.length > 0 && result.status >= 300);
      }
      return result;
    };
    return this.throttle.runPatiently(send, signal, isRetry);
  }

  /** Like `get`, for a request that the run has to wait for: passing failures are tried again on the spot. */
  async insist(origin: string, path: string, options: GetOptions = {}): Promise<Reply | Failure> {
    for (let attempt = 1; ; attempt++) {
      const result = await this.get(origin, path, { ...options, isRetry: attempt > 1 });
      if (attempt >= Math.min(3, attemptsFor(isFailure(result) ? result.fault : result.status))) return result;
      await this.wait(backoffMs(attempt));
    }
  }

  async wait(ms: number, signal = this.#signal): Promise<void> {
    await sleep(ms, undefined, { signal }).catch(() => signal?.throwIfAborted());
  }
}
