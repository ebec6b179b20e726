import { constants } from 'node:crypto';
import type { ConnectionOptions } from 'node:tls';
import { getProxyForUrl } from 'proxy-from-env';
import { CrawlmapError } from '../errors.js';
import { refuseTornLogin } from '../rules/login.js';
import { VERSION } from '../version.js';
import { Connector } from './connector.js';
import { Exchange, type Wanted } from './exchange.js';
import { Intake } from './intake.js';
import { type Failure, isFailure, type Reply } from './reply.js';
import { strictTransport } from './strict.js';
import type { Outgoing, Route, Transport } from './transport.js';

/** A much-copied test for phones looks up the first four letters, and has "craw" among them. */
export const USER_AGENT = `Mozilla/5.0 (compatible; crawlmap/${VERSION}; sitemap generator)`;

export interface HttpOptions extends Pick<Route, 'forbids'> {
  /** Seconds for one whole request. */
  timeout: number;
  concurrency: number;
  proxy?: string | undefined;
  insecure?: boolean | undefined;
  userAgent?: string | undefined;
  /** The origin that the user gave. */
  site?: string;
  /** Ends every open request, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
}

export interface RequestOptions {
  headers?: Record<string, string> | undefined;
  /** Makes the request a POST. */
  body?: string;
  /** All of the body, if absent. */
  wanted?: Wanted | undefined;
}

interface Ways {
  proxy: URL | undefined;
  connector: Connector;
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
  refuseTornLogin(address, "The proxy's address");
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
  /** No Set: each table that one outgrows holds on to its members and to the next, which kept every reply until a full collection. */
  readonly #open: Exchange[] = [];
  readonly #intake = new Intake();
  readonly #fenced: Http[] = [];
  readonly #stopAll = (): void => {
    for (const exchange of [...this.#open]) exchange.finish({ fault: 'reset', message: 'stopped' });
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
      const lenient = (await import('./lenient.js')).lenientTransport(origin, ways.connector);
      result = await this.#exchange(lenient, outgoing, wanted);
      if (!isFailure(result) && ++ways.bent >= BENT_REPLIES) ways.lenient = lenient;
    }
    this.#options.signal?.throwIfAborted();
    return ways.proxy ? blameProxy(result, ways.proxy) : result;
  }

  /** The IP addresses at which an origin has been reached; none, if through a proxy. */
  peersOf(origin: string): string[] {
    return [...(this.#origins.get(origin)?.connector.peers ?? [])];
  }

  /** A client like this one that never connects to certain IP addresses, whatever their name. It is closed with this one. */
  fenced(forbids: Route['forbids'], site: string): Http {
    const http = new Http({ ...this.#options, forbids, site });
    this.#fenced.push(http);
    return http;
  }

  #waysTo(origin: string): Ways {
    let ways = this.#origins.get(origin);
    if (!ways) {
      const { insecure, concurrency, timeout, forbids, site } = this.#options;
      const proxy = proxyFor(origin, this.#options.proxy);
      const connector = new Connector(origin, {
        proxy,
        tls: insecure ? OLD_TLS : {},
        timeoutMs: timeout * 1000,
        forbids,
        isSite: origin === site,
      });
      ways = { proxy, connector, transport: strictTransport(origin, connector, concurrency), bent: 0 };
      this.#origins.set(origin, ways);
    }
    return ways;
  }

  #exchange(transport: Transport, outgoing: Outgoing, wanted: RequestOptions['wanted']): Promise<Reply | Failure> {
    return new Promise((resolve) => {
      const exchange = new Exchange(this.#options.timeout, wanted, this.#intake, (result) => {
        this.#open.splice(this.#open.indexOf(exchange), 1);
        resolve(result);
      });
      this.#open.push(exchange);
      transport.send(outgoing, exchange);
    });
  }

  async close(): Promise<void> {
    this.#options.signal?.removeEventListener('abort', this.#stopAll);
    this.#stopAll();
    const ways = [...this.#origins.values()];
    const closing = [...ways.map(({ transport }) => transport), ...this.#fenced].map((one) => one.close());
    for (const { connector } of ways) connector.close();
    await Promise.all(closing);
  }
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
