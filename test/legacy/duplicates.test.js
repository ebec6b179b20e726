import { describe, expect, test } from 'vitest';
import { crawled, framed, leaves, link, list, nights, redirect, steady } from '../support/legacy.js';
import { anchors, html, times, words } from '../support/server.js';

let visitors = 1000;
const EXTRAS = {
  nothing: () => '',
  'a counter': () => `<p>Besucher ${visitors++}</p>`,
  'hidden state': (url) =>
    `<form action="${url}"><input type=hidden name=zustand value=${words(visitors++).slice(0, 4)}></form>`,
  'a link to itself': (url) => `<p>${link(`${url}#oben`, 'Nach oben')}</p>`,
};

describe.each(Object.keys(EXTRAS))('one page under many names, with %s', (extra) => {
  test.each([
    ['index files', ['/a/', '/a/index.php', '/a/default.asp', '/a/accueil.htm']],
    ['case', ['/Info.asp', '/info.ASP', '/info.asp']],
    ['a last slash', ['/a', '/a/']],
    ['parameters that change nothing', ['/a', '/a?von=menu', '/a?von=fuss&x=1']],
    ['the order of parameters', ['/a?x=1&y=2', '/a?y=2&x=1']],
  ])('%s', async (_, names) => {
    const page = (_url, { url }) => html('one', `${EXTRAS[extra](url)}<p>${anchors(['/', '/b'])}</p>`);
    const pages = { '/': names.toReversed(), '/b': [], ...Object.fromEntries(names.map((name) => [name, page])) };
    (await steady(pages, 40)).lists('/', '/b', names[0]);
  });
});

describe('pages that are alike but not the same', () => {
  test.each([
    ['a number', (i) => `<p>Preis ${i}</p>`],
    ['a number beside a counter', (i) => `<p>Preis ${i}</p>${EXTRAS['a counter']()}`],
    ['a number in the line of a counter', (i) => `<p>Teil ${i}, Abruf ${visitors++}</p>`],
    ['a picture', (i) => `<img src="/bild${i}.jpg">`],
    ['a download', (i) => link(`/datei-${i}.zip`, 'Laden')],
  ])('in %s', async (_, own) => {
    const paths = times(6, (i) => `/teil?nr=${i}`);
    const pages = Object.fromEntries(paths.map((path, i) => [path, () => html('one', own(i))]));
    (await steady({ '/': paths, ...pages }, 40)).lists('/', paths);
  });

  test('in the numbers that a word in the address picks', async () => {
    const paths = ['/preis', '/preis?in=chf', '/preis?in=usd'];
    const pages = paths.map((path, i) => [path, () => html('one', `<p>Preis ${i}</p>${EXTRAS['a counter']()}`)]);
    (await steady({ '/': paths, ...Object.fromEntries(pages) }, 40)).lists('/', paths);
  });

  test('parallel folders with the same front page', async () => {
    const front = html('front', ['text.htm']);
    const real = ['/v1/text.htm', '/v2/text.htm'];
    (await crawled({ '/': ['/v1/', '/v2/'], '/v1/': front, '/v2/': front, ...leaves(real) }, 40)).lists(
      '/',
      '/v1/',
      real,
    );
  });
});

describe('print views', () => {
  const menu = list(['Start', 'Verein', 'Termine', 'Kontakt'].map((name) => link('/', name)));
  test.each([
    ['a parameter', (i) => `/text.php?id=${i}&druck=1`],
    ['a script', (i) => `/druck.php?id=${i}`],
    ['a folder', (i) => `/d/${i}`],
  ])('under %s', async (_, view) => {
    const articles = times(8, (i) => `/text.php?id=${i}`);
    const pages = articles.flatMap((path, i) => [
      [path, html(i, `${menu}<p>${link(view(i), 'Drucken')}</p>`)],
      [view(i), html(i, `<p>${link(path, 'Zurück')}</p>`)],
    ]);
    (await steady({ '/': html('home', menu + anchors(articles)), ...Object.fromEntries(pages) }, 40)).lists(
      '/',
      articles,
    );
  });
});

test('a print view that is the text alone, and one that passes its parameter on', async () => {
  const pages = {
    '/': ['/a', '/b', '/b?druck=1'],
    '/a': html('a', ['/', '/a?druck=1']),
    '/a?druck=1': html('a'),
    '/b': html('b', ['/a']),
    '/b?druck=1': html('b', ['/a?druck=1']),
  };
  (await steady(pages, 40)).lists('/', '/a', '/b');
});

describe('sort orders', () => {
  const files = times(6, (i) => `/dateien/${'fbdace'[i]}.htm`);
  const ORDERS = {
    N: (rows) => rows.toSorted(),
    M: (rows) => rows,
    S: (rows) => [...rows.slice(2), ...rows.slice(0, 2)],
  };

  test('of a folder listing', async () => {
    const answer = ({ pathname, search }) => {
      if (pathname !== '/dateien/') return undefined;
      const [, column = 'N', way = 'A'] = /C=([NMS]);O=(.)/.exec(search) ?? [];
      const heads = Object.keys(ORDERS).map((name) =>
        link(`?C=${name};O=${name === column && way === 'A' ? 'D' : 'A'}`, name),
      );
      const rows = ORDERS[column](files).map((path) => link(path, path));
      return framed(list(heads) + list(way === 'A' ? rows : rows.toReversed()));
    };
    (await steady({ '/': ['/dateien/'], ...leaves(files), '*': answer }, 40)).lists('/', '/dateien/', files);
  });

  test('of a table with one row, where the chosen column is no link', async () => {
    const columns = ['name', 'alter', 'ort'];
    const answer = ({ pathname, searchParams }) => {
      const heads = columns.map((name) =>
        name === (searchParams.get('o') ?? 'name') ? name : link(`/t?o=${name}`, name),
      );
      return pathname === '/t' ? framed(list([...heads, 'Eine Zeile'])) : undefined;
    };
    (await steady({ '/': ['/t'], '*': answer }, 40)).lists('/', '/t');
  });

  test('rankings of different years are no sort orders', async () => {
    const paths = ['/tabelle', '/tabelle?jahr=2001', '/tabelle?jahr=2002'];
    const pages = Object.values(ORDERS).map((order, i) => [
      paths[i],
      framed(`<h1>${2000 + i}</h1>${list(order(files))}${anchors(paths.toSpliced(i, 1))}`),
    ]);
    (await crawled({ '/': paths, ...Object.fromEntries(pages) }, 40)).lists('/', paths);
  });
});

test('the name that is published stays when a shorter one turns up', async () => {
  const pages = { '/': ['/a/index.htm'], '/a/index.htm': html('a'), '/a/': html('a') };
  const night = await nights(pages, 40);
  await night();
  pages['/'] = ['/a/', '/a/index.htm'];
  (await night()).lists('/', '/a/index.htm');
});

describe('canonicals', () => {
  const naming = (href, seed, links = []) => html(seed, links, `<link rel="canonical" href="${href}">`);

  test('a chain, a redirect on the way, and a target that nothing links', async () => {
    const pages = {
      '/': ['/a'],
      '/a': naming('/b', 'a'),
      '/b': naming('/alt', 'b'),
      '/alt': redirect('/c', 301),
      '/c': [],
    };
    (await steady(pages, 40)).lists('/', '/c');
  });

  test.each([
    ['dead', undefined],
    ['noindex', html('b', '', '<meta name=robots content=noindex>')],
  ])('a target that is %s is ignored, with a warning', async (_, target) => {
    const night = await steady({ '/': ['/a'], '/a': naming('/b', 'a'), '/b': target }, 40);
    night.lists('/', '/a');
    expect(night.summary.warnings.join()).toContain('canonical');
  });

  test('the canonical name stays although a copy is shorter', async () => {
    const pages = { '/': ['/a', '/b'], '/a': html('a'), '/b': naming('/lang', 'a'), '/lang': naming('/lang', 'a') };
    (await steady(pages, 40)).lists('/', '/lang');
  });

  test.each([
    ['texts', (i) => naming('/', i)],
    ['numbers', (i) => naming('/', 'home', `<p>Teil ${i}</p>`)],
  ])('a template names the homepage on pages that differ in %s', async (_, page) => {
    const paths = times(5, (i) => `/t${i}`);
    const pages = Object.fromEntries(paths.map((path, i) => [path, page(i)]));
    (await steady({ '/': naming('/', 'home', paths), ...pages }, 40)).lists('/', paths);
  });

  test('a template names the homepage under its index file', async () => {
    const paths = times(5, (i) => `/t${i}`);
    const home = html('home', paths);
    const pages = Object.fromEntries(paths.map((path) => [path, naming('/index.php', path)]));
    (await steady({ '/': home, '/index.php': home, ...pages }, 40)).lists('/', paths);
  });
});
