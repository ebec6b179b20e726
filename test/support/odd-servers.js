import { execFileSync, spawnSync } from 'node:child_process';
import dns from 'node:dns';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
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

/** Until the test ends, this process knows these host names, with their lists of addresses, and no others. */
export function nameServer(names) {
  onTestFinished(vi.restoreAllMocks);
  vi.spyOn(dns, 'lookup').mockImplementation((host, options, done = options) => {
    const found = (net.isIP(host) ? [host] : names[host])?.map((address) => ({ address, family: net.isIP(address) }));
    if (!found) process.nextTick(done, Object.assign(new Error(host), { code: 'ENOTFOUND' }));
    else process.nextTick(done, null, ...(options.all ? [found] : [found[0].address, found[0].family]));
  });
}

/** A forward proxy that passes requests on to 127.0.0.1 alone. With `keys`, it is spoken to in TLS. */
export async function proxyServer(credentials, keys) {
  const log = [];
  const admits = ({ method, url, headers }) => {
    log.push(`${method} ${url}`);
    return !credentials || headers['proxy-authorization'] === `Basic ${btoa(credentials)}`;
  };
  const server = (keys ? https : http).createServer(keys ?? {}, (request, response) => {
    if (!admits(request)) return response.writeHead(407).end();
    const { port, pathname, search } = new URL(request.url);
    const onward = http.request({
      method: request.method,
      host: '127.0.0.1',
      port,
      path: pathname + search,
      headers: request.headers,
      agent: false,
    });
    request.pipe(onward);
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
