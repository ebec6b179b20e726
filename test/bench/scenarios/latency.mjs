import { CONNECTIONS, firstCrawl } from '../contenders.mjs';
import { race } from '../race.mjs';
import { generated } from '../sites/generated.mjs';
import { atLeast, count, timings } from '../table.mjs';

const DELAY_MS = 100;

export const serve = async ({ sized }) => ({ slow: await generated('tree', sized(3000), { delayMs: DELAY_MS }) });

export async function run(options) {
  const { slow: site } = await serve(options);
  const results = await race(options.runs, (time) => time('crawlmap', () => firstCrawl(site)));
  const idealSeconds = (site.urls.length * DELAY_MS) / 1000 / CONNECTIONS;
  const work = `${DELAY_MS} ms a reply, ${count(site.urls.length)} pages`;
  return [
    ...timings(work, results),
    atLeast(`${work}: share of the ideal rate`, (100 * idealSeconds) / results.crawlmap.seconds, 90, '%'),
  ];
}
