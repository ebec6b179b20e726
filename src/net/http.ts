import { constants } from 'node:crypto';
import type { ConnectionOptions } from 'node:tls';
import { getProxyForUrl } from 'proxy-from-env';
import { CrawlmapError } from '../errors.js';
import { MAX_BODY_BYTES } from '../limits.js';
import { TOO_LARGE, unpack } from '../rules/decompress.js';
import { VERSION } from '../version.js';
import { type Failure, failureOf, header, isFailure, type Reply, type ReplyHeaders } from './reply.js';
import { strictTransport } from './strict.js';
import type { Outgoing, Route, Transport } from './transport.js';

export const USER_AGENT = `crawlmap/${VERSION} (sitemap generator)`;

export interface HttpOptions {
  /** Seconds for one whole request. */
  timeout: number;
  concurrency: number;
  proxy?: string | undefined;
  insecure?: boolean | undefined;
  userAgent?: string | undefined;
  /** Ends every open request, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
}

export interface RequestOptions {
  headers?: Record<string, string> | undefined;
  /** Makes the request a POST. */
  body?: string;
  /** How many bytes of the body are wanted, judged by its first chunk. All, if absent. */
  wanted?: ((status: number, headers: ReplyHeaders, first: Buffer) => number) | undefined;
}

interface Ways {
  route: Route;
  transport: Transport;
  /** Replies that only the lenient transport could read. */
  bent: number;
  lenient?: Transport;
}

/** After so many, a server is asked leniently from the start. That is slower, since it keeps no connection. */
const BENT_REPLIES = 3;

const OLD_TLS: ConnectionOptions = {
  rejectUnauthorized: false,
  minVersion: 'TLSv1',
  ciphers: 'DEFAULT@SECLEVEL=0',
  minDHSize: 512,
  secureOptions: constants.SSL_OP_LEGACY_SERVER_CONNECT,
};

/** The proxy for an origin: the user's, else the one that the usual environment variables name. */
export function proxyFor(origin: string, proxy: string | undefined): URL | undefined {
  // Without a scheme the library assumes the site's, but proxies for https are themselves spoken to in plain HTTP.
  const named = Object.entries(process.env).some(
    ([name, value]) => /_proxy$/i.test(name) && value?.startsWith('https:'),
  );
  const address = proxy ?? (named ? getProxyForUrl(origin) : getProxyForUrl(origin).replace(/^https:/, 'http:'));
  if (!address) return undefined;
  const url = URL.parse(address);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new CrawlmapError(
    'usage',
    'The proxy that the environment names is not an http:// or https:// address. Mend the variable, or pass --proxy.',
  );
}

/** Single HTTP exchanges: no redirects, retries or cookies. Owns the connections. */
export class Http {
  readonly #options: HttpOptions;
  readonly #baseHeaders: Record<string, string>;
  readonly #origins = new Map<string, Ways>();
  readonly #open = new Set<(failure: Failure) => void>();
  readonly #stopAll = (): void => {
    for (const finish of this.#open) finish({ fault: 'reset', message: 'stopped' });
  };

  constructor(options: HttpOptions) {
    this.#options = options;
    this.#baseHeaders = {
      'user-agent': options.userAgent ?? USER_AGENT,
      accept: 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8',
      'accept-encoding': 'gzip, deflate, br',
    };
    options.signal?.addEventListener('abort', this.#stopAll);
  }

  /** `path` includes the query, and is sent as it is. */
  async request(
    origin: string,
    path: string,
    { headers, body, wanted }: RequestOptions = {},
  ): Promise<Reply | Failure> {
    this.#options.signal?.throwIfAborted();
    const ways = this.#waysTo(origin);
    const method = body === undefined ? 'GET' : 'POST';
    // Not a spread: one that adds keys makes V8 build a new class of object each time, which shows in a crawl.
    const outgoing: Outgoing = { origin, path, method, headers: Object.assign({}, this.#baseHeaders, headers), body };
    const transport = ways.lenient ?? ways.transport;
    let result = await this.#exchange(transport, outgoing, wanted);
    if (isFailure(result) && result.fault === 'malformed' && transport === ways.transport && method === 'GET') {
      const lenient = (await import('./lenient.js')).lenientTransport(origin, ways.route);
      result = await this.#exchange(lenient, outgoing, wanted);
      if (!isFailure(result) && ++ways.bent >= BENT_REPLIES) ways.lenient = lenient;
    }
    this.#options.signal?.throwIfAborted();
    return ways.route.proxy ? blameProxy(result, ways.route.proxy) : result;
  }

  #waysTo(origin: string): Ways {
    let ways = this.#origins.get(origin);
    if (!ways) {
      const { proxy, insecure, concurrency, timeout } = this.#options;
      const tls = insecure ? OLD_TLS : {};
      const route = { proxy: proxyFor(origin, proxy), tls, connections: concurrency, timeoutMs: timeout * 1000 };
      ways = { route, transport: strictTransport(origin, route), bent: 0 };
      this.#origins.set(origin, ways);
    }
    return ways;
  }

  #exchange(transport: Transport, outgoing: Outgoing, wanted: RequestOptions['wanted']): Promise<Reply | Failure> {
    return new Promise((resolve) => {
      const sentAt = performance.now();
      const chunks: Buffer[] = [];
      let [status, size, enough, latencyMs] = [0, 0, Number.POSITIVE_INFINITY, 0];
      let headers: ReplyHeaders = {};
      let stop: (() => void) | undefined;

      const finish = (result: Reply | Failure, isWhole = false): void => {
        if (!this.#open.delete(finish)) return;
        clearTimeout(deadline);
        resolve(result);
        if (!isWhole) stop?.();
      };
      const complete = (partial: boolean): void => {
        const body = chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks, size);
        finish(decoded({ status, headers, body, partial, latencyMs }), !partial);
      };
      const { timeout } = this.#options;
      const deadline = setTimeout(
        () =>
          finish({
            fault: 'timeout',
            message: `it timed out after ${timeout} s. If the server is that slow, raise --timeout`,
          }),
        timeout * 1000,
      );
      this.#open.add(finish);

      transport.send(outgoing, {
        started: (given) => {
          stop = given;
          if (!this.#open.has(finish)) given();
        },
        head: (givenStatus, givenHeaders) => {
          status = givenStatus;
          headers = givenHeaders;
          latencyMs = performance.now() - sentAt;
        },
        data: (chunk) => {
          if (size === 0 && wanted) enough = wanted(status, headers, chunk);
          chunks.push(chunk);
          size += chunk.length;
          if (size > MAX_BODY_BYTES) finish(TOO_LARGE);
          else if (size > enough) complete(true);
        },
        end: () => complete(false),
        error: (error) => {
          // Old scripts miscount their Content-Length. A page that has come to its end is whole all the same.
          if (/<\/html>\s*$/i.test(chunks.at(-1)?.subarray(-100).toString('latin1') ?? '')) complete(false);
          else finish(failureOf(error), true);
        },
      });
    });
  }

  async close(): Promise<void> {
    this.#options.signal?.removeEventListener('abort', this.#stopAll);
    this.#stopAll();
    await Promise.all([...this.#origins.values()].map(({ transport }) => transport.close()));
  }
}

function decoded(reply: Reply): Reply | Failure {
  const encodings = header(reply, 'content-encoding');
  if (!encodings || reply.body.length === 0) return reply;
  const body = unpack(reply.body, encodings);
  return 'fault' in body ? body : { ...reply, body };
}

/** Through a proxy, the only host that we connect to is the proxy. */
function blameProxy(result: Reply | Failure, proxy: URL): Reply | Failure {
  const blame = (what: string): Failure => ({ fault: 'proxy', message: `the proxy ${proxy.origin} ${what}` });
  const refusal = 'wants other credentials (407). Give them as user:password@ in its address';
  if (!isFailure(result)) return result.status === 407 ? blame(refusal) : result;
  if (/\b407\b/.test(result.message)) return blame(refusal);
  const isProxys = ['refused', 'dns'].includes(result.fault) || result.message.includes('Proxy response');
  return isProxys ? blame(`failed: ${result.message}`) : result;
}
