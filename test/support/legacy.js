import { expect } from 'vitest';
import { project } from './run.js';
import { serve } from './server.js';

export const leaves = (paths) => Object.fromEntries(paths.map((path) => [path, []]));
export const redirect = (location, status = 302) => ({ status, headers: { location } });
export const list = (items) => `<ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>`;
export const link = (href, text) => `<a href="${href.replaceAll('&', '&amp;')}">${text}</a>`;

/** A page with nothing but the site's menu and `body`. */
export const framed = (body, title = 'Verein') =>
  `<html><head><title>${title}</title></head><body><div><a href="/">Start</a></div>${body}<div>Alle Rechte vorbehalten</div></body></html>`;

/** Numbers below `limit` that depend on the seed alone. */
export function dice(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/**
 * Serves `pages` and gives a function that crawls them once more each time that it is called. A night that takes more
 * than `budget` requests fails there and then, so an endless crawl does not wait for the test's timeout.
 */
export async function nights(pages, budget, serverOptions) {
  const work = project();
  let overrun;
  const answer = (url, request, response) => {
    if (site.log.length > budget) overrun.abort(new Error(`over ${budget} requests, the last for ${request.url}`));
    const page = pages[request.url] ?? pages['*'];
    return typeof page === 'function' ? page(url, request, response) : page;
  };
  const site = await serve({ '*': answer }, serverOptions);
  return async (options) => {
    overrun = new AbortController();
    site.log.length = 0;
    const summary = await work.crawl(site, { signal: overrun.signal, ...options });
    const listed = work.listed();
    const isListed = new Set(listed);
    if (process.env.SHOW_REQUESTS) console.log(`${site.log.length} requests, ${listed.length} listed`);
    expect(summary.held).toBeNull();
    return {
      summary,
      listed,
      hits: site.hits,
      lists: (...paths) => expect(listed).toEqual([...new Set(paths.flat())].sort()),
      includes: (...paths) => expect(paths.flat().filter((path) => !isListed.has(path))).toEqual([]),
    };
  };
}

/** One night. */
export const crawled = async (pages, budget, options) => (await nights(pages, budget))(options);

/** Three nights of an unchanged site, which must all list the same. Gives the first. */
export async function steady(pages, budget, serverOptions) {
  const night = await nights(pages, budget, serverOptions);
  const first = await night();
  (await night()).lists(first.listed);
  (await night()).lists(first.listed);
  return first;
}
