import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import tls from 'node:tls';
import { addressesOf, dial, hostOf, portOf } from './dial.js';
import { basicAuth, type Route } from './transport.js';

const failure = (code: string): Error => Object.assign(new Error(code), { code });

/** One connection in the making, which may take several sockets. */
class Attempt {
  readonly #sockets: net.Socket[] = [];
  #error: Error | undefined;

  readonly own = <Socket extends net.Socket>(socket: Socket): Socket => {
    this.#sockets.push(socket.on('error', () => {}));
    if (this.#error) socket.destroy(this.#error);
    return socket;
  };

  end(error: Error): void {
    this.#error = error;
    for (const socket of this.#sockets.toReversed()) socket.destroy(error);
  }
}

/** Makes the connections to one origin: directly or through the proxy, and with TLS where it is due. */
export class Connector {
  /** The addresses that direct connections have gone to. */
  readonly peers = new Set<string>();
  readonly #site: URL;
  readonly #route: Route;
  readonly #proxyHeaders: Record<string, string>;
  /** The proxy is given whole requests, since most refuse to tunnel to port 80. */
  readonly #isForwarded: boolean;
  readonly #attempts = new Set<Attempt>();
  #session: Buffer | undefined;
  #protocol = 'http/1.1';

  constructor(origin: string, route: Route) {
    this.#site = new URL(origin);
    this.#route = route;
    const token = route.proxy && basicAuth(route.proxy);
    this.#proxyHeaders = token ? { 'proxy-authorization': token } : {};
    this.#isForwarded = route.proxy !== undefined && this.#site.protocol === 'http:';
  }

  /** A request as it is to be written on one of these connections. */
  addressed<Request extends { path: string; headers: Record<string, string> }>(request: Request): Request {
    if (!this.#isForwarded) return request;
    const { origin, host } = this.#site;
    return { ...request, path: origin + request.path, headers: { host, ...request.headers, ...this.#proxyHeaders } };
  }

  /** With `mayUseH2`, the socket's `alpnProtocol` says what to speak. `servername` is that of a Host header of the user's. */
  async open(mayUseH2 = false, servername?: string): Promise<net.Socket> {
    const protocol = mayUseH2 ? this.#protocol : 'http/1.1';
    const attempt = new Attempt();
    const timer = setTimeout(() => attempt.end(failure('ETIMEDOUT')), this.#route.timeoutMs).unref();
    this.#attempts.add(attempt);
    try {
      const socket = await this.#reach(attempt);
      if (this.#site.protocol === 'http:') return socket;
      const options = {
        ...this.#route.tls,
        ALPNProtocols: [protocol],
        session: this.#session,
        ...(servername && { servername }),
      };
      return await secured(socket, this.#site, options, attempt, (session) => {
        this.#session = session;
      });
    } catch (error) {
      attempt.end(error as Error);
      this.#session = undefined;
      // Offered both, most servers would choose HTTP/2, which gains a crawl nothing. It is for those that insist.
      if (!mayUseH2 || protocol === 'h2' || !/NO_APPLICATION_PROTOCOL/.test((error as { code?: string }).code ?? ''))
        throw error;
      this.#protocol = 'h2';
      return this.open(true, servername);
    } finally {
      clearTimeout(timer);
      this.#attempts.delete(attempt);
    }
  }

  async #reach(attempt: Attempt): Promise<net.Socket> {
    const { proxy, forbids, isSite } = this.#route;
    const site = this.#site;
    if (!proxy) {
      // What is checked is what is connected to, so a name cannot change its address in between.
      const addresses = (await addressesOf(site)).filter((address) => !forbids?.(address));
      if (addresses.length === 0) throw failure('FORBIDDEN_ADDRESS');
      const socket = await dial(addresses, portOf(site), attempt.own);
      this.peers.add(socket.remoteAddress ?? '');
      return socket;
    }
    if (forbids) {
      // The proxy looks the name up for itself. One that only the proxy knows may lead anywhere.
      const addresses = await addressesOf(site).catch(() => []);
      if ((addresses.length === 0 && !isSite) || addresses.some(forbids)) throw failure('FORBIDDEN_ADDRESS');
    }
    const plain = await dial(await addressesOf(proxy), portOf(proxy), attempt.own);
    const socket = proxy.protocol === 'https:' ? await secured(plain, proxy, {}, attempt) : plain;
    if (this.#isForwarded) return socket;
    const path = `${site.hostname}:${portOf(site)}`;
    const headers = { host: path, ...this.#proxyHeaders };
    const request = http.request({ method: 'CONNECT', path, headers, createConnection: () => socket });
    const [{ statusCode }] = await once(request.end(), 'connect');
    if (statusCode !== 200) throw new Error(`Proxy response (${statusCode})`);
    return socket;
  }

  /** Ends the connections that are still being made. */
  close(): void {
    for (const attempt of this.#attempts) attempt.end(new Error('stopped'));
  }
}

async function secured(
  socket: net.Socket,
  url: URL,
  options: tls.ConnectionOptions,
  attempt: Attempt,
  keepSession: (session: Buffer) => void = () => {},
): Promise<tls.TLSSocket> {
  const host = hostOf(url);
  const secure = attempt.own(tls.connect({ socket, host, servername: net.isIP(host) ? undefined : host, ...options }));
  await once(secure.on('session', keepSession), 'secureConnect');
  return secure;
}
