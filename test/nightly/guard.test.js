import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { DAY, each, flat, HOUR, nightly, paths, redirect, warningsOf } from '../support/nights.js';
import { html, words } from '../support/server.js';

/** A published site of this many URLs, the homepage among them. */
async function published(count, options) {
  const list = paths(count - 1);
  const run = await nightly(flat(list), options);
  await run.crawl();
  const change = (some, page) => Object.assign(run.site.pages, each(list.slice(0, some), page));
  return { ...run, list, change, first: run.files() };
}
const gone = () => undefined;
const outcomes = async (nights, night) => {
  const found = [];
  while (found.length < nights) found.push((await night()).outcome);
  return found;
};

test.each([
  [30, 6, 'published'],
  [30, 7, 'held'],
  [5, 3, 'published'],
  [6, 4, 'held'],
])('of %i URLs, %i go: %s', async (count, lost, outcome) => {
  const run = await published(count);
  run.change(lost, gone);
  expect((await run.night()).outcome).toBe(outcome);
  expect(run.listed()).toHaveLength(outcome === 'held' ? count : count - lost);
});

test('pages that go and pages that fail add up, and the message gives the counts and the reasons', async () => {
  const run = await published(30);
  run.change(7, (_, i) => ({ status: i < 4 ? 410 : 403 }));
  const { held } = await run.night();
  expect(held).toMatch(
    /30 published URLs, 4 would go and 3 are failing \(410: 4, 403: 3\); 26 would be listed.*--force/,
  );
  expect((await run.night({ force: true })).listed).toBe(26);
});

test('new pages do not make up for lost ones', async () => {
  const run = await published(30);
  run.site.pages = flat(paths(60, '/other'));
  expect((await run.night()).outcome).toBe('held');
});

test('an empty sitemap is never published', async () => {
  const run = await published(3);
  run.site.pages = { '*': (url) => html(url.href, '', '<meta name=robots content=noindex>') };
  expect((await run.night({ force: true })).held).toMatch(/Nothing would be listed \(noindex: 3\).*3 published/);
  expect(run.files()).toEqual(run.first);
});

describe('a bad night leaves no trace', () => {
  test.each(
    Object.entries({
      '404s': gone,
      'empty pages': () => ({ body: '' }),
      'one error text': () => '<h1>Datenbankfehler</h1>',
      'an error text with a number in it': (_, i) => `<h1>Error</h1><p>Request ${i * 7919} failed</p>`,
      'errors that name each file': (path) =>
        `<b>Warning</b>: no database in <b>${words(path).slice(0, 4)}.php</b> on line 3`,
      'errors in any words, with the title kept': (path) =>
        `<title>${words(path).slice(0, 14)}</title><p>Fehler in ${words(path).slice(20, 24)}`,
      'a wrong canonical': (path) => html(path, '', '<link rel=canonical href="https://staging.example.test/">'),
      'redirects to the homepage': () => redirect('/'),
      'redirects to one new page': () => redirect('/parked'),
      'temporary redirects to new pages': (path) => redirect(`/new${path}`, 302),
      'redirects to missing pages': (path) => redirect(`/missing${path}`),
      'redirects to another host': (path) => redirect(`https://example.test${path}`),
    }),
  )('%s', async (_, page) => {
    const run = await published(20, { etags: true });
    const healthy = { ...run.site.pages };
    run.change(10, page);
    Object.assign(
      run.site.pages,
      { '/parked': [] },
      each(paths(10, '/new/p'), () => []),
    );
    expect((await run.night()).outcome).toBe('held');
    expect(run.files()).toEqual(run.first);
    run.site.pages = healthy;
    expect((await run.night()).resumed).toBe(false);
    expect(run.files()).toEqual(run.first);
    expect(run.site.log.filter(({ status }) => status === 200)).toEqual([]);
  });
});

describe('a page that has moved is not lost', () => {
  test.each(
    Object.entries({
      301: (path) => redirect(`/new${path}`),
      308: (path) => redirect(`/new${path}`, 308),
      'a chain': (path) => redirect(`/via${path}`),
      'a refresh': (path) => `<meta http-equiv=refresh content="0; url=/new${path}">`,
    }),
  )('%s', async (_, page) => {
    const run = await published(20);
    const moved = paths(19, '/new/p');
    run.change(19, page);
    Object.assign(
      run.site.pages,
      flat(moved),
      each(paths(19, '/via/p'), (_, i) => redirect(moved[i])),
    );
    await run.night();
    expect(run.listed()).toEqual(['/', ...moved]);
  });
});

describe('a loss that lasts', () => {
  test.each([404, 403])('is published on the third night: %i', async (status) => {
    const run = await published(20);
    run.change(15, () => ({ status }));
    expect(await outcomes(3, run.night)).toEqual(['held', 'held', 'published']);
    expect(run.listed()).toHaveLength(5);
  });

  test('needs 48 hours, however many runs', async () => {
    const run = await published(20);
    run.change(10, gone);
    expect(await outcomes(4, run.crawl)).toEqual(['held', 'held', 'held', 'held']);
    run.pass(47 * HOUR);
    expect((await run.crawl()).outcome).toBe('held');
    run.pass(HOUR);
    expect((await run.crawl()).outcome).toBe('published');
  });

  test('needs three runs, however long', async () => {
    const run = await published(20);
    run.change(10, gone);
    expect(await outcomes(3, () => run.pass(200 * HOUR) && run.crawl())).toEqual(['held', 'held', 'published']);
  });

  test('is counted afresh after a good night, and for each page', async () => {
    const run = await published(30);
    run.change(8, gone);
    await outcomes(2, run.night);
    run.change(8, () => []);
    await run.night();
    run.change(8, gone);
    expect(await outcomes(2, run.night)).toEqual(['held', 'held']);
    run.change(16, gone);
    expect(await outcomes(3, run.night)).toEqual(['held', 'held', 'published']);
  });

  test('takes --force if less than a quarter is left', async () => {
    const run = await published(20);
    run.change(16, gone);
    expect(await outcomes(5, run.night)).not.toContain('published');
    expect((await run.night({ force: true })).listed).toBe(4);
  });
});

test('pages that have become stubs are published by the third night, but not a whole site of them', async () => {
  const stub = (path) => `<title>${words(path).slice(0, 14)}</title><p>Siehe ${words(path).slice(20, 24)}`;
  const run = await published(20);
  run.change(19, stub);
  expect(await outcomes(4, run.night)).not.toContain('published');
  run.site.pages = flat(run.list);
  await run.night();
  run.change(8, stub);
  expect(await outcomes(3, run.night)).toEqual(['held', 'held', 'published']);
  expect(run.listed()).toHaveLength(20);
});

test('new texts on every page are no loss', async () => {
  const run = await published(20);
  run.change(19, (path) => html(`new ${path}`));
  expect(await run.night()).toMatchObject({ outcome: 'published', failing: 0 });
});

test("a parking page's links do not make up for the site", async () => {
  const run = await published(20);
  run.site.pages = flat(paths(12, '/topic/'));
  expect(await outcomes(4, run.night)).not.toContain('published');
});

describe('a sudden growth', () => {
  async function grown() {
    const run = await published(20);
    const healthy = run.site.pages;
    const spam = paths(60, '/cache/pills-');
    run.site.pages = flat([...run.list, ...spam]);
    const warnings = warningsOf(await run.night());
    return { ...run, warnings, mend: () => Object.assign(run.site, { pages: healthy }) };
  }

  test('is named, and may go again', async () => {
    const run = await grown();
    expect(run.warnings).toEqual([expect.stringContaining('by 60 URLs, from 20 (/cache/pills-*: 60')]);
    run.pass(27 * DAY);
    expect(warningsOf(await run.night())).toEqual([]);
    run.mend();
    expect(await run.night()).toMatchObject({ outcome: 'published', listed: 20 });
  });

  test('counts like any other page after 30 days', async () => {
    const run = await grown();
    run.mend();
    run.pass(30 * DAY);
    expect((await run.night()).outcome).toBe('held');
  });
});

describe('pages that are only judged better', () => {
  const copies = paths(30, '/copy');
  const pages = () => ({ ...flat(['/a', '/b', ...copies]), ...each(copies, () => html('/a')) });

  test('are not lost, however many', async () => {
    const run = await nightly(pages());
    expect((await run.crawl({ allow: ['/copy'] })).listed).toBe(33);
    expect(await run.night()).toMatchObject({ outcome: 'published', listed: 3 });
  });

  test('are not lost if an older version read them, unless a bad night meets the upgrade', async () => {
    const run = await nightly(pages());
    await run.crawl({ allow: ['/copy'] });
    const file = readdirSync(run.storage, { recursive: true }).find((name) => name.endsWith('state.db'));
    new Database(join(run.storage, file))
      .exec(`UPDATE content SET stamp = 'old.0', shape_hash = id, text_hash = id`)
      .close();
    run.site.pages = { '*': '<title>For sale</title><h1>For sale</h1>' };
    expect((await run.night()).outcome).toBe('held');
    run.site.pages = pages();
    expect(await run.night()).toMatchObject({ outcome: 'published', listed: 3 });
  });

  test('do not cover for real ones', async () => {
    const list = paths(10);
    const run = await nightly({ ...pages(), ...flat(list), '/': ['/a', ...list, ...copies] });
    await run.crawl({ allow: ['/copy'] });
    Object.assign(run.site.pages, each(list.slice(5), gone));
    expect((await run.night()).held).toMatch(/5 would go/);
  });
});

describe('one run with a wrong clock', () => {
  const YEAR = 365 * DAY;
  async function nightOff(run, error) {
    run.pass(error);
    const summary = await run.night();
    run.pass(-error);
    return summary;
  }

  test.each([YEAR, -YEAR])('neither ages a loss nor keeps it young: %i', async (error) => {
    const run = await published(20);
    await run.night();
    run.change(10, gone);
    await nightOff(run, error);
    expect(await outcomes(3, run.night)).toEqual(['held', 'held', 'published']);
  });

  test("is told by the site's clock, if it was the first", async () => {
    const run = await nightly({ '/': ['/a'], '/a': [] });
    run.pass(YEAR);
    await run.crawl();
    run.pass(-YEAR);
    run.site.pages['/'] = { body: html('edited', ['/a']), headers: { date: new Date().toUTCString() } };
    expect(warningsOf(await run.night())).toEqual([]);
    expect(Date.parse(run.lastmods()['/'])).toBeLessThanOrEqual(Date.now());
  });

  test.each([YEAR, -YEAR])('leaves no wrong date: %i', async (error) => {
    const run = await published(5);
    run.change(1, () => html('dated'));
    await run.night();
    await run.night();
    const before = Date.now();
    run.change(1, () => html('edited'));
    await nightOff(run, error);
    await run.night();
    const lastmod = Date.parse(run.lastmods()[run.list[0]]);
    expect(lastmod).toBeGreaterThanOrEqual(before);
    expect(lastmod).toBeLessThanOrEqual(Date.now());
  });
});

test('a dry run asks the guard, and counts for nothing', async () => {
  const run = await published(20);
  run.change(10, gone);
  for (let night = 0; night < 3; night++)
    expect(await run.night({ dryRun: true })).toMatchObject({
      outcome: 'dry run',
      held: expect.stringContaining('10 would go'),
    });
  expect(await run.night()).toMatchObject({ outcome: 'held', resumed: false });
  expect(run.files()).toEqual(run.first);
});

describe('without storage', () => {
  test.each([{}, { gzip: true, maxUrls: 4, maxSitemaps: 2 }])('it compares with its own files: %o', async (options) => {
    const run = await published(20, options);
    rmSync(run.storage, { recursive: true });
    run.site.pages = flat(run.list.slice(0, 9));
    expect((await run.night()).held).toMatch(/20 published URLs, 10 would go/);
    expect(run.files()).toEqual(run.first);
    expect(await outcomes(2, run.night)).toEqual(['held', 'published']);
    expect(Object.keys(run.files())).not.toContain('sitemap-5.xml.gz');
  });

  const urlset = (urls) => `<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`;
  test.each(
    Object.entries({
      'a sitemap': (urls) => ({ 'sitemap.xml': urlset(urls) }),
      'an index': (urls) => ({
        'sitemap.xml': `<sitemapindex><sitemap><loc>${urls[0]}posts.xml</loc></sitemap></sitemapindex>`,
        'posts.xml': urlset(urls),
      }),
      'a list': (urls) => ({ 'urllist.txt': urls.join('\r\n') }),
    }),
  )("it compares with another tool's files: %s", async (_, filesFor) => {
    const run = await nightly(flat(paths(5)));
    const files = filesFor(['/', ...paths(19)].map(run.site.url));
    mkdirSync(run.out);
    for (const [name, text] of Object.entries(files)) writeFileSync(join(run.out, name), text);
    expect((await run.crawl()).held).toMatch(/20 published URLs, 14 would go/);
    expect(run.files()).toEqual(files);
    expect((await run.crawl({ force: true })).listed).toBe(6);
  });
});
