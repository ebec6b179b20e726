import { describe, expect, test } from 'vitest';
import { crawled, dice, framed, leaves, link, list, nights, steady } from '../support/legacy.js';
import { anchors, html, times, words } from '../support/server.js';
import { bottomless, calendar, pagination, SHEETS, shop, siteOf } from '../support/traps.js';

describe('calendars', () => {
  test.each(Object.keys(SHEETS))('%s', async (kind) => {
    const part = calendar('/kalender', kind);
    const night = await crawled(siteOf(part), 500);
    night.includes(part.real);
    expect(night.summary.traps.map(({ pattern }) => pattern).join()).toContain('/kalender');
  });

  test.each(['month in the query', 'month by offset', 'month by name'])('%s, for three nights', async (kind) => {
    const part = calendar('/kalender', kind);
    (await steady(siteOf(part), 500)).includes(part.real);
  });

  test('one that ends after eighty years', async () => {
    const part = calendar('/kalender', 'month in the path', { reach: 960 });
    (await crawled(siteOf(part), 500)).includes(part.real);
  });

  test.each(['month in the query', 'month by offset', 'timestamp'])('%s, with a form for a new event', async (kind) => {
    const part = calendar('/kalender', kind, { extra: (_, address) => link(`/neuer-termin${address}`, 'Eintragen') });
    const form = {
      answer: (path) => (path.startsWith('/neuer') ? framed(`<h1>Termin ${path.match(/\d+/g)}</h1>`) : undefined),
    };
    (await steady(siteOf(part, { ...form, start: '/' }), 500)).includes(part.real);
  });

  test.each([
    ['the same script', '/kalender'],
    ['another script', '/tag.php'],
  ])('months that link their days in %s', async (_, script) => {
    const days = (_n, address) => anchors(times(28, (day) => `${script}${address}&tag=${day + 1}`));
    const part = calendar('/kalender', 'month in the query', { extra: days, events: [-4, 2, 9] });
    const answer = (path) => {
      const [, month, day] = /(\?.*)&tag=(\d+)$/.exec(path) ?? [];
      return day <= 28
        ? framed(`<h1>${path.match(/\d+/g).join('.')}</h1>${anchors([`/kalender${month}`])}`)
        : undefined;
    };
    (await steady(siteOf(part, { start: '/', answer }), 1000)).includes(part.real);
  });

  test('a new saying on every sheet', async () => {
    const part = calendar('/kalender', 'month in the query', { extra: (n) => `<p>${words(n)}</p>` });
    (await steady(siteOf(part), 500)).includes(part.real);
  });

  test('a small calendar beside every article', async () => {
    const articles = times(30, (i) => `/text${i}.php`);
    const answer = ({ pathname, searchParams }) => {
      const month = Number(searchParams.get('k') ?? 0);
      const sheet = `<p>Monat ${month}</p>${anchors([`${pathname}?k=${month - 1}`, `${pathname}?k=${month + 1}`])}`;
      return articles.includes(pathname) ? html(pathname, sheet) : undefined;
    };
    (await steady({ '/': articles, '*': answer }, 600)).includes(articles);
  });

  test('an event that is entered later is found', async () => {
    const pages = siteOf(calendar('/kalender', 'month in the query', { events: [] }));
    const night = await nights(pages, 500);
    await night();
    const part = calendar('/kalender', 'month in the query', { events: [30] });
    Object.assign(pages, siteOf(part));
    (await night()).includes(part.real);
  });

  test('allow overrules the cut', async () => {
    const part = calendar('/kalender', 'month in the path', { reach: 150 });
    expect((await crawled(siteOf(part), 500)).listed.length).toBeLessThan(100);
    expect((await crawled(siteOf(part), 500, { allow: ['/kalender'] })).listed).toHaveLength(305);
  });
});

describe('endless pagination', () => {
  const kinds = ['empty', 'last', 'first'].flatMap((beyond) => [
    [beyond, false],
    [beyond, true],
  ]);
  test.each(kinds)('%s page beyond the end, in the path: %s', async (beyond, inPath) => {
    const part = pagination('/liste', { pages: 8, beyond, inPath });
    const night = await steady(siteOf(part), 200);
    night.includes(part.real);
    expect(night.listed.length).toBeLessThanOrEqual(part.real.length + 4);
  });

  test.each(['empty', 'last', 'first'])('of a long list of numbers, then the %s page', async (beyond) => {
    const part = pagination('/liste', { pages: 150, beyond, numbersOnly: true });
    (await crawled(siteOf(part), 800)).includes(part.real);
  });

  test('with one of a few tips on every page', async () => {
    const part = pagination('/liste', { pages: 8, beyond: 'empty', extra: (page) => `<p>${words(page % 5)}</p>` });
    (await crawled(siteOf(part), 300)).includes(part.real);
  });

  test('with a new saying on every page', async () => {
    const part = pagination('/liste', {
      pages: 130,
      size: 1,
      beyond: 'empty',
      extra: (page) => `<p>${words(page)}</p>`,
    });
    (await crawled(siteOf(part), 500)).includes(part.real);
  });

  test('the list may grow into the pages that were cut', async () => {
    const options = { beyond: 'empty', numbersOnly: true, size: 1 };
    const pages = siteOf(pagination('/liste', { pages: 8, ...options }));
    const night = await nights(pages, 600);
    await night();
    const part = pagination('/liste', { pages: 140, ...options });
    Object.assign(pages, siteOf(part));
    (await night()).includes(part.real);
  });
});

describe('facets', () => {
  test.each([
    {},
    { numbers: true },
    { inPath: true },
    { inPath: true, numbers: true, sorted: true },
    { swaps: true, sorted: true },
    { swaps: true, sorted: true, numbers: true },
    { inline: true },
    { paged: true, numbers: true },
  ])('%j', async (options) => {
    const part = shop('/laden', options);
    (await crawled(siteOf(part), options.paged ? 3000 : 2000)).includes(part.real);
  });

  test('for three nights', async () => {
    const part = shop('/laden', { sorted: true });
    (await steady(siteOf(part), 2000, { etags: true })).includes(part.real);
  });
});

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
    (await steady(siteOf(bottomless('/laden', { extra: EXTRAS[name] })), 60)).lists('/', '/laden/');
  });

  test.each(['nothing', 'a counter', 'the address'])('files in deeper folders with %s', async (name) => {
    const part = bottomless('/laden', { hrefs: ['a/b.htm', 'c/d/e.htm', 'f/'], extra: EXTRAS[name] });
    (await crawled(siteOf(part), 60)).lists('/', '/laden/');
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

  test('a real tree with the same relative links on every level', async () => {
    const real = ['/b/', '/b/x/', '/b/y/', '/b/x/x/', '/b/x/y/', '/b/y/x/', '/b/y/y/'];
    const menu = `<p>${anchors(['x/', 'y/'])}</p>`;
    const answer = (_, { url }) =>
      framed(`<h1>${real.includes(url) ? words(url).slice(0, 20) : 'Nicht gefunden'}</h1>${menu}`);
    (await crawled({ '/': ['/b/'], '*': answer }, 100)).lists('/', real);
  });
});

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
    ['days', (i) => `/wetter/${day(i).replaceAll('-', '/')}`],
  ])('a chain of %s', async (_, at) => {
    const paths = times(400, at);
    (await crawled(table(chain(paths)), 450)).lists('/', paths);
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
