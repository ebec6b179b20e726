// NIGHTS=365 SEEDS=1,2,3 npx vitest run test/nightly/simulation
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { why } from '../../dist/index.js';
import { ChangingSite } from '../support/changing-site.js';
import { nightly } from '../support/nights.js';
import { readPublished } from '../support/published.js';

import '../support/short-waits.js';

const NIGHTS = Number(process.env.NIGHTS ?? 25);
const SEEDS = (process.env.SEEDS ?? '1').split(',').map(Number);
const CASES = SEEDS.flatMap((seed) => ['etag', 'date', 'none'].map((validators) => ({ seed, validators })));

const bytesIn = (folder) =>
  readdirSync(folder, { recursive: true }).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);

/** Holds a publication against the site. `known` has each path's version, lastmod and shard when it was last read. */
async function check(site, published, known, storage) {
  const listed = new Map(published.entries.map((entry) => [new URL(entry.loc).pathname, entry]));
  expect([...listed.keys()].sort(), 'the live pages').toEqual(site.listable(known));
  for (const [path, { lastmod, shard, loc }] of listed) {
    const [page, before] = [site.pages.get(path), known.get(path)];
    const isUnread = page.failedRuns > 0 || (site.cut?.path === path && before !== undefined);
    const version = isUnread ? before.version : site.versionOf(path);
    if (before?.version !== undefined) {
      const isEdited = version !== before.version;
      const { edit, setAside } = (lastmod !== before.lastmod) === isEdited ? {} : await why(loc, { storage });
      expect
        .soft(
          lastmod !== before.lastmod,
          `whether the lastmod of ${path} moved on ${new Date().toDateString()}, from ${before.version} to ${version}: ${JSON.stringify({ edit, setAside })}`,
        )
        .toBe(isEdited);
      expect((lastmod ?? '') >= (before.lastmod ?? ''), `${path} is not dated back`).toBe(true);
      if (before.isListed) expect(shard, `the shard of ${path}`).toBe(before.shard);
    }
    expect(Date.parse(lastmod ?? 0), `the lastmod of ${path}`).toBeLessThanOrEqual(Date.now() + 1000);
    known.set(path, { version, lastmod, shard });
  }
  for (const [path, state] of known) state.isListed = listed.has(path);
}

/** After a wall or under a wrong clock: no live page is lost, and nothing is listed that never was a page. */
function checkOddNight(site, published, known) {
  const listed = new Set(published.entries.map(({ loc }) => new URL(loc).pathname));
  const lost = [...known].filter(([path, { isListed }]) => isListed && site.pages.has(path) && !listed.has(path));
  expect(lost, 'live pages that were lost').toEqual([]);
  expect([...listed].filter((path) => !site.pages.has(path) && !known.get(path)?.isListed)).toEqual([]);
  for (const path of listed) known.set(path, { isListed: true });
}

test.each(CASES)(
  `${NIGHTS} nights of a changing site: seed $seed, validators: $validators`,
  async ({ seed, validators }) => {
    const site = new ChangingSite(seed, validators);
    const run = await nightly(
      { '*': (url, request) => site.answer(url.pathname, request), '/robots.txt': () => site.robots },
      { maxUrls: 12 },
    );
    const known = new Map();
    const sizes = [];
    const met = new Set();
    await run.crawl();
    await check(site, readPublished(run.out), known, run.storage);

    for (let night = 1; night <= NIGHTS; night++) {
      const [files, { shards }] = [run.files(), readPublished(run.out)];
      const followsOddNight = site.isOddNight;
      run.pass();
      site.passDay(night);
      run.pass(site.clockError);
      const { outcome, held } = await run.crawl().catch((error) => ({ outcome: error.kind, held: error.stack }));
      run.pass(-site.clockError);
      met.add(site.outage ? 'outage' : site.wall ? 'wall' : site.clockError ? 'clock' : 'plain');
      expect(outcome, `night ${night}: ${held}`).toBe(site.outage?.outcome ?? 'published');
      if (site.outage) {
        expect(run.files()).toEqual(files);
        continue;
      }
      const published = readPublished(run.out);
      if (site.isOddNight) {
        checkOddNight(site, published, known);
        continue;
      }
      await check(site, published, known, run.storage);
      for (const { name, lastmod } of followsOddNight ? [] : published.shards) {
        const isRedated = lastmod !== shards.find((shard) => shard.name === name)?.lastmod;
        expect(isRedated, `whether the index redates ${name}`).toBe(run.read(name) !== files[name]);
      }
      sizes.push(bytesIn(run.storage));
    }
    expect(run.site.hits(/^\/intern/), 'forbidden requests').toBe(0);
    if (NIGHTS >= 25) expect([...met].sort(), 'the kinds of night').toEqual(['clock', 'outage', 'plain', 'wall']);
    if (NIGHTS < 200) return;
    // By then the first dead URLs are forgotten. The ledger of runs goes on growing, to 400 short rows.
    const [early, late] = [Math.max(...sizes.slice(45, 90)), Math.max(...sizes.slice(-45))];
    console.info(`Storage held ${early} bytes by night 90, and ${late} by the end.`);
    expect(late, 'bytes in storage').toBeLessThan(early * 1.3);
  },
  120_000 + NIGHTS * 2_000,
);
