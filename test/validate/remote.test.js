import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { validate } from '../../src/validate/validate.js';
import { html, serve, times } from '../support/server.js';
import { brief, briefWithFiles, index, SITE, url, urlset, validateOne } from './support.js';

const redirect = (location) => ({ status: 301, headers: { location } });
const paths = (site) => site.log.map(({ path }) => path);

describe('a sitemap at a URL', () => {
  test('is followed to the shards on its own origin, and no page is requested', async () => {
    const [site, other] = [await serve({}), await serve({})];
    const shards = ['/one.xml.gz', '/shop/two.xml', '/gone.xml', '/away.xml', '/logout.php', '/loop.xml'];
    Object.assign(site.pages, {
      '/sitemap.xml': redirect('/index.xml'),
      '/index.xml': index([other.url('/x.xml'), ...shards.map(site.url)]),
      '/one.xml.gz': {
        body: gzipSync(gzipSync(urlset([url(site.url('/a'))]))),
        headers: { 'content-encoding': 'gzip' },
      },
      '/shop/two.xml': urlset([url(site.url('/shop/b')), url(site.url('/c'))]),
      '/away.xml': redirect(other.url('/x.xml')),
      '/loop.xml': redirect('/loop.xml'),
    });
    const result = await validate(site.url('/sitemap.xml'));
    expect(briefWithFiles(result)).toEqual([
      'index.xml:3 error host',
      'two.xml:4 error folder',
      ...[6, 7, 8, 9].map((line) => `index.xml:${line} error unreadable`),
    ]);
    expect(result.urls).toBe(3);
    expect(paths(site).filter((path) => !path.includes('.xml'))).toEqual([]);
    expect(other.log).toEqual([]);
  });

  test('may be a staging copy behind a password, which no finding shows', async () => {
    const files = { '/new/sitemap.xml': index(['/one.xml']), '/new/one.xml': urlset([url('/a'), url('/a')]) };
    const site = await serve({
      '*': ({ pathname }, { headers }) =>
        headers.authorization === `Basic ${btoa('me:secret')}` ? files[pathname] : { status: 401 },
    });
    const result = await validate(site.url('/new/sitemap.xml').replace('//', '//me:secret@'), { sitemapUrl: SITE });
    expect(briefWithFiles(result)).toEqual(['one.xml:4 error duplicate']);
    expect(JSON.stringify(result)).not.toContain('secret');
  });

  test('throws if it is missing, or redirects to another host', async () => {
    const other = await serve({});
    const site = await serve({ '/away.xml': redirect(other.url('/x.xml').replace('127.0.0.1', 'localhost')) });
    await expect(validate(site.url('/sitemap.xml'))).rejects.toThrow('answered 404');
    await expect(validate(site.url('/away.xml'))).rejects.toThrow('which was not requested');
    expect(other.log).toEqual([]);
  });
});

describe('checkUrls', () => {
  const checkPages = (site, listed, options) =>
    validateOne(listed.map((path) => new URL(path, site.origin)).join('\n'), { checkUrls: true, ...options });

  test('names the URLs that redirect, fail, are noindex or are blocked', async () => {
    const other = await serve({});
    let tries = 0;
    const site = await serve({
      '/robots.txt': 'User-agent: *\nDisallow: /private',
      '/good': ['/linked'],
      '/flaky': () => (tries++ === 0 ? { status: 503 } : []),
      '/for-both': { body: html('b'), headers: { 'x-robots-tag': 'googlebot: noindex, bingbot: noindex' } },
      '/for-others': { body: html('o'), headers: { 'x-robots-tag': 'otherbot: noindex' } },
      '/moved': redirect(other.url('/')),
      '/refresh': html('r', '', '<meta http-equiv="refresh" content="0; url=/good">'),
      '/meta': html('m', '', '<meta name="ROBOTS" content="NoIndex">'),
      '/a.pdf': { body: '%PDF-', headers: { 'content-type': 'application/pdf', 'x-robots-tag': 'none' } },
      '/reset': (_url, request) => request.socket.destroy() && null,
    });
    const expected = [
      ['/good'],
      ['/flaky'],
      ['/for-both', 'error noindex'],
      ['/for-others'],
      ['/moved', 'error redirect'],
      ['/refresh', 'error redirect'],
      ['/meta', 'error noindex'],
      ['/a.pdf', 'error noindex'],
      ['/gone', 'error broken'],
      ['/reset', 'error broken'],
      ['/private/a', 'error blocked'],
      ['/cart?action=delete', 'note not-requested'],
      [other.url('/a'), 'error host'],
      ['/good', 'error duplicate'],
    ];
    const result = await checkPages(
      site,
      expected.map(([path]) => path),
    );
    expect(brief(result).sort()).toEqual(expected.flatMap(([, kind], i) => (kind ? `${i + 1} ${kind}` : [])).sort());
    expect(result.requested).toBe(10);
    expect([site.hits(/private|cart|linked/), site.hits(/good/), site.hits(/robots/)]).toEqual([0, 1, 1]);
    expect(other.log).toEqual([]);
  });

  test('requests nothing while robots.txt fails', async () => {
    const site = await serve({ '/robots.txt': { status: 500 }, '*': [] });
    expect(brief(await checkPages(site, ['/a', '/b']))).toEqual(['1 error blocked']);
    expect(new Set(paths(site))).toEqual(new Set(['/robots.txt']));
  });

  test.each([
    ['the concurrency', '', 3],
    ['one under a Crawl-delay', 'User-agent: *\nCrawl-delay: 0.001', 1],
  ])('keeps the requests in flight to %s', async (_, robots, limit) => {
    const waiting = [];
    let most = 0;
    const site = await serve({
      '/robots.txt': robots,
      // Replies are held until `limit` requests wait, and then long enough for one too many to arrive.
      '*': () =>
        new Promise((resolve) => {
          most = Math.max(most, waiting.push(resolve));
          if (waiting.length === limit) setTimeout(() => waiting.splice(0).map((answer) => answer([])), 10);
        }),
    });
    const result = await checkPages(
      site,
      times(6, (i) => `/${i}`),
      { concurrency: 3 },
    );
    expect(result).toMatchObject({ valid: true, requested: 6 });
    expect(most).toBe(limit);
  });

  test('stops at an abort, with its reason', async () => {
    const controller = new AbortController();
    const reason = new Error('enough');
    const site = await serve({ '*': () => controller.abort(reason) ?? null });
    const options = { signal: controller.signal, concurrency: 1 };
    await expect(checkPages(site, ['/a', '/b'], options)).rejects.toBe(reason);
    expect(paths(site)).toEqual(['/robots.txt', '/a']);
  });
});
