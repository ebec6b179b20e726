import { expect, test } from 'vitest';
import { crawled, framed, leaves, link, nights, redirect } from '../support/legacy.js';
import { each } from '../support/nights.js';
import { html, times, words } from '../support/server.js';

const name = (path) => words(path).slice(0, 24);

test.each([
  ['confirm', 'onclick="return confirm(\'Wirklich?\')"'],
  ['a question handed to any function', 'onclick="return frage(\'本当に削除しますか？\')"'],
  ["the page's own function that asks", 'onclick="return weg()"'],
  ['data-method', 'data-method=delete'],
  ['data-turbo-method', 'data-turbo-method="POST"'],
  ['data-confirm', 'data-confirm="Sicher"'],
  ['a token', 'data-csrf=abc'],
])('a link with %s is not requested on any night, nor is a probe of its kind', async (_, attribute) => {
  const entries = times(4, (i) => `<p>${words(i)} <a href="/gb.php?x=${i + 1}" ${attribute}>x</a>`).join('');
  const script = '<script>function weg() { return confirm("Sicher") }</script>';
  const night = await nights({ '/': ['/gb.php'], '/gb.php': html('gb', entries + script), '*': redirect('/') }, 20);
  for (const { hits, summary } of [await night(), await night()]) {
    expect(hits(/x=/)).toBe(0);
    expect(summary.leftOut.action).toBe(4);
  }
});

test.each(['onclick="zaehle(7)"', 'data-method=get', 'data-toggle=tab'])(
  'a link with %s is followed',
  async (attribute) => {
    (await crawled({ '/': html('/', `<a href="/a" ${attribute}>a</a>`), '/a': [] }, 20)).lists('/', '/a');
  },
);

test('a kind whose five tries only lead back is not requested further', async () => {
  const goods = times(30, (i) => `/ware/${i + 1}`);
  const pages = {
    '/': html('/', goods.map((path) => link(path, name(path))).join(' ')),
    ...each(goods, (path, i) => html(path, link(`/zettel.php?w=${i + 1}`, 'Auf den Zettel'))),
    '*': ({ pathname, searchParams }) =>
      pathname === '/zettel.php' ? redirect(`/ware/${searchParams.get('w')}`) : undefined,
  };
  const night = await nights(pages, 60);
  const first = await night();
  first.lists('/', goods);
  expect(first.hits(/zettel/)).toBe(5);
  expect((await night()).hits(/zettel/)).toBe(0);
});

test.each([
  ['names of their own', '/video.php?action=watch&id=', name, true],
  ['one label', '/thema.php?action=watch&id=', () => 'Beobachten', false],
  ['names, and a verb that only destroys', '/video.php?action=delete&id=', name, false],
])('links with %s', async (_, prefix, label, arePages) => {
  const paths = times(6, (i) => prefix + (i + 1));
  const night = await nights(
    { '/': html('/', paths.map((path) => link(path, label(path))).join(' ')), ...leaves(paths) },
    20,
  );
  for (const { lists, hits } of [await night(), await night()]) {
    lists('/', arePages ? paths : []);
    expect(hits(/action=/)).toBe(arePages ? 6 : 0);
  }
});

test('no made-up address is searched for, and one that the site links afterwards is not listed', async () => {
  const [seen, terms] = [new Set(), ['rot', 'blau', 'gelb'].map((term) => `/liste.php?was=${term}`)];
  const home = () =>
    html(
      '/',
      `<form action=/liste.php><input name=was></form>${[...terms, ...seen].map((path) => link(path, 'x')).join('')}`,
    );
  const night = await nights(
    {
      '/': home,
      ...leaves(terms),
      '*': (_, { url }) => (url.includes('.txt') || url.includes('.xml') ? undefined : seen.add(url) && html(url)),
    },
    20,
  );
  await night();
  expect([...seen].filter((path) => path.includes('was='))).toEqual([]);
  expect(seen.size).toBeGreaterThan(0);
  (await night()).lists('/', terms);
});

test.each([
  ['asks first', (href) => `<a href="${href}" onclick="return confirm('Sicher?')">Weg</a>`],
  ['is labelled as one', (href) => `<a href="${href}">Add to basket</a>`],
])('an action that %s stays one without its session id', async (_, control) => {
  const token = 'besuch=9f8e7d6c5b4a39281706f5e4d3c2b1a0';
  const shelves = times(400, (i) => `/laden.php?regal=${i + 1}`);
  const links = shelves.map((path) => link(`${path}&${token}`, words(path).slice(0, 20)));
  const controls = times(5, (i) => control(`/laden.php?ware=${i + 1}&amp;${token}`));
  const night = await crawled(
    {
      '/': framed([...links, ...controls].join('<br>')),
      '*': ({ searchParams }) =>
        searchParams.has('regal') ? framed(`<p>${words(searchParams.get('regal'))}</p>`) : undefined,
    },
    1_000,
  );
  night.lists('/', shelves);
  expect(night.hits(/ware=/)).toBe(0);
});
