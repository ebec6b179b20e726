import { crawleeCrawl, firstCrawl } from '../contenders.mjs';
import { nginx } from '../harness/servers.mjs';
import { race } from '../race.mjs';
import { isPage, MANUALS, reachablePages, rootOf } from '../sites/manuals.mjs';
import { count, speedUp, timings } from '../table.mjs';

/** A folder and its index.html are one page, whichever of them a crawler reports. */
const pagesAmong = (urls) => [...new Set(urls.filter(isPage).map((url) => url.replace(/\/index\.html$/, '/')))];

export async function serve() {
  const sites = {};
  for (const manual of MANUALS) {
    const { url } = await nginx(rootOf(manual));
    sites[manual] = { url, urls: pagesAmong(await reachablePages(url)), pagesAmong };
  }
  return sites;
}

export async function run({ runs, peers }) {
  const rows = [];
  for (const [manual, site] of Object.entries(await serve())) {
    const results = await race(runs, async (time) => {
      if (peers) await time('Crawlee', () => crawleeCrawl(site));
      await time('crawlmap', () => firstCrawl(site));
    });
    const work = `${manual}, ${count(site.urls.length)} pages`;
    rows.push(...timings(work, results), ...speedUp(work, results, 'Crawlee', 8));
  }
  return rows;
}
