import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { times } from '../support/server.js';
import { brief, DECLARATION, index, SITE, url, urlset, validateOne } from './support.js';

const MAX_BYTES = 52_428_800;
const pages = (count) => times(count, (i) => url(`/${i}`));

/** A good sitemap of exactly so many bytes. */
function ofSize(bytes) {
  const entries = pages(100);
  const spare = bytes - urlset(entries).length;
  return urlset(entries.map((entry) => entry + ' '.repeat(spare / 100))) + ' '.repeat(spare % 100);
}

test('a sitemap and a text list may have 50,000 URLs, and no more', async () => {
  expect(await validateOne(urlset(pages(50_000)))).toMatchObject({ urls: 50_000, findings: [] });
  expect(brief(await validateOne(urlset(pages(50_001))))).toEqual(['50003 error limit']);
  expect(brief(await validateOne(times(50_001, (i) => `${SITE}/${i}\n`).join('')))).toEqual(['50001 error limit']);
});

test.each([
  [1_000, []],
  [1_001, ['1003 note limit']],
  [50_001, ['1003 note limit', '50003 error limit']],
])('an index of %i sitemaps gives %j', async (count, findings) => {
  expect(brief(await validateOne(index(times(count, (i) => `/${i}.xml`)), { indexOnly: true }))).toEqual(findings);
});

test.each([
  [10_000_000, []],
  [MAX_BYTES, ['1 note limit']],
  [MAX_BYTES + 1, ['1 error limit']],
])('a file of %i bytes gives %j', async (bytes, findings) => {
  expect(brief(await validateOne(ofSize(bytes)))).toEqual(findings);
});

test.each([' ', '\0', '<url>', 'a\n'])('a gzip bomb of %j is read only to the limit', async (filler) => {
  const member = gzipSync(filler.repeat(2 ** 22));
  const result = await validateOne(Buffer.concat(times(1_000, () => member)));
  expect(result.findings.at(-1)).toMatchObject({ severity: 'error', message: expect.stringContaining('gzip bomb') });
  expect(result.files[0].bytes).toBeLessThan(MAX_BYTES + 2 ** 20);
});

test.each([
  ['nested', `<!ENTITY e0 "ha">${times(30, (i) => `<!ENTITY e${i + 1} "&e${i};&e${i};">`).join('')}`],
  ['external', '<!ENTITY e30 SYSTEM "other.txt">'],
])('%s entities are refused where they are defined', async (_, definitions) => {
  const result = await validateOne(urlset([url('/&e30;')]).replace(DECLARATION, `<!DOCTYPE urlset [${definitions}]>`));
  expect(brief(result)).toEqual(['1 error xml']);
  expect(result.findings[0].message).toContain('entity bomb');
});

test.each([
  ['deep', url('/a', '<a>'.repeat(100_000))],
  ['wide', url('/a', '<a/>'.repeat(100_000))],
  ['full of attributes', `<url ${times(100_000, (i) => `a${i}=""`).join(' ')}/>`],
])('an entry that is too %s ends the file', async (_, entry) => {
  expect(brief(await validateOne(urlset([entry])))).toEqual(['3 error limit']);
});

test('every finding is heard and counted, few are kept, and a flood hides no other kind', async () => {
  const heard = { true: 0, false: 0 };
  const content = urlset([...times(5_000, (i) => url(`/a ${i}`)), '<url/>']);
  const result = await validateOne(content, { maxFindings: 2, onFinding: (_, kept) => heard[kept]++ });
  expect(brief(result)).toEqual(['3 error escaping', '4 error escaping', '5003 error schema']);
  expect(result).toMatchObject({ errors: 5_001, counts: { error: { escaping: 5_000, schema: 1 } } });
  expect(heard).toEqual({ true: 3, false: 4_998 });
});

test('a file is given up after half a million findings', async () => {
  const result = await validateOne(urlset(['<a/>'.repeat(2_000_000)]));
  expect(result.findings.at(-1).message).toContain('more than 500,000 findings');
  expect(result.errors).toBeLessThan(550_000);
});

test('an abort stops the reading with its reason', async () => {
  const controller = new AbortController();
  const reason = new Error('enough');
  let heard = 0;
  const onFinding = () => heard++ === 0 && controller.abort(reason);
  const content = gzipSync(urlset(times(50_000, (i) => url(`/a ${i}`))));
  await expect(validateOne(content, { signal: controller.signal, onFinding })).rejects.toBe(reason);
  expect(heard).toBeLessThan(5_000);
});
