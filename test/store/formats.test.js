import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { crawl, rollback, why } from '../../dist/index.js';
import { scratch } from '../support/folder.js';
import { HOME, serveFor, THREADS, TYRES } from './formats/sites.js';

async function upgraded(format) {
  const folder = scratch();
  execFileSync('tar', ['-xzf', fileURLToPath(new URL(`formats/${format}.tar.gz`, import.meta.url)), '-C', folder]);
  const storage = join(folder, 'storage');
  const db = new Database(join(storage, 'forum.test/state.db'));
  expect(db.pragma('user_version', { simple: true })).toBe(format);
  db.close();
  const site = Object.assign(await serveFor(format), { edited: 1 });
  onTestFinished(site.close);
  const dates = () => {
    const shard = readFileSync(join(storage, 'forum.test/public/sitemap-1.xml'), 'utf8').replaceAll('&amp;', '&');
    const entries = [...shard.matchAll(/<loc>http:..forum.test(.*?)<\/loc><lastmod>(.*?)</g)];
    return Object.fromEntries(entries.map(([, path, date]) => [path, date]));
  };
  return { site, storage, dates, night: () => crawl({ url: HOME, storage, proxy: site.proxy }) };
}

test.each([1, 2])(
  'the first night on format %i lists every page without --force, and moves no date',
  async (format) => {
    const { site, dates, night } = await upgraded(format);
    const before = dates();
    expect(TYRES.filter((path) => path in before).length).toBeLessThan(TYRES.length / 2);
    const known = ['/', ...THREADS];
    expect(new Set(known.map((path) => before[path])).size).toBe(2);

    expect(await night()).toMatchObject({ outcome: 'published', held: null });
    const after = dates();
    expect(Object.keys(after)).toEqual(expect.arrayContaining(format === 1 ? known : [...known, ...TYRES]));
    expect(Object.keys(after).filter((path) => path in before && after[path] !== before[path])).toEqual([]);

    site.edited = 2;
    await night();
    expect(known.filter((path) => dates()[path] !== after[path])).toEqual(THREADS.slice(0, 2));
  },
);

test.each([1, 2])('format %i is explained and rolled back without a crawl, in another folder', async (format) => {
  const { storage, dates } = await upgraded(format);
  const listed = Object.keys(dates());
  expect(await why(`${HOME}gone`, { storage })).toMatchObject({ reason: '404' });
  expect(await why(`${HOME}thread.php?t=2`, { storage })).toMatchObject({ reason: null });
  await rollback({ url: HOME, storage });
  expect(Object.keys(dates())).toEqual(listed);
  expect(new Set(Object.values(dates())).size).toBe(1);
});
