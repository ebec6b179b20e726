import { expect, test } from 'vitest';
import { each, flat, paths, redirect } from '../support/nights.js';
import { project } from '../support/run.js';
import { html, serve } from '../support/server.js';

const LIST = paths(12);
const setting = (cookie, body) => ({ body, headers: { 'set-cookie': `${cookie}; Path=/` } });
const has = ({ headers }, cookie) => headers.cookie?.includes(cookie);

test('a site that needs no cookie is sent none', async () => {
  const site = await serve({
    ...each(LIST, (path) => setting('skin=dark', html(path))),
    '/': setting('s=1', html('/', LIST)),
  });
  expect((await project().crawl(site)).listed).toBe(13);
  expect(site.log.filter(({ headers }) => headers.cookie)).toEqual([]);
});

test.each(
  Object.entries({
    403: { status: 403 },
    500: { status: 500 },
    'a redirect to the homepage': redirect('/', 302),
    'a notice': html('Your session has expired'),
  }),
)('pages that answer %s without the session get that cookie alone', async (_, refusal) => {
  const page = ({ pathname }, request) => {
    return has(request, 'session=1') ? html(pathname + has(request, 'lang=de')) : refusal;
  };
  const site = await serve({
    '/': setting('session=1', html('/', ['/de'])),
    '/de': setting('lang=de', html('de', LIST)),
    ...each(LIST, () => page),
  });
  const { crawl, listed } = project();
  await crawl(site, { concurrency: 1 });
  expect(listed()).toEqual(['/', '/de', ...LIST]);
  expect(site.log.findLast(({ path, headers }) => path === LIST.at(-1) && headers.cookie).headers.cookie).toBe(
    'session=1',
  );
});

test("a page that needs the homepage's cookie is public all the same", async () => {
  const site = await serve({
    '/': setting('session=1', html('/', ['/a'])),
    '/a': (_, request) => (has(request, 'session=1') ? [] : redirect('/', 302)),
  });
  expect((await project().crawl(site, { header: ['X-Member: 1'] })).listed).toBe(2);
});

test('a redirect that only a preference would lift stands', async () => {
  const site = await serve({
    '/': ['/german'],
    '/german': setting('lang=de', html('german', ['/about'])),
    '/about': (_, request) => (has(request, 'lang=de') ? [] : redirect('/en/about', 302)),
    '/en/about': [],
  });
  const { crawl, listed } = project();
  await crawl(site);
  expect(listed()).toEqual(['/', '/en/about', '/german']);
});

test('a site that is closed without a cookie is not asked twice for every page', async () => {
  const pages = flat(paths(150));
  const answer = ({ pathname }, request) =>
    has(request, 'ok=1')
      ? pages[pathname]
      : { status: 302, headers: { location: pathname, 'set-cookie': 'ok=1; Path=/' } };
  const site = await serve({ '*': answer });
  expect((await project().crawl(site)).listed).toBe(151);
  expect(site.log.length).toBeLessThan(220);
});

test('pages that are closed to all are not asked again with cookies', async () => {
  const closed = paths(40, '/club/');
  const site = await serve({ '/': setting('s=1', html('/', closed)), ...each(closed, () => ({ status: 401 })) });
  await project().crawl(site, { concurrency: 1 });
  expect(site.log.filter(({ headers }) => headers.cookie).length).toBeLessThan(10);
});
