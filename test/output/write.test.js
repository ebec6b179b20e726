import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { writeSchema } from '../../dist/config/schema.js';
import { write } from '../../dist/index.js';
import { writeShards } from '../../dist/output/shards.js';
import { readPublished } from '../support/published.js';
import { command, project } from '../support/run.js';

const SITE = 'https://site.test';
const writeTo = ({ out, storage }, urls, options) => write({ urls, out, storage, ...options });
const limits = fc.record({ maxUrls: fc.integer({ min: 1, max: 30 }), maxBytes: fc.integer({ min: 1200, max: 4000 }) });
const query = fc.string({ unit: fc.constantFrom(...'ab=&&&', '%27'), minLength: 1, maxLength: 60 });
const urls = fc.uniqueArray(
  query.map((text) => `${SITE}/it's?${text}`),
  { minLength: 1, maxLength: 60, size: 'max' },
);

test('the writer loses nothing and passes no limit, whatever was published before', async () => {
  const work = project();
  const more = fc.record({ maxSitemaps: fc.integer({ min: 1, max: 9 }), gzip: fc.boolean() });
  const property = fc.asyncProperty(urls, limits, more, async (list, { maxUrls, maxBytes }, { maxSitemaps, gzip }) => {
    const { files, robotsLines } = await writeTo(work, [...list, list[0]], { maxUrls, maxBytes, maxSitemaps, gzip });
    const { indexes, shards, entries } = readPublished(work.out);
    const sorted = list.toSorted();
    expect(entries.map(({ loc }) => loc)).toEqual(sorted);
    expect(shards.filter(({ entries, bytes }) => entries.length > maxUrls || bytes > maxBytes)).toEqual([]);
    expect([indexes.length, robotsLines.length]).toEqual(Array(2).fill(Math.ceil(shards.length / maxSitemaps)));
    expect(Object.keys(work.files()).map((name) => join(work.out, name))).toEqual(files.toSorted());

    const whole = `${sorted.join('\n')}\n`;
    const fits = (text) => text.length <= maxBytes && text.split('\n').length - 1 <= maxUrls;
    const parts = [];
    while (existsSync(join(work.out, `urllist-${parts.length + 1}.txt`)))
      parts.push(work.read(`urllist-${parts.length + 1}.txt`));
    expect([work.read('urllist.txt'), parts.join(''), parts.every(fits)]).toEqual([
      whole,
      fits(whole) ? '' : whole,
      true,
    ]);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test('from run to run a URL leaves its shard only if that has outgrown a limit', async () => {
  const nights = fc.array(fc.tuple(fc.infiniteStream(fc.nat(4)), limits), { minLength: 2, maxLength: 5 });
  const property = fc.asyncProperty(urls, nights, async (all, nights) => {
    let places = new Map();
    for (const [dice, limit] of nights) {
      const list = all.toSorted().filter((_, i) => dice.next().value > 0 || i === 0);
      const before = list.map((url) => places.get(url) ?? 0);
      places = new Map(list.map((url, id) => [url, before[id]]));
      const source = {
        lastShard: Math.max(...before),
        inShard: (shard) => list.flatMap((url, id) => (before[id] === shard ? [{ id, url, lastmod: null }] : [])),
        placed: (ids, shard) => ids.map((id) => places.set(list[id], shard)),
      };
      const texts = await writeShards(source, writeSchema.parse(limit), {
        add: (name, _, pieces) => [name, pieces.join('')],
      });
      const element = (url) => `<url><loc>${url.replaceAll('&', '&amp;').replaceAll("'", '&apos;')}</loc></url>\n`;
      const bodyOf = (shard, shards) => list.filter((_, id) => shards[id] === shard).map(element);
      const after = [...places.values()];
      expect(texts.map(([name]) => Number(/\d+/.exec(name)))).toEqual([...new Set(after)].sort((a, b) => a - b));
      for (const [name, text] of texts) {
        const shard = Number(/\d+/.exec(name));
        const [body, old] = [bodyOf(shard, after), bodyOf(shard, before)];
        expect(text.match(/<url>.*\n/g)).toEqual(body);
        expect(body.length <= limit.maxUrls && text.length <= limit.maxBytes).toBe(true);
        const frame = text.length - body.join('').length;
        if (old.length <= limit.maxUrls && frame + old.join('').length <= limit.maxBytes)
          expect(body).toEqual(expect.arrayContaining(old));
      }
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 150 });
});

test('lastmod, changefreq and priority appear only where they are given', async () => {
  const work = project();
  const list = [
    `${SITE}/`,
    { url: `${SITE}/news/a`, lastmod: '2020-01-02' },
    { url: `${SITE}/news/a`, lastmod: new Date(0) },
    `${SITE}/shop?a=1`,
  ];
  await writeTo(work, list, { changefreq: ['/news/=daily'], priority: ['/*?a==.8', '/news/=1'] });
  expect(readPublished(work.out).entries.map(({ shard, ...entry }) => entry)).toEqual([
    { loc: `${SITE}/` },
    { loc: `${SITE}/news/a`, lastmod: '2020-01-02T00:00:00Z', changefreq: 'daily', priority: '1' },
    { loc: `${SITE}/shop?a=1`, priority: '0.8' },
  ]);
});

test('--stylesheet publishes the file that the XML names', async () => {
  const work = project();
  await writeTo(work, [SITE], { stylesheet: true });
  expect(Object.keys(work.files())).toContain(/href="(.*?)"/.exec(work.read('sitemap-1.xml'))[1]);
});

test('--sitemap-url is where the index points; URLs outside it earn a warning', async () => {
  for (const [path, warnings] of [
    ['/maps/a', 0],
    ['/a', 1],
  ]) {
    const work = project();
    for (const _ of ['first', 'without storage']) {
      const written = await writeTo(work, [SITE + path], { sitemapUrl: `${SITE}/maps` });
      expect([written.robotsLines, written.warnings.length]).toEqual([[`Sitemap: ${SITE}/maps/sitemap.xml`], warnings]);
      rmSync(work.storage, { recursive: true });
    }
  }
});

test.each([
  'https://other.test/map.xml',
  `${SITE}/sitemap.xml`,
  `${SITE}/sitemap-2.xml.gz`,
  `${SITE}/sitemap-news-1.xml`,
])('--include-sitemap %s is refused', async (url) => {
  await expect(writeTo(project(), [SITE], { includeSitemap: [url] })).rejects.toThrow(/--include-sitemap/);
});

describe('a list', () => {
  test.each([
    ['site.test/a', /is not a URL/],
    ['/a', /is not a URL/],
    ['ftp://site.test/a', /is not a URL/],
    ['https://', /is not a URL/],
    ['https://site.test.example/a', /is on https:\/\/site\.test\.example/],
    ['http://site.test/a', /one scheme, host and port/],
    ['https://site.test:8443/a', /one scheme, host and port/],
    ['https://me:hunter2@site.test/a', /password, which a sitemap would publish\.$/],
    [`${SITE}/a\t2020-01-01`, /more than one URL or column/],
    [`${SITE}/a ${SITE}/b`, /more than one URL or column/],
    [`${SITE}/a,${SITE}/b`, /more than one URL or column/],
    [`${SITE}/a\nb`, /more than one URL or column/],
    [`"${SITE}/a","Title"`, /more than one URL or column/],
    [`${SITE}/${'a'.repeat(2030)}`, /2048 characters/],
    [`${SITE}/${'é'.repeat(400)}`, /2418 characters/],
    [{ url: `${SITE}/a`, lastmod: 'soon' }, /no date/],
  ])('is refused by its line, and nothing is written: %#', async (line, why) => {
    const work = project();
    const error = await writeTo(work, [SITE, '', line]).catch((error) => error);
    expect(error).toMatchObject({ kind: 'usage', message: expect.stringMatching(why) });
    expect([error.message.includes('line 3 '), existsSync(work.out)]).toEqual([true, false]);
  });

  const text = `${SITE}/b\n\n  "${SITE}/a,b" \nHTTPS://Site.Test:443/café#top\n${SITE}/b?utm_source=x`;
  const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');
  test.each(
    Object.entries({
      'UTF-8 with CR': text.replaceAll('\n', '\r'),
      'two files of UTF-8 with a mark, joined': `\ufeff${text}\r\n`.repeat(2),
      'UTF-16LE': utf16,
      'UTF-16BE': Buffer.from(utf16).swap16(),
    }),
  )('is read as %s', async (_, input) => {
    const work = project();
    expect((await command(['write', '-', ...work.flags], { input })).code).toBe(0);
    expect(work.listed()).toEqual(['/a,b', '/b', '/caf%C3%A9']);
  });

  test.each([
    ['-', Buffer.from(text, 'latin1'), /line 4 is neither UTF-8 nor UTF-16/],
    ['-', '\n\n', /holds no URL/],
    ['missing.txt', '', /Cannot read the list missing\.txt: no such file or directory\./],
  ])('that cannot be read is wrong usage: %#', async (file, input, why) => {
    const { code, stderr } = await command(['write', file, ...project().flags], { input });
    expect([code, stderr]).toEqual([2, expect.stringMatching(why)]);
  });
});
