// Prints the pages that Crawlee's PlaywrightCrawler finds: crawlee-playwright.mjs URL CONCURRENCY BROWSER
// Set up for speed, like crawlee.mjs. It also loads no images, keeps one browser, and is told by a selector when a
// page is ready, which spares it the half second that waiting for an idle network takes.
import { Configuration, log, PlaywrightCrawler } from 'crawlee';
import { chromium } from 'playwright-core';

const [url, concurrency, executablePath] = [process.argv[2], Number(process.argv[3]), process.argv[4]];
const pages = [];

log.setLevel(log.LEVELS.OFF);
const crawler = new PlaywrightCrawler(
  {
    minConcurrency: concurrency,
    maxConcurrency: concurrency,
    useSessionPool: false,
    persistCookiesPerSession: false,
    browserPoolOptions: { useFingerprints: false, retireBrowserAfterPageCount: 1e6 },
    launchContext: {
      launcher: chromium,
      launchOptions: { executablePath, args: ['--blink-settings=imagesEnabled=false', '--disable-gpu'] },
    },
    async requestHandler({ request, page, enqueueLinks }) {
      await page.waitForSelector('main p:not(:text("Loading…"))');
      pages.push(request.url);
      await enqueueLinks();
    },
  },
  new Configuration({ persistStorage: false }),
);
await crawler.run([url]);
console.log(pages.join('\n'));
