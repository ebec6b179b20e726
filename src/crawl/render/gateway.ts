import { Admission } from '../../judge/admission.js';
import type { Context } from '../../judge/context.js';
import type { PageReply, PageRequest } from '../../net/browser/tab.js';
import type { Http } from '../../net/http.js';
import { type Identity, mergeCookies } from '../../net/identity.js';
import { type Failure, headerValues, isFailure, type Reply } from '../../net/reply.js';
import { attemptsFor, backoffMs } from '../../rules/retry.js';
import { isSpellingOf, siteAt } from '../../rules/scope.js';
import { isHttp, keyOf } from '../../rules/url.js';
import type { Clock } from './clock.js';
import { isCounter, isIntranet, isNeeded, isPrivate, isPrivateAddress, mergedHeaders, onlyReads } from './policy.js';

/** One page's dealings with the network. */
export interface Errand {
  as: Identity;
  /** The pairs that this page came with, and the cookies that it has been given since. They go with its own requests, and no other page's. */
  cookies: string[];
  jar: Identity;
  clock: Clock;
  signal: AbortSignal;
  requests: number;
  /** The requests that have not been answered yet. */
  pending: Set<URL>;
  /** The first request that failed, with the cause. */
  trouble?: string;
}

/** An application served unbundled has a few hundred modules. */
const MOST_REQUESTS = 1_000;
const CACHE_BYTES = 64 * 2 ** 20;
const MOST_REMEMBERED = 1_000;
/** An address that has been left open on so many pages, and has never answered, is a long poll. */
const STALLS = 2;

const PRIVATE = 'a private address, or a name that only the proxy can look up';
const EMPTY = Buffer.alloc(0);
// An application whose stylesheet fails to load may refuse to start.
const NO_STYLE: PageReply = {
  status: 200,
  headers: { 'content-type': 'text/css', 'access-control-allow-origin': '*', 'cache-control': 'max-age=86400' },
  body: EMPTY,
};

const endpointOf = (url: URL): string => url.origin + url.pathname;

/** The real request is judged when it comes, and the browser checks its reply. */
const preflightReply = ({ headers }: PageRequest): PageReply => ({
  status: 204,
  headers: {
    'access-control-allow-origin': headers.origin,
    'access-control-allow-methods': headers['access-control-request-method'],
    'access-control-allow-headers': headers['access-control-request-headers'],
    'access-control-allow-credentials': 'true',
  },
  body: EMPTY,
});

/** Answers what rendered pages ask for, through crawlmap's own client and under the rules of the crawl. */
export class Gateway {
  readonly #context: Context;
  readonly #isIntranet: Promise<boolean>;
  /** A public site's scripts could read a private network through us, by any name that leads there, even the site's own. */
  readonly #http: Promise<Http>;
  readonly #home: URL;
  /** The crawl's rules, for the whole host: scripts and data may lie outside the site's folder. */
  readonly #admission: Admission;
  readonly #scripts = new Map<Identity, Map<string, Promise<Reply | Failure>>>();
  #cachedBytes = 0;
  /** By endpoint. */
  readonly #records = new Map<string, { hasAnswered: boolean; failures: number; stalls: number }>();
  readonly #warned = new Set<string>();

  constructor(context: Context, http: Http) {
    this.#context = context;
    this.#home = new URL(context.site.origin);
    this.#isIntranet = isIntranet(this.#home, http);
    this.#http = this.#isIntranet.then((isInside) =>
      isInside ? http : http.fenced(isPrivateAddress, this.#home.origin),
    );
    this.#admission = new Admission({ ...context.facts, site: siteAt(context.site.origin, '/') });
  }

  /** One warning of each kind, with its first example. */
  warnOnce(kind: string, message: string): void {
    if (!this.#warned.has(kind)) this.#context.warn(message);
    this.#warned.add(kind);
  }

  /** Undefined refuses the request. */
  async answer(request: PageRequest, errand: Errand): Promise<PageReply | undefined> {
    const url = URL.parse(request.url);
    if (request.type === 'Stylesheet') return NO_STYLE;
    if (request.method === 'OPTIONS' && request.headers['access-control-request-method'])
      return preflightReply(request);
    if (!url || !isHttp(url) || !isNeeded(request)) return undefined;
    if (isCounter(url) && !isSpellingOf(url, this.#home)) return undefined;
    const refusal = ++errand.requests > MOST_REQUESTS ? 'too many requests from one page' : this.#refusal(url, request);
    if (refusal) return this.#refuse(url, refusal);
    if (isPrivate(url) && !(await this.#isIntranet)) return this.#refuse(url, PRIVATE);

    errand.pending.add(url);
    const fetching =
      request.type === 'Script' ? this.#script(url, request, errand) : this.#insist(url, request, errand);
    const result = await fetching.finally(() => errand.pending.delete(url));
    if (isFailure(result) && result.fault === 'forbidden') return this.#refuse(url, PRIVATE);
    if (isFailure(result) || attemptsFor(result.status) > 1)
      errand.trouble ??= `${endpointOf(url)} ${isFailure(result) ? `failed: ${result.message}` : `answered ${result.status}`}`;
    return isFailure(result) ? undefined : result;
  }

  #refuse(url: URL, cause: string): undefined {
    this.warnOnce(
      cause,
      `Rendered pages asked for what crawlmap does not request (${cause}), such as ${endpointOf(url)}, and may be incomplete.`,
    );
  }

  /** Hears that a page's deadline has passed with these requests still open. */
  noteStalls({ pending }: Errand): void {
    for (const endpoint of new Set([...pending].map(endpointOf))) this.#recordOf(endpoint).stalls++;
  }

  #recordOf(endpoint: string): { hasAnswered: boolean; failures: number; stalls: number } {
    const record = this.#records.get(endpoint) ?? { hasAnswered: false, failures: 0, stalls: 0 };
    // Set again, so that the one forgotten is the one that was least recently used.
    this.#records.delete(endpoint);
    this.#records.set(endpoint, record);
    if (this.#records.size > MOST_REMEMBERED) this.#records.delete(this.#records.keys().next().value as string);
    return record;
  }

  #refusal(url: URL, request: PageRequest): string | undefined {
    if (!onlyReads(request)) return `${request.method}, which may change the site`;
    const { hasAnswered, stalls } = this.#recordOf(endpointOf(url));
    if (!hasAnswered && stalls >= STALLS) return 'it never answers';
    if (!isSpellingOf(url, this.#home)) return undefined;
    this.#admission.robots = this.#context.admission.robots;
    // Only what is listed has to be short.
    const [reason] = this.#admission.refusal(keyOf(url).slice(0, 1_700)) ?? [];
    const isScriptFile = request.type === 'Script' && /\.m?js$/.test(url.pathname);
    if (reason === 'action') return isScriptFile ? undefined : 'it looks like an action; see --allow';
    return reason === 'excluded' ? '--exclude' : reason;
  }

  /** A script is fetched once in a run, and the browser is told that it may keep it. */
  async #script(url: URL, request: PageRequest, errand: Errand): Promise<Reply | Failure> {
    const cache = this.#scripts.get(errand.as) ?? new Map<string, Promise<Reply | Failure>>();
    this.#scripts.set(errand.as, cache);
    // A server may allow another origin only when it is asked to.
    const name = `${request.headers.origin} ${url.href}`;
    const known = cache.get(name);
    if (known) return known.finally(errand.clock.stop());

    const fetching = this.#insist(url, request, errand).then((result) => {
      if (isFailure(result) || result.status !== 200) {
        cache.delete(name);
        return result;
      }
      this.#cachedBytes += result.body.length + 2_000;
      if (this.#cachedBytes > CACHE_BYTES) {
        this.#scripts.clear();
        this.#cachedBytes = 0;
      }
      const { 'set-cookie': _, pragma, vary, expires, age, date, ...headers } = result.headers;
      return { ...result, headers: { ...headers, 'cache-control': 'max-age=86400' } };
    });
    cache.set(name, fetching);
    fetching.catch(() => cache.delete(name));
    return fetching;
  }

  /** Passing failures are tried again on the spot, unless the address has never done anything but fail. */
  async #insist(url: URL, request: PageRequest, errand: Errand): Promise<Reply | Failure> {
    const record = this.#recordOf(endpointOf(url));
    const isBroken = !record.hasAnswered && record.failures >= 3;
    for (let attempt = 1; ; attempt++) {
      const result = await this.send(url, request, errand, isBroken || attempt > 1);
      const problem = isFailure(result) ? result.fault : result.status;
      if (!isFailure(result) && attemptsFor(problem) === 1) record.hasAnswered = true;
      else record.failures++;
      if (isBroken || problem === 'timeout' || attempt >= attemptsFor(problem)) return result;
      await this.#context.client.wait(backoffMs(attempt)).finally(errand.clock.stop());
    }
  }

  /** To the site at its pace and with the visitor's credentials; to any other host with neither. */
  async send(
    url: URL,
    { headers, method, body }: Pick<PageRequest, 'headers' | 'method' | 'body'>,
    errand: Errand,
    isRetry = false,
  ): Promise<Reply | Failure> {
    const { as, clock, signal } = errand;
    const { client, site } = this.#context;
    const { origin } = url;
    const path = url.pathname + url.search;
    const http = await this.#http;
    const request = (own: Record<string, string>): Promise<Reply | Failure> =>
      http.request(origin, path, { headers: mergedHeaders(headers, own), ...(method === 'POST' && { body }) });
    if (!isSpellingOf(url, this.#home)) return request({});

    const goOn = clock.stop();
    const inTurn = (): Promise<Reply | Failure> => {
      goOn();
      return request(
        client.headersFor(origin, path, as, mergeCookies(...errand.cookies, ...errand.jar.offeredFor(url.href))),
      );
    };
    const result = await client.throttle.run(inTurn, signal, isRetry).finally(goOn);
    if (!isFailure(result) && origin === site.origin)
      await errand.jar.accept(headerValues(result, 'set-cookie'), url.href, true);
    return result;
  }
}
