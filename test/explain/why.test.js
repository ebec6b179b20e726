import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { why } from '../../dist/explain/why.js';
import { exportUrls, rollback, write } from '../../dist/index.js';
import { openDatabase } from '../../dist/store/database.js';
import { Pages } from '../../dist/store/pages.js';
import { Runs } from '../../dist/store/runs.js';
import { Urls } from '../../dist/store/urls.js';
import { command, project } from '../support/run.js';
import { html, serve, times } from '../support/server.js';
import { flatSite, heldBack, MIXED_OPTIONS, mixedSite, siteOf } from './sites.js';

/** Crawls the mixed site and switches it off. */
async function crawled(options) {
  const [site, place] = [await mixedSite(), project()];
  await place.crawl(site, { ...MIXED_OPTIONS, ...options });
  site.close();
  const { storage } = place;
  return { site, place, storage, ask: (path) => why(site.url(path), { storage }) };
}

const urlsOf = (stops) => stops.map(({ url }) => url);

test('each fate comes with its reason and its evidence', async () => {
  const { site, ask } = await crawled();
  const to = (path, reason = null) => ({ url: site.url(path), reason });
  const expected = {
    '/admin/users': { reason: 'robots.txt', evidence: 'line 2: Disallow: /admin/', status: null },
    '/hidden': { reason: 'noindex', evidence: expect.stringContaining('noindex'), status: 200 },
    '/hop-1': { reason: 'redirect', status: 301, leadsTo: [to('/hop-2', 'redirect'), to('/landing')] },
    '/round-1': { reason: 'redirect', leadsTo: [to('/round-2', 'redirect'), to('/round-1', 'redirect')] },
    '/copy': { reason: 'canonical', leadsTo: [to('/docs/')] },
    '/twin-again': { reason: 'duplicate', leadsTo: [to('/twin')] },
    '/gone': { reason: '404', status: 404, linkedFrom: { count: 3, complete: true } },
    '/logout.php': { reason: 'action' },
    '/unfollowed': { reason: 'nofollow', linkedFrom: { first: [site.url('/docs/guide/next')] } },
    '/tmp/a': { reason: 'excluded', evidence: '/tmp/', advice: 'Crawl without --exclude /tmp/' },
    '/tags/a': { reason: 'unlisted', evidence: '/tags/' },
    '/old.xml': { reason: 'sitemap' },
  };
  for (const [path, fields] of Object.entries(expected))
    expect(await ask(path), path).toMatchObject({ seen: true, listed: false, shard: null, ...fields });
});

test('a listed page has its way, its date with the source, and the shard that holds it', async () => {
  const { site, place, ask } = await crawled({ maxUrls: 3 });
  const answer = await ask('/docs/guide/start');
  expect(answer).toMatchObject({ listed: true, depth: 2, lastmod: '2020-05-06T07:08:09Z', lastmodSource: 'page' });
  expect(urlsOf(answer.way)).toEqual(['/', '/docs/', '/docs/guide/start'].map(site.url));
  for (const path of place.listed())
    expect(place.read((await ask(path)).shard.slice(site.url().length))).toContain(`<loc>${site.url(path)}</loc>`);

  const orphan = await ask('/lonely');
  expect(urlsOf(orphan.way)).toEqual(['/robots.txt', '/old.xml', '/lonely'].map(site.url));
  expect(orphan.notes.join()).toContain('orphan');
});

test('an address is taken as people paste it', async () => {
  const { site, storage } = await crawled({ publicUrl: 'https://example.com/shop/' });
  const spellings = [
    'https://example.com/shop/caf%C3%A9',
    ' <http://WWW.Example.com/shop/café?utm_source=mail#top>\n',
    '"example.com/shop/caf%c3%a9"',
    site.url('/café'),
  ];
  for (const spelling of spellings)
    expect(await why(spelling, { storage }), spelling).toMatchObject({ url: spellings[0], listed: true });
  expect(await why('/shop/café', { storage, site: 'example.com/shop' })).toMatchObject({ listed: true });
  expect(await why('elsewhere.example/page', { storage, site: site.url() })).toMatchObject({
    reason: 'off-site',
    seen: true,
  });
});

test('a URL that was never seen is judged by its address, and near misses are named', async () => {
  const { site, ask } = await crawled();
  expect(await ask('/unlinked')).toMatchObject({ seen: false, listed: false, reason: null, similar: [] });
  expect(await ask('/admin/x')).toMatchObject({
    seen: false,
    reason: 'robots.txt',
    evidence: 'line 2: Disallow: /admin/',
  });
  expect(await ask('/tmp/b')).toMatchObject({ seen: false, reason: 'excluded' });
  for (const path of ['/docs', '/DOCS/', '/docs/index.html', '/docs/?page=1'])
    expect((await ask(path)).similar, path).toEqual([{ url: site.url('/docs/'), reason: null }]);
});

test('the option that it suggests does list the URL', async () => {
  const place = project();
  const odd = "/it's*a$twin?x=1";
  const site = await serve({
    '/': html(
      'home',
      `<a href="/a">a</a> <a href="${odd}">b</a> <a href="/logout.php">c</a> <a href="/cal?m=1">d</a> <a href="/no" rel="nofollow">e</a> <a href="/lost">f</a> <a href="/lost-too">g</a>`,
    ),
    '/a': html('twin'),
    [odd]: html('twin'),
    '/logout.php': [],
    '/no': [],
    '/unlinked': [],
    '*': ({ pathname, searchParams }) =>
      pathname === '/cal' ? html('calendar', [`/cal?m=${Number(searchParams.get('m')) + 1}`]) : html('sorry'),
  });
  await place.crawl(site);
  let cut;
  for await (const record of exportUrls(site.url(), { storage: place.storage, reason: ['trap'] })) cut = record;
  const fates = {
    [odd]: 'duplicate',
    '/logout.php': 'action',
    '/no': 'nofollow',
    '/lost': 'soft 404',
    '/cal?m=5': expect.stringMatching(/blank|duplicate/),
    [cut.url.slice(site.origin.length)]: 'trap',
    '/unlinked': null,
  };
  const options = { allow: [], seed: [] };
  for (const [path, reason] of Object.entries(fates)) {
    const answer = await why(site.url(path), { storage: place.storage });
    expect(answer, path).toMatchObject({ listed: false, reason });
    const [, name, word] = /--(allow|seed) (\S+)/.exec(answer.advice);
    options[name].push(word.replace(/^'(.*)'$/, '$1').replaceAll("'\\''", "'"));
  }
  expect((await why(site.url('/cal?m=9000'), { storage: place.storage })).sentence).toContain('/cal?m=*');
  await place.crawl(site, options);
  for (const path of Object.keys(fates))
    expect((await why(site.url(path), { storage: place.storage })).listed, path).toBe(true);
});

test('links that have gone are not shown as a way, also where orphans refer to each other', async () => {
  const place = project();
  const site = await serve({ '/': ['/a', '/c'], '/a': ['/b'], '/b': ['/a'], '/c': [] });
  await place.crawl(site);
  site.pages['/'] = [];
  await place.crawl(site);
  await place.crawl(site);
  const ask = (path) => why(site.url(path), { storage: place.storage });
  expect(urlsOf((await ask('/b')).way)).toEqual(['/a', '/b'].map(site.url));
  const alone = await ask('/c');
  expect(alone).toMatchObject({ listed: true, depth: null, way: [{ url: site.url('/c') }], linkedFrom: { count: 0 } });
  expect(alone.notes).toContain(`It used to be linked from ${site.url()}`);
});

test('the pages that link to a URL are counted, and --all-links names them all', async () => {
  const [site, place] = [await flatSite(300), project()];
  for (const i of times(25, (i) => i * 10)) site.pages[`/p/${i}`] = ['/p/7', `/p/${i}`, '/p/255'];
  await place.crawl(site);
  const ask = async (path, allLinks) => (await why(site.url(path), { storage: place.storage, allLinks })).linkedFrom;
  expect(await ask('/p/7')).toMatchObject({ count: 26, first: { length: 10 } });
  expect((await ask('/p/7', true)).first).toEqual(['/', ...times(25, (i) => `/p/${i * 10}`)].map(site.url));
  // The bytes of id 256 also stand between two smaller ids.
  for (const path of ['/p/10', ...times(4, (i) => `/p/${251 + i}`)]) expect((await ask(path)).count, path).toBe(1);
});

test('on a large site the search for links is cut short, and says so', async () => {
  const place = project();
  const site = await serve({
    '/robots.txt': { headers: { 'content-type': 'text/plain' }, body: 'User-agent: *\nDisallow: /shut/' },
    '/': ['/early', ...times(100_000, (i) => `/shut/${i}`), '/late'],
    '/early': [],
    '/late': ['/early'],
  });
  await place.crawl(site);
  const ask = async (allLinks) => (await why(site.url('/early'), { storage: place.storage, allLinks })).linkedFrom;
  expect(await ask(false)).toEqual({ count: 1, first: [site.url()], complete: false });
  expect(await ask(true)).toEqual({ count: 2, first: ['/', '/late'].map(site.url), complete: true });
});

test("a page's other languages come with their fates", async () => {
  const place = project();
  const head = ['en', 'de', 'fr'].map((name) => `<link rel="alternate" hreflang="${name}" href="/${name}">`).join('');
  const site = await serve({ '/': ['/en'], '/en': html('en', [], head), '/de': html('de', [], head) });
  await place.crawl(site);
  expect((await why(site.url('/en'), { storage: place.storage })).alternates).toEqual([
    { language: 'de', url: site.url('/de'), reason: null },
    { language: 'fr', url: site.url('/fr'), reason: '404' },
  ]);
});

test('a failing page says how long its grace lasts', async () => {
  const [site, place] = [await flatSite(10), project()];
  await place.crawl(site);
  site.pages['/p/1'] = { status: 403, body: 'No' };
  await place.crawl(site);
  const answer = await why(site.url('/p/1'), { storage: place.storage });
  expect(answer).toMatchObject({ listed: true, status: 403, evidence: 'Forbidden' });
  expect(answer.notes).toEqual(['This is failed run 1 in a row. It leaves the sitemap at 3.']);
});

test('a held-back run is pointed to, and explained on request', async () => {
  const place = project();
  const { site } = await heldBack(place);
  const ask = (path, held) => why(site.url(path), { storage: place.storage, held });
  expect(await ask('/p/0')).toMatchObject({
    listed: true,
    notes: [expect.stringMatching(/left out \(404\).*--latest/)],
  });
  expect(await ask('/p/0', true)).toMatchObject({ listed: false, reason: '404', crawl: { outcome: 'held' } });
  expect(await ask('/p/9', true)).toMatchObject({ listed: true, shard: null, notes: [] });
  await place.crawl(site, { force: true });
  await expect(ask('/p/0', true)).rejects.toThrow('No held-back run');
});

test('a site that was only held back, only failed, or was written from a list', async () => {
  const place = project();
  const { storage, out } = place;
  const site = await serve({ '/': { status: 404, body: 'No' } });
  const ask = (path) => why(site.url(path), { storage });
  await expect(place.crawl(site)).rejects.toThrow();
  expect(await ask('/')).toMatchObject({ seen: false, crawl: null, sentence: expect.stringMatching(/failed.*404/) });

  await write({ urls: [site.url('/a'), site.url('/ab')], storage, out });
  for (const [path, listed] of Object.entries({ '/a': true, '/ab': true, '/': false, '/b': false }))
    expect(await ask(path), path).toMatchObject({ listed, sentence: expect.stringContaining('crawlmap write') });

  site.pages = { '/': ['/b'], '/b': [] };
  await place.crawl(site, { force: true });
  await write({ urls: [site.url('/a')], storage, out });
  expect([(await ask('/a')).listed, (await ask('/b')).listed]).toEqual([true, false]);
  await write({ urls: [site.url('/'), site.url('/b')], storage, out, maxUrls: 1 });
  expect(await ask('/b')).toMatchObject({ listed: true, shard: null });
  await place.crawl(site);
  await write({ urls: [site.url('/a')], storage, out });
  await rollback({ url: site.url(), storage });
  expect([(await ask('/a')).listed, (await ask('/b')).listed]).toEqual([false, true]);

  const other = project();
  site.pages['/'] = html('home', [], '<meta name="robots" content="noindex">');
  await other.crawl(site);
  expect(await why(site.url(), { storage: other.storage })).toMatchObject({
    reason: 'noindex',
    crawl: { outcome: 'held' },
  });
});

test('the command prints it in words, lets no escape through, and names bad input', async () => {
  const { site, storage, ask } = await crawled();
  const run = (...args) => command(['why', ...args, '--storage', storage]);
  const blocked = await run(site.url('/admin/users'));
  expect(blocked.code).toBe(0);
  expect(blocked.stdout).toMatch(/^Not listed: robots\.txt\..*\n\nEvidence +line 2: Disallow: \/admin\/$/m);
  expect(blocked.stdout).toContain(`Linked from ${site.url()}\n`);
  expect((await run(site.url('/unlinked'))).stdout).toContain('never seen');

  const { stdout } = await run(site.url('/hostile/escape'));
  expect(stdout).toMatch(/^Listed\./m);
  expect(stdout).toContain('owned');
  expect(stdout).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  expect(JSON.parse((await run(site.url('/hostile/escape'), '--json')).stdout)).toEqual(await ask('/hostile/escape'));

  expect(await run('/docs/')).toMatchObject({ code: 2, stderr: expect.stringContaining('--site') });
  expect(await run('ftp://example.com/')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not a web address'),
  });
  expect(await run('other.example')).toMatchObject({ code: 1, stderr: expect.stringContaining('never seen') });
});

test('a view has the page that shows the same and its kind, and a date has its last edit', async () => {
  const [threads, prints] = ['/t/', '/print/'].map((folder) => [1, 2, 3].map((n) => folder + n));
  const [site, place] = [await siteOf([...threads, ...prints]), project()];
  for (const [i, path] of prints.entries()) site.pages[path] = html(threads[i]);
  const { report } = await place.crawl(site);
  const db = openDatabase(join(dirname(report), 'state.db'));
  const [pages, urls] = [new Pages(db, new Runs(db).history()[0].id), new Urls(db)];
  const at = Date.parse('2026-03-04T05:06:00Z');
  pages.put({
    ...pages.get(urls.find('/t/1')),
    lastmod: at,
    lastmodSource: 'crawl',
    served: { edit: { at, text: 'Now 12 euros' } },
  });
  for (const [i, path] of prints.entries())
    pages.judge(urls.find(path), 'view', 'the same text', urls.find(threads[i]));
  db.close();
  const text = async (path) => (await command(['why', site.url(path), '--storage', place.storage])).stdout;
  expect(await text('/t/1')).toMatch(/^Last edit +found 2026-03-04 05:06 UTC: "Now 12 euros"$/m);
  expect(await text('/print/2')).toMatch(
    /^Evidence +the same text\nView of +\S+\/t\/2 \(listed\)\nKind +\/print\/\* \(3 [\w :]+\)$/m,
  );
});

test('an address is found without the parameters that the crawl drops', async () => {
  const [site, place] = [await siteOf(['/list?page=2']), project()];
  await place.crawl(site, { dropParam: ['order'] });
  const answer = await why(site.url('/list?order=6&page=2'), { storage: place.storage });
  expect(answer).toMatchObject({ url: site.url('/list?page=2'), listed: true });
});

test("crawlmap's own index needs no option, and a page that rests says so", async () => {
  const hidden = Object.fromEntries(
    times(300, (i) => [`/hidden-${i}`, { body: html(`h${i}`), headers: { 'x-robots-tag': 'noindex' } }]),
  );
  const routes = { '/': Object.keys(hidden), ...hidden };
  const [site, place] = [await serve(routes), project()];
  await place.crawl(site);
  routes['/sitemap.xml'] = { body: place.read('sitemap.xml'), headers: { 'content-type': 'application/xml' } };
  await place.crawl(site);
  const ask = (path) => why(site.url(path), { storage: place.storage });
  expect(await ask('/sitemap.xml')).toMatchObject({
    sentence: "It is one of crawlmap's own files.",
    advice: 'Nothing: a sitemap lists pages.',
  });
  const notes = (await Promise.all(Object.keys(hidden).map(ask))).flatMap((answer) => answer.notes);
  expect([...new Set(notes)]).toEqual([expect.stringContaining('are asked for in rotation')]);
});
