// Crawls a React application with --render on two nights, and checks that exactly its pages are listed.
// Needs Chromium and a built dist/: node test/spa/run.mjs
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { doors, foldersIn } from '../bench/harness/crawlmap.mjs';
import { execute } from '../bench/harness/execute.mjs';
import { inScratch } from '../bench/harness/owned.mjs';
import { assertSameUrls, publishedUrls } from '../bench/harness/published.mjs';
import { shop } from './site.mjs';

const site = await shop(45);
await inScratch(async (folder) => {
  const folders = foldersIn(folder);
  const shards = [];
  for (const night of [1, 2]) {
    const { stdout, seconds } = await execute([...doors.command.crawl(site.url, folders), '--render', '--images']);
    const { listed, leftOut, warnings } = JSON.parse(stdout);
    console.log(`night ${night}: ${listed} listed in ${seconds.toFixed(1)} s; left out: ${JSON.stringify(leftOut)}`);
    assertSameUrls(publishedUrls(folders.out), site.urls);
    assert.deepEqual([leftOut['soft 404'], leftOut.noindex, leftOut.redirect, warnings], [3, 1, 1, []]);
    shards.push(readFileSync(join(folders.out, 'sitemap-1.xml'), 'utf8'));
  }
  assert.equal(shards[1], shards[0], 'the shard changed although the site did not');
  assert.equal(shards[0].match(/<image:loc>/g).length, 45);
  assert.deepEqual(
    site.log.filter((path) => /\.(?:jpg|css|ico)$/.test(path)),
    [],
  );
}).finally(site.close);
console.log('ok: the application is listed whole, and its unknown routes are not');
