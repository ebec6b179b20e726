import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { validate } from '../../src/validate/validate.js';
import { serve } from '../support/server.js';
import { brief, briefWithFiles, index, SITE, url, urlset, validateFiles, validateOne, write } from './support.js';

test('shards are read from beside the index, each by its content and not its name', async () => {
  const result = await validateFiles({
    'sitemap.xml': gzipSync(index(['/one.xml.gz', '/two.xml', '/my%20list.txt', '/blog/sitemap.xml'])),
    'one.xml.gz': urlset([url('/a')]),
    'two.xml': gzipSync(urlset([url('/b'), url('/c')])),
    'my list.txt': `${SITE}/d\n`,
    'blog/sitemap.xml': urlset([url('/blog/e')]),
  });
  expect(result).toMatchObject({ valid: true, urls: 5, findings: [] });
  expect(result.files.map(({ kind, gzip }) => `${kind} ${gzip}`)).toEqual([
    'index true',
    'sitemap false',
    'sitemap true',
    'text false',
    'sitemap false',
  ]);
});

test('each fault of a set is named in its own file', async () => {
  const shards = ['/one.xml', '/two.xml', '/one.xml', 'https://other.example/x.xml', '/gone.xml', '/nested.xml'];
  const result = await validateFiles({
    'sitemap.xml': index([...shards, '/cut.xml.gz', '/shop/three.xml', '/sitemap.xml', '/old/one.xml']),
    'one.xml': urlset([url('/a'), url('/b')]),
    'two.xml': urlset([url('/b'), url('https://other.example/c')]),
    'x.xml': 'never read',
    'nested.xml': index(['/x.xml']),
    'cut.xml.gz': gzipSync(urlset([url('/d')])).subarray(0, 60),
    'three.xml': urlset([url('/shop/e'), url('/f')]),
  });
  expect(briefWithFiles(result)).toEqual([
    'sitemap.xml:5 error duplicate',
    'sitemap.xml:6 error host',
    'two.xml:3 error duplicate',
    'two.xml:4 error host',
    'sitemap.xml:7 error unreadable',
    'nested.xml:2 error nested-index',
    'cut.xml.gz:1 error unreadable',
    'three.xml:4 error folder',
    'sitemap.xml:11 error unreadable',
    'sitemap.xml:12 error unreadable',
  ]);
  expect(result.findings[2].message).toMatch(/one\.xml:4$/);
});

test.each([
  '/../outside.xml',
  '/%2e%2e/outside.xml',
  '/..%2Foutside.xml',
  '/..%5Coutside.xml',
  '/x?/../../outside.xml',
])('the shard %s does not lead out of the folder', async (shard) => {
  const result = await validateFiles({ 'public/sitemap.xml': index([shard]), 'outside.xml': urlset([url('/a')]) });
  expect(brief(result)).toEqual(['3 error unreadable']);
  expect(result.files).toHaveLength(1);
});

test('with its address known, a shard is looked for in its exact place', async () => {
  const files = { 'sitemap.xml': index(['/en/en/one.xml', '/en/x/two.xml']), 'two.xml': '', 'en/en/one.xml': '' };
  const result = await validateFiles({ ...files, 'en/one.xml': `${SITE}/en/en/a` }, { sitemapUrl: `${SITE}/en/` });
  expect(briefWithFiles(result)).toEqual(['sitemap.xml:4 error unreadable']);
  expect(result.urls).toBe(1);
});

test('a local index uses the network only when asked', async () => {
  const site = await serve({});
  site.pages['/one.xml'] = urlset([url(site.url('/a'))]);
  const content = index([site.url('/one.xml')]);
  expect((await validateOne(content)).findings[0].message).toContain('--fetch-shards');
  expect(await validateOne(content, { indexOnly: true })).toMatchObject({ valid: true, urls: 0 });
  expect(site.log).toEqual([]);
  expect(await validateOne(content, { fetchShards: true })).toMatchObject({ valid: true, urls: 1 });
});

test('a source that cannot be read, or a wrong option, throws', async () => {
  const folder = dirname(write({ 'sitemap.xml': '' }));
  const failure = (kind, text) => ({ name: 'CrawlmapError', kind, message: expect.stringContaining(text) });
  await expect(validate(join(folder, 'gone.xml'))).rejects.toMatchObject(failure('failed', 'no such file'));
  expect((await validate(folder)).files).toMatchObject([{ file: join(folder, 'sitemap.xml') }]);
  await expect(validate(dirname(write({ 'a.xml': '' })))).rejects.toMatchObject(failure('failed', 'it is a folder'));
  await expect(validate('http://')).rejects.toMatchObject(failure('usage', 'not a valid URL'));
  await expect(validate(folder, { checkUrl: true })).rejects.toMatchObject(failure('usage', 'checkUrl is not'));
});
