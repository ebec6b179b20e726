// A small site for the checks of services, whose pages a check can change or hold back.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { dice, times, words } from '../../bench/sites/text.mjs';

export async function until(what, condition) {
  for (const deadline = Date.now() + 90_000; !(await condition()); await sleep(50))
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}`);
}

/** Has `site.pages` pages beside the homepage. After `hold`, the first of them waits for the function that it gives. */
export async function smallSite(pages) {
  const site = { pages, waiting: 0, unchanged: 0 };
  let gate;
  site.paths = () => ['/', ...times(site.pages, (i) => `/page-${100 + i}`)];
  site.hold = () => {
    let open;
    gate = new Promise((resolve) => {
      open = resolve;
    });
    site.waiting = 0;
    return open;
  };
  const server = createServer(async ({ url, headers }, response) => {
    const paths = site.paths();
    const number = paths.indexOf(url);
    if (number < 0) return response.writeHead(404).end();
    if (number === 1 && gate) {
      site.waiting++;
      await gate;
    }
    const etag = `"${number || -paths.length}"`;
    if (headers['if-none-match'] === etag && ++site.unchanged) return response.writeHead(304, { etag }).end();
    const links = number === 0 ? paths.map((path) => `<a href="${path}">${path}</a>`).join(' ') : '';
    const page = `<title>${url}</title><p>${words(dice(number), 60)}</p>${links}`;
    response.writeHead(200, { etag, 'content-type': 'text/html' }).end(page);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  site.url = `http://127.0.0.1:${server.address().port}/`;
  site.list = () =>
    site
      .paths()
      .map((path) => `${new URL(path, site.url)}\n`)
      .join('');
  return site;
}
