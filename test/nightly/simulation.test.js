// NIGHTS=365 SEEDS=1,2,3 npx vitest run test/nightly/simulation
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ChangingSite } from '../support/changing-site.js';
import { nightly } from '../support/nights.js';
import { readPublished } from '../support/published.js';

const NIGHTS = Number(process.env.NIGHTS ?? 25);
const SEEDS = (process.env.SEEDS ?? '1').split(',').map(Number);
const CASES = SEEDS.flatMap((seed) => ['etag', 'date', 'none'].map((validators) => ({ seed, validators })));

const bytesIn = (folder) =>
  readdirSync(folder, { recursive: true }).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);

/** Holds a publication against the site. `known` has each path's version, lastmod and shard when it was last read. */
function check(site, published, known) {
  const listed = new Map(published.entries.map((entry) => [new URL(entry.loc).pathname, entry]));
  expect([...listed.keys()].sort(), 'the live pages').toEqual(site.listable(known));
  for (const [path, { lastmod, shard }] of listed) {
    const [page, before] = [site.pages.get(path), known.get(path)];
    const version = page.failedRuns > 0 ? before.version : site.versionOf(path);
    if (before) {
      expect(lastmod !== before.lastmod, `whether the lastmod of ${path} moved`).toBe(version !== before.version);
      expect((lastmod ?? '') >= (before.lastmod ?? ''), `${path} is not dated back`).toBe(true);
      if (before.isListed) expect(shard, `the shard of ${path}`).toBe(before.shard);
    }
    known.set(path, { version, lastmod, shard });
  }
  for (const [path, state] of known) state.isListed = listed.has(path);
}

test.each(CASES)(
  `${NIGHTS} nights of a changing site: seed $seed, validators: $validators`,
  async ({ seed, validators }) => {
    const site = new ChangingSite(seed, validators);
    const run = await nightly({ '*': (url, request) => site.answer(url.pathname, request) }, { maxUrls: 12 });
    const known = new Map();
    const sizes = [];
    await run.crawl();
    check(site, readPublished(run.out), known);

    for (let night = 1; night <= NIGHTS; night++) {
      const [files, { shards }] = [run.files(), readPublished(run.out)];
      run.pass();
      site.passDay(night);
      const { outcome, held } = await run.crawl().catch((error) => ({ outcome: error.kind, held: error.stack }));
      expect(outcome, `night ${night}: ${held}`).toBe(site.outage?.outcome ?? 'published');
      if (site.outage) {
        expect(run.files()).toEqual(files);
        continue;
      }
      const published = readPublished(run.out);
      check(site, published, known);
      for (const { name, lastmod } of published.shards) {
        const isRedated = lastmod !== shards.find((shard) => shard.name === name)?.lastmod;
        expect(isRedated, `whether the index redates ${name}`).toBe(run.read(name) !== files[name]);
      }
      sizes.push(bytesIn(run.storage));
    }
    if (NIGHTS < 200) return;
    // By then the first dead URLs are forgotten. The ledger of runs goes on growing, to 400 short rows.
    const [early, late] = [Math.max(...sizes.slice(45, 90)), Math.max(...sizes.slice(-45))];
    console.info(`Storage held ${early} bytes by night 90, and ${late} by the end.`);
    expect(late, 'bytes in storage').toBeLessThan(early * 1.3);
  },
  120_000 + NIGHTS * 2_000,
);
