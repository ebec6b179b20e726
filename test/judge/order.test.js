// Real pages that must not be lost for the order in which a crawl happens to meet them.
import { expect, test } from 'vitest';
import { index, laidOut, name, post } from '../support/layout.js';
import { crawled, link, list } from '../support/legacy.js';
import { each, stopClock } from '../support/nights.js';
import { times, words } from '../support/server.js';

const ALONE = { concurrency: 1 };
const thread = (seed, more = '') => laidOut(name(seed), `<h1>${name(seed)}</h1>${post(words(seed))}${more}`);
/** Enough copies under one label, from enough pages, to spend it. */
const firsts = times(12, (t) => `/lies?t=${t + 100}.0`);

test('a thread is known by its title, although its icon links it first', async () => {
  const icon = (path) => link(path, '<img src="/blatt.png">');
  const late = times(3, (t) => `/lies?t=${t + 500}.0`);
  const copy = (t) => `/lies?t=${t + 300}.0`;
  const pages = {
    '/': index(firsts),
    ...each(firsts, (path, t) => thread(path, icon(copy(t)) + (t === 11 ? link('/brett', 'Weiter') : ''))),
    ...each(times(12, copy), (_, t) => thread(firsts[t])),
    '/brett': laidOut('Brett', post(words('brett')) + link('/brett/alt', 'Weiter')),
    '/brett/alt': laidOut('Alt', post(words('alt')) + list(late.map((path) => icon(path) + link(path, name(path))))),
    ...each(late, (path) => thread(path)),
  };
  (await crawled(pages, 60, ALONE)).includes(late);
});

test("a thread's further page is requested, although the links to its posts have spent their label", async () => {
  const further = times(3, (t) => `/lies?t=${t + 100}.15`);
  const posts = (t) => times(3, (n) => `/lies?t=${t + 100}.msg${t * 10 + n}`);
  const pages = {
    '/': index(firsts),
    ...each(firsts, (path, t) =>
      thread(
        path,
        posts(t)
          .map((to, n) => link(to, `#${n}`))
          .join(' ') + (t === 11 ? link('/brett', 'Weiter') : ''),
      ),
    ),
    ...Object.fromEntries(firsts.flatMap((path, t) => posts(t).map((to) => [to, thread(path)]))),
    '/brett': laidOut('Brett', post(words('brett')) + link('/brett/alt', 'Weiter')),
    '/brett/alt': laidOut('Alt', post(words('alt')) + further.map((path) => link(path, '2')).join(' ')),
    ...each(further, (path, t) => laidOut(name(firsts[t]), post(words(path)))),
  };
  (await crawled(pages, 70, ALONE)).includes(further);
});

test('a thread is listed under its plain address, although a longer one came first', async () => {
  const plain = times(20, (t) => `/lies.php?3,${t * 10 + 100}`);
  const longer = plain.map((path) => `${path},7`);
  const pages = {
    '/': index(longer),
    ...each(longer, (_, t) => thread(plain[t], link(plain[t], 'Anfang'))),
    ...each(plain, (path) => thread(path)),
  };
  (await crawled(pages, 70, ALONE)).lists('/', plain);
});

test('records that differ in a time of day stay, whatever the time of the crawl', async () => {
  stopClock('2024-03-05T03:07:00Z');
  const trips = times(8, (i) => `/fahrt?nr=${i + 1}`);
  const trip = (_, i) => laidOut('Fahrt', `<p>Abfahrt ${10 + i}:07</p>`);
  (await crawled({ '/': index(trips, () => 'Details'), ...each(trips, trip) }, 30)).lists('/', trips);
});

test.each([
  ['a drawing', (i) => `<pre>${'_'.repeat(i)}/\\_/\\\n|_${'#'.repeat(8 - i)}_|</pre>`],
  ['an operator', (i) => `<h1>Zeichen ${'|>=^!:*#'[i]}</h1>`, '/tafel-'],
  ['a cell of one sign', (i) => `<table><tr><td>Zeichen<td>${'|>=^!:*#'[i]}</table>`],
  ['a minus', (i) => `<p>Tiefstwert ${i % 2 ? '-' : ''}${3 + (i >> 1)} Grad</p>`],
])('records that differ only in %s stay', async (_, body, stem = '/blatt?nr=') => {
  const records = times(8, (i) => stem + (i + 101));
  const record = (_, i) => laidOut('Blatt', body(i));
  (await crawled({ '/': index(records, () => 'Ansehen'), ...each(records, record) }, 50)).lists('/', records);
});

test.each([
  ['a pop-up', (i) => `href="javascript:;" onclick="window.open('/gross.php?nr=${i + 100}')"`],
  ['its larger self', (i) => `href="/gross/${i}.jpg"`],
])('a photo without a caption stays, where it opens %s', async (_, opens) => {
  const photos = times(30, (i) => `/bild.php?nr=${i + 100}`);
  const inAlbum = photos.map((path) => `${path}&album=1`);
  const photo = (_, i) =>
    laidOut(
      'Foto',
      `<a ${opens(i)}><img src="/fotos/${i}.jpg"></a>` +
        link(photos[i], 'Adresse') +
        link(inAlbum[(i + 1) % 30], 'Weiter'),
    );
  const pages = {
    '/': index(inAlbum, () => 'Ansehen'),
    ...each(inAlbum, photo),
    ...each(photos, photo),
    '*': ({ pathname }) => (pathname === '/gross.php' ? '<title>Foto</title><p>Bitte anmelden' : undefined),
  };
  const { listed } = await crawled(pages, 150, ALONE);
  expect(photos.filter((path, i) => !listed.includes(path) && !listed.includes(inAlbum[i]))).toEqual([]);
});
