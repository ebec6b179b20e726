import http from 'node:http';
import https from 'node:https';
import type { Socket } from 'node:net';
import tls from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import { basicAuth, type Listener, MAX_HEADER_BYTES, type Outgoing, type Route, type Transport } from './transport.js';

function open(to: URL, options: https.RequestOptions, listener: Listener): http.ClientRequest {
  const { hostname, port } = urlToHttpOptions(to);
  const request = (to.protocol === 'https:' ? https : http).request({
    hostname,
    port,
    insecureHTTPParser: true,
    maxHeaderSize: MAX_HEADER_BYTES,
    ...(!options.createConnection && { agent: false }),
    ...options,
  });
  listener.started(() => request.destroy());
  return request.on('error', listener.error);
}

function exchange(to: URL, options: https.RequestOptions, body: Outgoing['body'], listener: Listener): void {
  open(to, options, listener)
    .on('response', (response) => {
      // This parser lets a space before the colon through, as part of the name.
      const headers = Object.entries(response.headersDistinct).map(([name, values]) => [name.trim(), values]);
      listener.head(response.statusCode ?? 0, Object.fromEntries(headers));
      response.on('data', listener.data).on('end', listener.end).on('error', listener.error);
    })
    .end(body);
}

/** For old servers whose malformed headers undici rejects. A connection serves one request, so none can confuse the next. */
export function lenientTransport(origin: string, { proxy, tls: secure }: Route): Transport {
  const site = new URL(origin);
  const token = proxy && basicAuth(proxy);
  const proxyHeaders = token ? { 'proxy-authorization': token } : {};

  function send({ path, method, body, ...request }: Outgoing, listener: Listener): void {
    const headers = { host: site.host, ...request.headers };
    if (!proxy) {
      exchange(site, { ...secure, path, method, headers } as https.RequestOptions, body, listener);
    } else if (site.protocol === 'http:') {
      exchange(proxy, { path: origin + path, method, headers: { ...headers, ...proxyHeaders } }, body, listener);
    } else {
      const target = `${site.hostname}:${site.port || 443}`;
      open(proxy, { method: 'CONNECT', path: target, headers: { host: target, ...proxyHeaders } }, listener)
        .on('connect', ({ statusCode }, socket: Socket) => {
          if (statusCode !== 200) {
            socket.destroy();
            return listener.error(new Error(`Proxy response (${statusCode})`));
          }
          const host = urlToHttpOptions(site).hostname as string;
          const servername = /[a-z]/i.test(host) && !host.includes(':') ? host : undefined;
          const createConnection = (): Socket => tls.connect({ ...secure, socket, host, servername });
          exchange(site, { path, method, headers, createConnection }, body, listener);
        })
        .end();
    }
  }

  return { send, close: async () => {} };
}
