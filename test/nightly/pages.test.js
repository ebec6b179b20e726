import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { DAY, each, flat, nightly, paths, redirect } from '../support/nights.js';
import { readPublished } from '../support/published.js';
import { html, serve } from '../support/server.js';

const text = (body) => ({ body, headers: { 'content-type': 'text/plain' } });
const downloads = ({ log }) => log.filter(({ status }) => status === 200).map(({ path }) => path);

describe('revalidation', () => {
  const DATE = 'Tuesday, 03-Mar-09 10:00:00 GMT';
  const dated = (path, links) => (_, request) =>
    request.headers['if-modified-since'] === DATE
      ? { status: 304 }
      : { body: html(path, links), headers: { 'last-modified': DATE } };

  test('Last-Modified is echoed as it came, and an unchanged page contributes its links', async () => {
    const run = await nightly({ '/': dated('/', ['/a']), '/a': dated('/a', ['/b', '/late']), '/b': dated('/b', []) });
    await run.crawl();
    const first = run.files();
    expect((await run.night()).publication.written).toEqual([]);
    expect([downloads(run.site), run.files()]).toEqual([[], first]);
    run.site.pages['/late'] = [];
    expect((await run.night()).orphans).toBe(0);
    expect(run.listed()).toContain('/late');
  });

  test('an edit costs a download and a second look, and a page that is not listed is revalidated too', async () => {
    const noindex = html(1, '', '<meta name=robots content=noindex>');
    const run = await nightly({ ...flat([...paths(5), '/hidden']), '/hidden': noindex }, { etags: true });
    await run.crawl();
    run.site.pages['/p001'] = html('edited');
    expect((await run.night()).leftOut).toEqual({ noindex: 1 });
    expect(downloads(run.site)).toEqual(['/p001', '/p001']);
  });

  test('X-Robots-Tag comes and goes behind an unchanged ETag', async () => {
    const run = await nightly(flat(['/a']), { etags: true });
    await run.crawl();
    run.site.pages['/a'] = { body: html('/a'), headers: { 'x-robots-tag': 'noindex' } };
    expect((await run.night()).listed).toBe(1);
    run.site.pages['/a'] = [];
    expect((await run.night()).listed).toBe(2);
  });
});

describe('grace', () => {
  const list = paths(30);
  const broken = list.slice(0, 3);
  test.each(
    Object.entries({
      401: { status: 401 },
      501: { status: 501 },
      204: { status: 204 },
      'no body': { body: '' },
      'no body and no type': (_, __, response) => void response.end() ?? null,
      'a bare frame': '<html><head><title>Site</title></head><body> </body></html>',
      'a shared error text': '<b>Fatal error</b>: too many connections',
    }),
  )('%s: a page stays until its third failed run, and comes back with its date', async (_, failure) => {
    const healthy = {
      ...flat(list),
      ...each(broken, (path) => ({ body: html(path), headers: { 'last-modified': new Date(1e12).toUTCString() } })),
    };
    const run = await nightly(healthy, { etags: true });
    await run.crawl();
    const first = run.files();
    run.site.pages = { ...healthy, ...each(broken, () => failure) };
    for (const _ of [1, 2]) {
      expect((await run.night()).failing).toBe(3);
      expect(run.files()).toEqual(first);
    }
    for (const _ of [3, 4]) expect((await run.night()).listed).toBe(28);
    run.site.pages = healthy;
    await run.night();
    expect(run.read('sitemap-1.xml')).toBe(first['sitemap-1.xml']);
  });

  test('a timeout, a reset, a 429, a 500 and an emptied document are failures too', async () => {
    const pdf = (body) => ({ body, headers: { 'content-type': 'application/pdf' } });
    const run = await nightly({ ...flat(list), '/p004': pdf('%PDF-1.4') });
    await run.crawl();
    const first = run.files();
    Object.assign(run.site.pages, {
      '/p000': () => null,
      '/p001': (_, request) => void request.socket.destroy() ?? null,
      '/p002': { status: 429, headers: { 'retry-after': '0' } },
      '/p003': { status: 500 },
      '/p004': pdf(''),
    });
    expect((await run.night({ timeout: 2 })).failing).toBe(5);
    expect(run.files()).toEqual(first);
  });

  test('the last page to show a shared error text is still failing', async () => {
    const run = await nightly(flat(list));
    await run.crawl();
    const first = run.files();
    Object.assign(
      run.site.pages,
      each(broken, () => '<h1>Back soon</h1>'),
    );
    await run.night();
    Object.assign(run.site.pages, flat(list.slice(1)), { '/': list });
    expect([(await run.night()).failing, run.files()]).toEqual([1, first]);
    expect((await run.night()).leftOut).toEqual({ 'error page': 1 });
  });

  test('a good night starts the count again, and 404 or 410 ends it at once', async () => {
    const run = await nightly(flat(list));
    await run.crawl();
    const listed = [];
    for (const status of [403, 403, 200, 403, 403, 200, 403, 404, 200, 410, 403]) {
      run.site.pages['/p000'] = status === 200 ? [] : { status };
      listed.push((await run.night()).listed - 30);
    }
    expect(listed).toEqual([1, 1, 1, 1, 1, 1, 1, 0, 1, 0, 0]);
  });
});

test.each([401, 403])(
  'a robots.txt that turns to %i keeps its rules night after night, and 404 drops them',
  async (status) => {
    const run = await nightly({ ...flat(['/a', '/draft']), '/robots.txt': text('User-agent: *\nDisallow: /draft') });
    await run.crawl();
    run.site.pages['/robots.txt'] = { status };
    await run.night();
    await run.night();
    expect(run.site.hits(/draft/)).toBe(0);
    run.site.pages['/robots.txt'] = undefined;
    expect((await run.night()).listed).toBe(3);
  },
);

test('an orphan stays for good; a URL that is neither linked nor listed is forgotten after 30 days', async () => {
  const run = await nightly({ '/': ['/orphan', '/dead', '/linked-dead'], '/orphan': [] });
  await run.crawl();
  run.site.pages['/'] = ['/linked-dead'];
  expect((await run.night()).orphans).toBe(1);
  run.pass(28 * DAY);
  expect((await run.night()).leftOut).toEqual({ 404: 2 });
  run.pass(DAY);
  expect(await run.night()).toMatchObject({ listed: 2, orphans: 1, leftOut: { 404: 1 } });
  expect(run.site.hits(/^\/dead/)).toBe(0);
});

test('its own sitemaps are a source only when storage is empty', async () => {
  const run = await nightly(flat(['/a', '/orphan']));
  await run.crawl();
  const old = run.files();
  Object.assign(run.site.pages, {
    '/': ['/a'],
    '/robots.txt': text(`Sitemap: ${run.site.url('/sitemap.xml')}`),
    '/sitemap.xml': text(old['sitemap.xml']),
    '/sitemap-1.xml': text(old['sitemap-1.xml'].replace('/orphan', '/only-in-the-sitemap')),
    '/only-in-the-sitemap': [],
  });
  await run.night();
  expect(run.listed()).toEqual(['/', '/a', '/orphan']);
  for (const folder of [run.storage, run.out]) rmSync(folder, { recursive: true });
  await run.night();
  expect(run.listed()).toEqual(['/', '/a', '/only-in-the-sitemap']);
});

test('the summary tells what was added, removed, changed and newly broken', async () => {
  const run = await nightly({ ...flat(paths(20)), '/p009': ['/long-dead'] });
  expect((await run.crawl()).changes).toBeNull();
  Object.assign(run.site.pages, {
    '/p000': undefined,
    '/p001': html(1, '', '<meta name=robots content=noindex>'),
    '/p002': ['/new', '/typo'],
    '/new': [],
  });
  const { url } = run.site;
  const sample = (...first) => ({ count: first.length, first });
  const { changes } = await run.night();
  expect(changes).toEqual({
    urls: 5,
    moved: sample(),
    added: sample(url('/new')),
    removed: sample({ url: url('/p000'), reason: '404' }, { url: url('/p001'), reason: 'noindex' }),
    changed: sample(url('/p002')),
    newlyBroken: sample(
      { url: url('/p000'), reason: '404', referrer: url('/') },
      { url: url('/typo'), reason: '404', referrer: url('/p002') },
    ),
  });
  expect(Object.values((await run.night()).changes)).toEqual([0, ...Array(5).fill(sample())]);
});

test('a move to another origin of the host keeps dates and shards', async () => {
  const absolute = ({ origin }) => html(1, `<a href="${origin}/p002">see</a><img src="${origin}/a.jpg">`);
  const pages = { ...flat(paths(12)), '/p001': absolute };
  const run = await nightly(pages, { maxUrls: 5 });
  await run.crawl();
  Object.assign(pages, { '/': ['/a-late-one'], '/a-late-one': [], '/p003': html('edited') });
  await run.night();
  const places = () => readPublished(run.out).entries.map((entry) => ({ ...entry, loc: new URL(entry.loc).pathname }));
  const before = places();
  const moved = await serve(pages);
  run.site.pages = { '*': (url) => redirect(moved.url(url.pathname)) };
  expect((await run.night()).site).toBe(moved.url());
  expect(places()).toEqual(before);
  expect(run.read('sitemap.xml') + run.read('urllist.txt')).not.toContain(run.site.url());
});

test('a time budget takes new URLs first, then those unchecked for longest, and the rest keep their state', async () => {
  const list = paths(40);
  const run = await nightly(flat(list), { concurrency: 1 });
  await run.crawl();
  let answered = [];
  /** The server answers for this many pages a night, and then dawdles until the budget is spent. */
  const [QUOTA, BUDGET] = [22, 3];
  const rationed = (path) => async () => {
    if (answered.push(path) === QUOTA) await sleep(BUDGET * 1000 + 100);
    return [];
  };
  Object.assign(run.site.pages, each([...list, '/p900'], rationed), { '/': [...list, '/p900'] });
  const night = async () => {
    answered = [];
    const summary = await run.night({ timeBudget: BUDGET });
    expect(summary).toMatchObject({ listed: 42, failing: 0, warnings: [expect.stringMatching(/time budget/)] });
    return answered;
  };
  const first = await night();
  expect(first.indexOf('/p900')).toBeOneOf([0, 1, 2]);
  const rest = list.filter((path) => !first.includes(path));
  const second = (await night()).slice(0, rest.length);
  expect(second).toEqual(rest.slice(0, Math.max(1, second.length)));
});
