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

/** Processes and threads come and go while they are being read. */
function unlessGone(read, fallback) {
  try {
    return read();
  } catch (error) {
    if (error.code === 'ENOENT' || error.code === 'ESRCH') return fallback;
    throw error;
  }
}

const procFile = (path) => unlessGone(() => readFileSync(`/proc/${path}`, 'utf8'), '');

/** The proportional set sizes of a process's descendants, which count the memory that they share once. */
function megabytesBelow(pid) {
  const tasks = unlessGone(() => readdirSync(`/proc/${pid}/task`), []);
  const children = tasks.flatMap((task) => procFile(`${pid}/task/${task}/children`).match(/\d+/g) ?? []);
  const own = (child) => ((/^Pss:\s+(\d+)/m.exec(procFile(`${child}/smaps_rollup`))?.[1] ?? 0) * 1024) / 1e6;
  return children.reduce((sum, child) => sum + own(child) + megabytesBelow(child), 0);
}

/** Runs a crawler, and gives the peak memory of it and its browser, in all and in each half of the site's requests. */
async function watched({ log }, command, options) {
  const samples = [];
  log.length = 0;
  const timer = setInterval(() => samples.push([log.length, megabytesBelow(process.pid)]), 2000);
  const result = await execute(command, options).finally(() => clearInterval(timer));
  const halves = [0, 0];
  for (const [requests, megabytes] of samples) {
    const half = Number(requests > log.length / 2);
    halves[half] = Math.max(halves[half], megabytes);
  }
  return { ...result, halves, megabytes: Math.max(...halves) };
}

export async function run(options) {
  const browser = findBrowser();
  const { shop: site } = await serve(options);
  const growths = [];
  const crawlee = async (cwd) => {
    await installPeers();
    const result = await watched(site, [...peerScript('crawlee-playwright.mjs'), site.url, TABS, browser], { cwd });
    // It has no notion of a soft 404, a redirect by script or noindex.
    assertSameUrls(result.stdout.trimEnd().split('\n'), [...site.urls, ...site.others]);
    return result;
  };
  const crawlmap = async (folder) => {
    const command = doors.command.crawl(site.url, { ...foldersIn(folder), concurrency: TABS, browser });
    const result = await watched(site, [...command, '--render']);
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
    // A tab grows until it is replaced, so each half has to hold a whole life of the tabs.
    ...(site.urls.length >= 1000
      ? [atMost(`${work}: peak memory of the second half against the first`, Math.max(...growths), 1.15, 'times')]
      : []),
  ];
}
