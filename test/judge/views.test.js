// Views, copies and blank pages that are left out.
import { describe, expect, test } from 'vitest';
import { why } from '../../dist/index.js';
import { index, laidOut, name, post } from '../support/layout.js';
import { crawled, link, steady } from '../support/legacy.js';
import { each } from '../support/nights.js';
import { project } from '../support/run.js';
import { serve, times, words } from '../support/server.js';

describe('a thread is listed once beside', () => {
  const threads = times(12, (i) => `/thema.php?t=${i + 1}`);
  const posts = (t) => times(3, (n) => words(`${t} ${n}`));
  const whole = (t) => posts(t).map(post).join('');
  const titleOf = (t) => name(`/thema.php?t=${t}`);
  const VIEWS = {
    'a print view in the same layout, with a shorter address': [
      (t) => `/d.php?t=${t}`,
      (t) => laidOut(titleOf(t), whole(t)),
    ],
    'its print view': [(t) => `/druck.php?t=${t}`, (t) => `<title>Druck - ${titleOf(t)}</title>${whole(t)}`],
    'a form about it': [
      (t) => `/senden.php?t=${t}`,
      (t) => laidOut('Senden', `<p>Einem Freund von ${titleOf(t)} erzählen</p><form method=post></form>`),
    ],
  };

  test.each(Object.keys(VIEWS))('%s', async (kind) => {
    const [at, show] = VIEWS[kind];
    const pages = threads.flatMap((path, i) => [
      [path, laidOut(titleOf(i + 1), `<h1>${titleOf(i + 1)}</h1>${whole(i + 1)}<p>${link(at(i + 1), 'Extra')}</p>`)],
      [at(i + 1), show(i + 1)],
    ]);
    const night = await steady({ '/': index(threads), ...Object.fromEntries(pages) }, 60);
    night.includes(threads);
    expect(night.listed.length).toBeLessThanOrEqual(threads.length + 1);
  });

  test('a view without a title, which names its page', async () => {
    const many = times(100, (i) => `/thema.php?t=${i + 1}`);
    const pages = many.flatMap((path, i) => [
      [path, laidOut(name(path), `${whole(i)}<p>${link(`/druck.php?t=${i + 1}`, 'Drucken')}</p>`)],
      [`/druck.php?t=${i + 1}`, whole(i)],
    ]);
    const [site, work] = [await serve({ '/': index(many), ...Object.fromEntries(pages) }), project()];
    expect((await work.crawl(site)).listed).toBe(101);
    expect(await why(site.url('/druck.php?t=1'), { storage: work.storage })).toMatchObject({
      leadsTo: [{ url: site.url('/thema.php?t=1') }],
      sentence: expect.any(String),
    });
    await work.crawl(site, { allow: ['/druck.php'] });
    expect(work.listed()).toHaveLength(201);
  });
});

test('a gallery is listed in one size', async () => {
  const photos = times(6, (i) => `/album/bild${i}`);
  const photo = (path, size, other) =>
    laidOut(path.slice(7), `<img src="${path}${size}.jpg">${link(`${path}${other}.html`, 'Andere Größe')}`);
  const pages = photos.flatMap((path) => [
    [`${path}.html`, photo(path, '', '_gross')],
    [`${path}_gross.html`, photo(path, '_gross', '')],
  ]);
  const real = photos.map((path) => `${path}.html`);
  (await steady({ '/': index(real), ...Object.fromEntries(pages) }, 40)).lists('/', real);
});

test('a form that asks for a password is blank, and a lone page that a menu names is not', async () => {
  const pages = {
    '/': laidOut('Anfang', post(words('home')) + link('/konto', 'Für Mitglieder') + link('/karte', 'Karte')),
    '/konto': laidOut('Konto', '<form method=post>Name <input name=n> Kennwort <input type=password></form>'),
    '/karte': laidOut('Karte', '<div id=map></div>'),
  };
  const night = await steady(pages, 20);
  night.lists('/', '/karte');
  expect(night.summary.leftOut.blank).toBe(1);
});

test('a notice that several scripts answer with is listed once', async () => {
  const topics = times(4, (i) => `/thema.php?t=${i + 1}`);
  const closed = ['/post.php?an=7', '/termin.php?neu=2', '/bild.php?hoch=3', '/liste.php?alle=1'];
  const pages = {
    '/': index([...topics, ...closed], (path) => (closed.includes(path) ? '<img src=/knopf.gif>' : name(path))),
    ...each(topics, (path) => laidOut(name(path), post(words(path)))),
    ...each(closed, () => laidOut('Anfang', `<p>${words('Sie sind nicht angemeldet')}</p>`)),
  };
  (await steady(pages, 40)).lists('/', topics, closed[0]);
});

test("a thread's second page is listed under its pager's address, and not under that of an answer on it", async () => {
  const threads = times(8, (i) => `/thema.php?t=${i + 1}`);
  const pages = threads.flatMap((path) => {
    const [title, answers] = [`Re: ${name(path)}`, times(3, (n) => `${path}&b=${700 + n}`)];
    const posts = (sheet) => times(3, (n) => post(words(`${path} ${sheet} ${n}`))).join('');
    const second = laidOut(name(path), `<h2>${title}</h2>${posts(2)}`);
    const links = answers.map((answer) => link(answer, title)).join(' ');
    return [
      [path, laidOut(name(path), `${posts(1)}<p>${links}</p><p>${link(`${path}&s=2`, 'weiter')}</p>`)],
      ...[`${path}&s=2`, ...answers].map((address) => [address, second]),
    ];
  });
  (await steady({ '/': index(threads), ...Object.fromEntries(pages) }, 80)).lists(
    '/',
    threads,
    threads.map((path) => `${path}&s=2`),
  );
});

test('a parameter that every script carries along lists no page twice, and pagers are still followed', async () => {
  const scripts = times(12, (i) => `/${name(i).replaceAll(' ', '_')}.php?${name(i).replaceAll(' ', '')}=1`);
  const currencies = times(12, (i) => `&waehrung=${i + 1}`);
  const pages = scripts.flatMap((script) =>
    [script, `${script}&seite=2`].flatMap((path, sheet) => {
      const links = sheet
        ? ''
        : [...currencies.map((more) => link(path + more, '')), link(`${path}&seite=2`, '2')].join('');
      const page = laidOut(name(script), `${post(words(path))}<p>${links}</p>`);
      return [path, ...currencies.map((more) => path + more)].map((address) => [address, page]);
    }),
  );
  (await steady({ '/': index(scripts), ...Object.fromEntries(pages) }, 500)).lists(
    '/',
    scripts,
    scripts.map((path) => `${path}&seite=2`),
  );
});

test('a login box on the homepage alone does not save a login page, and costs no page with a text of its own', async () => {
  const box = '<form method=post>Kennwort <input type=password></form>';
  const closed = ['/mitglieder', '/kasse', '/vorstand'];
  const stories = times(30, (i) => `/text/${i + 1}`);
  const pages = {
    '/': index([...stories, '/verein', ...closed]) + box,
    ...each(stories, (path) => laidOut(name(path), post(words(path)))),
    '/verein': laidOut('Wir', post(words('verein'))) + box,
    ...each(closed, () => laidOut('Anmelden', `<p>Nur für Mitglieder</p>${box}`)),
  };
  (await steady(pages, 60)).lists('/', '/verein', stories);
});

test("copies are known although the site's clock has moved on between them", async () => {
  const clock = (minutesAgo) =>
    `<p>Es ist jetzt ${new Date(Date.now() - minutesAgo * 60_000).toISOString().slice(0, 16).replace('T', ', ')}</p>`;
  const stories = times(12, (i) => `/${name(i).replaceAll(' ', '-')}`);
  const copies = stories.map((path) => `${path}.html`);
  const story = (minutesAgo) => (_, i) => () => laidOut(name(i), post(words(i))) + clock(i * 30 + minutesAgo);
  const pages = {
    '/': () => index([...stories, ...copies], () => 'Mehr') + clock(0),
    ...each(stories, story(15)),
    ...each(copies, story(0)),
  };
  (await crawled(pages, 60)).lists('/', stories);
});
