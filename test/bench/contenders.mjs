// One timed run of each crawler on a site, `{ url, urls }`. A run that finds other URLs than the site's throws.
import { fileURLToPath } from 'node:url';
import { doors, foldersIn } from './harness/crawlmap.mjs';
import { measure } from './harness/execute.mjs';
import { inScratch } from './harness/owned.mjs';
import { assertSameUrls, publishedUrls } from './harness/published.mjs';
import { installPeers } from './peers/install.mjs';
import { wget, wget2 } from './peers/wget.mjs';

export const CONNECTIONS = 16;

export const peerScript = (name) => [process.execPath, fileURLToPath(new URL(`peers/${name}`, import.meta.url))];

export const crawlCommand = (site, folder, door = 'command') =>
  doors[door].crawl(site.url, { ...foldersIn(folder), concurrency: CONNECTIONS });

/** A site on which one page has several addresses gives `pagesAmong`, which reduces a list of URLs to its pages. */
const assertFound = (urls, site) => assertSameUrls(site.pagesAmong?.(urls) ?? urls, site.urls);

/** A crawl with whatever state `folder` holds. */
export async function crawlInto(folder, site, door) {
  const result = await measure(crawlCommand(site, folder, door));
  assertFound(publishedUrls(foldersIn(folder).out), site);
  return result;
}

export const firstCrawl = (site, door) => inScratch((folder) => crawlInto(folder, site, door));

/** Runs a script of peers/, which prints the `urls` that it finds. They are not checked. */
export async function peerCrawl(script, url, ...more) {
  await installPeers();
  const result = await inScratch((cwd) => measure([...peerScript(script), url, CONNECTIONS, ...more], { cwd }));
  return { ...result, urls: result.stdout.split('\n').filter(Boolean) };
}

export async function crawleeCrawl(site) {
  const result = await peerCrawl('crawlee.mjs', site.url);
  assertFound(result.urls, site);
  return result;
}

export async function wgetCrawl(site) {
  // The other crawlers fetch no images or styles either.
  const result = await wget(site.url, ['--follow-tags=a']);
  assertFound(result.urls, site);
  return result;
}

export async function wget2Crawl(site) {
  const result = await wget2(site, [`--max-threads=${CONNECTIONS}`, '--ignore-tags=img,link,script']);
  assertFound(result.urls, site);
  return result;
}
