import { describe, expect, test } from 'vitest';
import { each, flat, nightly, paths, redirect, warningsOf } from '../support/nights.js';
import { project } from '../support/run.js';
import { html, serve, words } from '../support/server.js';

import '../support/short-waits.js';

const LIST = paths(40);
const ALL = ['/', ...LIST];
const WALLS = {
  403: () => ({ status: 403 }),
  404: () => undefined,
  202: () => ({ status: 202, body: '<script src=/check.js></script>' }),
  'an empty reply': () => '',
  'a captcha': () => `<title>One moment</title><p>Request ${Math.random()}`,
  'a captcha that quotes the address': (url) => `<title>One moment</title><p>${words(url.href)}`,
  'a redirect': (url) =>
    url.pathname === '/check' ? '<title>Check</title>Wait' : redirect(`/check?to=${url.pathname}`, 302),
};

/** A site that answers `state.allowed` requests, then `state.lasts` with the wall, and then all again. */
function walled(wall, state, pages = flat(LIST)) {
  const isOpen = ({ pathname }) => pathname !== '/check' && (state.allowed-- > 0 || state.lasts-- <= 0);
  return { '*': (url) => (isOpen(url) ? pages[url.pathname] : wall(url)) };
}

describe.each(Object.entries(WALLS))('a wall of %s', (_, wall) => {
  test('is named, and a few nights reach every page', async () => {
    const state = { allowed: 25, lasts: Number.POSITIVE_INFINITY };
    const run = await nightly(walled(wall, state));
    expect((await run.crawl()).warnings).toEqual([expect.stringContaining('A wall')]);
    expect(run.site.log.length).toBeLessThan(55);
    expect(ALL).toEqual(expect.arrayContaining(run.listed()));
    for (let night = 0; night < 4; night++) {
      state.allowed = 25;
      expect(await run.night()).toMatchObject({ outcome: 'published', failing: 0 });
    }
    expect(run.listed()).toEqual(ALL);
  });

  test('that lifts costs no page', async () => {
    const run = await nightly(walled(wall, { allowed: 30, lasts: 8 }), { concurrency: 1 });
    expect((await run.crawl()).warnings).toEqual([]);
    expect(run.listed()).toEqual(ALL);
  });
});

test('a ban that hits only the last page is one', async () => {
  const run = await nightly(flat(LIST), { concurrency: 1 });
  await run.crawl();
  const pages = flat(LIST);
  run.site.pages = { '*': ({ pathname }) => (run.site.hits(/^\/p\d/) < LIST.length ? pages[pathname] : undefined) };
  expect(warningsOf(await run.night())).toEqual([expect.stringContaining('A wall')]);
  expect(run.listed()).toEqual(ALL);
});

test('a firewall that refuses what comes too fast loses no page', async () => {
  let last = 0;
  const pages = flat(LIST);
  const answer = ({ pathname }) => {
    if (LIST.includes(pathname) && performance.now() - last < 10) return { status: 403 };
    last = performance.now();
    return pages[pathname];
  };
  const { crawl, listed } = project();
  await crawl(await serve({ '*': answer }));
  expect(listed()).toEqual(ALL);
});

test('a site that goes down in each crawl has a wall, and is published bit by bit', async () => {
  const state = { allowed: 25, lasts: Number.POSITIVE_INFINITY };
  const run = await nightly(walled(() => ({ status: 500 }), state));
  await expect(run.crawl()).rejects.toThrow(/went down/);
  state.allowed = 25;
  expect(await run.night()).toMatchObject({ failing: 0, warnings: [expect.stringContaining('taken for a wall')] });
  state.allowed = 25;
  await run.night();
  expect(run.listed()).toEqual(ALL);
});

test('a closed section is no wall', async () => {
  const closed = paths(30, '/club/');
  const site = await serve({ ...flat(LIST), '/': [...LIST, ...closed], ...each(closed, () => ({ status: 403 })) });
  expect(await project().crawl(site)).toMatchObject({ listed: 41, leftOut: { 403: 30 }, warnings: [] });
  expect(site.log.length).toBeLessThan(85);
});

test('a site whose pages have one title shows its captcha by the text', async () => {
  const page = (text) => `<title>Club</title><p>${text}`;
  const pages = { ...each(LIST, (path) => page(words(path))), '/': html('home', LIST) };
  const site = await serve(walled(() => page('Are you a person?'), { allowed: 25, lasts: 999 }, pages));
  const summary = await project().crawl(site);
  expect(summary.warnings).toEqual([expect.stringContaining('A wall')]);
  expect(Object.keys(summary.leftOut)).toEqual(['not reached']);
  expect(summary.listed).toBeGreaterThan(15);
});

describe('a form before the whole site', () => {
  const form = html('age', '<form method=post><button>I am 18</button></form>');

  test('that visitors are redirected to is not published', async () => {
    const site = await serve({
      '*': (url) => (url.pathname === '/age' ? form : redirect(`/age?next=${url.pathname}`, 302)),
    });
    await expect(project().crawl(site)).rejects.toThrow(/redirects to a form.*--header/);
  });

  test('that stands in its place is named', async () => {
    expect((await project().crawl(await serve({ '*': form }))).warnings.join()).toMatch(/little more than a form/);
  });
});

test('a homepage whose links are all refused is named', async () => {
  const { warnings } = await project().crawl(await serve({ '/': LIST, '*': { status: 403 } }));
  expect(warnings).toEqual([expect.stringContaining('403: 40')]);
});

describe('Retry-After', () => {
  const later = (status) => ({ status, headers: { 'retry-after': '0.05' } });

  test('from a closed section stops being waited for', async () => {
    const closed = paths(60, '/forum/');
    const site = await serve({ ...flat(LIST), '/': [...closed, ...LIST], ...each(closed, () => later(503)) });
    expect((await project().crawl(site)).listed).toBe(41);
    expect(site.hits(/forum/)).toBeLessThan(110);
  });

  test('from a rate limit is waited for every time', async () => {
    const pages = flat(LIST);
    let [left, closedUntil, early] = [4, 0, 0];
    const answer = ({ pathname }) => {
      if (performance.now() < closedUntil) early++;
      else if (left-- > 0) return pages[pathname];
      [left, closedUntil] = [4, performance.now() + 45];
      return later(429);
    };
    expect((await project().crawl(await serve({ '*': answer }), { concurrency: 1 })).listed).toBe(41);
    expect(early).toBe(0);
  });

  test('that asks for too short a wait loses no page', async () => {
    const pages = flat(LIST);
    let last = 0;
    const answer = ({ pathname }) => {
      if (performance.now() - last < 40) return { status: 503, headers: { 'retry-after': '0.001' } };
      if (LIST.includes(pathname)) last = performance.now();
      return pages[pathname];
    };
    expect((await project().crawl(await serve({ '*': answer }))).listed).toBe(41);
  });

  test('that the whole site keeps sending is a wall', async () => {
    const site = await serve(walled(() => later(503), { allowed: 20, lasts: 999 }));
    expect((await project().crawl(site)).warnings).toEqual([expect.stringMatching(/A wall.*503/)]);
  });
});
