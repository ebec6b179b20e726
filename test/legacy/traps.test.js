import { describe, expect, test } from 'vitest';
import { crawled, framed, link, nights, steady } from '../support/legacy.js';
import { anchors, html, times, words } from '../support/server.js';
import { calendar, pagination, SHEETS, shop, siteOf } from '../support/traps.js';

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

  test('a form for a new event that is addressed by a timestamp and names its month', async () => {
    const part = calendar('/kalender', 'month in the query', {
      extra: (n) => link(`/neu?t=${18e8 + n * 2_628_000}`, 'Eintragen'),
    });
    const month = (path) => new Date(Number(path.slice(7)) * 1000).toUTCString().slice(8, 16);
    const answer = (path) => (path.startsWith('/neu?') ? framed(`<h1>Termin im ${month(path)}</h1>`) : undefined);
    (await crawled(siteOf(part, { start: '/', answer }), 500)).includes(part.real);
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
    // The 80 empty sheets are asked for in rotation, 30 a night.
    await night();
    await night();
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
    (await crawled(siteOf(part), 500)).includes(part.real);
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
    (await crawled(siteOf(part), 3000)).includes(part.real);
  });

  test('for three nights', async () => {
    const part = shop('/laden', { sorted: true });
    (await steady(siteOf(part), 2000, { etags: true })).includes(part.real);
  });
});
