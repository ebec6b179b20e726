// Prints the pages that Crawlee finds: crawlee.mjs URL CONCURRENCY [MOST_REQUESTS]
// Set up for speed: only the package that it needs, nothing on disk, no log, no sessions, no slow start.
import { CheerioCrawler, Configuration, log } from '@crawlee/cheerio';

const url = process.argv[2];
const [concurrency, maxRequestsPerCrawl] = process.argv.slice(3).map(Number);
const pages = [];

log.setLevel(log.LEVELS.OFF);
const crawler = new CheerioCrawler(
  {
    minConcurrency: concurrency,
    maxConcurrency: concurrency,
    maxRequestsPerCrawl,
    useSessionPool: false,
    persistCookiesPerSession: false,
    async requestHandler({ request, response, enqueueLinks }) {
      if (response.statusCode !== 200) return;
      pages.push(request.url.split('#')[0]);
      await enqueueLinks();
    },
  },
  new Configuration({ persistStorage: false }),
);
await crawler.run([url]);
console.log(pages.join('\n'));
