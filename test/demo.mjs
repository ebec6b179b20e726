// Serves a small old-fashioned site on loopback, crawls it, and shows what came out.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';

const BIN = fileURLToPath(new URL('../dist/cli/bin.js', import.meta.url));
const STORAGE = fileURLToPath(new URL('../storage/demo', import.meta.url));

const page = (title, body, head = '') =>
  `<html><head><title>${title}</title>${head}</head><body><h1>${title}</h1>${body}</body></html>`;

const HOME = page(
  'The Allotment Society',
  `<a href="about.htm?PHPSESSID=4f2a">About us</a> <a href="index.html">Home</a> <a href="calendar?year=2027&month=1">Calendar</a>
   <a href="javascript:window.open('plots.htm')">Plots</a> <a href="seeds.htm">Seeds</a> <a href="members/">Members</a> <a href="logout.php">Log out</a>`,
  '<link rel="alternate" type="application/rss+xml" href="news.rss">',
);

const FILES = {
  '/': HOME,
  '/index.html': HOME,
  '/robots.txt': 'User-agent: *\nDisallow: /members/\n',
  '/about.htm': page('About us', 'We have dug here since the railway closed.'),
  '/plots.htm': page('Plots', 'Two plots by the gate are free.'),
  '/news/frost.htm': page('Frost', 'Only the feed links to this story.'),
  '/news.rss':
    '<rss version="0.91"><channel><item><link>/news/frost.htm</link><pubDate>Mon, 07 Dec 2026 08:00:00 GMT</pubDate></item></channel></rss>',
};

/** It has a next month for ever. */
function calendar(query) {
  const [year, month] = [Number(query.get('year')), Number(query.get('month'))];
  return page(
    `Calendar ${month}/${year}`,
    `<a href="?year=${year + Math.floor(month / 12)}&month=${(month % 12) + 1}">Next</a>`,
  );
}

const server = createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://localhost');
  const body = pathname === '/calendar' ? calendar(searchParams) : FILES[pathname];
  response.writeHead(body ? 200 : 404, { 'content-type': 'text/html' }).end(body);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const site = `http://127.0.0.1:${server.address().port}/`;

async function crawlmap(...args) {
  console.log(`\n$ crawlmap ${args.join(' ')}`);
  const child = spawn(process.execPath, [BIN, ...args, '--storage', `${STORAGE}/state`], {
    stdio: 'inherit',
    env: { ...process.env, no_proxy: '*' },
  });
  const [code] = await once(child, 'exit');
  process.exitCode ||= code;
}

rmSync(STORAGE, { recursive: true, force: true });
await crawlmap(site, '--out', `${STORAGE}/public`);
server.close();
console.log(`\n$ cat urllist.txt\n${readFileSync(`${STORAGE}/public/urllist.txt`, 'utf8').trimEnd()}`);
await crawlmap('why', `${site}index.html`);
