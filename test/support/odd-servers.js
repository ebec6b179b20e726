import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratch } from './folder.js';

export const hasOpenssl = !spawnSync('openssl', ['version']).error;

/** A self-signed certificate for 127.0.0.1. */
export function certificate() {
  const [key, cert] = ['key', 'cert'].map((name) => join(scratch(), name));
  const flags = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=127.0.0.1';
  execFileSync('openssl', [...flags.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  return { key: readFileSync(key), cert: readFileSync(cert) };
}

export async function listen(server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `127.0.0.1:${server.address().port}`;
}

/** Answers each request with exactly these bytes, and hangs up. */
export const rawServer = (reply, createServer = net.createServer) =>
  listen(createServer((socket) => socket.on('error', () => {}).once('data', () => socket.end(reply, 'latin1'))));

/** A forward proxy that passes requests on to 127.0.0.1 alone. */
export async function proxyServer(credentials) {
  const log = [];
  const admits = ({ method, url, headers }) => {
    log.push(`${method} ${url}`);
    return !credentials || headers['proxy-authorization'] === `Basic ${btoa(credentials)}`;
  };
  const server = http.createServer((request, response) => {
    if (!admits(request)) return response.writeHead(407).end();
    const { port, pathname, search } = new URL(request.url);
    const onward = http.get({
      host: '127.0.0.1',
      port,
      path: pathname + search,
      headers: request.headers,
      agent: false,
    });
    onward.on('response', (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)));
    onward.on('error', () => response.writeHead(502).end());
  });
  server.on('connect', (request, socket) => {
    if (!admits(request)) return socket.end('HTTP/1.1 407 Who\r\n\r\n');
    const onward = net.connect(Number(request.url.split(':')[1]), '127.0.0.1', () => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(onward).pipe(socket);
    });
    onward.on('error', () => socket.destroy());
  });
  return { host: await listen(server), log };
}
