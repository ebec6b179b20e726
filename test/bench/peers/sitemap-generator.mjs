// Prints the pages that sitemap-generator lists: sitemap-generator.mjs URL CONCURRENCY MOST_REQUESTS
// It keeps queries, which it would strip by default, and does not wait its usual 250 ms between requests.
import SitemapGenerator from 'sitemap-generator';

const url = process.argv[2];
const [maxConcurrency, mostRequests] = process.argv.slice(3).map(Number);
const generator = SitemapGenerator(url, { maxConcurrency, interval: 1, stripQuerystring: false });

// It has no cap of its own.
let queued = 1;
generator.getCrawler().addFetchCondition((item, _, answer) => {
  generator.getCrawler().queue.exists(item.url, (error, isKnown) => answer(error, isKnown || queued++ < mostRequests));
});
generator.on('add', (page) => console.log(page));
generator.start();
