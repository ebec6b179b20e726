import { describe, expect, test } from 'vitest';
import { crawled, dice, framed, leaves, link, list, nights, redirect, steady } from '../support/legacy.js';
import { anchors, html, times, words } from '../support/server.js';

let visitors = 1000;
const roll = dice(3);
const ERRORS = {
  'a plain text': () => framed('<h1>Nicht gefunden</h1>'),
  'the address': (url) => framed(`<h1>Keine Seite unter ${url.pathname}</h1>`, url.pathname),
  'the whole URL in a long text': (url) => framed(`<p>${words('sorry')} ${url.href}</p>`),
  'the decoded name': (url) => framed(`<p>„${decodeURIComponent(url.pathname.split('/').pop())}“ fehlt</p>`),
  'the address in capitals': (url) => framed(`<h1>${url.pathname.toUpperCase()} fehlt</h1>`),
  'the words of the address': (url) =>
    framed(`<p>Suche nach ${decodeURIComponent(url.pathname).replace(/[/_.-]/g, ' ')}</p>`),
  'a link that reports the address': (url) => framed(`<h1>Fehlt</h1>${link(`/melden.htm#${url.pathname}`, 'Melden')}`),
  'a counter': () => framed(`<h1>Nicht gefunden</h1><p>Vorgang ${visitors++}</p>`),
  'a changing tip': () => framed(`<h1>Nicht gefunden</h1><p>Tipp: ${words(roll(1000)).slice(0, 30)}</p>`),
  'relative links': (url) =>
    framed(`<p>${words('sorry')} ${url.pathname}</p><p>${anchors(['hilfe/', 'suche/index.htm', 'karte.htm'])}</p>`),
};

describe.each(['/', '/archiv/'])('an error page below %s', (folder) => {
  test.each(Object.keys(ERRORS))('with %s', async (name) => {
    const real = ['/melden.htm', ...['eins', 'zwei.htm', 'tief/drei.htm'].map((path) => folder + path)];
    const dead = ['weg', 'alte-seite.htm', 'tief/gr%C3%BCn.htm', 'alt.php'].map((path) => folder + path);
    const answer = (url) => (url.pathname.startsWith(folder) ? ERRORS[name](url) : undefined);
    (await steady({ '/': [...real, ...dead], ...leaves(real), '*': answer }, 120, { etags: true })).lists('/', real);
  });
});

describe('a script that answers for any id', () => {
  const script = (at, show, ids = [1, 2, 3, 4, 5], dead = [77, 78, 90]) => ({
    pages: {
      '/': [...ids, ...dead].map(at),
      ...leaves(ids.map(at)),
      '*': (_, { url }) => (/^\/zeige/.test(url) ? show(/(\w+)\W*$/.exec(url)[1]) : undefined),
    },
    real: ids.map(at),
  });

  test.each([
    ['in the query', (id) => `/zeige.php?id=${id}`],
    ['in the path', (id) => `/zeige/${id}/`],
    ['after a parameter that differs too', (id) => `/zeige.php?rubrik=${id % 2}&id=${id}`],
    ['after a word', (id) => `/zeige.php?modul=text&id=${id}`],
  ])('%s', async (_, at) => {
    for (const show of [() => framed('<p>Kein Eintrag</p>'), (id) => framed(`<p>Kein Eintrag ${id}</p>`)]) {
      const { pages, real } = script(at, show);
      (await steady(pages, 40)).lists('/', real);
    }
  });

  test('by name', async () => {
    const { pages, real } = script(
      (id) => `/zeige.php?s=${id}`,
      (id) => framed(`<p>${id}.inc fehlt</p>`),
      ['wir', 'ort'],
      ['alt', 'weg'],
    );
    (await crawled(pages, 40)).lists('/', real);
  });

  test('the last record stays although links lead past it', async () => {
    const { pages, real } = script(
      (id) => `/zeige.php?id=${id}`,
      (id) => html(`/zeige.php?id=${Math.min(id, 5)}`, []),
    );
    (await steady(pages, 40)).lists('/', real);
  });

  test('records that show little but their number stay', async () => {
    const { pages } = script(
      (id) => `/zeige.php?id=${id}`,
      (id) => framed(`<h1>Teil ${id}</h1>`),
      [1],
      times(40, (i) => i + 2),
    );
    expect((await crawled(pages, 60)).listed).toHaveLength(42);
  });

  test('a record that is deleted leaves, and comes back', async () => {
    const { pages, real } = script(
      (id) => `/zeige.php?id=${id}`,
      () => framed('<p>Kein Eintrag</p>'),
    );
    const night = await nights(pages, 40);
    await night();
    delete pages[real[2]];
    (await night()).lists('/', real.toSpliced(2, 1));
    pages[real[2]] = [];
    (await night()).lists('/', real);
  });
});

describe('redirects for missing pages', () => {
  test.each([
    ['to the homepage', () => redirect('/')],
    ['to an error page', () => redirect('/fehler.htm')],
    [
      'to an error page that is told the address',
      (url) => redirect(`/fehler.htm?pfad=${encodeURIComponent(url.pathname)}`),
    ],
    ['by a refresh', () => '<meta http-equiv="refresh" content="0;url=/fehler.htm">'],
  ])('%s', async (_, missing) => {
    const answer = (url) =>
      url.pathname === '/fehler.htm' ? framed(`<h1>Fehlt: ${url.searchParams.get('pfad') ?? ''}</h1>`) : missing(url);
    (await steady({ '/': ['/a', '/weg', '/auch/weg.htm'], '/a': [], '*': answer }, 40)).lists('/', '/a');
  });

  test('to a page that is linked as well', async () => {
    const pages = { '/': ['/weg', '/suche'], '/suche': framed(list(['Suche'])), '*': redirect('/suche') };
    (await steady(pages, 40)).lists('/', '/suche');
  });

  test('of one script only', async () => {
    const real = ['/zeige?id=1', '/zeige?id=2'];
    const answer = ({ pathname }) => (pathname === '/zeige' ? redirect('/fehler') : undefined);
    const pages = { '/': [...real, '/zeige?id=9'], ...leaves(real), '/fehler': framed('<h1>Fehlt</h1>'), '*': answer };
    (await steady(pages, 40)).lists('/', real);
  });
});

test('the homepage in place of missing pages, with a counter', async () => {
  const home = () => html('home', `<p>Besucher ${visitors++}</p>${anchors(['/a', '/weg', '/auch/weg'])}`);
  (await steady({ '/a': [], '*': home }, 40)).lists('/', '/a');
});

test('allow overrules the judgement', async () => {
  const pages = { '/': ['/weg', '/bleibt'], '*': ERRORS['the address'] };
  (await crawled(pages, 40, { allow: ['/bleibt'] })).lists('/', '/bleibt');
});
