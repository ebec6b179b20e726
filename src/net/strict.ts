import type { Dispatcher } from 'undici';
// The pool alone loads in a quarter of the time that all of undici takes. package.json pins the version for this path.
import Pool from 'undici/lib/dispatcher/pool.js';
import type { Connector } from './connector.js';
import { MAX_HEADER_BYTES, type Transport } from './transport.js';

/** The usual transport: undici, with keep-alive. */
export function strictTransport(origin: string, connector: Connector, connections: number): Transport {
  const pool = new Pool(origin, {
    connections,
    // The caller keeps one deadline for the whole exchange.
    headersTimeout: 0,
    bodyTimeout: 0,
    maxHeaderSize: MAX_HEADER_BYTES,
    connect: ({ servername }, done) =>
      void connector.open(true, servername).then(
        (socket) => done(null, socket),
        (error) => done(error, null),
      ),
  });
  return {
    send(request, listener) {
      pool.dispatch(connector.addressed(request) as Dispatcher.DispatchOptions, {
        onRequestStart: (controller) => listener.started(controller),
        onResponseStart: (_, status, headers) => listener.head(status, headers),
        onResponseData: (_, chunk) => listener.data(chunk),
        onResponseEnd: () => listener.end(),
        onResponseError: (_, error) => listener.error(error),
      });
    },
    close: () => pool.destroy(),
  };
}
