// Makes docs/report.png: node test/explain/screenshot.mjs FILE [STORAGE]
// It crawls an invented shop on loopback for some weeks of nights, and takes a picture of the report's top.
import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mock } from 'node:test';
import { pathToFileURL } from 'node:url';
import { crawl } from '../../dist/index.js';
import { launch } from './browser.js';

const [file, kept] = process.argv.slice(2);
if (!file) throw new Error('Usage: node test/explain/screenshot.mjs FILE [STORAGE]');
const NIGHTS = 24;
const BAD_NIGHT = 15;
const PLANTS = 'aster basil clover dahlia elder fennel ginger hazel iris juniper laurel mallow'.split(' ');
const SHELVES = ['seeds', 'bulbs', 'herbs', 'tools'];
const TOPICS = ['sowing', 'pruning', 'watering', 'potting'];

const prose = (seed) => createHash('shake256', { outputLength: 120 }).update(seed).digest('hex').replace(/\d/g, ' ');
const page = (title, links = [], head = '', text = title) =>
  `<!doctype html><title>${title}</title>${head}<p>${prose(text)}</p>${links.map((href) => `<a href="${href}">more</a>`).join(' ')}`;

function shop(night) {
  const isLast = night === NIGHTS;
  const posts = TOPICS.flatMap((topic) => PLANTS.map((plant) => `/blog/${topic}-${plant}`)).slice(0, night * 2);
  const pages = {
    '/': page('The Potting Shed', [
      ...SHELVES.map((shelf) => `/shop/${shelf}/`),
      '/blog/',
      '/about',
      '/sale',
      '/cart/',
      '/events?month=1',
    ]),
    '/about': page(
      'About us',
      ['/catalogue-2019.pdf', '/thanks', 'https://social.example/shed', ...(night < 3 ? ['/open-day'] : [])],
      '',
      `about ${isLast}`,
    ),
    '/open-day': page('Open day'),
    '/thanks': page('Thank you', [], '<meta name="robots" content="noindex">'),
    '/blog/': page('Blog', posts),
    '/sale': { location: '/offers' },
    '/offers': { location: '/shop/bulbs/' },
  };
  for (const [i, post] of posts.entries()) {
    const author = `/blog/author/${(i % 20) + 1}`;
    pages[post] = page(post.slice(6).replace('-', ' '), ['/shop/herbs/basil', '/catalogue-2019.pdf', author]);
    pages[author] = page(`Author ${(i % 20) + 1}`);
  }
  for (const shelf of SHELVES) {
    const goods = PLANTS.map((plant) => `/shop/${shelf}/${plant}`);
    pages[`/shop/${shelf}/`] = page(shelf, [...goods, `/shop/${shelf}/index.html`]);
    pages[`/shop/${shelf}/index.html`] = pages[`/shop/${shelf}/`];
    for (const item of night === BAD_NIGHT ? [] : goods) {
      pages[item] = page(item.split('/').slice(2).join(': '), [
        `${item}?colour=red`,
        `/cart/${item.split('/').at(-1)}`,
      ]);
      pages[`${item}?colour=red`] = page(`${item} in red`, [], `<link rel="canonical" href="${item}">`);
    }
  }
  if (isLast) for (const path of ['/shop/herbs/basil', '/shop/herbs/basil?colour=red']) delete pages[path];
  return pages;
}

let pages;
const server = createServer(({ url }, response) => {
  const month = /^\/events\?month=(\d+)$/.exec(url)?.[1];
  const reply = month
    ? page('Events', [`/events?month=${Number(month) + 1}`]).replace('<p>', `<h1>Month ${month}</h1><p>`)
    : pages[url];
  if (url === '/robots.txt') response.end('User-agent: *\nDisallow: /cart/');
  else if (reply?.location) response.writeHead(301, reply).end();
  else response.writeHead(reply ? 200 : 404, { 'content-type': 'text/html' }).end(reply);
});
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));

const storage = kept ?? mkdtempSync(join(tmpdir(), 'crawlmap-picture-'));
const today = Date.now();
let summary;
mock.timers.enable({ apis: ['Date'] });
for (let night = 1; night <= NIGHTS; night++) {
  mock.timers.setTime(today - (NIGHTS - night) * 86_400_000);
  pages = shop(night);
  summary = await crawl({
    url: `http://127.0.0.1:${server.address().port}/`,
    publicUrl: 'https://example.com/',
    storage,
  });
}
mock.timers.reset();
server.close();

const browser = await launch();
const tab = await browser.newPage({ viewport: { width: 1100, height: 1110 } });
await tab.goto(pathToFileURL(summary.report).href);
await tab.screenshot({ path: file });
await browser.close();
if (!kept) rmSync(storage, { recursive: true });
