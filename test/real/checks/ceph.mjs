// --out and --storage in a real S3 server, which enforces the conditions on a write that s3rver ignores.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CRAWLMAP } from '../../bench/harness/crawlmap.mjs';
import { execute } from '../../bench/harness/execute.mjs';
import { scratch } from '../../bench/harness/owned.mjs';
import { times } from '../../bench/sites/text.mjs';
import { ceph } from '../services/ceph.mjs';
import { smallSite, until } from '../services/site.mjs';

const RACES = 6;
const COLLISIONS = 40;

/** Two runs seldom write in the same millisecond, so their last step is raced by itself. */
async function collide() {
  const { BucketFolder } = await import('../../../dist/net/bucket.js');
  const writers = await Promise.all(times(4, () => BucketFolder.open('s3://state/collisions')));
  const folder = scratch();
  let over = null;
  for (let round = 0; round < COLLISIONS; round++) {
    const name = `object-${round >> 2}`;
    if (round % 4 === 0) over = null;
    const files = writers.map((_, i) => join(folder, String(i)));
    for (const file of files) writeFileSync(file, `${round} ${file}`.repeat(5_000));
    const etags = await Promise.all(writers.map((writer, i) => writer.put(name, files[i], { over })));
    over = (await writers[0].head(name)).etag;
    assert.deepEqual(
      etags.filter(Boolean),
      [over],
      `The winners of round ${round} are ${etags}, and ${over} is stored`,
    );
  }
  for (const writer of writers) writer.close();
}

async function check() {
  Object.assign(process.env, await ceph());
  const { connect } = await import('../../../dist/net/bucket-client.js');
  const s3 = await connect();
  for (const Bucket of ['web', 'state']) await s3.createBucket({ Bucket });
  const listed = async (name) =>
    (await s3.getObject({ Bucket: 'web', Key: `${name}/urllist.txt` })).Body.transformToString();
  async function crawl(site, name) {
    const places = ['--out', `s3://web/${name}`, '--storage', `s3://state/${name}`];
    const { stdout } = await execute([...CRAWLMAP, site.url, ...places, '--json'], { cwd: scratch(), accept: [0, 1] });
    return JSON.parse(stdout);
  }

  const site = await smallSite(0);
  for (const [pages, added, unchanged] of [
    [20, undefined, 0],
    [22, 2, 20],
    [22, 0, 23],
  ]) {
    Object.assign(site, { pages, unchanged: 0 });
    const { outcome, error, warnings, changes } = await crawl(site, 'nights');
    assert.deepEqual([outcome, error, warnings, changes?.added.count], ['published', undefined, [], added]);
    assert.ok(site.unchanged >= unchanged, `Only ${site.unchanged} pages were revalidated`);
    assert.equal(await listed('nights'), site.list());
  }

  // Both runs have read the storage before either goes on. Every other race is for a storage that is still empty.
  for (let race = 0; race < RACES; race++) {
    const name = race % 2 === 0 ? 'nights' : `race-${race}`;
    site.pages++;
    const open = site.hold();
    const runs = [crawl(site, name), crawl(site, name)];
    await until('both runs are under way', () => site.waiting >= 2);
    open();
    const results = await Promise.all(runs);
    assert.deepEqual(results.map(({ outcome }) => outcome).sort(), ['failed', 'published'], JSON.stringify(results));
    assert.match(results.find(({ error }) => error).error, /Another run has changed/);
    assert.equal(await listed(name), site.list());
  }
  assert.equal((await crawl(site, 'nights')).outcome, 'published');
  await collide();
  s3.destroy();
  return `3 nights published; one of two runs published in each of ${RACES} races, and one of 4 writes won each of ${COLLISIONS} collisions`;
}

export const cases = { 'three nights and races': check };
