import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { crawled, dice, framed, nights, redirect, steady } from '../support/legacy.js';
import { anchors, html, times, words } from '../support/server.js';
import { calendar } from '../support/traps.js';

let issued = 0;
const digest = (seed, encoding = 'hex') => createHash('md5').update(String(seed)).digest(encoding);
const TOKENS = {
  hex: () => digest(issued++),
  digits: () => String(100_000_000 + (Number.parseInt(digest(issued++).slice(0, 7), 16) % 900_000_000)),
  base64: () => encodeURIComponent(digest(issued++, 'base64')),
  uuid: () => digest(issued++).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
};

/** How a token is put into an address, and found there again. */
const PLACES = {
  query: [(path, token) => `${path}${path.includes('?') ? '&' : '?'}kennung=${token}`, /[?&]kennung=([^&]*)/],
  'query, after a semicolon': [
    (path, token) => `${path}${path.includes('?') ? ';' : '?'}kennung=${token}`,
    /[?;]kennung=([^&]*)/,
  ],
  'path parameter': [(path, token) => path.replace(/(?=\?)|$/, `;besuch=${token}`), /;besuch=([^?]*)/],
  'first segment': [(path, token) => `/${token}${path}`, /^\/([\da-f]{32})(?=\/)/],
  'last segment': [
    (path, token) => (path === '/' ? path : path.replace(/(?=\?)|$/, `/${token}`)),
    /\/([\da-f]{32})(?=\?|$)/,
  ],
};

const PATHS = ['/', ...times(8, (i) => `/seite-${'abcdefgh'[i]}.php`), ...times(8, (i) => `/zeige.php?nr=${i}`)];

/** Every page links every other. A sticky token is passed on, and any other is new in each link. */
function site({ place = 'query', token = 'hex', sticky, insists, extra = () => '', paths = PATHS, more = [] }) {
  const [add, form] = PLACES[place];
  return {
    '*': (_, { url }) => {
      const [path, given] = [url.replace(form, ''), form.exec(url)?.[1]];
      if (!paths.includes(path)) return undefined;
      if (insists && !given) return redirect(add(path, TOKENS[token]()));
      const own = given ?? TOKENS[token]();
      const links = paths.map((to) => add(to, sticky ? own : TOKENS[token]()));
      return html(path, `${extra(own)}<p>${anchors([...links, ...(path === paths.at(-1) ? more : [])])}</p>`);
    },
  };
}

describe.each([true, false])('an unknown name, sticky: %s', (sticky) => {
  test.each(Object.keys(PLACES))('in the %s', async (place) => {
    (await steady(site({ place, sticky }), 120)).lists(PATHS);
  });

  test.each(['digits', 'base64', 'uuid'])('with a value of %s', async (token) => {
    (await crawled(site({ token, sticky }), 120)).lists(PATHS);
  });

  test('on a site of two pages', async () => {
    (await steady(site({ sticky, paths: ['/', '/a'] }), 30)).lists('/', '/a');
  });

  const roll = dice(1);
  test.each([
    ['a counter', () => `<p>Besucher ${issued++}</p>`],
    ['the token', (token) => `<p>Sitzung ${token}</p><img src="/zaehler.gif?k=${token}&x=1">`],
    ['a changing saying', () => `<p>${words(roll(50))}</p>`],
  ])('on pages that show %s', async (_, extra) => {
    (await crawled(site({ sticky, extra }), 200)).lists(PATHS);
  });

  test("where one script's first page differs by chance", async () => {
    const { '*': answer } = site({ sticky });
    let guests = 0;
    const pages = {
      '*': (url, request) => {
        const page = answer(url, request);
        const isPlain = request.url.match(/^\/zeige.php\?nr=\d$/);
        return url.pathname === '/zeige.php' ? `${page}<p>${isPlain && guests++ < 2 ? 8 : 7} Gäste</p>` : page;
      },
    };
    (await crawled(pages, 200)).lists(PATHS);
  });

  test('on a server that redirects until it has one', async () => {
    (await steady(site({ sticky, insists: true }), 250)).lists(PATHS);
  });

  test.each([
    ['numbers', (i) => 100_000 + i],
    ['tokens', digest],
  ])('that picks the record elsewhere, by %s', async (_, id) => {
    const records = times(5, (i) => `/akte.php?kennung=${id(i)}`);
    const pages = { ...site({ sticky, more: records }), ...Object.fromEntries(records.map((path) => [path, []])) };
    (await steady(pages, 150)).lists(PATHS, records);
  });
});

test.each([
  ['only until the cookie comes back', false],
  ['in every link, although it is in a cookie too', true],
])('a token that is given %s', async (_, isAlways) => {
  const answer = (_url, { url, headers }) => {
    const [path, own] = [url.replace(PLACES.query[1], ''), headers.cookie?.slice(2) ?? TOKENS.hex()];
    const links = PATHS.map((to) => (isAlways || !headers.cookie ? PLACES.query[0](to, own) : to));
    return PATHS.includes(path) ? { headers: { 'set-cookie': `k=${own}` }, body: html(path, links) } : undefined;
  };
  (await steady({ '*': answer }, 120)).lists(PATHS);
});

test('a calendar with a token in every link', async () => {
  const { start, real, answer } = calendar('/kalender', 'month in the query');
  const tagged = (page) => page.replace(/(?<=href=")[^"]*/g, (href) => PLACES.query[0](href, TOKENS.hex()));
  const pages = {
    '*': (_, { url }) => {
      const path = url.replace(PLACES.query[1], '');
      const page = path === '/' ? [start] : answer(path);
      return page && tagged(Array.isArray(page) ? html(path, page) : page);
    },
  };
  const night = await steady(pages, 500);
  night.includes(real);
  expect(night.listed.join()).not.toContain('kennung');
});

test('a large site costs little more than a request a page', async () => {
  const paths = times(400, (i) => `/text/${words(i).slice(0, 4)}${i}`);
  const answer = ({ pathname }) => {
    const i = paths.indexOf(pathname);
    const links = (i < 0 ? paths.slice(0, 1) : paths.slice(i * 3 + 1, i * 3 + 4)).map(
      (to) => `${to}?k=${TOKENS.hex()}`,
    );
    return i >= 0 || pathname === '/' ? html(pathname, links) : undefined;
  };
  (await crawled({ '*': answer }, 520)).lists('/', paths);
});

test('allow keeps a token whose name is known by now', async () => {
  const kept = `/akte.php?kennung=${digest('kept')}`;
  const night = await nights({ ...site({ sticky: true, paths: [...PATHS, '/akte.php'], more: [kept] }) }, 150);
  expect((await night()).listed).not.toContain(kept);
  (await night({ allow: [kept] })).includes(kept);
});

describe('ids are no sessions', () => {
  test('although the first ones are dead and look like no id at all', async () => {
    const [dead, real] = [times(3, (i) => `/akte?id=${digest(-i - 1)}`), times(40, (i) => `/akte?id=${digest(i)}`)];
    const answer = ({ pathname }, { url }) =>
      pathname === '/akte' ? (real.includes(url) ? [] : framed('<p>Unbekannt</p>')) : undefined;
    const pages = {
      '/': [...dead, '/mehr'],
      '/mehr': ['/noch-mehr'],
      '/noch-mehr': ['/alle'],
      '/alle': real,
      '*': answer,
    };
    (await crawled(pages, 100)).includes(real);
  });

  test('although a script shows its first record for any id that it does not know', async () => {
    const real = times(10, (i) => `/akte?nr=${100_001 + i}`);
    const answer = ({ pathname }, { url }) =>
      pathname === '/akte' ? html(real.includes(url) ? url : real[0]) : undefined;
    (await steady({ '/': real, '*': answer }, 40)).lists('/', real);
  });

  test('although the records differ only in numbers, beside a counter', async () => {
    const real = times(20, (i) => `/teil?nr=${700_000 + i}`);
    const answer = ({ pathname, searchParams }) =>
      pathname === '/teil'
        ? framed(`<h1>Teil ${searchParams.get('nr') ?? 0}</h1><p>Besucher ${issued++}</p>`)
        : undefined;
    (await crawled({ '/': real, '*': answer }, 150)).lists('/', real);
  });

  test('and hashes in paths cost few experiments', async () => {
    const real = times(200, (i) => `/bild/${i}/${digest(i)}/gross`);
    const night = await crawled({ '/': real, ...Object.fromEntries(real.map((path) => [path, []])) }, 260);
    expect(night.listed).toHaveLength(201);
  });
});
