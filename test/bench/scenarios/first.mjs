import { crawleeCrawl, firstCrawl, wget2Crawl, wgetCrawl } from '../contenders.mjs';
import { race } from '../race.mjs';
import { magazine } from '../sites/magazine.mjs';
import { count, speedUp, timings } from '../table.mjs';

export const serve = async ({ sized }) => ({ magazine: await magazine(sized(10_000)) });

export const run = async (options) => raceOn((await serve(options)).magazine, 'First crawl', options);

export async function raceOn(site, name, options) {
  const results = await race(options.runs, async (time) => {
    if (options.peers) {
      await time('Crawlee', () => crawleeCrawl(site));
      await time('wget -r', () => wgetCrawl(site));
      await time('wget2 -r', () => wget2Crawl(site));
    }
    await time('crawlmap', () => firstCrawl(site));
  });
  const work = `${name}, ${count(site.urls.length)} pages`;
  return [
    ...timings(work, results),
    ...speedUp(work, results, 'Crawlee', 20),
    ...speedUp(work, results, 'wget -r', 2),
    ...speedUp(work, results, 'wget2 -r'),
  ];
}
