import { describe, expect, test } from 'vitest';
import { crawled, dice, framed, leaves, link, steady } from '../support/legacy.js';
import { anchors, times, words } from '../support/server.js';

describe('what is long but real is listed whole', () => {
  const record = (name, links = []) =>
    framed(`<h1>Teil ${name}</h1><p>Preis: ${name.length},50</p><p>${anchors(links)}</p>`);
  const table = (entries) => ({ '/': [entries[0][0]], ...Object.fromEntries(entries) });
  const chain = (paths) =>
    paths.map((path, i) => [path, record(path.match(/\d+/g).join('-'), [paths[i - 1], paths[i + 1]].filter(Boolean))]);
  const day = (i) => new Date(Date.UTC(2019, 0, 1 + i)).toISOString().slice(0, 10);

  test.each([
    ['ids', (i) => `/teil.php?nr=${i + 1}`],
    ['falling ids', (i) => `/teil/${400 - i}`],
    ['ids that look like years', (i) => `/teil.php?gruppe=3&nr=${1800 + i}`],
    ['three parameters', (i) => `/index.php?option=katalog&view=teil&id=${i}`],
    ['many numbers', (i) => `/v2/1/4/teil-${Math.floor(i / 20)}-${i % 20}.html`],
  ])('a chain of %s', async (_, at) => {
    const paths = times(400, at);
    (await crawled(table(chain(paths)), 450)).lists('/', paths);
  });

  test('a chain of days, with one reading each', async () => {
    const paths = times(400, (i) => `/wetter/${day(i).replaceAll('-', '/')}`);
    const sheet = (path, i) => [
      path,
      framed(`<h1>${day(i)}</h1><p>${i % 17} mm</p>${anchors(paths.slice(i + 1, i + 2))}`),
    ];
    (await crawled(table(paths.map(sheet)), 450)).lists('/', paths);
  });

  test('a chain that shows its last record for ever', async () => {
    const answer = ({ pathname, searchParams }) => {
      const number = Number(searchParams.get('nr'));
      return pathname === '/teil' ? record(String(Math.min(number, 300)), [`/teil?nr=${number + 1}`]) : undefined;
    };
    const night = await steady({ '/': ['/teil?nr=1'], '*': answer }, 1_100);
    night.includes(times(300, (i) => `/teil?nr=${i + 1}`));
    expect(night.listed.length).toBeLessThan(305);
  });

  test('a paged list of numbers, on a server that has an error page for every other address', async () => {
    const [lists, items] = [times(120, (i) => `/liste-${i}.htm`), times(360, (i) => `/t${i}.htm`)];
    const entries = [
      ...lists.map((path, i) => [
        path,
        record(`${i}.0`, [...items.slice(i * 3, i * 3 + 3), ...lists.slice(i + 1, i + 2)]),
      ]),
      ...items.map((path, i) => [path, record(String(i))]),
    ];
    (await steady({ ...table(entries), '*': (url) => framed(`<h1>${url.pathname} fehlt</h1>`) }, 520)).lists(
      '/',
      lists,
      items,
    );
  });

  test('days with readings, on a server that shows any day', async () => {
    const at = (time) => `/wetter?tag=${new Date(time).toISOString().slice(0, 10)}`;
    const paths = times(300, (i) => `/wetter?tag=${day(i)}`);
    const answer = ({ searchParams }, { url }) => {
      const time = Date.parse(searchParams.get('tag'));
      if (Number.isNaN(time)) return undefined;
      const readings = paths.includes(url) ? `<p>Regen: ${paths.indexOf(url) % 17} mm</p>` : '<p>Keine Daten</p>';
      return framed(`<h1>${searchParams.get('tag')}</h1>${readings}${anchors([at(time - 864e5), at(time + 864e5)])}`);
    };
    (await steady({ '/': [paths[150]], '*': answer }, 500)).includes(paths);
  });

  test.each([
    ['the path', (...numbers) => `/band/${numbers.join('/')}`],
    ['the query', (...numbers) => `/band?${numbers.map((number, i) => `${'bkv'[i]}=${number}`).join('&')}`],
  ])('volumes, chapters and verses in %s', async (_, at) => {
    const node = (...numbers) => {
      const children = times([20, 20, 2, 0][numbers.length], (i) => [...numbers, i + 1]);
      const own = [
        numbers.length ? at(...numbers) : '/inhalt',
        record(
          numbers.join('.'),
          children.map((child) => at(...child)),
        ),
      ];
      return [own, ...children.flatMap((child) => node(...child))];
    };
    const entries = node();
    (await crawled(table(entries), 1300)).lists(
      '/',
      entries.map(([path]) => path),
    );
  });

  test('a dictionary with short entries under three parameters', async () => {
    const at = (i) => `/w.php?von=de&nach=nl&wort=${words(i).replaceAll(' ', '').slice(0, 9)}`;
    const entries = times(400, (i) => [
      at(i),
      framed(`<h1>${words(i).slice(0, 20)}</h1>${anchors([at((i + 1) % 400)])}`),
    ]);
    (await crawled(table(entries), 450)).lists(
      '/',
      entries.map(([path]) => path),
    );
  });

  test('more untitled permalinks than the budget for junk, under an index that shows them whole', async () => {
    const paths = times(1_200, (i) => `/?p=${i + 1}`);
    const entry = (path) => `<div>${words(path)}</div>`;
    const home = framed(paths.map((path) => `${entry(path)}<p>${link(path, 'Permalink')}</p>`).join(''));
    const pages = Object.fromEntries(paths.map((path) => [path, framed(entry(path))]));
    (await crawled({ '/': home, ...pages }, 1_300)).lists('/', paths);
  });

  test('an archive with a long gap', async () => {
    const roll = dice(7);
    const posts = times(200, (i) => (i > 40 && i < 120 ? [] : times(roll(2), () => `/beitrag/${i}`)));
    const at = (i) => `/archiv/${2005 + Math.floor(i / 12)}/${(i % 12) + 1}`;
    const entries = posts.map((own, i) => [
      at(i),
      framed(`<h1>${at(i)}</h1>${anchors([...own, at(Math.min(i + 1, 199))])}`),
    ]);
    (await crawled({ ...table(entries), ...leaves(posts.flat()) }, 400)).includes(posts.flat());
  });
});
