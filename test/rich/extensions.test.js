import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { command, project } from '../support/run.js';
import { html, serve, times } from '../support/server.js';

const links = (versions) =>
  Object.entries(versions)
    .map(([language, href]) => `<link rel="alternate" hreflang="${language}" href="${href}">`)
    .join('');
const jsonLd = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;
const meta = (values) =>
  Object.entries(values)
    .map(([name, content]) => `<meta property="${name}" content="${content}">`)
    .join('');
const inLanguage = (language, page) => page.replace('<html>', `<html lang="${language}">`);
const hoursAgo = (hours) => `${new Date(Date.now() - hours * 3_600_000).toISOString().slice(0, 19)}Z`;

/** Crawls `pages`, each linked from the homepage, and requires the result to be a valid set of files. */
async function crawled(pages, options) {
  const site = await serve({ '/': Object.keys(pages), ...pages }, { etags: true });
  const work = project();
  const again = async (given) => {
    const summary = await work.crawl(site, given);
    const verdict = await command(['validate', join(work.out, 'sitemap.xml')]);
    expect(verdict.code, verdict.stdout + verdict.stderr).toBe(0);
    return summary.warnings.map((warning) => warning.replaceAll(site.origin, ''));
  };
  const entry = (path, file = 'sitemap-1.xml') =>
    work
      .read(file)
      .replaceAll(site.origin, '')
      .split('\n')
      .find((line) => line.startsWith(`<url><loc>${path}</loc>`));
  return {
    site,
    work,
    again,
    entry,
    warnings: await again(options),
    texts: (path, tag, file) =>
      [...entry(path, file).matchAll(new RegExp(`<${tag}>(.*?)<`, 'g'))].map(([, text]) => text),
    versions: (path) =>
      Object.fromEntries([...entry(path).matchAll(/hreflang="(.*?)" href="(.*?)"/g)].map((m) => m.slice(1))),
  };
}

describe('hreflang', () => {
  test('a code that search engines do not know is named once', async () => {
    const versions = {
      'en-UK': '/uk',
      jp: '/jp',
      eng: '/eng',
      'zh-Hant-TW': '/tw',
      'es-419': '/es',
      'x-default': '/x',
    };
    const run = await crawled(
      Object.fromEntries(Object.values(versions).map((to) => [to, html(to, '', links(versions))])),
    );
    expect(run.warnings).toEqual(
      [/"en-UK".*"GB"/i, /"jp" is no language/, /"eng".*"en"/].map((text) => expect.stringMatching(text)),
    );
  });

  test('comes from elements and headers, follows redirects, and keeps other sites', async () => {
    const run = await crawled({
      '/en': html('en', '', links({ en: '/en', de: '/old-de', fr: 'https://fr.example/', it: '/gone' })),
      '/old-de': { status: 301, headers: { location: '/de' } },
      '/de': {
        body: html('de'),
        headers: { link: '</de>; rel=alternate; hreflang=de, </en>; rel=alternate; hreflang=en' },
      },
    });
    expect(run.versions('/en')).toEqual({ en: '/en', de: '/de', fr: 'https://fr.example/' });
    expect(run.versions('/de')).toEqual({ en: '/en', de: '/de' });
    expect(run.warnings).toEqual(['1 hreflang link was left out (target not listed: 404): /en to /gone']);
  });

  test('a page that does not name itself takes the name that others give it, or its lang', async () => {
    const run = await crawled({
      '/en': html('en', '', links({ 'de-AT': '/de' })),
      '/de': inLanguage('de', html('de', '', links({ en: '/en' }))),
      '/it': inLanguage('it', html('it', '', links({ fr: 'https://fr.example/' }))),
      '/unknown': html('unknown', '', links({ fr: 'https://fr.example/' })),
    });
    for (const path of ['/en', '/de']) expect(run.versions(path)).toEqual({ en: '/en', 'de-AT': '/de' });
    expect(run.versions('/it')).toEqual({ it: '/it', fr: 'https://fr.example/' });
    expect(run.versions('/unknown')).toEqual({});
    expect(run.warnings).toEqual([expect.stringMatching(/own language is unknown\): \/unknown$/)]);
  });

  test('links that are not mutual are reported, also on a night of 304s', async () => {
    const run = await crawled({
      '/en': html('en', '', links({ en: '/en', de: '/de', fr: '/fr', it: '/it' })),
      '/de': html('de', '', links({ en: '/en', de: '/de' })),
      '/fr': html('fr'),
      '/it': html('it', '', links({ it: '/it' })),
    });
    expect(run.versions('/en')).toEqual({ en: '/en', de: '/de' });
    expect(run.versions('/it')).toEqual({});
    expect(run.warnings).toEqual(['2 hreflang links were left out (not mutual), such as /en to /fr']);
    expect(await run.again()).toEqual(run.warnings);
    expect(run.versions('/en')).toEqual({ en: '/en', de: '/de' });
  });
});

describe('images', () => {
  test('from src, srcset, picture and lazy-loading attributes', async () => {
    const body = `<img src="a.jpg" srcset="a-2.jpg 800w, w_9,h_9/a-3.jpg 1600w,a-1.jpg 400w">
      <picture><source srcset="b.webp, b2.webp 2x"><img src="b.jpg"></picture>
      <img src="blank.gif" data-lazy-src="c.jpg"><noscript><img src="c.jpg"></noscript><img data-srcset="//cdn.example/d é.jpg">
      <img src="counter.gif" width="1" height="1"><img src=""><img src="data:image/gif;base64,AA"><img src="javascript:x">
      <template><img src="{{x}}"></template><audio><source src="e.mp3"></audio>`;
    const run = await crawled(
      {
        '/p': html('p', body.replace('d é', 'dé'), '<base href="/i/">'),
        '/shy': html('shy', '<img src="/a.jpg">', '<meta name="robots" content="noimageindex">'),
      },
      { images: true },
    );
    expect(run.texts('/p', 'image:loc')).toEqual([
      ...['a.jpg', 'w_9,h_9/a-3.jpg', 'b2.webp', 'b.jpg', 'c.jpg'].map((name) => `/i/${name}`),
      'http://cdn.example/d%C3%A9.jpg',
    ]);
    expect(run.texts('/shy', 'image:loc')).toEqual([]);
    expect(run.site.hits(/\.(jpg|webp|gif)/)).toBe(0);
  });

  test('turning them on and off takes effect although pages answer 304; 1,000 a page; bytes count', async () => {
    const gallery = (name) => html(name, times(1200, (i) => `<img src="/${name}/${i}.jpg">`).join(''));
    const run = await crawled({ '/a': gallery('a'), '/b': gallery('b') });
    expect(run.work.read('sitemap-1.xml')).not.toContain('image');
    await run.again({ images: true });
    expect(run.texts('/a', 'image:loc')).toHaveLength(1000);
    await run.again({ images: true, maxBytes: 20_000 });
    const shards = Object.entries(run.work.files()).filter(([name]) => /^sitemap-\d/.test(name));
    expect(shards.length).toBeGreaterThan(1);
    for (const [, text] of shards) expect(text.length).toBeLessThanOrEqual(20_000);
    await run.again();
    expect(Object.values(run.work.files()).join()).not.toContain('image');
  });

  test("a staging site's host is not published", async () => {
    const site = await serve({ '/shop/': html('shop', '<img src="a.jpg"><img src="/static/b.jpg">') });
    const work = project();
    await work.crawl(site.url('/shop/'), { images: true, publicUrl: 'https://example.com/shop/' });
    expect(work.read('sitemap-1.xml').match(/(?<=<image:loc>)[^<]+/g)).toEqual([
      'https://example.com/shop/a.jpg',
      'https://example.com/static/b.jpg',
    ]);
  });
});

test('videos from JSON-LD, Open Graph and elements, once each, within the limits', async () => {
  const video = {
    '@type': ['VideoObject'],
    name: '🎬'.repeat(150),
    description: 'Tom &amp; Jerry '.repeat(300),
    thumbnailUrl: [{ '@id': '#thumb' }],
    embedUrl: 'https://player.example/1?a=1&b=2',
    duration: 'PT1H2M3S',
    uploadDate: '2024-05-06T07:08:09+02:00',
  };
  const described = meta({ 'og:title': 'Shared', 'og:description': 'About it' });
  const graph = [
    { '@type': 'Recipe', video },
    { '@id': '#thumb', url: '/t.jpg' },
  ];
  const run = await crawled(
    {
      '/ld': html('ld', '<video src="/v.mp4"></video>', jsonLd({ '@graph': graph }) + meta({ 'og:video': '/v.mp4' })),
      '/og': html(
        'og',
        '',
        described + meta({ 'og:video': '/embed/1', 'og:image': '/o.jpg', 'video:duration': 30_000 }),
      ),
      '/tags': html(
        'tags',
        '<video poster="/1.jpg" title="One"><source src="/1.webm"><source src="/1.mp4"></video><video poster="/2.jpg" src="/2.mp4"></video><video autoplay loop src="/backdrop.mp4"></video>',
        described,
      ),
      '/bare': html('bare', '<video src="/v.mp4" controls></video>', jsonLd([null, 7, { video: 3 }])),
    },
    { videos: true },
  );
  expect(run.texts('/ld', 'video:title')).toEqual([`${'🎬'.repeat(99)}…`]);
  expect(run.texts('/ld', 'video:description')[0].replaceAll('&amp;', '&')).toMatch(/^Tom & Jerry .{2035}…$/);
  expect(run.texts('/ld', 'video:thumbnail_loc')).toEqual(['/t.jpg']);
  expect(run.entry('/ld')).toContain(
    '<video:content_loc>/v.mp4</video:content_loc><video:player_loc>https://player.example/1?a=1&amp;b=2</video:player_loc><video:duration>3723</video:duration><video:publication_date>2024-05-06T05:08:09Z<',
  );
  expect(run.texts('/og', 'video:player_loc')).toEqual(['/embed/1']);
  expect(run.texts('/og', 'video:duration')).toEqual([]);
  expect(run.texts('/tags', 'video:content_loc')).toEqual(['/1.webm', '/2.mp4']);
  expect(run.texts('/tags', 'video:title')).toEqual(['One', 'Shared']);
  expect(run.entry('/bare')).not.toContain('video:');
  expect(run.warnings).toEqual(['1 video was left out (no thumbnail, no description): /bare']);
});

describe('news', () => {
  const story = (name, hours, more) =>
    jsonLd({ '@type': 'NewsArticle', headline: `${name} <news>`, datePublished: hoursAgo(hours), ...more });

  test('has the articles of the last two days in a shard of its own, which goes when it is empty', async () => {
    const published = hoursAgo(47);
    const run = await crawled(
      {
        '/new': html('new', '', story('New', 1, { inLanguage: 'zh-Hant', publisher: { name: 'The Post' } })),
        '/og': inLanguage('en-GB', html('og', '', meta({ 'article:published_time': published, 'og:title': 'Shared' }))),
        '/old': inLanguage('en', html('old', '', story('Old', 49))),
        '/future': inLanguage('en', html('future', '', story('Future', -72))),
        '/front': inLanguage('en', html('front', '', story('One', 1) + story('Two', 2))),
        '/hidden': inLanguage('en', html('hidden', '', `${story('Hidden', 1)}<meta name="robots" content="noindex">`)),
        '/mute': html('mute', '', story('Mute', 1)),
      },
      { news: true },
    );
    const file = 'sitemap-news-1.xml';
    const fields = (path) => ['name', 'language', 'title'].flatMap((name) => run.texts(path, `news:${name}`, file));
    expect(run.work.read(file).match(/<url>/g)).toHaveLength(2);
    expect(fields('/new')).toEqual(['The Post', 'zh-tw', 'New &lt;news&gt;']);
    expect(fields('/og')).toEqual(['127.0.0.1', 'en', 'Shared']);
    expect(run.texts('/og', 'news:publication_date', file)).toEqual([published]);
    expect(run.work.read('sitemap.xml')).toContain(file);
    expect(run.warnings).toEqual([
      expect.stringMatching(/given as 127.0.0.1.*--news-name/),
      '1 news article was left out (no language: give <html> a lang): /mute',
    ]);

    writeFileSync(join(run.work.out, 'sitemap-news.xml'), 'theirs');
    Object.assign(run.site.pages, { '/new': html('new'), '/og': html('og') });
    await run.again({ news: true });
    expect(Object.keys(run.work.files())).toEqual(['sitemap-1.xml', 'sitemap-news.xml', 'sitemap.xml', 'urllist.txt']);
    expect(run.work.read('sitemap-news.xml')).toBe('theirs');
  });

  test('holds 1,000 articles a file', async () => {
    const pages = times(1001, (i) => [`/story/${i}`, inLanguage('en', html(i, '', story(i, 1)))]);
    const { work } = await crawled(Object.fromEntries(pages), { news: true });
    expect([1, 2].map((n) => work.read(`sitemap-news-${n}.xml`).match(/<url>/g).length)).toEqual([1000, 1]);
  });
});

test('the stylesheet is published with the files that name it, and goes with the option', async () => {
  const run = await crawled({ '/a': [] }, { stylesheet: true });
  for (const name of ['sitemap.xml', 'sitemap-1.xml']) expect(run.work.read(name)).toContain('href="sitemap.css"');
  expect(run.work.read('sitemap.css')).toContain('urlset');
  await run.again();
  expect(Object.keys(run.work.files())).not.toContain('sitemap.css');
});

test("a page of the site is no video's file", async () => {
  const video = { '@type': 'VideoObject', name: 'A', description: 'B', thumbnailUrl: '/t.jpg', contentUrl: '/watch/7' };
  const { entry, warnings } = await crawled({ '/a': html('a', '', jsonLd(video)), '/watch/7': [] }, { videos: true });
  expect(entry('/a')).not.toContain('video:');
  expect(warnings).toContainEqual(expect.stringContaining('no file or player'));
});
