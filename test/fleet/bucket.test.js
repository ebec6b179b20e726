import { readdirSync } from 'node:fs';
import net from 'node:net';
import tls from 'node:tls';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { crawl, rollback, write } from '../../dist/index.js';
import { gate, until } from '../support/config.js';
import { scratch } from '../support/folder.js';
import { certificate, hasOpenssl, listen, proxyServer } from '../support/odd-servers.js';
import { command, project } from '../support/run.js';
import { s3Environment, serveS3 } from '../support/s3.js';
import { serve, times } from '../support/server.js';

const out = 's3://web/maps';
const storage = 's3://state/all';
const pages = (count) => {
  const paths = times(count, (i) => `/p${'abcdefghij'[i]}`);
  return { '/': paths, ...Object.fromEntries(paths.map((path) => [path, []])) };
};
const nameOf = (site) => site.origin.slice('http://'.length).replace(':', '_');

describe('--out s3://', () => {
  test('puts shards before the index with their types, then only what changed, and deletes only its own', async () => {
    const [s3, site] = await Promise.all([serveS3(), serve(pages(3))]);
    await s3.put('/web/maps/index.html', 'theirs');
    const options = { url: site.url(), out, storage: scratch(), maxUrls: 2, gzip: true };
    expect((await crawl(options)).publication.files[0]).toBe('s3://web/maps/sitemap.xml');
    const types = [];
    for (const path of s3.written('/web')) types.push([path.slice(10), (await s3.get(path)).headers['content-type']]);
    expect(types).toEqual([
      ['sitemap-1.xml.gz', 'application/gzip'],
      ['sitemap-2.xml.gz', 'application/gzip'],
      ['urllist.txt', 'text/plain; charset=utf-8'],
      ...types.slice(3, -1),
      ['sitemap.xml', 'application/xml; charset=utf-8'],
    ]);
    expect(String(gunzipSync((await s3.get('/web/maps/sitemap-1.xml.gz')).body))).toContain(site.url('/pa'));

    await crawl(options);
    expect(s3.written('/web')).toEqual([]);
    await crawl({ ...options, maxUrls: 10, gzip: false });
    expect(await s3.keys('web')).toEqual(
      ['index.html', 'sitemap-1.xml', 'sitemap-2.xml', 'sitemap.xml', 'urllist.txt'].map((name) => `maps/${name}`),
    );
  });

  test('takes files of many megabytes, and any prefix', async () => {
    const s3 = await serveS3();
    const urls = times(2000, (i) => `https://example.com/${1000 + i}${'x'.repeat(1500)}`);
    await write({ urls, out: 's3://web/a b+ü', storage });
    expect((await s3.text('/web/a%20b%2B%C3%BC/urllist.txt')) === `${urls.join('\n')}\n`).toBe(true);
  });

  test('without storage, the guard compares with the bucket', async () => {
    const [s3, site] = await Promise.all([serveS3(), serve(pages(9))]);
    await crawl({ url: site.url(), out, storage: scratch() });
    site.pages = pages(1);
    expect((await crawl({ url: site.url(), out, storage: scratch() })).outcome).toBe('held');
    expect(await s3.listed('/web/maps')).toHaveLength(10);
  });
});

describe('--storage s3://', () => {
  test('serves a second night, why, export, status and rollback, and leaves nothing on the machine', async () => {
    const [s3, site] = await Promise.all([serveS3(), serve(pages(2), { etags: true })]);
    const [cwd, temp] = [scratch(), scratch()];
    const run = (...args) => command([...args, '--storage', storage], { cwd, env: { TMPDIR: temp } });
    const folder = `/state/all/${nameOf(site)}`;
    await s3.put(`${folder}/public/urllist.txt`, 'theirs');
    const first = await run(site.url(), '--json');
    expect(first).toMatchObject({ code: 0, stderr: '' });
    expect(first.stdout).not.toContain(temp);
    expect(await s3.text(JSON.parse(first.stdout).publication.replaced[0].slice('s3:/'.length))).toBe('theirs');
    const before = await s3.text(`${folder}/public/sitemap-1.xml`);

    site.pages = pages(3);
    expect((await crawl({ url: site.url(), storage })).changes.added.first).toEqual([site.url('/pc')]);
    expect(site.log.findLast(({ path }) => path === '/pa').status).toBe(304);
    for (const args of [['status'], ['why', site.url('/pc')], ['export', site.url()]])
      expect(await run(...args)).toMatchObject({ code: 0, stdout: expect.stringContaining(site.url()) });

    await rollback({ url: site.url(), storage });
    expect(await s3.text(`${folder}/public/sitemap-1.xml`)).toBe(before);
    expect((await s3.keys('state')).filter((key) => key.includes('/files/'))).toHaveLength(3);
    expect([readdirSync(cwd), readdirSync(temp)]).toEqual([[], []]);
  });

  test.each([
    ['a first night', false, true],
    ['a later night', true, true],
    ['a server that wants If-Match without quotes', true, false],
  ])('of two runs on %s, the slower publishes nothing', async (_, isLater, wantsQuotes) => {
    const [s3, site] = await Promise.all([serveS3({ wantsQuotes }), serve(pages(1))]);
    const options = { url: site.url(), out, storage };
    if (isLater) await crawl(options);
    const slow = gate();
    site.pages = { ...pages(1), '/': ['/pa', '/slow'], '/slow': slow.page };
    const slower = crawl(options).catch((error) => error);
    await until(() => slow.hits > 0);
    site.pages = pages(2);
    await crawl(options);
    const stored = (await s3.get(`/state/all/${nameOf(site)}/state.db`)).headers.etag;
    slow.open();
    expect((await slower).message).toContain(`Another run has changed ${storage}/${nameOf(site)}`);
    expect(await s3.listed('/web/maps')).toEqual(['/', '/pa', '/pb']);
    expect((await s3.get(`/state/all/${nameOf(site)}/state.db`)).headers.etag).toBe(stored);
  });

  test('a write whose answer is lost is not taken for that of another run', async () => {
    const s3 = await serveS3();
    const faults = ['drop'];
    s3.fault = (method, path) => (method === 'PUT' && path.endsWith('state.db') ? faults.pop() : undefined);
    const written = await write({ urls: ['https://example.com/a'], out, storage });
    expect(written).toMatchObject({ listed: 1, warnings: [] });
    expect(s3.log.filter(({ status }) => status === 412)).toHaveLength(1);
    const { stdout } = await command(['why', 'https://example.com/a', '--storage', storage, '--json']);
    expect(JSON.parse(stdout).listed).toBe(true);
  });

  test.each([
    ['state.db', ['/', '/pa']],
    ['sitemap-2.xml', ['/', '/pa', '/pb', '/pc']],
  ])('a failed upload of %s leaves the set whole and loses no state', async (name, expected) => {
    const [s3, site] = await Promise.all([serveS3(), serve(pages(1))]);
    const options = { url: site.url(), out, storage, maxUrls: 2 };
    await crawl(options);
    const index = await s3.text('/web/maps/sitemap.xml');
    site.pages = pages(3);
    s3.fault = (method, path) => (method === 'PUT' && path.endsWith(name) ? 500 : undefined);
    await expect(crawl(options)).rejects.toThrow(`${name} answered 500`);
    expect(await s3.text('/web/maps/sitemap.xml')).toBe(index);
    expect(await s3.listed('/web/maps')).toEqual(['/', '/pa']);

    // The site is gone, so whatever the next run publishes comes from storage.
    s3.fault = () => undefined;
    site.pages = {};
    await expect(crawl(options)).rejects.toThrow('404');
    expect(await s3.listed('/web/maps')).toEqual(expected);
  });

  test('a stopped run is resumed, and a damaged database is set aside', async () => {
    const slow = gate();
    const [s3, site] = await Promise.all([serveS3(), serve({ '/': ['/slow'], '/slow': slow.page })]);
    const options = { url: site.url(), out, storage };
    const stopper = new AbortController();
    const stopped = crawl({ ...options, signal: stopper.signal });
    await until(() => slow.hits > 0);
    stopper.abort(new Error('stop'));
    await expect(stopped).rejects.toThrow('stop');
    slow.open();
    expect((await crawl(options)).resumed).toBe(true);

    const database = `/state/all/${nameOf(site)}/state.db`;
    await s3.put(database, 'no database '.repeat(99));
    expect((await crawl(options)).warnings).toEqual([expect.stringContaining(`s3:/${database}.damaged`)]);
    expect(await s3.text(`${database}.damaged`)).toMatch(/^no database/);
  });
});

test.each([301, 400])('a bucket that names another region with %i is asked in the wrong one once', async (status) => {
  const s3 = await serveS3();
  const moved = { status, headers: { 'x-amz-bucket-region': 'eu-north-1' }, body: '<Error><Code>Moved</Code></Error>' };
  s3.fault = (_method, _path, { authorization }) => (authorization.includes('/eu-north-1/') ? undefined : moved);
  const args = ['write', '-', '--out', 's3://web/maps', '--storage', 's3://web/state'];
  expect(await command(args, { input: 'https://example.com/a' })).toMatchObject({ code: 0, stderr: '' });
  expect(await s3.text('/web/maps/urllist.txt')).toBe('https://example.com/a\n');
  expect(s3.log.filter((entry) => entry.status === status)).toHaveLength(1);
});

test('every request to a bucket goes through --proxy, which is not bypassed when it refuses', async () => {
  const [s3, site, proxy] = await Promise.all([serveS3(), serve(pages(1)), proxyServer('me:right')]);
  const options = { url: site.url(), out, storage };
  await expect(crawl({ ...options, proxy: `http://me:wrong@${proxy.host}` })).rejects.toThrow(/proxy.*407/);
  expect(s3.log).toEqual([]);
  proxy.log.length = 0;
  await crawl({ ...options, proxy: `http://me:right@${proxy.host}` });
  expect(await s3.listed('/web/maps')).toEqual(['/', '/pa']);
  expect(proxy.log.filter((line) => line.includes(`${process.env.AWS_ENDPOINT_URL}/`))).toHaveLength(s3.log.length);
});

test.skipIf(!hasOpenssl)(
  'a bucket on https is reached through a tunnel, and only with a good certificate',
  async () => {
    const [s3, proxy] = await Promise.all([serveS3(), proxyServer()]);
    const { port } = new URL(process.env.AWS_ENDPOINT_URL);
    const host = await listen(
      tls.createServer(certificate(), (socket) => {
        const onward = net.connect(port, '127.0.0.1').on('error', () => {});
        socket
          .on('error', () => {})
          .pipe(onward)
          .pipe(socket);
      }),
    );
    const env = { ...s3Environment(`https://${host}`), HTTPS_PROXY: `http://${proxy.host}` };
    const run = (more) =>
      command(['write', '-', '--out', out, '--storage', storage], {
        input: 'https://example.com/a',
        env: { ...env, ...more },
      });
    expect(await run()).toMatchObject({ code: 1, stderr: expect.stringContaining('certificate') });
    expect((await run({ NODE_TLS_REJECT_UNAUTHORIZED: '0' })).code).toBe(0);
    expect(await s3.text('/web/maps/urllist.txt')).toBe('https://example.com/a\n');
    expect([...new Set(proxy.log)]).toEqual([`CONNECT ${host}`]);
  },
);

test('names what is wrong before the first request to the site', async () => {
  const [, site, closed] = await Promise.all([serveS3(), serve(pages(1)), serve({})]);
  closed.close();
  const local = project();
  const cases = [
    [{ out }, s3Environment(closed.origin), 1, 'Cannot reach the bucket of s3://web/maps/'],
    [{ storage }, { AWS_ACCESS_KEY_ID: 'other' }, 1, 'are wrong (403 InvalidAccessKeyId)'],
    [{ out: 's3://missing' }, {}, 1, 'The bucket of s3://missing/ does not exist'],
    [{ out: 's3://web', storage: 's3://web/state' }, {}, 2, 'is inside --out'],
    [{ out: 'gs://web' }, {}, 2, 'is neither a folder nor s3://'],
  ];
  for (const [given, env, code, message] of cases) {
    const places = { ...local, ...given };
    const result = await command([site.url(), '--out', places.out, '--storage', places.storage], { env });
    expect(result).toMatchObject({ code, stderr: expect.stringContaining(message) });
    expect(result.stderr.trim()).not.toContain('\n');
  }
  expect(site.log).toEqual([]);
});
