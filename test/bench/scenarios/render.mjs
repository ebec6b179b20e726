// A React application, rendered by crawlmap and by Crawlee's PlaywrightCrawler with the same browser and concurrency.
import { readdirSync, readFileSync } from 'node:fs';
import { findBrowser } from '../../../dist/net/browser/find.js';
import { shop } from '../../spa/site.mjs';
import { peerScript } from '../contenders.mjs';
import { doors, foldersIn } from '../harness/crawlmap.mjs';
import { execute } from '../harness/execute.mjs';
import { inScratch } from '../harness/owned.mjs';
import { assertSameUrls, publishedUrls } from '../harness/published.mjs';
import { installPeers } from '../peers/install.mjs';
import { race } from '../race.mjs';
import { atMost, count, speedUp, timings } from '../table.mjs';

const TABS = 8;

export const serve = async ({ sized }) => ({ shop: await shop(sized(1000)) });

/** The proportional set sizes of a process's descendants, which count the memory that they share once. */
function megabytesBelow(pid) {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    const own = (child) =>
      (/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${child}/smaps_rollup`, 'utf8'))?.[1] ?? 0) * 1024;
    return children.reduce((sum, child) => sum + own(child) / 1e6 + megabytesBelow(child), 0);
  } catch (error) {
    // A process ended while it was being read.
    if (error.code === 'ENOENT' || error.code === 'ESRCH') return 0;
    throw error;
  }
}

/** Runs a crawler, and gives the peak memory of it and its browser, in all and in each half of the run. */
async function watched(command, options) {
  const samples = [];
  const timer = setInterval(() => samples.push(megabytesBelow(process.pid)), 2000);
  const result = await execute(command, options).finally(() => clearInterval(timer));
  const half = samples.length >> 1;
  const halves = [samples.slice(0, half), samples.slice(half)].map((part) => Math.max(0, ...part));
  return { ...result, halves, megabytes: Math.max(...halves) };
}

export async function run(options) {
  const browser = findBrowser();
  const { shop: site } = await serve(options);
  const growths = [];
  const crawlee = async (cwd) => {
    await installPeers();
    const result = await watched([...peerScript('crawlee-playwright.mjs'), site.url, TABS, browser], { cwd });
    // It has no notion of a soft 404, a redirect by script or noindex.
    assertSameUrls(result.stdout.trimEnd().split('\n'), [...site.urls, ...site.others]);
    return result;
  };
  const crawlmap = async (folder) => {
    const command = doors.command.crawl(site.url, { ...foldersIn(folder), concurrency: TABS, browser });
    const result = await watched([...command, '--render']);
    assertSameUrls(publishedUrls(foldersIn(folder).out), site.urls);
    growths.push(result.halves[1] / result.halves[0]);
    return result;
  };
  const results = await race(options.runs, async (time) => {
    if (options.peers) await time('Crawlee', () => inScratch(crawlee));
    await time('crawlmap', () => inScratch(crawlmap));
  }).finally(site.close);
  const work = `Rendered crawl, ${count(site.urls.length)} pages`;
  return [
    ...timings(work, results),
    ...speedUp(work, results, 'Crawlee', 2),
    atMost(`${work}: peak memory of the second half against the first`, Math.max(...growths), 1.15, 'times'),
  ];
}
