import { setTimeout as sleep } from 'node:timers/promises';
import { Http, type RequestOptions } from '../net/http.js';
import { type Failure, isFailure, type Reply, redirectTarget } from '../net/reply.js';
import { Throttle } from '../net/throttle.js';
import { basicAuth } from '../net/transport.js';
import { attemptsFor, backoffMs } from '../rules/retry.js';
import { quote } from './findings.js';
import type { Settings } from './options.js';

/** As many as RFC 9309 asks for robots.txt. */
const MAX_HOPS = 5;

export type Download = { url: URL; body: Buffer } | { problem: string; status?: number };

const siteName = (url: URL): string => url.hostname.replace(/^www\./, '');

/** The same host name with or without `www.`, on any scheme or port. */
export const isSameSite = (url: URL, other: URL): boolean =>
  /^https?:$/.test(url.protocol) && siteName(url) === siteName(other);

/** All requests of one validation. Owns the connections. */
export class Remote {
  readonly throttle: Throttle;
  readonly #http: Http;
  readonly #signal: AbortSignal | undefined;
  readonly #source: URL | undefined;

  /** Credentials in `source` go with the downloads from its origin, and with nothing else. */
  constructor(settings: Settings, source: URL | undefined) {
    this.throttle = new Throttle(settings.concurrency);
    this.#http = new Http(settings);
    this.#signal = settings.signal;
    this.#source = source;
  }

  /** One URL, at the server's pace, tried again after a failure that may pass. */
  async get(url: URL, options?: RequestOptions): Promise<Reply | Failure> {
    const send = () => this.#http.request(url.origin, url.pathname + url.search, options);
    for (let attempt = 1; ; attempt++) {
      const result = await this.throttle.run(send, this.#signal, attempt > 1);
      if (attempt >= attemptsFor(isFailure(result) ? result.fault : result.status)) return result;
      await sleep(backoffMs(attempt), undefined, { signal: this.#signal }).catch(() => this.#signal?.throwIfAborted());
    }
  }

  /** A whole file, through the redirects that `mayFollow` allows. */
  async download(start: URL, mayFollow: (target: URL) => boolean): Promise<Download> {
    let url = start;
    for (let hop = 0; hop <= MAX_HOPS; hop++) {
      const authorization = url.origin === this.#source?.origin && basicAuth(this.#source);
      const result = await this.get(url, authorization ? { headers: { authorization } } : {});
      if (isFailure(result)) return { problem: result.message };
      if (result.status === 200) return { url, body: result.body };
      const target = redirectTarget(result, url.origin + url.pathname + url.search);
      if (!target) return { problem: `the server answered ${result.status}`, status: result.status };
      if (!mayFollow(target)) return { problem: `it redirects to ${quote(target.href)}, which was not requested` };
      url = target;
    }
    return { problem: `it redirects more than ${MAX_HOPS} times` };
  }

  close(): Promise<void> {
    return this.#http.close();
  }
}
