import { createHash } from 'node:crypto';
import http from 'node:http';
import { onTestFinished } from 'vitest';

/** Sixty letters-only words that depend on the seed alone. */
export function words(seed) {
  const letters = [...createHash('shake256', { outputLength: 300 }).update(String(seed)).digest()];
  return letters.map((byte, i) => (i % 5 === 4 ? ' ' : String.fromCharCode(97 + (byte % 26)))).join('');
}

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
export const anchors = (hrefs) => hrefs.map((href) => `<a href="${href.replaceAll('&', '&amp;')}">go</a>`).join(' ');

/** A page whose text belongs to `seed`. `body` is markup, or a list of hrefs. */
export function html(seed, body = '', head = '') {
  const markup = Array.isArray(body) ? anchors(body) : body;
  const text = words(seed);
  return `<!doctype html><html><head><title>${text.slice(0, 14)}</title>${head}</head><body><p>${text}</p>${markup}</body></html>`;
}

/**
 * Serves `pages` on loopback until the test ends. A key is a path with its query, or `*` for any other but robots.txt.
 * A value is a list of hrefs (a page of its own with these links), a whole HTML document, `{ status, headers, body }`,
 * or a function of `(url, request, response)` that returns one of these, nothing for 404, or `null` if it answered.
 */
export async function serve(pages, { etags = false, host = '127.0.0.1', createServer = http.createServer } = {}) {
  const site = { pages, log: [] };
  const server = createServer(async (request, response) => {
    const entry = { path: request.url, headers: request.headers };
    site.log.push(entry);
    let page = site.pages[request.url] ?? (request.url === '/robots.txt' ? undefined : site.pages['*']);
    if (typeof page === 'function') page = await page(new URL(site.origin + request.url), request, response);
    if (page === null) return;
    if (Array.isArray(page)) page = html(request.url, page);
    const reply = typeof page === 'string' ? { body: page } : (page ?? { status: 404, body: 'No such page' });
    const headers = { 'content-type': 'text/html; charset=utf-8', ...reply.headers };
    entry.status = reply.status ?? 200;
    if (etags && entry.status === 200) {
      headers.etag = `"${createHash('md5').update(reply.body).digest('hex')}"`;
      if (request.headers['if-none-match'] === headers.etag) entry.status = 304;
    }
    response.writeHead(entry.status, headers).end(entry.status === 304 ? undefined : reply.body);
  });
  await new Promise((resolve) => server.listen(0, host, resolve));
  site.origin = `${server.setSecureContext ? 'https' : 'http'}://${host}:${server.address().port}`;
  site.url = (path = '/') => site.origin + path;
  site.hits = (pattern) => site.log.filter(({ path }) => pattern.test(path)).length;
  site.close = () => server.close().closeAllConnections();
  onTestFinished(site.close);
  return site;
}
