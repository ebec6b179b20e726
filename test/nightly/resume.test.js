import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test, vi } from 'vitest';
import { each, flat, HOUR, nightly, paths } from '../support/nights.js';
import { command, project, startCommand } from '../support/run.js';
import { serve } from '../support/server.js';

const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 20 });

/** A chain of pages, so that the walk cannot get past the one that hangs. */
function chain(list, hangsAt, onHang = () => {}) {
  const pages = { '/': [list[0]], ...each(list, (_, i) => list.slice(i + 1, i + 2)) };
  return hangsAt ? { ...pages, [hangsAt]: () => void onHang() ?? null } : pages;
}

function storedPages(storage) {
  const db = new Database(join(storage, readdirSync(storage)[0], 'state.db'), { readonly: true });
  const count = db.prepare('SELECT count(*) FROM page').pluck().get();
  db.close();
  return count;
}

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGKILL', null],
])('after %s nothing is published, and the same command goes on from where it was', async (signal, code) => {
  const list = paths(30);
  const [site, work] = [await serve(chain(list, list[20])), project()];
  const { child, done } = startCommand([site.url(), ...work.flags]);
  await until(() => site.hits(/p020/) > 0 && storedPages(work.storage) === 21);
  child.kill(signal);
  expect((await done).code).toBe(code);
  expect(existsSync(join(work.out, 'sitemap.xml'))).toBe(false);

  Object.assign(site, { pages: chain(list), log: [] });
  expect(await work.crawl(site)).toMatchObject({ resumed: true, listed: 31 });
  expect(site.hits(/^\/p0/)).toBe(10);
  expect(Object.keys(work.files())).toEqual(['sitemap-1.xml', 'sitemap.xml', 'urllist.txt']);
});

/** Stops a crawl of the chain when it comes to the page `at`. */
async function interrupt(run, list, at) {
  const stop = new AbortController();
  run.site.pages = chain(list, at, () => stop.abort(new Error('stopped')));
  await expect(run.crawl({ signal: stop.signal })).rejects.toThrow('stopped');
  run.site.pages = chain(list);
}

test.each([
  ['23 hours later', 23, {}, true],
  ['25 hours later', 25, {}, false],
  ['with other files asked for', 0, { gzip: true, force: true }, true],
  ['with other patterns', 0, { unlisted: ['/none'] }, false],
])('interrupted work %s', async (_, hours, options, resumed) => {
  const run = await nightly({});
  await interrupt(run, paths(6), '/p003');
  run.pass(hours * HOUR);
  expect(await run.crawl(options)).toMatchObject({ resumed, listed: 7 });
});

test('a resumed run that began from the files in --out loses no link', async () => {
  const list = paths(10);
  const run = await nightly(chain(list.slice(0, 2)));
  await run.crawl();
  rmSync(run.storage, { recursive: true });
  await interrupt(run, list, '/p005');
  expect(await run.crawl()).toMatchObject({ resumed: true, listed: 11 });
});

test('a resumed run still dates the changes that it saw before it was stopped', async () => {
  const list = paths(6);
  const run = await nightly(chain(list.slice(0, 2)));
  await run.crawl();
  await interrupt(run, list, '/p004');
  const { resumed, changes } = await run.crawl();
  expect([resumed, changes.changed.first, changes.added.count]).toEqual([true, [run.site.url('/p001')], 4]);
});

test('one run for a site and one publisher for an --out, in one process or two', async () => {
  let release;
  const gate = new Promise((resolve) => {
    release = resolve;
  });
  const site = await serve({ ...flat(['/slow']), '/slow': () => gate.then(() => []) });
  const [work, other] = [project(), project()];
  const first = work.crawl(site);
  await until(() => site.hits(/slow/) > 0);

  await expect(work.crawl(site, { out: other.out })).rejects.toThrow(/Another run is already working/);
  await expect(other.crawl(site, { out: work.out })).rejects.toThrow(/Another run is already publishing/);
  // The refusals above must not have dropped this process's locks.
  for (const flags of [work.flags, ['--out', work.out, '--storage', other.storage]]) {
    expect(await command([site.url(), ...flags])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Another run/),
    });
  }
  release();
  expect((await first).listed).toBe(2);
  expect((await work.crawl(site)).listed).toBe(2);
});
