import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rollback } from '../../dist/index.js';
import { flat, paths } from '../support/nights.js';
import { readPublished } from '../support/published.js';
import { command, project } from '../support/run.js';
import { serve } from '../support/server.js';

const PRELOAD = new URL('../support/disk-faults.js', import.meta.url).href;
const withoutIndexes = (files) =>
  Object.fromEntries(Object.entries(files).filter(([name]) => !/^sitemap(?:-index|\.)/.test(name)));

/**
 * Publishes three shards under two indexes, and then runs the command once for each step at which a fault can strike,
 * on a night that rewrites a shard and drops another, an index and the list's parts.
 */
async function atEachStep(fault, within, check) {
  const work = project();
  const site = await serve(flat(paths(5)));
  await work.crawl(site, { maxUrls: 2, maxSitemaps: 2 });
  const before = work.files();
  writeFileSync(join(work.out, 'urllist.txt'), 'made by hand');
  const saved = project().folder;
  cpSync(work.folder, saved, { recursive: true });
  site.pages = flat(['/a', ...paths(3)]);
  const after = ['/', '/a', ...paths(3)].map(site.url);

  for (let step = 1; ; step++) {
    rmSync(work.folder, { recursive: true });
    cpSync(saved, work.folder, { recursive: true });
    const env = { FAULT: fault, FAULT_AT: step, FAULT_IN: within };
    const result = await command([site.url(), ...work.flags, '--max-urls', '5'], {
      env,
      nodeOptions: ['--import', PRELOAD],
    });
    if (result.code === 0) return step - 1;
    check(result, work, before);

    await work.crawl(site, { maxUrls: 5 });
    expect(readPublished(work.out).urls).toEqual(after);
    expect(Object.keys(work.files())).toEqual(['sitemap-1.xml', 'sitemap-2.xml', 'sitemap.xml', 'urllist.txt']);
    const [name] = readdirSync(work.storage);
    expect(readdirSync(join(work.storage, name, 'replaced'))).toEqual([expect.stringMatching(/urllist\.txt$/)]);
    await rollback({ url: site.url(), storage: work.storage });
    expect(withoutIndexes(work.files())).toEqual(withoutIndexes(before));
  }
}

test('killed at each step of publishing, it leaves a whole set, and the next run completes it', async () => {
  const steps = await atEachStep('kill', '/out/|/replaced/|/files/draft-1$', ({ signal }, work) => {
    expect(signal).toBe('SIGKILL');
    // Reading throws at a missing, empty or half-written shard.
    const listed = readPublished(work.out).urls.map((url) => new URL(url).pathname);
    expect(listed).toEqual(expect.arrayContaining(['/', ...paths(3)]));
    expect(work.read('urllist.txt')).toMatch(/^(?:made by hand|(?:http.*\n){5})$/);
  });
  expect(steps).toBeGreaterThan(12);
}, 300_000);

test('a disk that fills at any write is named, and changes no published file', async () => {
  const steps = await atEachStep('full', '/out/|/replaced/|/files/draft-1$', ({ code, stderr }, work, before) => {
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^crawlmap: Cannot write .* the disk is full.*\n$/)]);
    expect(work.files()).toEqual({ ...before, 'urllist.txt': 'made by hand' });
  });
  expect(steps).toBeGreaterThan(4);
}, 300_000);
