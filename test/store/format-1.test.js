import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { crawl, rollback, why } from '../../dist/index.js';
import { scratch } from '../support/folder.js';
import { HOME, serveForum, THREADS } from './format-1/site.js';

async function upgraded() {
  const folder = scratch();
  execFileSync('tar', ['-xzf', fileURLToPath(new URL('format-1/storage.tar.gz', import.meta.url)), '-C', folder]);
  const storage = join(folder, 'storage');
  const db = new Database(join(storage, 'forum.test/state.db'));
  expect(db.pragma('user_version', { simple: true })).toBe(1);
  db.close();
  const site = Object.assign(await serveForum(), { edited: 1 });
  onTestFinished(site.close);
  const dates = () => {
    const shard = readFileSync(join(storage, 'forum.test/public/sitemap-1.xml'), 'utf8').replaceAll('&amp;', '&');
    const entries = [...shard.matchAll(/<loc>http:..forum.test(.*?)<\/loc><lastmod>(.*?)</g)];
    return Object.fromEntries(entries.map(([, path, date]) => [path, date]));
  };
  return { site, storage, dates, night: () => crawl({ url: HOME, storage, proxy: site.proxy }) };
}

test('the first night on format 1 drops the views without --force, and moves no date', async () => {
  const { site, storage, dates, night } = await upgraded();
  const before = dates();
  expect(Object.keys(before)).toHaveLength(49);
  const real = Object.fromEntries(['/', ...THREADS].map((path) => [path, before[path]]));
  expect(new Set(Object.values(real)).size).toBe(2);

  expect(await night()).toMatchObject({ outcome: 'published', held: null });
  expect(dates()).toEqual(real);
  expect(await why(`${HOME}thread.php?t=2&p=21`, { storage })).toMatchObject({ reason: 'view' });

  site.edited = 2;
  await night();
  const moved = Object.keys(real).filter((path) => dates()[path] !== real[path]);
  expect(moved).toEqual(THREADS.slice(0, 2));
});

test('format 1 is explained and rolled back without a crawl, in the folder that it was moved to', async () => {
  const { storage, dates } = await upgraded();
  expect(await why(`${HOME}gone`, { storage })).toMatchObject({ reason: '404' });
  expect(await why(`${HOME}thread.php?t=2&p=21`, { storage })).toMatchObject({ reason: null });
  await rollback({ url: HOME, storage });
  expect(Object.keys(dates())).toHaveLength(49);
  expect(new Set(Object.values(dates())).size).toBe(1);
});
