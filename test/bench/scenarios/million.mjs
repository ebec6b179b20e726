import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { crawlInto, firstCrawl } from '../contenders.mjs';
import { foldersIn, why } from '../harness/crawlmap.mjs';
import { measure } from '../harness/execute.mjs';
import { inScratch } from '../harness/owned.mjs';
import { race } from '../race.mjs';
import { generated } from '../sites/generated.mjs';
import { atMost, count, fact, growth, timings } from '../table.mjs';
import { assertRevalidated } from './second-night.mjs';

export const serve = async ({ sized }, kind = 'tree') => ({
  tenth: await generated(kind, sized(100_000)),
  whole: await generated(kind, sized(1_000_000)),
});

function bytesUnder(folder) {
  const entries = readdirSync(folder, { recursive: true }).map((name) => statSync(join(folder, name)));
  return entries.reduce((sum, entry) => sum + (entry.isFile() ? entry.size : 0), 0);
}

async function explain(url, folder) {
  const result = await measure(why(url, folder));
  if (!/listed/i.test(result.stdout) || /not listed|never/i.test(result.stdout)) {
    throw new Error(`${url} is listed, but the answer is: ${result.stdout}`);
  }
  return result;
}

export async function run(options, kind = 'tree', detail = '') {
  const { tenth, whole } = await serve(options, kind);
  const stored = {};
  const results = await race(options.runs, async (time) => {
    await time('a tenth of them', () => firstCrawl(tenth));
    await inScratch(async (folder) => {
      for (const night of ['first night', 'second night']) {
        await whole.replies();
        await time(night, () => crawlInto(folder, whole));
        stored[night] = bytesUnder(foldersIn(folder).storage) / whole.urls.length;
      }
      assertRevalidated((await whole.replies())[304] ?? 0, whole);
      await time('why', () => explain(whole.urls.at(-1), folder));
    });
  });

  const work = `${count(whole.urls.length)} small pages${detail}`;
  return [
    ...timings(work, results),
    growth(work, results['a tenth of them'], results['first night']),
    ...Object.entries(stored).flatMap(([night, bytes]) => [
      atMost(`${work}: memory, ${night}`, results[night].megabytes, 300, 'MB'),
      fact(`${work}: storage after the ${night}`, bytes, 'bytes a page'),
    ]),
    atMost(`${work}: answer of why`, results.why.seconds, 1, 's'),
  ];
}
