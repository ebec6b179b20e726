import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DAY, each, flat, nightly, paths, redirect, warningsOf } from '../support/nights.js';
import { project } from '../support/run.js';
import { html, serve } from '../support/server.js';

const text = (body, type = 'text/plain') => ({ body, headers: { 'content-type': type } });
const urlset = (urls) => `<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`;
const meta = (name, content) => `<meta name=${name} content="${content}">`;
const canonical = (href) => `<link rel=canonical href="${href}">`;

async function crawled(pages, options, start = '/') {
  const [site, { crawl, listed }] = [await serve(pages), project()];
  return { ...(await crawl(site.url(start), options)), site, paths: listed() };
}

describe('robots.txt', () => {
  const rules = 'User-agent: *\nDisallow: /b\n';

  test.each([
    ['<html><p>\nUser agent: crawlmap\nAllow cookies to go on', ['/', '/a']],
    [text('Access denied'), ['/', '/a']],
    [{ status: 202 }, ['/', '/a']],
    [{ status: 406 }, ['/', '/a']],
    [redirect('/robots.txt'), ['/', '/a']],
    [text('# nothing is closed\n'), ['/', '/a', '/b']],
    [undefined, ['/', '/a', '/b']],
  ])('that turns to %j', async (reply, listed) => {
    const run = await nightly({ ...flat(['/a', '/b']), '/robots.txt': text(rules) });
    await run.crawl();
    run.site.pages['/robots.txt'] = reply;
    await run.night();
    expect(run.listed()).toEqual(listed);
  });

  test("the advice for a closed site keeps the site's other rules", async () => {
    const site = await serve({ ...flat(['/a', '/b']), '/robots.txt': text(`${rules}Disallow: /\n`) });
    const { crawl, listed } = project();
    const { message } = await crawl(site).catch((error) => error);
    site.pages['/robots.txt'].body += message.slice(message.indexOf('\n'));
    const { warnings } = await crawl(site);
    expect(listed()).toEqual(['/', '/a']);
    expect(warnings).toEqual([expect.stringContaining('closes 2 listed URLs to "*", "Googlebot", "Bingbot"')]);
  });
});

describe('directives', () => {
  const bing = { 'x-robots-tag': 'bingbot: noindex' };

  test('for both engines leave a page out, and for one give a warning', async () => {
    const { paths, warnings } = await crawled({
      '/': ['/both', '/one'],
      '/both': { body: html('both'), headers: { 'x-robots-tag': ['googlebot: none', 'bingbot: noindex'] } },
      '/one': { body: html('one'), headers: bing },
    });
    expect(paths).toEqual(['/', '/one']);
    expect(warnings).toEqual([expect.stringMatching(/^Bing alone.*\/one/)]);
  });

  test('a date passes while the page answers 304', async () => {
    const ad = html('ad', '', meta('robots', 'unavailable_after: Thu, 07 Mar 2024 00:00:00 GMT'));
    const run = await nightly({ '/': ['/ad'], '/ad': ad }, { etags: true });
    await run.crawl();
    expect((await run.night()).listed).toBe(2);
    expect((await run.night()).leftOut).toEqual({ noindex: 1 });
    expect(run.site.log.find(({ path }) => path === '/ad').status).toBe(304);
  });
});

describe('canonicals', () => {
  test.each(['jobs/', 'example.com/jobs/'])('that lead ever deeper by %s are ignored', async (prefix) => {
    const job = ({ pathname }) => {
      const [, number] = /^\/jobs\/(?:.*\/)?([1-4])$/.exec(pathname) ?? [];
      return number && html(number, '', canonical(prefix + number));
    };
    const jobs = [1, 2, 3, 4].map((number) => `/jobs/${number}`);
    const { paths, warnings, site } = await crawled({ '/': jobs, '*': job });
    expect(paths).toEqual(['/', ...jobs]);
    expect(warnings).toEqual([expect.stringContaining('ever deeper')]);
    expect(site.hits(/jobs.*jobs.*jobs/)).toBe(0);
  });

  test('that take out most pages suggest --render', async () => {
    const list = paths(8);
    const { warnings } = await crawled({
      '/': list,
      ...each(list, (path) => html(path, '', canonical(`https://build.test${path}`))),
    });
    expect(warnings).toEqual([expect.stringMatching(/take out 8 pages.*--render/)]);
  });

  test('in a header are read as UTF-8, and count on a 304', async () => {
    const headers = {};
    const run = await nightly(
      { ...flat(['/copy', '/caf%C3%A9']), '/copy': { body: html('copy'), headers } },
      { etags: true },
    );
    await run.crawl();
    headers.link = Buffer.from('</café>; rel=canonical').toString('latin1');
    await run.night();
    expect(run.listed()).toEqual(['/', '/caf%C3%A9']);
  });

  test("that lack a section's last slash name its homepage", async () => {
    const pages = { '/docs/': html('docs', ['a'], canonical('/docs')), '/docs/a': [] };
    expect(await crawled(pages, {}, '/docs/')).toMatchObject({ paths: ['/docs/', '/docs/a'], warnings: [] });
  });
});

test.each([
  ['redirects to it', redirect('/caf%c3%a9')],
  ['knows no other', undefined],
])('a URL is listed in the encoding of a server that %s', async (_, other) => {
  const page = html('café', '', canonical('/caf%c3%a9'));
  const run = await nightly({ '/': ['/caf%c3%a9'], '/caf%c3%a9': page, '/caf%C3%A9': other });
  for (const summary of [await run.crawl(), await run.night()]) expect(warningsOf(summary)).toEqual([]);
  expect(run.listed()).toEqual(['/', '/caf%c3%a9']);
});

test('a homepage may answer 203', async () => {
  const home = { status: 203, body: html('home', `${'<p>filler</p>'.repeat(20_000)}<a href=/a>a</a>`) };
  expect((await crawled({ '/': home, '/a': [] })).paths).toEqual(['/', '/a']);
});

describe('validators', () => {
  test('that are made from a date of 1970 are not sent', async () => {
    const headers = { etag: '"1-2c"', 'last-modified': 'Thu, 01 Jan 1970 00:00:01 GMT' };
    const run = await nightly({ '/': { body: html('home'), headers } });
    await run.crawl();
    await run.night();
    expect(run.site.log.filter(({ headers }) => headers['if-none-match'] || headers['if-modified-since'])).toEqual([]);
  });

  test('are set aside once in 30 nights, for a few pages each night', async () => {
    const list = paths(20);
    const run = await nightly(flat(list), { etags: true });
    await run.crawl();
    const nights = [];
    while (nights.length < 30) {
      await run.night();
      nights.push(run.site.log.flatMap(({ path, status }) => (status === 200 ? path : [])));
    }
    expect(nights.slice(0, 10).flat()).toEqual([]);
    expect([...new Set(nights.flat())].sort()).toEqual(['/', ...list]);
    expect(Math.max(...nights.map(({ length }) => length))).toBeLessThan(7);
  });
});

describe('/sitemap.xml', () => {
  const sitemap = (url) => text(urlset([`${url.origin}/hidden`]), 'application/xml');

  test.each([
    [{ '/sitemap.xml': sitemap }],
    [{ '/sitemap.xml': redirect('/sitemap_index.xml'), '/sitemap_index.xml': sitemap }],
  ])('is a source', async (pages) => {
    expect((await crawled({ '/': [], '/hidden': [], ...pages })).paths).toEqual(['/', '/hidden']);
  });

  test.each([undefined, html('a catch-all')])('is no URL of the site where it is no sitemap', async (reply) => {
    expect(await crawled({ '/': [], '/sitemap.xml': reply })).toMatchObject({ paths: ['/'], broken: { count: 0 } });
  });
});

test.each([
  ['sitemap.xml', urlset],
  ['urllist.txt', (urls) => urls.join('\n')],
])("somebody else's %s is a source after a trial run elsewhere", async (name, format) => {
  const run = await nightly({ '/': [], '/offer': [] });
  await run.crawl({ out: undefined });
  mkdirSync(run.out);
  writeFileSync(join(run.out, name), format([run.site.url('/offer')]));
  run.pass(DAY);
  await run.crawl();
  expect(run.listed()).toEqual(['/', '/offer']);
});
