import { expect, test } from 'vitest';
import { times } from '../support/server.js';
import { brief, briefWithFiles, index, SITE, url, urlset, validateFiles, validateOne } from './support.js';

function element(prefix, name, fields) {
  const inner = Object.entries(fields).map(([field, value]) =>
    value === null
      ? ''
      : typeof value === 'object'
        ? element(prefix, field, value)
        : `<${prefix}:${field}>${value}</${prefix}:${field}>`,
  );
  return `<${prefix}:${name}>${inner.join('')}</${prefix}:${name}>`;
}

const FILE = 'https://cdn.example/file';
const image = (fields) => element('image', 'image', { loc: FILE, ...fields });
const video = (fields) =>
  element('video', 'video', { thumbnail_loc: FILE, title: 'T', description: 'D', content_loc: FILE, ...fields });
const news = (fields) =>
  element('news', 'news', {
    publication: { name: 'N', language: 'zh-cn' },
    publication_date: new Date().toISOString(),
    title: 'T',
    ...fields,
  });
const link = (language, path) => `<xhtml:link rel="alternate" hreflang="${language}" href="${SITE}${path}"/>`;

test.each([
  ['1,000 images on another host', image().repeat(1_000)],
  ['a video at every limit', video({ title: '😀'.repeat(100), description: 'd'.repeat(2_048), duration: 28_800 })],
  ['a video with only a player', video({ content_loc: null, player_loc: FILE, tag: 'x' })],
  ['news dated to the minute', news({ publication_date: `${new Date().toISOString().slice(0, 16)}Z` })],
  ['alternates that are not in the set', link('en', '/a') + link('x-default', '/a') + link('es-419', '/b')],
  [
    'links that have no language',
    `<xhtml:link rel="amphtml" href="${FILE}"/><xhtml:link rel="alternate" media="print" href="${FILE}"/>`,
  ],
])('accepts %s', async (_, extension) => {
  expect((await validateOne(urlset([url('/a', extension)]))).findings).toEqual([]);
});

test.each([
  ['error image', 'no <image:loc>', image({ loc: null })],
  ['error url', 'not an absolute', image({ loc: '/a.png' })],
  ['error image', 'more than 1,000 images', image().repeat(1_001)],
  ['error image', 'inside <image:image>', `<image:loc>${FILE}</image:loc>`],
  ['note image', 'retired', image({ caption: 'C' })],
  ['note namespace', 'sitemap-image/1.1', '<image xmlns="http://www.google.com/schemas/sitemap-image/1.0"/>'],
  ['error schema', 'then extensions', `${image()}<priority>1</priority>`],
  ['error video', 'no <video:thumbnail_loc>', video({ thumbnail_loc: null })],
  ['error video', '<video:content_loc> or <video:player_loc>', video({ content_loc: null })],
  ['error video', '<video:title> is empty', video({ title: ' ' })],
  ['error video', 'second <video:title>', video({ title: 'A</video:title><video:title>B' })],
  ['error video', 'longer than 100', video({ title: 't'.repeat(101) })],
  ['error video', 'longer than 2,048', video({ description: 'd'.repeat(2_049) })],
  ['error video', '1 to 28,800', video({ duration: 0 })],
  ['error video', '1 to 28,800', video({ duration: 28_801 })],
  ['error date', 'not a W3C date', video({ publication_date: 'today' })],
  ['error news', 'no <news:title>', news({ title: null })],
  ['error news', 'no <news:language>', news({ publication: { name: 'N' } })],
  ['error news', 'language code', news({ publication: { name: 'N', language: 'English' } })],
  ['error news', 'second <news:news>', news() + news()],
  ['note news', 'over 2 days old', news({ publication_date: '2020-01-01' })],
  ['error hreflang', 'the page itself', link('de', '/b')],
  ['error hreflang', 'language code', link('en_GB', '/a')],
  ['error hreflang', 'second URL', link('en', '/a') + link('EN', '/b')],
  ['error hreflang', 'rel="alternate"', link('en', '/a').replace('alternate', 'canonical')],
  ['error hreflang', 'no hreflang', link('en', '/a').replace('hreflang', 'lang')],
  ['error hreflang', 'no href', '<xhtml:link rel="alternate" hreflang="en"/>'],
  ['error hreflang', 'only <link>', '<xhtml:a/>'],
])('gives %s: %s', async (kind, cause, extension) => {
  const result = await validateOne(urlset([url('/a', extension)]));
  expect(brief(result)).toEqual([`3 ${kind}`]);
  expect(result.findings[0].message).toContain(cause);
});

test('a file may have 1,000 news articles', async () => {
  expect(brief(await validateOne(urlset(times(1_002, (i) => url(`/${i}`, news())))))).toEqual(['1003 error news']);
});

test('hreflang links must be mutual across shards', async () => {
  const pair = link('en', '/en') + link('de', '/de');
  const result = await validateFiles({
    'sitemap.xml': index(['/one.xml', '/two.xml']),
    'one.xml': urlset([url('/en', `${pair}\n${link('fr', '/fr')}`)]),
    'two.xml': urlset([url('/de', pair), url('/fr', link('fr', '/fr'))]),
  });
  expect(briefWithFiles(result)).toEqual(['one.xml:4 error hreflang']);
  expect(result.findings[0].message).toContain('two.xml:4');
});

test('a news sitemap may list a page again, but only once', async () => {
  const result = await validateFiles({
    'sitemap.xml': index(['/pages.xml', '/news.xml']),
    'pages.xml': urlset([url('/a')]),
    'news.xml': urlset([url('/a', news()), url('/a', news())]),
  });
  expect(briefWithFiles(result)).toEqual(['news.xml:3 note duplicate', 'news.xml:4 error duplicate']);
});
