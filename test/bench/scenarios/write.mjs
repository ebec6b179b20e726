import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { peerScript } from '../contenders.mjs';
import { doors, foldersIn } from '../harness/crawlmap.mjs';
import { measure } from '../harness/execute.mjs';
import { inScratch, scratch } from '../harness/owned.mjs';
import { assertSameUrls, publishedUrls } from '../harness/published.mjs';
import { race } from '../race.mjs';
import { dice, slug, times } from '../sites/text.mjs';
import { atMost, count, speedUp, timings } from '../table.mjs';

const ORIGIN = 'https://www.example.com';

/** Unsorted, since each begins with random words. One in ten has a query that needs escaping. */
function address(n) {
  const roll = dice(n);
  return `${ORIGIN}/${slug(roll, 1)}/${slug(roll, 3)}-${n}.html${roll(10) === 0 ? `?page=${roll(9)}&lang=en` : ''}`;
}

export async function run({ runs, peers, sized }) {
  const urls = times(sized(1_000_000), address);
  const file = join(scratch(), 'urls.txt');
  writeFileSync(file, `${urls.join('\n')}\n`);

  const writer = (command) => () =>
    inScratch(async (folder) => {
      const result = await measure(command(file, foldersIn(folder)));
      assertSameUrls(publishedUrls(foldersIn(folder).out), urls);
      return result;
    });
  const sitemapJs = (input, { out }) => [...peerScript('sitemap-js.mjs'), input, out, ORIGIN];

  const results = await race(runs, async (time) => {
    if (peers) await time('sitemap.js', writer(sitemapJs));
    await time('crawlmap', writer(doors.command.write));
    await time('the library, given an array', writer(doors.library.write));
  });
  const work = `Write ${count(urls.length)} URLs`;
  return [
    ...timings(work, results),
    ...speedUp(work, results, 'sitemap.js', 2),
    atMost(`${work}: memory of the command`, results.crawlmap.megabytes, 200, 'MB'),
  ];
}
