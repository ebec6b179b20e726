import { setTimeout as sleep } from 'node:timers/promises';
import type { CookieJar } from 'tough-cookie';
import { attemptsFor, backoffMs } from '../rules/retry.js';
import type { Http, RequestOptions } from './http.js';
import { type Failure, headerValues, isFailure, type Reply } from './reply.js';
import type { Throttle } from './throttle.js';

/** One visitor as the site sees it: the headers that it sends, and the cookies that it has earned in this run. */
export class Identity {
  readonly headers: Record<string, string>;
  /** The names of the cookies that it has been given. */
  readonly cookieNames = new Set<string>();
  #jar: CookieJar | undefined;

  constructor(headers: Record<string, string> = {}) {
    this.headers = headers;
  }

  headersFor(url: string): Record<string, string> {
    const earned = this.#jar?.getCookieStringSync(url);
    if (!earned) return this.headers;
    // What the user gave stands, though the site may have tried to replace it.
    const given = this.headers.cookie?.split(/;\s*/) ?? [];
    const isGiven = (cookie: string): boolean => given.some((own) => own.split('=', 1)[0] === cookie.split('=', 1)[0]);
    return {
      ...this.headers,
      cookie: [...given, ...earned.split('; ').filter((cookie) => !isGiven(cookie))].join('; '),
    };
  }

  async accept(cookies: string[], url: string): Promise<void> {
    const { CookieJar } = await import('tough-cookie');
    this.#jar ??= new CookieJar(undefined, { looseMode: true });
    for (const text of cookies) {
      const cookie = this.#jar.setCookieSync(text, url, { ignoreError: true });
      if (cookie) this.cookieNames.add(cookie.key);
      // Servers refuse a request with too many. Browsers keep about as many for a host.
      if (this.cookieNames.size > 150) this.#dropOldest(this.#jar);
    }
  }

  #dropOldest(jar: CookieJar): void {
    // The first few are the ones that a site needs back.
    const name = [...this.cookieNames][50] as string;
    this.cookieNames.delete(name);
    jar.store.getAllCookies((_, cookies) => {
      for (const { domain, path, key } of cookies ?? [])
        if (key === name) jar.store.removeCookie(domain, path, key, () => {});
    });
  }
}

export interface GetOptions extends RequestOptions {
  /** Who asks. By default the user, with their credentials. */
  as?: Identity | undefined;
  isRetry?: boolean | undefined;
  /** Gives up waiting for a turn. */
  signal?: AbortSignal | undefined;
}

/** Requests to one site: paced, with cookies, and with the user's credentials for the site's own origins alone. */
export class Client {
  readonly throttle: Throttle;
  readonly user: Identity;
  readonly #http: Http;
  readonly #signal: AbortSignal | undefined;
  readonly #trusted = new Set<string>();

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

  /** The headers that `as` sends to this origin, cookies included. */
  headersFor(origin: string, path: string, as: Identity = this.user): Record<string, string> {
    return this.#trusted.has(origin) ? as.headersFor(origin + path) : {};
  }

  get(
    origin: string,
    path: string,
    { as = this.user, isRetry, signal = this.#signal, headers, wanted }: GetOptions = {},
  ): Promise<Reply | Failure> {
    const send = async (): Promise<Reply | Failure> => {
      const result = await this.#http.request(origin, path, {
        wanted,
        headers: Object.assign({}, this.headersFor(origin, path, as), headers),
      });
      if (!isFailure(result) && result.headers['set-cookie'] && this.#trusted.has(origin)) {
        await as.accept(headerValues(result, 'set-cookie'), origin + path);
      }
      return result;
    };
    return this.throttle.run(send, signal, isRetry);
  }

  /** Like `get`, for a request that the run has to wait for: passing failures are tried again on the spot. */
  async insist(origin: string, path: string, options: GetOptions = {}): Promise<Reply | Failure> {
    for (let attempt = 1; ; attempt++) {
      const result = await this.get(origin, path, { ...options, isRetry: attempt > 1 });
      if (attempt >= Math.min(3, attemptsFor(isFailure(result) ? result.fault : result.status))) return result;
      await this.wait(backoffMs(attempt));
    }
  }

  async wait(ms: number): Promise<void> {
    await sleep(ms, undefined, { signal: this.#signal }).catch(() => this.#signal?.throwIfAborted());
  }
}
