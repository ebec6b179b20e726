import { describe, expect, test } from 'vitest';
import { crawled, framed, leaves, link, list, steady } from '../support/legacy.js';
import { anchors, html, times, words } from '../support/server.js';
import { bottomless, siteOf } from '../support/traps.js';

describe('ever longer addresses', () => {
  let visitors = 1000;
  const crumbs = (path) => path.split('/').filter(Boolean);
  const EXTRAS = {
    nothing: () => '',
    'a counter': () => `<p>Besucher ${visitors++}</p>`,
    'a clock': () => `<p>${new Date().toISOString()}</p>`,
    'the address': (path) => `<p>Sie sind hier: ${path}</p>`,
    'the address in a long text': (path) => `<p>${words('here')} ${path}</p>`,
    breadcrumbs: (path) =>
      list(
        crumbs(path).map((name, i) =>
          link(
            `/${crumbs(path)
              .slice(0, i + 1)
              .join('/')}/`,
            name,
          ),
        ),
      ),
  };

  test.each(Object.keys(EXTRAS))('deeper paths with %s', async (name) => {
    const night = await steady(siteOf(bottomless('/laden', { extra: EXTRAS[name] })), 60);
    night.includes('/laden/');
    // Breadcrumbs are words of its own on each level.
    expect(night.listed).toHaveLength(name === 'breadcrumbs' ? 4 : 2);
  });

  test.each(['nothing', 'a counter', 'the address'])('files in deeper folders with %s', async (name) => {
    const part = bottomless('/laden', { hrefs: ['a/b.htm', 'c/d/e.htm', 'f/'], extra: EXTRAS[name] });
    (await crawled(siteOf(part), 120)).lists('/', '/laden/');
  });

  test.each(['nothing', 'a counter', 'the address'])('longer queries with %s', async (name) => {
    const answer = ({ pathname, search, searchParams }) =>
      pathname === '/liste'
        ? html(
            searchParams.getAll('s').at(-1),
            `${EXTRAS[name](search)}<p>${anchors([2, 3].map((s) => `/liste${search}&s=${s}`))}</p>`,
          )
        : undefined;
    (await steady({ '/': ['/liste?s=1'], '*': answer }, 100)).lists(
      '/',
      '/liste?s=1',
      '/liste?s=1&s=2',
      '/liste?s=1&s=3',
    );
  });

  test('a language that is put before the path again and again', async () => {
    const answer = ({ pathname }) => {
      const [, language = 'de'] = /^\/(en|fr)\//.exec(pathname) ?? [];
      const body = `${EXTRAS['a counter']()}<p>${anchors([`/en${pathname}`, `/fr${pathname}`])}</p>`;
      return pathname.endsWith('/info') ? html(language, body) : undefined;
    };
    (await crawled({ '/': ['/info'], '*': answer }, 60)).lists('/', '/info', '/en/info', '/fr/info');
  });

  test('each address carries the one before it', async () => {
    const paths = ['/a', '/b', '/c'];
    const answer = ({ pathname }, { url }) =>
      paths.includes(pathname)
        ? html(
            pathname,
            paths.map((path) => `${path}?von=${encodeURIComponent(url)}`),
          )
        : undefined;
    (await steady({ '/': paths, '*': answer }, 100)).lists('/', paths);
  });

  test('a list whose page links add to the query, all in one block', async () => {
    const items = times(6, (i) => `/eintrag/${i}`);
    const answer = ({ pathname, search, searchParams }) => {
      const page = Number(searchParams.getAll('s').at(-1));
      const near = [page - 1, page, page + 1].filter((s) => s in items).map((s) => `/liste${search}&s=${s}`);
      return pathname === '/liste' && page in items ? framed(`<p>${anchors([items[page], ...near])}</p>`) : undefined;
    };
    const night = await crawled({ '/': ['/liste?s=0'], ...leaves(items), '*': answer }, 200);
    night.includes(items);
    expect(night.listed.length).toBeLessThan(20);
  });

  test.each([
    ['query', (path, n) => `${path}&x=${n}`, '/spur?x=0'],
    ['path', (path, n) => `${path}${n}/`, '/spur/0/'],
  ])('a %s that gains a new number with each step', async (_, grow, start) => {
    const answer = (_url, { url }) =>
      url.startsWith('/spur') ? html('spur', [grow(url, url.match(/\d+/g)?.length ?? 0)]) : undefined;
    const night = await crawled({ '/': [start], '*': answer }, 60);
    night.includes(start);
    expect(night.listed.length).toBeLessThan(6);
  });

  test('a new text on every level', async () => {
    const part = bottomless('/laden', { extra: (path) => `<p>${words(path)}</p>` });
    (await crawled(siteOf(part), 100)).includes(part.real);
  });

  test('a real tree with the same relative links on every level', async () => {
    const real = ['/b/', '/b/x/', '/b/y/', '/b/x/x/', '/b/x/y/', '/b/y/x/', '/b/y/y/'];
    const menu = `<p>${anchors(['x/', 'y/'])}</p>`;
    const answer = (_, { url }) =>
      framed(`<h1>${real.includes(url) ? words(url).slice(0, 20) : 'Nicht gefunden'}</h1>${menu}`);
    (await crawled({ '/': ['/b/'], '*': answer }, 100)).lists('/', real);
  });
});
