import http2 from 'node:http2';
import https from 'node:https';
import net from 'node:net';
import tls from 'node:tls';
import zlib from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MAX_BODY_BYTES, MAX_BYTES_IN_HAND } from '../../src/limits.js';
import { Http } from '../../src/net/http.js';
import { Intake } from '../../src/net/intake.js';
import { redirectTarget } from '../../src/net/reply.js';
import { certificate, hasOpenssl, listen, nameServer, proxyServer, rawServer } from '../support/odd-servers.js';
import { serve, times } from '../support/server.js';

function get(origin, options, request) {
  const http = new Http({ timeout: 30, concurrency: 2, ...options });
  onTestFinished(() => http.close());
  return http.request(origin, '/', request);
}

const textOf = async (reply) => String((await reply).body ?? (await reply).message);
const trailed = (packed) => Buffer.concat([packed, Buffer.from('\n<!-- 0.04 s -->')]);
const MALFORMED = 'HTTP/1.1 200 OK\nContent-Type : text/html\n\nold';

test.each([
  ['gzip', zlib.gzipSync('text')],
  ['deflate', zlib.deflateSync('text')],
  ['deflate', zlib.deflateRawSync('text')],
  ['br', zlib.brotliCompressSync('text')],
  ['gzip, br', zlib.brotliCompressSync(zlib.gzipSync('text'))],
  ['gzip', zlib.gzipSync('text').subarray(0, -8)],
  ['gzip', trailed(zlib.gzipSync('text'))],
  ['gzip', trailed(zlib.gzipSync('text').subarray(0, -8))],
  [
    'gzip',
    trailed(Buffer.concat([Buffer.from('\x1f\x8b\b\b\0\0\0\0\0\0a.html\0', 'latin1'), zlib.deflateRawSync('text')])),
  ],
  ['gzip', Buffer.concat([zlib.gzipSync('te'), zlib.gzipSync('xt')])],
  ['deflate', trailed(zlib.deflateSync('text'))],
  ['br', trailed(zlib.brotliCompressSync('text'))],
  ['gzip', 'text'],
  ['UTF-8', 'text'],
])('Content-Encoding: %s', async (encoding, body) => {
  const site = await serve({ '/': { body, headers: { 'content-encoding': encoding } } });
  expect(await textOf(get(site.origin))).toBe('text');
});

describe('a Content-Length that counts the unpacked page', () => {
  const PAGE = 'words '.repeat(100);
  const reply = (encoding, bytes, more = '') =>
    `HTTP/1.1 200 OK\r\n${more}Content-Encoding: ${encoding}\r\nContent-Length: ${PAGE.length}\r\n\r\n${bytes.toString('latin1')}`;

  test.each([
    ['gzip', zlib.gzipSync(PAGE)],
    ['gzip', zlib.gzipSync(PAGE), 'No colon\r\n'],
    ['deflate', zlib.deflateSync(PAGE)],
    ['br', zlib.brotliCompressSync(PAGE)],
  ])('is no fault if the %s stream is whole, and is one if it is cut', async (encoding, bytes, more) => {
    expect(await textOf(get(`http://${await rawServer(reply(encoding, bytes, more))}`))).toBe(PAGE);
    expect(await get(`http://${await rawServer(reply(encoding, bytes.subarray(0, -10), more))}`)).toHaveProperty(
      'fault',
    );
  });

  test('is not waited for on a connection that stays open', async () => {
    const sent = reply('gzip', zlib.gzipSync(PAGE));
    const host = await listen(net.createServer((socket) => socket.once('data', () => socket.write(sent, 'latin1'))));
    expect(await textOf(get(`http://${host}`, { timeout: 3600 }))).toBe(PAGE);
  });
});

test.each([
  ['keep-alive', 'HTTP/1.1 200 OK\r\nContent-Length: 12000000\r\n\r\n'],
  ['closing', 'HTTP/1.0 200 OK\r\n\r\n'],
  ['malformed', 'HTTP/1.1 200 OK\r\nNo colon\r\n\r\n'],
])('large bodies from a %s server take turns, and all come whole', async (_, head) => {
  const body = Buffer.alloc(12_000_000, 'page ');
  const host = await rawServer(Buffer.concat([Buffer.from(head), body]));
  const sizes = new Map();
  let most = 0;
  onTestFinished(vi.restoreAllMocks);
  const { grew, ended } = Intake.prototype;
  vi.spyOn(Intake.prototype, 'grew').mockImplementation(function (inflow) {
    most = Math.max(
      most,
      [...sizes.set(inflow, inflow.size).values()].reduce((sum, size) => sum + size),
    );
    grew.call(this, inflow);
  });
  vi.spyOn(Intake.prototype, 'ended').mockImplementation(function (inflow) {
    sizes.delete(inflow);
    ended.call(this, inflow);
  });
  const http = new Http({ timeout: 60, concurrency: 10 });
  onTestFinished(() => http.close());
  const replies = times(10, () => http.request(`http://${host}`, '/').then((got) => got.body?.equals(body) ?? got));
  expect(await Promise.all(replies)).toEqual(times(10, () => true));
  expect(most).toBeLessThan(MAX_BYTES_IN_HAND + body.length + 10 * 1_500_000);
});

test('a distant host is reached although its other address does not work', async () => {
  const site = await serve({ '/': 'page' });
  const { port } = new URL(site.origin);
  for (const addresses of [
    ['127.0.0.1', '::1'],
    ['::1', '127.0.0.1'],
  ]) {
    nameServer({ 'far.test': addresses });
    // The IPv6 socket never connects, and the other takes longer than the wait between two addresses.
    vi.spyOn(net, 'connect').mockImplementation((options) => {
      const socket = new net.Socket();
      if (options.host === '127.0.0.1') setTimeout(() => socket.connect(options), 350);
      return socket;
    });
    expect(await textOf(get(`http://far.test:${port}`))).toBe('page');
  }
});

test.skipIf(!hasOpenssl)('a server that speaks only HTTP/2 is read, in part too, and through a proxy', async () => {
  const server = http2.createSecureServer(certificate(), ({ url }, response) => {
    response.writeHead(200, { 'set-cookie': ['a=1', 'b=2'], 'content-encoding': url === '/' ? 'gzip' : 'none' });
    response.end(url === '/' ? zlib.gzipSync('page') : Buffer.alloc(5_000_000));
  });
  const origin = `https://${await listen(server)}`;
  const http = new Http({ timeout: 30, concurrency: 1, insecure: true });
  onTestFinished(() => http.close());
  expect((await http.request(origin, '/large', { wanted: () => 1000 })).partial).toBe(true);
  expect((await http.request(origin, '/large')).body.length).toBe(5_000_000);
  const { body, headers } = await http.request(origin, '/');
  expect([String(body), headers['set-cookie']]).toEqual(['page', ['a=1', 'b=2']]);
  expect(await textOf(get(origin, { insecure: true, proxy: `http://${(await proxyServer()).host}` }))).toBe('page');
  expect((await get(origin)).fault).toBe('certificate');
});

test('a forbidden address is not connected to, by any name or way', async () => {
  const [site, proxy] = [await serve({ '/': 'page' }), await proxyServer()];
  nameServer({ 'inner.test': ['127.0.0.1'] });
  const origin = site.origin.replace('127.0.0.1', 'inner.test');
  const forbids = (address) => address === '127.0.0.1';
  for (const options of [{ forbids }, { forbids, proxy: `http://${proxy.host}` }])
    expect((await get(origin, options)).fault).toBe('forbidden');
  expect([site.log, proxy.log]).toEqual([[], []]);
  expect(await textOf(get(origin))).toBe('page');
});

test('the size limit holds after decompression', async () => {
  const body = zlib.gzipSync(Buffer.alloc(MAX_BODY_BYTES + 1), { level: 1 });
  const site = await serve({ '/': { body, headers: { 'content-encoding': 'gzip' } } });
  expect((await get(site.origin)).fault).toBe('too large');
});

test('an unwanted body is not downloaded', async () => {
  const site = await serve({ '/': { body: Buffer.alloc(20_000_000) } });
  const { partial, body } = await get(site.origin, {}, { wanted: () => 1000 });
  expect([partial, body.length < 1_000_000]).toEqual([true, true]);
});

test('the deadline covers the body', async () => {
  const site = await serve({ '/': (_, __, response) => (response.write('start') ? null : null) });
  expect((await get(site.origin, { timeout: 0.2 })).fault).toBe('timeout');
});

test('an abort rejects with its reason', async () => {
  const controller = new AbortController();
  const site = await serve({ '/': () => controller.abort('enough') ?? null });
  await expect(get(site.origin, { signal: controller.signal })).rejects.toBe('enough');
});

test.each([
  ['HTTP/1.0 200 OK\r\n\r\nold', 'old'],
  [MALFORMED, 'old'],
  ['HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nold', 'old'],
  ['HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nold', 'old'],
  ['HTTP/1.1 200 OK\r\nX: a\r\n folded\x01\r\n\r\nold', 'old'],
  ['HTTP/1.1 200 OK\r\nContent-Length: 3\r\nContent-Length: 3\r\n\r\nold', 'old'],
  ['HTTP/1.1 200 OK\r\nNo colon here\r\nBad Name: x\r\n\r\nold', 'old'],
  ['HTTP/1.1 200\r\nContent-Length: unknown\r\n\r\nold', 'old'],
  ['HTTP/1.1 200 OK\r\nContent-Length: 9\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nold\r\n0\r\n\r\n', 'old'],
  ['HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nold and more', 'old'],
  ['HTTP/1.1 200 OK\r\nContent-Length: 900\r\n\r\nold</html>', 'old</html>'],
  [`HTTP/1.1 200 OK\r\nX: ${'x'.repeat(100_000)}\r\n\r\nold`, 'old'],
])('an old server is understood, case %#', async (reply, text) => {
  expect(await textOf(get(`http://${await rawServer(reply)}`))).toBe(text);
});

test.each([
  ['SSH-2.0-OpenSSH\r\n', 'malformed'],
  ['HTTP/1.1 200 OK\r\nContent-Length: 9000\r\n\r\ncut', 'reset'],
  ['', 'reset'],
])('%j is a failure', async (reply, fault) => {
  expect((await get(`http://${await rawServer(reply)}`)).fault).toBe(fault);
});

test('raw bytes in Location are escaped as they are', async () => {
  const reply = await get(`http://${await rawServer('HTTP/1.1 302 Found\r\nLocation: /caf\xe9\r\n\r\n')}`);
  expect(redirectTarget(reply, 'http://site.test/').pathname).toBe('/caf%e9');
});

test('https to a plain port is told apart from old TLS', async () => {
  const site = await serve({});
  expect((await get(site.origin.replace('http', 'https'))).fault).toBe('tls');
});

describe('a proxy', () => {
  test('gets plain requests whole, with its own credentials', async () => {
    const [site, proxy] = [await serve({ '/': 'page' }), await proxyServer('me:p@ss')];
    expect(await textOf(get(site.origin, { proxy: `http://me:p%40ss@${proxy.host}` }))).toBe('page');
    expect(proxy.log).toEqual([`GET ${site.url()}`]);
  });

  test.each(['http', 'https'])('that refuses the credentials for %s is named, and they are not', async (scheme) => {
    const [site, proxy] = [await serve({}), await proxyServer('me:right')];
    const { fault, message } = await get(site.origin.replace('http', scheme), {
      proxy: `http://me:wrong@${proxy.host}`,
    });
    expect([fault, site.log]).toEqual(['proxy', []]);
    expect(message).toMatch(/407/);
    expect(message).not.toMatch(/wrong/);
  });

  test('is taken from the environment, unless NO_PROXY names the host', async () => {
    const [site, proxy] = [await serve({ '/': 'page' }), await proxyServer()];
    onTestFinished(vi.unstubAllEnvs);
    vi.stubEnv('http_proxy', proxy.host);
    await get(site.origin);
    vi.stubEnv('NO_PROXY', 'example.com,127.0.0.1');
    await get(site.origin);
    expect([proxy.log.length, site.log.length]).toEqual([1, 2]);
    vi.stubEnv('NO_PROXY', '');
    vi.stubEnv('http_proxy', `socks5://${proxy.host}`);
    await expect(get(site.origin)).rejects.toThrow(/proxy/);
  });

  test.skipIf(!hasOpenssl)('at an https address gets plain requests whole too', async () => {
    const [site, proxy] = [await serve({ '/': 'page' }), await proxyServer('me:pass', certificate())];
    onTestFinished(vi.unstubAllEnvs);
    vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0');
    expect(await textOf(get(site.origin, { proxy: `https://me:pass@${proxy.host}` }))).toBe('page');
    expect(proxy.log).toEqual([`GET ${site.url()}`]);
  });

  test.skipIf(!hasOpenssl)('tunnels https, also to a server that bends HTTP', async () => {
    const [keys, proxy] = [certificate(), await proxyServer()];
    const site = await serve({ '/': 'page' }, { createServer: (handler) => https.createServer(keys, handler) });
    const old = await rawServer(MALFORMED, (handler) => tls.createServer(keys, handler));
    const options = { proxy: `http://${proxy.host}`, insecure: true };
    expect([await textOf(get(site.origin, options)), await textOf(get(`https://${old}`, options))]).toEqual([
      'page',
      'old',
    ]);
    expect(proxy.log.slice(-2)).toEqual([`CONNECT ${old}`, `CONNECT ${old}`]);
    expect((await get(site.origin, { proxy: options.proxy })).fault).toBe('certificate');
  });
});
