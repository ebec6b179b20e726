import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { Duplex } from 'node:stream';
import tls from 'node:tls';
import { headMender } from './mend-head.js';
import { basicAuth, type Listener, MAX_HEADER_BYTES, type Outgoing, type Route, type Transport } from './transport.js';

const portOf = (url: URL): number => Number(url.port) || (url.protocol === 'https:' ? 443 : 80);

/** A connection to `url`, made anew or inside a tunnel. */
function connect(url: URL, options: tls.ConnectionOptions = {}): net.Socket {
  const host = url.hostname.replace(/^\[|\]$/g, '');
  if (url.protocol === 'http:') return net.connect(portOf(url), host);
  return tls.connect({ host, port: portOf(url), servername: net.isIP(host) ? undefined : host, ...options });
}

/** The socket as Node's parser should see it. Asking in HTTP/1.0 spares us chunks, which old servers frame wrongly. */
function forgiving(socket: net.Socket): Duplex {
  const duplex = new Duplex({
    read() {},
    write: (chunk: Buffer, _, done) =>
      socket.write(chunk.toString('latin1').replace(/(?<=^GET \S+ HTTP\/)1\.1/, '1.0'), 'latin1', done),
  });
  socket
    .pipe(headMender())
    .on('data', (chunk) => duplex.push(chunk))
    .on('end', () => duplex.push(null));
  return duplex;
}

/** For old servers whose malformed replies undici rejects. A connection serves one request, so none can confuse the next. */
export function lenientTransport(origin: string, { proxy, tls: secure }: Route): Transport {
  const site = new URL(origin);
  const token = proxy && basicAuth(proxy);
  const proxyHeaders = token ? { 'proxy-authorization': token } : {};
  const isForwarded = proxy !== undefined && site.protocol === 'http:';

  async function tunnel(through: net.Socket): Promise<net.Socket> {
    const path = `${site.hostname}:${portOf(site)}`;
    const request = http.request({
      method: 'CONNECT',
      path,
      headers: { host: path, ...proxyHeaders },
      createConnection: () => through,
    });
    const [{ statusCode }] = await once(request.end(), 'connect');
    if (statusCode !== 200) throw new Error(`Proxy response (${statusCode})`);
    return connect(site, { ...secure, socket: through });
  }

  async function exchange(
    first: net.Socket,
    { path, method, headers, body }: Outgoing,
    listener: Listener,
  ): Promise<void> {
    const socket = proxy && !isForwarded ? (await tunnel(first)).on('error', listener.error) : first;
    const request = http.request({
      method,
      path: isForwarded ? origin + path : path,
      headers: { host: site.host, ...headers, ...(isForwarded && proxyHeaders), connection: 'close' },
      insecureHTTPParser: true,
      maxHeaderSize: MAX_HEADER_BYTES,
      createConnection: () => forgiving(socket),
    });
    const [response] = (await once(request.on('error', listener.error).end(body), 'response')) as [
      http.IncomingMessage,
    ];
    listener.head(response.statusCode ?? 0, response.headersDistinct);
    for await (const chunk of response) listener.data(chunk);
    listener.end();
  }

  return {
    send(request, listener) {
      const socket = (proxy ? connect(proxy) : connect(site, secure)).on('error', listener.error);
      listener.started(() => socket.destroy());
      exchange(socket, request, listener)
        .catch(listener.error)
        .finally(() => socket.destroy());
    },
    close: async () => {},
  };
}
