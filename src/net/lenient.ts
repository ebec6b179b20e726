import { once } from 'node:events';
import http from 'node:http';
import type net from 'node:net';
import { Duplex } from 'node:stream';
import type { Connector } from './connector.js';
import { headMender } from './mend-head.js';
import { type Listener, MAX_HEADER_BYTES, type Outgoing, type Transport } from './transport.js';

/** The socket as Node's parser should see it. Asking in HTTP/1.0 spares us chunks, which old servers frame wrongly. */
function forgiving(socket: net.Socket, mended: Duplex): Duplex {
  const duplex = new Duplex({
    read() {},
    write: (chunk: Buffer, _, done) =>
      socket.write(chunk.toString('latin1').replace(/(?<=^GET \S+ HTTP\/)1\.1/, '1.0'), 'latin1', done),
  });
  mended.on('data', (chunk) => duplex.push(chunk)).on('end', () => duplex.push(null));
  return duplex;
}

async function exchange(
  socket: net.Socket,
  { path, method, headers, body }: Outgoing,
  listener: Listener,
): Promise<void> {
  const fail = (error: Error): void => listener.error(error);
  const mended = socket.on('error', fail).pipe(headMender());
  listener.started({ abort: () => socket.destroy(), pause: () => mended.pause(), resume: () => mended.resume() });
  const request = http.request({
    method,
    path,
    headers: { ...headers, connection: 'close' },
    insecureHTTPParser: true,
    maxHeaderSize: MAX_HEADER_BYTES,
    createConnection: () => forgiving(socket, mended),
  });
  const [response] = (await once(request.on('error', fail).end(body), 'response')) as [http.IncomingMessage];
  listener.head(response.statusCode ?? 0, response.headersDistinct);
  await once(
    response.on('data', (chunk) => listener.data(chunk)),
    'end',
  );
  listener.end();
}

/** For old servers whose malformed replies undici rejects. A connection serves one request, so none can confuse the next. */
export function lenientTransport(origin: string, connector: Connector): Transport {
  const { host } = new URL(origin);
  return {
    send(request, listener) {
      const outgoing = connector.addressed({ ...request, headers: { host, ...request.headers } });
      connector
        .open()
        .then((socket) => exchange(socket, outgoing, listener).finally(() => socket.destroy()))
        .catch((error) => listener.error(error));
    },
    close: async () => {},
  };
}
