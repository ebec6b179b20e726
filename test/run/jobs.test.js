import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rollback, why, write } from '../../dist/index.js';
import { readPublished } from '../support/published.js';
import { command, project } from '../support/run.js';
import { html, serve, times } from '../support/server.js';

const flat = (paths, pageAt = () => []) =>
  serve({ '/': paths, ...Object.fromEntries(paths.map((path) => [path, pageAt(path)])) });
const pathOf = (url) => new URL(url).pathname;
const shardsIn = ({ out }) =>
  Object.fromEntries(
    readPublished(out).shards.map(({ name, entries }) => [name, entries.map(({ loc }) => pathOf(loc))]),
  );

describe('sections', () => {
  test('a URL keeps its shard while its section stays, also without storage', async () => {
    const site = await flat(['/b/2', '/b/3', '/b/4', '/c']);
    const work = project();
    const options = { section: ['blog=/b/', 'none=/b/2', 'blog=/d'], maxUrls: 2 };
    const { sections, warnings } = await work.crawl(site, options);
    expect(sections[0]).toEqual({ name: 'blog', patterns: ['/b/', '/d'], listed: 3 });
    expect(warnings).toEqual([expect.stringContaining('section none has no URL')]);

    rmSync(work.storage, { recursive: true });
    Object.assign(site.pages, { '/c': ['/b/1'], '/b/1': [] });
    await work.crawl(site, options);
    const blog = { 'sitemap-blog-1.xml': ['/b/2', '/b/3'], 'sitemap-blog-2.xml': ['/b/1', '/b/4'] };
    expect(shardsIn(work)).toEqual({ 'sitemap-1.xml': ['/', '/c'], ...blog });
    expect((await why(site.url('/b/1'), { storage: work.storage })).shard).toContain('sitemap-blog-2.xml');

    await work.crawl(site, { section: ['blog-1=/b/4'] });
    expect(Object.keys(work.files())).toEqual(['sitemap-1.xml', 'sitemap-blog-1-1.xml', 'sitemap.xml', 'urllist.txt']);
  });

  test('write takes them', async () => {
    const work = project();
    const urls = ['/c', '/b/1', '/a', '/b/1'].map((path) => `https://site.test${path}`);
    const { listed } = await write({ urls, section: ['blog=/b/'], out: work.out, storage: work.storage });
    expect(shardsIn(work)).toEqual({ 'sitemap-1.xml': ['/a', '/c'], 'sitemap-blog-1.xml': ['/b/1'] });
    expect([listed, work.listed()]).toEqual([3, ['/a', '/b/1', '/c']]);
  });

  test.each([[['News=/n/']], [['1=/a']], [['a/b=/a']], [['a=a']], [['a=/a', 'A=/b']]])(
    '%j is refused',
    async (section) => {
      await expect(write({ urls: [], section })).rejects.toThrow(/^section/);
    },
  );
});

describe('entries', () => {
  test('the guard sees the list that filter leaves, and transform changes only the files', async () => {
    const site = await flat(times(5, (i) => `/p${i}`));
    const work = project();
    const transform = async (entry) =>
      entry.url.endsWith('p1') ? null : { ...entry, lastmod: '2020-02-03', priority: 1e-7, changefreq: null };
    await work.crawl(site, { filter: ({ url }) => !url.endsWith('p0'), transform, changefreq: ['daily'] });
    expect(work.listed()).toEqual(['/', '/p2', '/p3', '/p4']);
    expect(work.read('sitemap-1.xml')).toContain(
      'p2</loc><lastmod>2020-02-03T00:00:00Z</lastmod><priority>0.0</priority>',
    );

    await work.crawl(site);
    expect(Object.values(work.lastmods())).toEqual(times(6, () => undefined));
    expect((await work.crawl(site, { filter: ({ url }) => url === site.url() })).held).toContain('5 would go');
    await expect(work.crawl(site, { transform: () => ({ url: 'https://x.test/' }) })).rejects.toThrow('another url');
  });

  test('write takes images, alternates and priority, and refuses what it does not know', async () => {
    const { out, storage, read } = project();
    const url = 'https://site.test/';
    const item = { url, priority: 0.25, images: [`${url}a b.png?x&y`], alternates: [{ hreflang: 'de', href: url }] };
    await write({ urls: [item], priority: ['1'], out, storage });
    expect(read('sitemap-1.xml')).toContain(
      `<priority>0.25</priority><xhtml:link rel="alternate" hreflang="de" href="${url}"/><image:image><image:loc>${url}a%20b.png?x&amp;y<`,
    );
    for (const wrong of [{ videos: [] }, { priority: 2 }, { images: ['/a.png'] }, { changefreq: 'dayly' }])
      await expect(write({ urls: [url, { url, ...wrong }], out, storage })).rejects.toThrow(
        `line 2 is wrong: ${Object.keys(wrong)}`,
      );
  });
});

test.each([
  ['/a,Home\n/b,Prices', 2],
  ['/a;0.5\n/b;0.8', 2],
  ['/a\n/b,2026-01-01', 2],
  ['/\n/map,52.1,13.4\n/a;v=1', 0],
])('a list file with %j exits with %i', async (lines, code) => {
  const input = lines.replace(/^/gm, 'https://site.test');
  expect((await command(['write', '-', ...project().flags], { input })).code).toBe(code);
});

test('the pictures of the template, of the site or of one part, are not listed', async () => {
  const pictures = (...names) => names.map((name) => `<img src="/${name}.png">`).join('');
  const paths = [...times(6, (i) => `/shop/${i}`), ...times(6, (i) => `/page${i}`)];
  const own = (path) => (path[1] === 's' ? pictures('visa', `item${path.at(-1) % 3}`) : '');
  const work = project();
  await work.crawl(await flat(paths, (path) => html(path, pictures('logo') + own(path))), { images: true });
  expect(work.read('sitemap-1.xml').match(/\w+(?=\.png)/g)).toEqual(times(6, (i) => `item${i % 3}`));
});

test("news is what the owner's pattern selects, under the owner's name", async () => {
  const head = `<meta property="article:published_time" content="${new Date().toISOString()}"><meta property="og:locale" content="en">`;
  const work = project();
  const site = await flat(['/news/a', '/shop/b'], (path) => html(path, '', head));
  await work.crawl(site, { newsOnly: ['/news/'], newsName: 'Town & Times' });
  expect(work.read('sitemap-news-1.xml').match(/\/\w+\/\w(?=<\/loc)|(?<=:name>)[^<]+/g)).toEqual([
    '/news/a',
    'Town &amp; Times',
  ]);
});

test.each(['meta', 'header'])('a staging site that is closed by robots.txt and a %s can be checked', async (means) => {
  const closed = (by, path, links) => ({
    body: html(path, links, by.includes('meta') ? '<meta name=robots content="noindex, nofollow">' : ''),
    headers: by.includes('header') ? { 'x-robots-tag': 'noindex, nofollow' } : {},
  });
  const site = await serve({
    '/robots.txt': { body: 'User-agent: *\nDisallow: /\nDisallow: /admin', headers: { 'content-type': 'text/plain' } },
    '/': closed(means, '/', ['/a', '/thanks', '/admin']),
    '/a': closed(means, '/a'),
    '/thanks': closed('meta header', '/thanks'),
  });
  const work = project();
  for (const publicUrl of [undefined, site.url()])
    await expect(work.crawl(site, { closedStaging: true, publicUrl })).rejects.toThrow('--public-url');
  const { leftOut, warnings } = await work.crawl(site, { closedStaging: true, publicUrl: 'https://site.test/' });
  expect([work.listed(), leftOut, warnings.length]).toEqual([['/', '/a'], { noindex: 1, 'robots.txt': 1 }, 2]);
});

test('a link to a published page that has begun to fail is broken', async () => {
  const site = await flat(['/a']);
  const work = project();
  await work.crawl(site);
  site.pages['/a'] = { status: 400, body: 'no' };
  expect((await work.crawl(site, { failOn: ['broken'], dryRun: true })).failedOn).toEqual([
    { cause: 'broken', url: site.url('/a'), reason: '400', referrer: site.url() },
  ]);
});

test('a seed that is a file is refused, and one that gives nothing is warned of', async () => {
  const site = await serve({ '/': [], '/moved': { status: 301, headers: { location: '/gone' } }, '/a': [] });
  const work = project();
  const file = join(work.folder, 'old.xml');
  writeFileSync(file, '');
  await expect(work.crawl(site, { seed: [`./${relative('.', file)}`] })).rejects.toThrow('is a file');
  expect((await work.crawl(site, { seed: ['/a', '/moved'] })).warnings).toEqual([
    `1 seed gave nothing: ${site.url('/moved')} (404). Check the addresses.`,
  ]);
});

test('what only the replaced sitemap says is warned of', async () => {
  const link = '<link rel="alternate" hreflang="de" href="/b">';
  const site = await flat(['/a', '/b'], (path) => html(path, '', path === '/b' ? link : ''));
  const work = project();
  const entry = (path) => `<url><loc>${site.url(path)}</loc><xhtml:link hreflang="de" href="${site.url('/b')}"/></url>`;
  mkdirSync(work.out);
  writeFileSync(
    join(work.out, 'sitemap.xml'),
    `<urlset><url><loc>${site.url()}</loc></url>${entry('/a')}${entry('/b')}</urlset>`,
  );
  const { warnings } = await work.crawl(site);
  expect(warnings).toEqual([expect.stringContaining(`hreflang links for 1 URL, such as ${site.url('/a')}`)]);
});

test('rollback runs the upload, or says that there was none', async () => {
  const { out, storage } = project();
  const url = 'https://site.test/';
  for (const path of ['a', 'b']) await write({ urls: [url + path], out, storage });
  expect((await rollback({ url, storage })).warnings).toEqual([expect.stringContaining('Nothing was uploaded')]);
  await write({ urls: [`${url}c`], out, storage });
  const { code, stderr } = await command(['rollback', url, '--storage', storage, '--after-publish', 'exit 7']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('exited with 7')]);
});
