import { expect, test } from 'vitest';
import { readSitemap } from '../../src/extract/sitemap.js';

const SITE = 'http://h.test';
const read = (text) => readSitemap(text, `${SITE}/sitemap.xml`);

test.each([
  [
    'a urlset',
    `<urlset><url><loc> ${SITE}/a?b&amp;c </loc></url><url><loc><![CDATA[/d]]></loc></url>`,
    ['/a?b&c', '/d'],
  ],
  ['prefixes', '<s:urlset><s:url><s:loc>/a</s:loc></s:url></s:urlset>', ['/a']],
  ['extensions', '<urlset><url><i:image><i:loc>/x</i:loc></i:image><v:loc>/y</v:loc><loc>/a</loc></url>', ['/a']],
  ['a cut-off file', '<urlset><url><loc>/a</loc></url><url><loc>/b</loc><url><loc>/cu', ['/a', '/b']],
  ['a list', `\ufeff${SITE}/a\r\n\r\n# note\r  ${SITE}/b c \n"${SITE}/d"\t2020\n/x`, ['/a', '/b%20c', '/d']],
  ['an error page', `<html><body>\n${SITE}/x\n</body></html>`, []],
])('reads %s', (_, text, expected) => {
  expect(read(text)).toEqual({ pages: expected.map((path) => ({ url: SITE + path })), sitemaps: [] });
});

test('keeps only a lastmod that is a date', () => {
  const entry = (date) => `<url><loc>/a</loc><lastmod>${date}</lastmod></url>`;
  const { pages } = read(`<urlset>${entry('2020-02-03')}${entry('0000-00-00')}</urlset>`);
  expect(pages).toStrictEqual([{ url: `${SITE}/a`, lastmod: Date.UTC(2020, 1, 3) }, { url: `${SITE}/a` }]);
});

test('reads an index', () => {
  const index = '<sitemapindex><sitemap><loc>1.xml.gz</loc></sitemap></sitemapindex>';
  expect(read(index)).toEqual({ pages: [], sitemaps: [`${SITE}/1.xml.gz`] });
});
