import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DAY, each, flat, HOUR, nightly, paths, stamp } from '../support/nights.js';
import { anchors, html, words } from '../support/server.js';

const meta = (date) => `<meta property="article:modified_time" content="${date}">`;
const modified = (body, date) => ({ body, headers: { 'last-modified': new Date(date).toUTCString() } });
const FEED_LINK = '<link rel="alternate" type="application/rss+xml" href="/feed">';
const feed = (dates) => (url) => ({
  headers: { 'content-type': 'application/rss+xml' },
  body: `<rss version="2.0"><channel>${Object.entries(dates)
    .map(
      ([path, date]) =>
        `<item><link>${url.origin}${path}</link><pubDate>${new Date(date).toUTCString()}</pubDate></item>`,
    )
    .join('')}</channel></rss>`,
});
const NAMES = ['oak', 'ash', 'elm', 'fir', 'yew', 'box', 'bay', 'fig'].map((name) => `/${name}`);

describe('at first sight', () => {
  test("the page's own date, else its feed's, else the header's", async () => {
    const jsonLd = '<script type="application/ld+json">{"@type":"Article","dateModified":"2016-01-01"}</script>';
    const run = await nightly({
      '/': html('/', ['/own', '/ld', '/fed', '/header', '/none'], FEED_LINK),
      '/feed': feed({ '/own': '2012-01-01', '/fed': '2013-01-01' }),
      '/own': modified(html(1, '', meta('2015-06-07T08:09:10+02:00')), '2020-01-01'),
      '/ld': html(2, '', jsonLd),
      '/fed': modified(html(3), '2020-01-01'),
      '/header': modified(html(4), '2020-01-01'),
      '/none': [],
    });
    await run.crawl();
    expect(run.lastmods()).toEqual({
      '/own': '2015-06-07T06:09:10Z',
      '/ld': '2016-01-01T00:00:00Z',
      '/fed': '2013-01-01T00:00:00Z',
      '/header': '2020-01-01T00:00:00Z',
    });
  });

  test('no date that is the time of the request, in the future or a zero, on any night', async () => {
    const clockOff = (ms) => () => {
      const date = new Date(Date.now() + ms).toUTCString();
      return { body: html(ms), headers: { date, 'last-modified': date } };
    };
    const pages = {
      '/now': clockOff(0),
      '/slow-clock': clockOff(-600_000),
      '/dead-battery': clockOff(-900 * DAY),
      '/fast-clock': clockOff(600_000),
      '/future': modified(html(1), '2100-01-01'),
      '/zero': modified(html(2), 0),
      '/meta-now': () => html(3, '', meta(stamp())),
      '/other-zone': () => modified(html(5), Date.now() - 5.5 * HOUR),
      '/meta-other-zone': () => html(6, '', meta(stamp(Date.now() - 8 * HOUR))),
      '/meta-slow-clock': () => ({ ...clockOff(-600_000)(), body: html(7, '', meta(stamp(Date.now() - 600_000))) }),
      '/meta-future': html(4, '', meta('2100-01-01')),
    };
    const run = await nightly({ '/': Object.keys(pages), ...pages });
    await run.crawl();
    await run.night();
    expect(run.listed()).toHaveLength(12);
    expect(Object.values(run.lastmods()).filter(Boolean)).toEqual([]);
  });
});

describe.each([false, true])('afterwards, with ETags: %s', (etags) => {
  let hits = 1000;
  const asked = {};
  const list = [...NAMES, ...paths(6)];
  const day = () => new Date().toLocaleDateString('en-GB', { weekday: 'long', day: 'numeric', month: 'long' });
  const night = () => Math.floor(Date.now() / DAY);
  const NOISE = {
    'a date': (path, own) => html(path, `${own}<div>Today is ${day()}</div>`),
    'a clock on one page': (path, own) => html(path, own + (path === '/oak' ? `<p>Printed ${stamp()}</p>` : '')),
    'a counter': (path, own) => html(path, `${own}<div>Besucher Nr. ${hits++}</div>`),
    'a bare counter': (path, own) => html(path, `${own}<div>${hits++}</div>`),
    'a counter that stands still during the crawl': (path, own) =>
      html(path, `${own}<div>${night() + path.length}</div>`),
    'a counter on one page': (path, own) => html(path, own + (path === '/oak' ? `<p>Read ${hits++} times</p>` : '')),
    "a counter in the page's own paragraph": (path, own) =>
      html(path, `<p>${words(`${path}+`)} ${hits++} views</p>${own}`),
    'a random advert': (path, own) => html(path, `${own}<div>${words(hits++)}</div>`),
    'one of a few quotes, which may come twice running': (path, own) => {
      asked[path] = (asked[path] ?? list.indexOf(path)) + 1;
      return html(path, `${own}<div>${words(Math.floor(asked[path] / 2) % 3)}</div>`);
    },
    'a form token': (path, own) => html(path, `${own}<form><input type=hidden name=t value=${Math.random()}></form>`),
    'a new banner': (path, own) => html(path, `${own}<div>${words(night())}</div>`),
    'a new menu': (path, own) => html(path, `${own}<div>${anchors(NAMES.slice(night() % 3))}</div>`),
    'a new site name in each title': (path, own) =>
      html(path, own).replace('</title>', ` | ${words(night()).slice(0, 9)}</title>`),
    'a redeploy': (path, own) =>
      modified(
        html(path, `${own}<img src="${path}.png?v=${night()}">`, `<style>a{top:${night()}px}</style>`),
        Date.now() - 3e6,
      ),
    "a redeploy that stamps each page's own date": (path, own) => html(path, own, meta(stamp(Date.now() - 3e6))),
  };

  test.each(Object.entries(NOISE))('%s moves nothing, and hides no edit', async (_, layout) => {
    const own = each(list, () => '<div>12.50</div>');
    const run = await nightly({ '/': list, ...each(list, (path) => () => layout(path, own[path])) }, { etags });
    await run.crawl();
    expect(await run.moved()).toEqual([]);
    Object.assign(own, { '/ash': '<div>14.00</div>', '/elm': '', '/fir': `${own['/fir']}<p>${words('more')}</p>` });
    expect(await run.moved()).toEqual(['/ash', '/elm', '/fir']);
  });

  test('an edit of the paragraph that holds a counter', async () => {
    let text = 'first';
    const run = await nightly(
      { ...flat(NAMES), '/oak': () => html(1, `<p>${words(text)} ${hits++} views</p>`) },
      { etags },
    );
    await run.crawl();
    text = 'second';
    expect(await run.moved()).toEqual(['/oak']);
  });

  test('every page edited on one night', async () => {
    const run = await nightly(flat(NAMES), { etags });
    await run.crawl();
    Object.assign(
      run.site.pages,
      each(NAMES, (path) => html(`${path} again`)),
    );
    expect(await run.moved()).toEqual(NAMES.toSorted());
  });
});

test('a new title, link, picture or document is a change', async () => {
  const pdf = (text) => ({ headers: { 'content-type': 'application/pdf' }, body: `%PDF-1.4 ${text}` });
  const version = (n) => ({
    '/title': html(1).replace('</title>', `${words(n).slice(0, 9)}</title>`),
    '/link': html(2, [NAMES[n]]),
    '/picture': html(3, `<img src="/${words(n).slice(0, 4)}.jpg">`),
    '/paper.pdf': pdf(n),
  });
  const run = await nightly({ ...flat([...NAMES, ...Object.keys(version(1))]), ...version(1) });
  await run.crawl();
  Object.assign(run.site.pages, version(2));
  expect(await run.moved()).toEqual(['/link', '/paper.pdf', '/picture', '/title']);
});

test("a page's true date that is by chance a whole number of hours ago moves it once", async () => {
  const run = await nightly({ ...flat(NAMES), '/oak': html(1, '', meta('2015-01-01')) });
  await run.crawl();
  run.site.pages['/oak'] = html(2, '', meta(stamp(Date.now() + DAY - HOUR)));
  expect([await run.moved(), await run.moved()]).toEqual([['/oak'], []]);
});

test('opening hours are no clock, although cron starts on the hour', async () => {
  const run = await nightly({ ...flat(NAMES), '/oak': html(1, '<p>Opens at 10:30</p>') });
  run.pass(-7 * 60_000);
  await run.crawl();
  run.site.pages['/oak'] = html(1, '<p>Opens at 11:00</p>');
  expect(await run.moved()).toEqual(['/oak']);
});

test("the sidebar of one section is that section's template", async () => {
  const posts = paths(6, '/blog/');
  const blog = (teaser) => each(posts, (path) => html(path, `<div>${words(teaser)}</div>`));
  const run = await nightly({ ...flat([...posts, ...paths(20)]), ...blog(1) });
  await run.crawl();
  Object.assign(run.site.pages, blog(2));
  expect(await run.moved()).toEqual([]);
});

test('a change gets the best date known, else the time of the crawl', async () => {
  const fed = { '/fed': '2013-01-01', '/stale-feed': '2016-01-01' };
  const version = (n, date) => ({
    '/own': modified(html(`own${n}`, '', meta(date)), '2023-01-01'),
    '/stale-own': html(`stale${n}`, '', meta('2015-01-01')),
    '/stale-feed': html(`feed${n}`, '', meta('2015-01-01')),
    '/fed': html(`fed${n}`),
    '/header': modified(html(`header${n}`), date),
    '/stale-header': modified(html(`stale header${n}`), '2015-01-01'),
  });
  const run = await nightly({
    '/': html('/', Object.keys(version(1, 0)), FEED_LINK),
    '/feed': feed(fed),
    ...version(1, '2015-01-01'),
  });
  await run.crawl();
  Object.assign(run.site.pages, version(2, '2021-01-01'));
  fed['/fed'] = '2022-01-01';
  await run.night();
  expect(run.lastmods()).toEqual({
    '/own': '2021-01-01T00:00:00Z',
    '/fed': '2022-01-01T00:00:00Z',
    '/header': '2021-01-01T00:00:00Z',
    '/stale-own': stamp(),
    '/stale-feed': stamp(),
    '/stale-header': stamp(),
  });
});

test("the page's own date moves it alone: later, earlier, new or just now, on most of a small site", async () => {
  const dated = (dates) => each(Object.keys(dates), (path) => html(path, '', dates[path] && meta(dates[path])));
  const old = { '/later': '2015-01-01', '/earlier': '2015-01-01', '/new': '', '/now': '2015-01-01' };
  const run = await nightly({ '/': Object.keys(old), ...dated(old) });
  await run.crawl();
  const dates = {
    '/later': '2020-01-01T00:00:00Z',
    '/earlier': '2010-01-01T00:00:00Z',
    '/new': '2019-01-01T00:00:00Z',
    '/now': stamp(Date.now() + DAY),
  };
  Object.assign(run.site.pages, dated(dates));
  await run.night();
  expect(run.lastmods()).toEqual(dates);
});

test('a page that was failing or gone while the template changed comes back with its date', async () => {
  const version = (banner) => each(NAMES, (path) => modified(html(path, `<div>${words(banner)}</div>`), '2015-01-01'));
  const run = await nightly({ '/': NAMES, ...version(1) });
  await run.crawl();
  const first = run.lastmods();
  Object.assign(run.site.pages, version(2), { '/oak': { status: 403 }, '/ash': undefined });
  await run.night();
  Object.assign(run.site.pages, version(2));
  await run.night();
  expect(run.lastmods()).toEqual(first);
});

test("without storage the published dates stand, unless a page's own is later", async () => {
  const version = (date) => ({ '/own': html(1, '', meta(date)), '/deployed': modified(html(2), date) });
  const run = await nightly({ '/': ['/own', '/deployed'], ...version('2015-01-01') });
  await run.crawl();
  rmSync(run.storage, { recursive: true });
  Object.assign(run.site.pages, version('2020-01-01'));
  await run.night();
  expect(run.lastmods()).toEqual({ '/own': '2020-01-01T00:00:00Z', '/deployed': '2015-01-01T00:00:00Z' });
});
