import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { printable } from '../../dist/cli/terminal.js';
import { exportUrls } from '../../dist/explain/export.js';
import { write } from '../../dist/index.js';
import { command, project } from '../support/run.js';
import { serve } from '../support/server.js';
import { flatSite, heldBack, MIXED_OPTIONS, mixedSite, titled } from './sites.js';

async function all(url, options) {
  const records = [];
  for await (const record of exportUrls(url, options)) records.push(record);
  return records;
}

const cellsOf = (line) =>
  [...`${line},`.matchAll(/(?:"((?:[^"]|"")*)"|([^,]*)),/gy)].map(
    ([, quoted, bare]) => bare ?? quoted.replaceAll('""', '"'),
  );

test('every URL comes once, and the counts are those of the summary and the files', async () => {
  const [site, place] = [await mixedSite(), project()];
  const summary = await place.crawl(site, MIXED_OPTIONS);
  site.close();
  const { storage } = place;
  const records = await all(site.url(), { storage });
  expect(records.filter(({ listed }) => listed).map(({ url }) => url)).toEqual(place.listed().map(site.url));
  const leftOut = {};
  for (const { reason } of records) if (reason) leftOut[reason] = (leftOut[reason] ?? 0) + 1;
  expect(leftOut).toEqual(summary.leftOut);
  expect(records).toContainEqual({
    url: site.url('/docs/guide/start'),
    listed: true,
    reason: null,
    status: 200,
    referrer: site.url('/docs/'),
    depth: 2,
    title: expect.any(String),
    lastmod: '2020-05-06T07:08:09Z',
    target: null,
    evidence: null,
  });

  const paths = async (options) =>
    (await all(site.url(), { storage, ...options })).map(({ url }) => url.slice(site.origin.length));
  expect(await paths({ reason: ['robots.txt', 'NoIndex'] })).toEqual(['/admin/users', '/hidden']);
  expect(await paths({ reason: ['4xx,duplicate'] })).toEqual(['/gone', '/nowhere', '/twin-again']);
  expect(await paths({ reason: ['soft-404', '410'] })).toEqual([]);
  expect(await paths({ only: 'broken' })).toEqual(['/gone', '/nowhere', '/round-1']);
  expect(await paths({ only: 'orphans' })).toEqual(['/lonely']);
  expect(await paths({ only: 'listed' })).toEqual(place.listed());

  const lines = (await command(['export', site.url(), '--storage', storage, '--json'])).stdout;
  expect(lines.trimEnd().split('\n').map(JSON.parse)).toEqual(records);
  expect(printable(lines)).toBe(lines);
});

test('no cell of the CSV runs as a formula or steers a terminal, and other text reads back unchanged', async () => {
  const titles = {
    '=1+1': "'=1+1",
    '+1': "'+1",
    '-1': "'-1",
    '@SUM(A1)': "'@SUM(A1)",
    '＝1': "'＝1",
    'a;=1+1': "a;'=1+1",
    '"=1"': `'"=1"`,
    'a,"b", c - d': 'a,"b", c - d',
    'é\x1b[2J': 'é\\u001b[2J',
  };
  const pages = Object.keys(titles).map((title, i) => [`/${i}`, titled(title, i)]);
  const [site, place] = [await serve({ '/': pages.map(([path]) => path), ...Object.fromEntries(pages) }), project()];
  await place.crawl(site);
  const { code, stdout } = await command(['export', site.url(), '--storage', place.storage]);
  const [header, , ...rows] = stdout.trimEnd().split('\n').map(cellsOf);
  expect(code).toBe(0);
  expect(header.join()).toBe('url,listed,reason,status,referrer,depth,title,lastmod,target,evidence');
  expect(rows).toEqual(
    Object.values(titles).map((title, i) => [site.url(`/${i}`), 'true', '', '200', site.url(), '1', title, '', '', '']),
  );
});

test('a held-back run is exported on request, with what it would remove', async () => {
  const place = project();
  const { site } = await heldBack(place);
  const { storage } = place;
  expect(await all(site.url(), { storage, reason: ['404'] })).toEqual([]);
  expect(await all(site.url(), { storage, reason: ['404'], held: true })).toHaveLength(6);
  site.pages['/'].push('/never-was');
  await place.crawl(site);
  expect(await all(site.url(), { storage, only: 'lost' })).toHaveLength(6);

  // Without storage the guard compares with the published files, and so does the export.
  rmSync(storage, { recursive: true });
  await place.crawl(site);
  expect(await all(site.url(), { storage, only: 'lost' })).toHaveLength(6);
});

test('a crawl that publishes meanwhile does not change an export, and leaving the loop closes storage', async () => {
  const [site, place] = [await flatSite(700), project()];
  await place.crawl(site);
  const { storage } = place;
  const printed = await command(['export', site.url(), '--storage', storage]);
  expect(printed.stdout.trimEnd().split('\n')).toHaveLength(702);

  const records = exportUrls(site.url(), { storage });
  await records.next();
  delete site.pages['/p/99'];
  await place.crawl(site);
  let last;
  for await (last of records) expect(last.listed).toBe(true);
  expect(last.url).toBe(site.url('/p/99'));

  for await (const _ of exportUrls(site.url(), { storage })) break;
  // The last connection to close takes SQLite's side files with it.
  expect(readdirSync(join(storage, readdirSync(storage)[0])).filter((name) => name.endsWith('-wal'))).toEqual([]);
});

test('bad input is named, and nothing is printed as if it were data', async () => {
  const { storage, out } = project();
  await write({ urls: ['https://example.com/a'], storage, out });
  const run = (...args) => command(['export', ...args, '--storage', storage]);
  const refusal = (code, text) => ({ code, stdout: '', stderr: expect.stringContaining(text) });
  expect(await run('example.com', '--reason', 'noindx')).toMatchObject(refusal(2, '"noindx" is not a reason'));
  expect(await run('example.com', '--only', 'x')).toMatchObject(refusal(2, '--only must be one of'));
  expect(await run('example.com')).toMatchObject(refusal(1, 'urllist.txt'));
  expect(await run('other.example')).toMatchObject(refusal(1, 'no crawl of other.example'));
  await expect(all('example.com', { storage, reasons: [] })).rejects.toThrow('reasons is not an option');
});
