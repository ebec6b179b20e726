import https from 'node:https';
import tls from 'node:tls';
import zlib from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MAX_BODY_BYTES } from '../../src/limits.js';
import { Http } from '../../src/net/http.js';
import { redirectTarget } from '../../src/net/reply.js';
import { certificate, hasOpenssl, proxyServer, rawServer } from '../support/odd-servers.js';
import { serve } from '../support/server.js';

function get(origin, options, request) {
  const http = new Http({ timeout: 30, concurrency: 2, ...options });
  onTestFinished(() => http.close());
  return http.request(origin, '/', request);
}

const textOf = async (reply) => String((await reply).body ?? (await reply).message);
const MALFORMED = 'HTTP/1.1 200 OK\nContent-Type : text/html\n\nold';

test.each([
  ['gzip', zlib.gzipSync('text')],
  ['deflate', zlib.deflateSync('text')],
  ['deflate', zlib.deflateRawSync('text')],
  ['br', zlib.brotliCompressSync('text')],
  ['gzip, br', zlib.brotliCompressSync(zlib.gzipSync('text'))],
  ['gzip', zlib.gzipSync('text').subarray(0, -8)],
  ['gzip', 'text'],
  ['UTF-8', 'text'],
])('Content-Encoding: %s', async (encoding, body) => {
  const site = await serve({ '/': { body, headers: { 'content-encoding': encoding } } });
  expect(await textOf(get(site.origin))).toBe('text');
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
