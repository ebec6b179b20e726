import { join } from 'node:path';
import { Readable } from 'node:stream';
import { SitemapStream, simpleSitemapAndIndex, streamToPromise } from 'sitemap';
import { expect, onTestFinished, test } from 'vitest';
import { validate } from '../../src/validate/validate.js';
import { scratch } from '../support/folder.js';
import { times } from '../support/server.js';
import { SITE, validateOne } from './support.js';

const links = [
  { lang: 'en', url: `${SITE}/en` },
  { lang: 'de-CH', url: `${SITE}/de` },
];
const ITEMS = [
  { url: '/', changefreq: 'daily', priority: 1, lastmod: '2024-05-31T10:00:00+02:00' },
  { url: "/it's ü?a=1&b=<2>" },
  { url: '/en', links, ampLink: `${SITE}/amp`, androidLink: 'android-app://com.example/en' },
  { url: '/de', links },
  { url: '/photo', img: [{ url: '/a.png' }, { url: 'https://cdn.example/b.png' }] },
  {
    url: '/film',
    video: {
      thumbnail_loc: `${SITE}/t.png`,
      title: 'Tom & Jerry',
      description: 'A <b>chase</b>',
      player_loc: `${SITE}/play?a=1&b=2`,
      'player_loc:autoplay': 'ap=1',
      duration: 600,
      tag: ['cat', 'mouse'],
      publication_date: '2024-05-31T10:00:00Z',
    },
  },
  {
    url: '/story',
    news: {
      publication: { name: 'Times', language: 'en' },
      publication_date: new Date().toISOString(),
      title: 'A & B',
    },
  },
];

test.each([{}, { lastmodDateOnly: true, xslUrl: `${SITE}/style.xsl` }])(
  'a sitemap that sitemap.js writes with %j has no finding',
  async (options) => {
    const content = await streamToPromise(Readable.from(ITEMS).pipe(new SitemapStream({ hostname: SITE, ...options })));
    expect(await validateOne(content)).toMatchObject({ urls: ITEMS.length, findings: [] });
  },
);

test.each([true, false])('an index and shards that sitemap.js writes have no finding (gzip: %s)', async (gzip) => {
  // sitemap.js takes only a relative folder.
  const before = process.cwd();
  const folder = scratch();
  process.chdir(folder);
  onTestFinished(() => process.chdir(before));
  const sourceData = [...ITEMS, ...times(250, (i) => ({ url: `/page/${i}` }))];
  await simpleSitemapAndIndex({ hostname: SITE, destinationDir: 'out', sourceData, limit: 100, gzip });
  const result = await validate(join(folder, 'out', `sitemap-index.xml${gzip ? '.gz' : ''}`));
  expect(result).toMatchObject({ urls: sourceData.length, findings: [] });
  expect(result.files).toHaveLength(4);
});
