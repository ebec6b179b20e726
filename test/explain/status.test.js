import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { status } from '../../dist/explain/status.js';
import { write } from '../../dist/index.js';
import { command, project } from '../support/run.js';
import { flatSite, heldBack } from './sites.js';

test('each site has its last run and what is published, and a damaged one hides no other', async () => {
  const place = project();
  const { storage } = place;
  const { site, summary } = await heldBack(place);
  await write({ urls: ['https://example.com/a', 'https://example.com/b'], storage });
  const sites = await status({ storage });
  expect(sites).toMatchObject([
    {
      site: site.url(),
      listed: 11,
      out: place.out,
      report: summary.report,
      lastRun: { outcome: 'held', message: summary.held },
    },
    { site: 'https://example.com/', listed: 2, report: null, lastRun: { kind: 'write', outcome: 'published' } },
  ]);
  expect(JSON.parse((await command(['status', '--storage', storage, '--json'])).stdout)).toEqual({ storage, sites });

  mkdirSync(join(storage, 'damaged.example'));
  writeFileSync(join(storage, 'damaged.example', 'state.db'), 'no database '.repeat(100));
  const { code, stdout } = await command(['status', '--storage', storage]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/UTC +held back +11 +0\n {2}Of the 11 published URLs/);
  expect(stdout).toMatch(/^damaged\.example +unreadable\n.* is damaged/m);
  expect(stdout).toMatch(/^https:\/\/example\.com\/ .*published \(write\) +2$/m);
});

test('a run shows while it lasts, when it was stopped, and when it failed', async () => {
  const [site, place] = [await flatSite(3), project()];
  await place.crawl(site);
  const look = async () => (await status({ storage: place.storage }))[0];
  const stopper = new AbortController();
  let meanwhile;
  site.pages['/p/1'] = async () => {
    meanwhile = await look();
    stopper.abort();
    return [];
  };
  await expect(place.crawl(site, { signal: stopper.signal })).rejects.toThrow();
  expect(meanwhile).toMatchObject({ listed: 4, lastRun: { outcome: 'running', endedAt: null } });
  expect(await look()).toMatchObject({ listed: 4, lastRun: { outcome: 'interrupted', message: null } });

  site.pages['/'] = { status: 404, body: 'No' };
  await expect(place.crawl(site)).rejects.toThrow();
  expect(await look()).toMatchObject({
    listed: 4,
    lastRun: { outcome: 'failed', message: expect.stringContaining('404') },
  });
});

test('storage that holds nothing is said to, and is not made', async () => {
  const { storage } = project();
  expect(await command(['status', '--storage', storage])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`${storage} holds no site`),
  });
  expect(existsSync(storage)).toBe(false);
});
