// Pages that the first pass over a site lists, and that the whole list shows to be spare; and their look-alikes.
import { describe, test } from 'vitest';
import { index, laidOut, name, post } from '../support/layout.js';
import { link, list, steady } from '../support/legacy.js';
import { each } from '../support/nights.js';
import { times, words } from '../support/server.js';

const named = (path, body) => laidOut(name(path), `<h1>${name(path)}</h1>${body}`);
const slug = (seed) => name(seed).slice(0, 9).replaceAll(' ', '_');
const body = (seed) => times(3, (n) => post(words(`${seed} ${n}`))).join('');

describe('a kind that is mostly copies of other pages', () => {
  const articles = times(8, (i) => `/wiki/${slug(i)}`);
  const copies = times(8, (i) => `/zeige?r=${i + 40}`);
  /** The last two of the kind are `rest`. */
  const siteWith = (rest) => ({
    '/': index(articles),
    ...each(articles, (path, i) => named(path, `${body(path)}<p>${20 + i},00 EUR</p>${link(copies[i], 'Mehr')}`)),
    ...each(copies, (_, i) => {
      const same = `${body(articles[i])}<p>${20 + i},00 EUR</p>`;
      return i < 6 ? laidOut(name(articles[i]), same) : rest(same, i);
    }),
  });

  test.each([
    ['a passage', (same, i) => laidOut('Ansicht', same + post(words(`mehr ${i}`)))],
    ['another price', (same, i) => laidOut(`Ansicht ${name(i)}`, same.replace(',00', ',50'))],
  ])('keeps those with %s', async (_, rest) => {
    (await steady(siteWith(rest), 50)).lists('/', articles, copies.slice(6));
  });
});

test('a record stays that is listed under an address of a kind of views, although a longer page shows it', async () => {
  const records = times(8, (i) => `/fall/zeige/${i + 10}`);
  const views = times(8, (i) => `/i/${i + 50}`);
  const record = (i) => laidOut(name(i), post(words(i)) + link(views[i], 'Mehr'));
  const pages = {
    '/': index([...records, '/bericht'], (path) => (path === '/bericht' ? 'Bericht' : 'Ansehen')),
    '/bericht': laidOut('Bericht', post(words(0)) + post(words('bericht'))),
    ...each(records, (_, i) => record(i)),
    ...each(views, (_, i) => (i === 0 ? record(0) : `<title>Druck</title>${post(words(i))}`)),
  };
  (await steady(pages, 40)).includes('/bericht', views[0], records.slice(1));
});

describe('the same long text', () => {
  const files = times(4, (i) => `/datei?name=${slug(i)}`);
  const atTip = files.map((path) => `${path}&stand=neu`);

  test('under a longer address and another title is a view', async () => {
    const parts = times(4, (i) => `/auszug/${i}`);
    const pages = {
      '/': index([...files, ...parts]),
      ...each(parts, (path, i) => named(path, times(2, (n) => post(words(`${files[i]} ${n}`))).join(''))),
      ...each(files, (path, i) => laidOut(`Datei ${slug(i)}`, body(path) + link(atTip[i], 'Stand'))),
      ...each(atTip, (_, i) => laidOut(`Datei ${slug(i)} neu`, body(files[i]))),
    };
    (await steady(pages, 30)).lists('/', files, parts);
  });

  test('under a title that only a number sets apart is a view', async () => {
    const parts = times(4, (i) => [`/lies/${i}`, `/stand/${i + 50}`]);
    const part = (i, more) => laidOut(`Teil ${i}`, body(i) + more);
    const pages = {
      '/': index(parts.flat(), () => 'Lesen'),
      ...Object.fromEntries(
        parts.flatMap(([plain, other], i) => [
          [plain, part(i, '')],
          [other, part(i, link('/', 'Zurück'))],
        ]),
      ),
    };
    (await steady(pages, 30)).lists(
      '/',
      parts.map(([plain]) => plain),
    );
  });
});

describe('a variant that shows all of its page, and a short line more', () => {
  const texts = times(6, (i) => `/text/${i}`);
  const variants = ['hell', 'dunkel', 'bunt'].map((word) => `/wahl?art=${word}`);
  const choice = `<h2>Zur Wahl</h2>${list(variants.map((path) => link(path, name(path))))}`;
  const siteWith = (variant) => ({
    '/': index([...texts, '/wahl']),
    ...each(texts, (path) => named(path, post(words(path)))),
    '/wahl': laidOut('Wahl', choice),
    ...each(variants, (path) => variant(`<div class=zeile>${words(path).slice(0, 50)}</div>`)),
  });

  test('is an answer if the layout is whole', async () => {
    (
      await steady(
        siteWith((line) => laidOut('Wahl', choice + line)),
        30,
      )
    ).lists('/', '/wahl', texts, variants);
  });
});

test('threads in a plainer layout than their messages stay, if the homepage leads to them first', async () => {
  const threads = times(6, (t) => times(2, (n) => `/post/${t * 10 + n + 10}/`));
  const whole = threads.map(([first]) => `${first}alle/`);
  const text = (path) => (path.endsWith('0/') ? body(path) : post(words(path)));
  const outline = (t) => list(threads[t].map((path) => link(path, name(t))));
  const pages = {
    '/': `<title>Liste</title>${list(whole.map((path, t) => link(path, name(t))))}${threads.map(([first]) => link(first, '#')).join('')}`,
    ...each(whole, (_, t) => `<title>${name(t)}</title>${threads[t].map(text).join('')}${outline(t)}`),
    ...Object.fromEntries(threads.flatMap((paths, t) => paths.map((path) => [path, laidOut(name(t), text(path))]))),
  };
  (await steady(pages, 50)).includes(whole);
});
