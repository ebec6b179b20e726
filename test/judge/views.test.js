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

test('a message stays although its answer quotes all of it', async () => {
  const messages = times(16, (i) => `/liste/nachricht${100 + i}.html`);
  const subject = (i) => `${i % 2 ? 'Re: ' : ''}${name(i >> 1)}`;
  const message = (_, i) =>
    laidOut(subject(i), `<h1>${subject(i)}</h1>${post(words(i))}${i % 2 ? post(words(i - 1)) + post(words(-i)) : ''}`);
  const home = index(messages, (path) => subject(messages.indexOf(path)));
  (await steady({ '/': home, ...each(messages, message) }, 40)).lists('/', messages);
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
