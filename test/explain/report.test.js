import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { expect, test } from 'vitest';
import { FolderTree } from '../../dist/output/report/folders.js';
import { readable } from '../../dist/output/report/wording.js';
import { project } from '../support/run.js';
import { serve, times } from '../support/server.js';
import { flatSite, heldBack } from './sites.js';

const textOf = (file) => readFileSync(file, 'utf8');

test('published, held-back and failed runs each leave a report that only its owner can read', async () => {
  const place = project();
  const { site, summary } = await heldBack(place);
  const { report } = summary;
  expect(isAbsolute(report) && dirname(dirname(report))).toBe(place.storage);
  expect(textOf(report)).toMatch(
    /The guard held this run back.*6 would go.*sitemap of 11 URLs from .* still in place/s,
  );

  expect(await place.crawl(site, { force: true })).toMatchObject({ report, warnings: [] });
  expect(textOf(report)).toContain(': published · crawlmap</title>');

  site.pages['/'] = { status: 404, body: 'No' };
  await expect(place.crawl(site)).rejects.toThrow();
  expect(textOf(report)).toMatch(/This run failed.*404.*sitemap of 5 URLs.*\/p\/9/s);
  expect(statSync(report).mode & 0o777).toBe(0o600);
  expect(readdirSync(dirname(report)).filter((name) => name.startsWith('report'))).toEqual(['report.html']);
});

test('a first run that fails has a report too, without its password', async () => {
  const [site, place] = [await serve({}), project()];
  await expect(place.crawl(site.url().replace('//', '//ann:sesame@'))).rejects.toThrow();
  const text = textOf(join(place.storage, readdirSync(place.storage)[0], 'report.html'));
  expect(text).toContain('Nothing has been published');
  expect(text).not.toContain('sesame');
});

test('a report that cannot be written is a warning', async () => {
  const [site, place] = [await flatSite(3), project()];
  const { report } = await place.crawl(site);
  rmSync(report);
  mkdirSync(report);
  expect(await place.crawl(site)).toMatchObject({
    outcome: 'published',
    report: null,
    warnings: [expect.stringMatching(/No report was written.*report\.html/)],
  });
  expect(readdirSync(dirname(report))).not.toContain('report.html.new');
});

test('the tree keeps the largest folders, counts the rest, and takes no page for a folder', () => {
  const keys = [
    ...times(25, (i) => times(i + 2, (page) => `/f${i}/${page}`)).flat(),
    ...['/', '/a-page/', '/script?path=/a/b', '/script?path=/a/c'],
    ...times(30, (i) => `/deep/1/2/3/4/${i}`),
  ].sort();
  const tree = new FolderTree('/');
  for (const key of keys) tree.add(key, !key.endsWith('/0'));
  const root = tree.finish();
  expect(root).toMatchObject({ listed: keys.length - 26, leftOut: 26, others: { folders: 6, listed: 21, leftOut: 6 } });
  expect(root.children.map(({ path }) => path)).toEqual(['/deep/', ...times(19, (i) => `/f${24 - i}/`)]);
  expect(root.children[0].children[0].children).toMatchObject([{ path: '/deep/1/2/', listed: 29, children: [] }]);
});

test.each([
  ['/caf%C3%A9/%D0%B4%D0%BE%D0%BC', '/café/дом'],
  ['/%E6%9D%B1%E4%BA%AC%E3%83%BB%E5%A4%A7%E9%98%AA%E2%80%8B', '/東京・大阪%E2%80%8B'],
  ['/a%20b%2F%E9', '/a%20b%2F%E9'],
  ['/%E2%80%AEfdp', '/%E2%80%AEfdp'],
  ['/%E3%85%A4', '/%E3%85%A4'],
])('the address %s is shown as %s', (url, shown) => {
  expect(readable(url)).toBe(shown);
});
