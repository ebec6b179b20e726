import { createRequire } from 'node:module';
import type { Dispatcher } from 'undici';
// The pool alone loads in a quarter of the time that all of undici takes.
import Pool from 'undici/lib/dispatcher/pool.js';
import { basicAuth, MAX_HEADER_BYTES, type Route, type Transport } from './transport.js';

function dispatcherFor(origin: string, { proxy, tls, connections, timeoutMs }: Route): Dispatcher {
  // The caller keeps one deadline for the whole exchange.
  const options = { connections, headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: MAX_HEADER_BYTES };
  const connect = { ...tls, timeout: timeoutMs } as Record<string, unknown>;
  if (!proxy) return new Pool(origin, { ...options, connect });
  const { ProxyAgent } = createRequire(import.meta.url)('undici') as typeof import('undici');
  const token = basicAuth(proxy);
  return new ProxyAgent({
    ...options,
    uri: proxy.origin,
    ...(token && { token }),
    requestTls: connect,
    // Most proxies refuse to tunnel to port 80.
    proxyTunnel: false,
  });
}

/** The usual transport: undici, with keep-alive. */
export function strictTransport(origin: string, route: Route): Transport {
  const dispatcher = dispatcherFor(origin, route);
  return {
    send(request, listener) {
      dispatcher.dispatch(request as Dispatcher.DispatchOptions, {
        onRequestStart: (controller) => listener.started(() => controller.abort(new Error('stopped'))),
        onResponseStart: (_, status, headers) => listener.head(status, headers),
        onResponseData: (_, chunk) => listener.data(chunk),
        onResponseEnd: () => listener.end(),
        onResponseError: (_, error) => listener.error(error),
      });
    },
    close: () => dispatcher.destroy(),
  };
}
