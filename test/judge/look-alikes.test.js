// Real pages that look like junk, and are listed.
import { describe, test } from 'vitest';
import { index, laidOut, name, post } from '../support/layout.js';
import { crawled, link, steady } from '../support/legacy.js';
import { each } from '../support/nights.js';
import { times, words } from '../support/server.js';

describe('look-alikes that are real', () => {
  const paths = times(40, (i) => `/seite/${words(i).slice(0, 9).replace(' ', '-')}`);
  const LOOK_ALIKES = {
    'towns with one text': (path) => laidOut(name(path), `<h1>${name(path)}</h1>${post(words('text'))}`),
    'products that differ in their price': (_, i) => laidOut('Ware', `${post(words('text'))}<p>${10 + i},50 €</p>`),
    'entries of one line': (path) => laidOut('Wörterbuch', `<p>${name(path).slice(0, 9)}</p>`),
    'photos without captions': (_, i) => laidOut('Foto', `<img src="/bilder/DSC_${1000 + i}.jpg">`),
    'entries in Japanese': (_, i) =>
      laidOut('辞書', `<p>${String.fromCodePoint(0x4e00 + i * 3, 0x4f00 + i)}の意味</p>`),
  };

  describe.each([
    ['by name', name],
    ['by a control', () => 'Details'],
  ])('linked %s from four lists', (_, label) => {
    test.each(Object.keys(LOOK_ALIKES))('%s', async (kind) => {
      const lists = times(4, (n) => `/liste/${n + 1}`);
      const pages = {
        '/': index(lists),
        ...each(lists, (_, n) => index(paths.slice(n * 10, n * 10 + 10), label)),
        ...each(paths, LOOK_ALIKES[kind]),
      };
      (await steady(pages, 80)).includes(paths);
    });
  });

  test('the last page of a thread, with one short answer', async () => {
    const threads = times(8, (i) => `/thema.php?t=${i + 1}`);
    const pages = threads.flatMap((path, t) => [
      [path, laidOut(name(path), times(3, (n) => post(words(`${t} ${n}`))).join('') + link(`${path}&s=2`, '2'))],
      [`${path}&s=2`, laidOut(name(path), post(words(`danke ${t}`).slice(0, 9)) + link(path, '1'))],
    ]);
    (await steady({ '/': index(threads), ...Object.fromEntries(pages) }, 60)).lists(
      '/',
      pages.map(([path]) => path),
    );
  });

  test('records that begin after hundreds of empty ones, on many lists', async () => {
    const records = times(340, (i) => `/akte?nr=${i + 1}`);
    const lists = times(17, (n) => `/liste/${n + 1}`);
    const pages = {
      '/': index(lists),
      ...each(lists, (_, n) => index(records.slice(n * 20, n * 20 + 20), (path) => path.slice(9))),
      ...each(records, (path, i) => laidOut('Akte', post(i < 300 ? 'Diese Akte ist gesperrt.' : words(path)))),
    };
    (await steady(pages, 420)).includes(records.slice(300));
  });

  test('permalinks whose print views are linked first, under a list that shows them whole', async () => {
    const entries = times(30, (i) => `/blog/${words(i).slice(0, 9).replace(' ', '_')}`);
    const entry = (path) => `<h3>${name(path)}</h3>${post(words(path))}`;
    const controls = (path) => `<p>${link(`${path}.print`, 'drucken')} ${link(`${path}.html`, 'Permalink')}</p>`;
    const sheets = times(5, (n) => `/blog/?ab=${n}`);
    const pages = {
      '/': index(sheets),
      ...each(sheets, (_, n) =>
        laidOut(
          'Blog',
          entries
            .slice(n * 6, n * 6 + 6)
            .map((path) => entry(path) + controls(path))
            .join(''),
        ),
      ),
      ...Object.fromEntries(
        entries.flatMap((path) => [
          [`${path}.html`, laidOut('Blog', entry(path))],
          [`${path}.print`, entry(path)],
        ]),
      ),
    };
    (await steady(pages, 100)).lists(
      '/',
      sheets,
      entries.map((path) => `${path}.html`),
    );
  });
});

test.each([12, 1])('an index of %i of the names stays beside the index of all', async (count) => {
  const letters = ['a', 'b', 'c'];
  const pages = letters.flatMap((letter) => {
    const entries = times(30, (i) => `/eintrag/${letter}${i}`);
    return [
      [`/namen_${letter}.html`, index(entries)],
      [`/namen_${letter}_teil.html`, index(entries.slice(0, count))],
    ];
  });
  const paths = pages.map(([path]) => path);
  (await steady({ '/': index(paths, () => 'Mehr'), ...Object.fromEntries(pages) }, 130)).lists('/', paths);
});

test('an older version of a page stays beside a newer one with a line more', async () => {
  const [versions, others] = [['/doku/v1/einbau/', '/doku/v2/einbau/'], times(8, (i) => `/text/${i}`)];
  const text = (more) => laidOut('Einbau', `<h1>Einbau</h1>${times(4, (n) => post(words(n))).join('')}${more}`);
  const pages = {
    '/': index([...versions, ...others]),
    ...each(others, (path) => laidOut(name(path), post(words(path)))),
    ...each(versions, (_, i) => text(i === 0 ? post('Erst den Stecker ziehen') : '')),
  };
  (await steady(pages, 40)).includes(versions);
});

test('a message stays although its answer quotes all of it', async () => {
  const messages = times(16, (i) => `/liste/nachricht${100 + i}.html`);
  const subject = (i) => `${i % 2 ? 'Re: ' : ''}${name(i >> 1)}`;
  const message = (_, i) =>
    laidOut(subject(i), `<h1>${subject(i)}</h1>${post(words(i))}${i % 2 ? post(words(i - 1)) + post(words(-i)) : ''}`);
  const home = index(messages, (path) => subject(messages.indexOf(path)));
  (await steady({ '/': home, ...each(messages, message) }, 40)).lists('/', messages);
});

test('a photo that links its larger self is listed, although its address varies that of its album', async () => {
  const albums = times(4, (n) => `/index.php?album=${n + 1}`);
  const photosOf = (album) => times(5, (i) => `${album}&bild=IMG_${albums.indexOf(album)}${i}`);
  const picture = (path, size) => `<img src="/i.php?${size}=${path.slice(-6)}">`;
  const pages = albums.flatMap((album) => [
    [
      album,
      laidOut(
        name(album),
        photosOf(album)
          .map((path) => link(path, picture(path, 'klein')))
          .join(''),
      ),
    ],
    ...photosOf(album).map((path, i, all) => [
      path,
      laidOut(
        i === 2 ? 'Galerie' : name(path),
        link(`/gross.php?bild=${path.slice(-6)}`, picture(path, 'mittel')) +
          link(all[(i + 1) % 5], 'weiter') +
          (i === 2 ? '' : post(words(path))),
      ),
    ]),
  ]);
  const site = { '/': index(albums), '/robots.txt': 'User-agent: *\nDisallow: /gross', ...Object.fromEntries(pages) };
  (await steady(site, 60)).lists('/', albums, albums.flatMap(photosOf));
});

test('threads that an index names are no stripped copies of their messages, whose layout most pages have', async () => {
  const threads = times(6, (i) => `/faden/${i + 1}`);
  const messagesOf = (thread) => times(4, (n) => `/brief/${thread.slice(7)}0${n}`);
  const pages = threads.flatMap((thread) => [
    [
      thread,
      `<h1>${name(thread)}</h1>${messagesOf(thread)
        .map((path) => post(words(path)) + link(path, 'Brief'))
        .join('')}`,
    ],
    ...messagesOf(thread).map((path) => [path, laidOut(name(thread), `<h1>${name(thread)}</h1>${post(words(path))}`)]),
  ]);
  (await steady({ '/': index(threads), ...Object.fromEntries(pages) }, 60)).includes(threads);
});

test('a product is found although the links like its own have only repeated other products for long', async () => {
  const at = (shelf, id) => `/ware.php?regal=${shelf}&nr=${id}`;
  const shelves = times(9, (n) => `/regal/${n + 1}`);
  const idsOn = (shelf) => [...times(12, (i) => i + 1), ...(shelf === 9 ? [84] : [])];
  const pages = shelves.flatMap((path, n) => [
    [
      path,
      laidOut(
        name(path),
        post(words(path)) +
          idsOn(n + 1)
            .map((id) => link(at(n + 1, id), 'Details'))
            .join('') +
          link(shelves[n + 1] ?? '/', 'weiter'),
      ),
    ],
    ...idsOn(n + 1).map((id) => [at(n + 1, id), laidOut(name(id), post(words(`ware ${id}`)))]),
  ]);
  const night = await crawled({ '/': index(shelves.slice(0, 1)), ...Object.fromEntries(pages) }, 150, {
    concurrency: 1,
  });
  night.includes(at(9, 84));
});

test('pictures in a folder of their own are no other size of those that have their names', async () => {
  const plain = times(12, (i) => `/menu-${name(i).slice(0, 4)}.html`);
  const paths = [...plain, ...plain.map((path) => `/japanisch${path}`)];
  const pages = each(paths, (path) => `<title>Menü</title><img src="/bilder/${name(path).slice(0, 4)}.gif">`);
  (await crawled({ '/': paths, ...pages }, 40)).lists('/', paths);
});

test('short pages stay on a site with a login box in its template, and its login page goes', async () => {
  const form = '<form method=post>Kennwort <input type=password></form>';
  const boxed = (title, body) => `${laidOut(title, body)}<div class=side>${form}</div>`;
  const stories = times(30, (i) => `/text/${i + 1}`);
  const short = {
    '/zeiten': boxed('Öffnungszeiten', post('Sonntags geschlossen, sonst ab Mittag')),
    '/schreiben.php': boxed('Post an uns', '<form method=post>Ihre Nachricht <textarea></textarea></form>'),
  };
  const pages = {
    '/': boxed('Anfang', [...stories, ...Object.keys(short), '/mitglieder'].map((path) => link(path, 'Mehr')).join('')),
    ...each(stories, (path) => boxed(name(path), post(words(path)))),
    ...short,
    '/mitglieder': boxed('Anmelden', `<p>Nur für Mitglieder</p>${form}`),
  };
  (await steady(pages, 60)).lists('/', stories, Object.keys(short));
});

describe('records that differ only in a time stay', () => {
  const pad = (number) => `${number}`.padStart(2, '0');
  const departure = (hour, minute, day = '') => `<p>Abfahrt ${day} um ${pad(hour)}:${pad(minute)}:00 Uhr</p>`;
  const today = () => new Date().toISOString().slice(0, 10);
  const clock = () => `<p>Es ist jetzt ${new Date().toISOString().slice(11, 16)}:00 Uhr</p>`;
  const trips = times(45, (i) => `/fahrt.php?nr=${i + 1}`);

  test.each([
    [
      "although the homepage's departure is at the time of the crawl",
      () => departure(7, new Date().getUTCMinutes()),
      () => '',
    ],
    ['although a clock stands in the same place', clock, clock],
    ["although all of them have today's date", () => departure(7, 50, today()), () => '', today()],
  ])('%s', async (_, onHome, onTrip, day = '') => {
    const pages = {
      '/': () => laidOut('Anfang', onHome() + trips.map((path) => link(path, 'Mehr')).join('')),
      ...each(trips, (_, i) => () => laidOut('Fahrt', onTrip() + departure(6 + (i % 17), i, day))),
    };
    (await crawled(pages, 80)).lists('/', trips);
  });
});
