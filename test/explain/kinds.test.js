import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exportUrls, kinds, why } from '../../dist/index.js';
import { matcher, mayMatchBetween } from '../../dist/output/kinds/pattern.js';
import { compilePatterns } from '../../dist/rules/robots.js';
import { command, project } from '../support/run.js';
import { html, serve, times, words } from '../support/server.js';
import { siteOf, titled } from './sites.js';

const pathsOf = (site, { first }) => first.map((url) => url.slice(site.origin.length));
const stories = times(12, (i) => `/stories/${words(i).slice(0, 9).replace(' ', '-')}`);

test('the quick test of a pattern agrees with the one that the options use', () => {
  const text = (signs) => fc.string({ unit: fc.constantFrom(...signs), maxLength: 7 });
  fc.assert(
    fc.property(text('ab/?=*'), fc.boolean(), text('ab/?='), (body, isAnchored, path) => {
      const [pattern, key] = [`/${body}${isAnchored ? '$' : ''}`, `/${path}`];
      const matches = compilePatterns([pattern])(key) !== undefined;
      expect(matcher(pattern)(key)).toBe(matches);
      if (matches) expect(mayMatchBetween(pattern, key, key)).toBe(true);
    }),
    { numRuns: 2000 },
  );
});

test('each kind has its counts, its evidence, and a pattern that selects what it says', async () => {
  const [members, prints] = [
    times(20, (i) => `/i.php?show=member&id=${i}`),
    times(4, (i) => `/i.php?show=member&id=${i}&tab=2`),
  ];
  const site = await siteOf([
    ...stories,
    '/stories/',
    ...members,
    ...prints,
    ...times(6, (i) => `/admin/${i}`),
    'https://old.example/a',
  ]);
  site.pages['/robots.txt'] = { headers: { 'content-type': 'text/plain' }, body: 'User-agent: *\nDisallow: /admin/' };
  site.pages[members[0]] = titled('Ann', 'ann');
  delete site.pages[members[1]];
  const place = project();
  const { storage } = place;
  const summary = await place.crawl(site);
  const result = await kinds(site.url(), { storage });
  expect(result.kinds.slice(0, 4)).toMatchObject([
    {
      pattern: '/i.php?show=member&id=*',
      listed: 19,
      leftOut: 1,
      verdict: 'listed',
      titles: expect.arrayContaining(['Ann']),
      reasons: [{ reason: '404', urls: 1, example: site.url(members[1]) }],
      alsoSelects: { urls: 4, listed: 4, kinds: ['/i.php?show=member&id=*&tab=*'] },
    },
    { name: '/stories/*', listed: 12, alsoSelects: { urls: 0 } },
    { name: '/admin/*', verdict: 'robots.txt', requested: 0, reasons: [{ evidence: 'line 2: Disallow: /admin/' }] },
    { listed: 4 },
  ]);
  expect([result.hosts, summary.kinds.first]).toEqual([[{ host: 'old.example', urls: 1 }], result.kinds]);
  for (const { pattern, listed, leftOut, alsoSelects, examples } of result.kinds) {
    const selected = [];
    for await (const { url } of exportUrls(site.url(), { storage, match: [pattern] })) selected.push(url);
    expect(selected, pattern).toHaveLength(listed + leftOut + alsoSelects.urls);
    expect(selected).toEqual(expect.arrayContaining(examples));
  }
  // Counted again from the rows, it is the same.
  expect((await kinds(site.url(), { storage, unlisted: ['/nothing'] })).kinds).toEqual(result.kinds);
  expect((await why(site.url(prints[0]), { storage })).kind.name).toBe('/i.php?show=member&id=*&tab=*');
  const { stdout } = await command(['kinds', site.url(), '--storage', storage]);
  expect(stdout).toMatch(/^ +0 +6 +robots\.txt +'\/admin\/\*'\n(?:.*\n)? +robots\.txt: 6 \(line 2/m);
});

/** The goods of the second and third shelf are linked only from pages that have a sort order in their address. */
function shop() {
  const goods = times(9, (i) => `/item/${i}`);
  const shelf = (page) =>
    html(`shelf ${page}`, [
      ...goods.slice(page * 3 - 3, page * 3),
      ...(page < 3 ? [`/list?sort=a&page=${page + 1}`] : []),
    ]);
  return serve({
    '/': html(
      'home',
      '<a href="/list">a</a> <a href="/aside" rel="nofollow">b</a> <a href="http://www.old.example/x">c</a>',
    ),
    '*': ({ pathname, searchParams }) =>
      pathname === '/list' ? shelf(Number(searchParams.get('page') ?? 1)) : undefined,
    ...Object.fromEntries(goods.map((path) => [path, []])),
  });
}

test('options are tried on storage alone, and the pages that they would cut off are named', async () => {
  const [site, place] = [await shop(), project()];
  await place.crawl(site);
  site.log.length = 0;
  const trial = async (options) => (await kinds(site.url(), { storage: place.storage, ...options })).trial;
  const excluded = await trial({ exclude: ['/*?sort='] });
  expect(excluded).toMatchObject({ listedBefore: 13, listed: 11, spared: 2 });
  expect(pathsOf(site, excluded.unreachable)).toEqual(times(6, (i) => `/item/${i + 3}`));
  expect(await trial({ unlisted: ['/*?sort='] })).toMatchObject({ listed: 11, spared: 0, unreachable: { count: 0 } });
  expect(await trial({ dropParam: ['sort'] })).toMatchObject({ listed: 13, unreachable: { count: 0 } });
  expect(await trial({ dropParam: ['sort', 'page'] })).toMatchObject({ listed: 11, unreachable: { count: 6 } });
  expect(await trial({ include: ['/item/'] })).toMatchObject({ listed: 9, unreachable: { count: 0 } });
  expect(await trial({ maxDepth: 2 })).toMatchObject({ listed: 6, removed: { count: 7 } });
  expect(await trial({ maxPages: 5 })).toMatchObject({ isCapped: true });
  expect(await trial({ followNofollow: true, alias: ['https://Old.Example/'] })).toMatchObject({
    listed: 13,
    undecided: 2,
  });
  const { stdout } = await command(['kinds', site.url(), '--storage', place.storage, '--exclude', '/*?sort=']);
  expect(stdout).toMatch(/Nothing would lead to 6 listed pages.*\/item\/3.*\/item\/8/s);
  expect(site.log).toEqual([]);

  const fresh = await project().crawl(site, { exclude: ['/*?sort='] });
  expect(fresh.listed).toBe(excluded.listed - excluded.unreachable.count);
});

test('a first crawl that was stopped is explained as far as it got', async () => {
  const [site, place] = [await siteOf(times(400, (i) => `/p/${i}`)), project()];
  const { storage } = place;
  const stopper = new AbortController();
  site.pages['/p/20'] = () => stopper.abort();
  await expect(place.crawl(site, { signal: stopper.signal, concurrency: 1 })).rejects.toThrow();
  const { crawl, kinds: found } = await kinds(site.url(), { storage });
  const [{ listed, waiting }] = found;
  expect([crawl.outcome, listed + waiting, listed > 0 && waiting > 300]).toEqual(['interrupted', 400, true]);
  const records = [];
  for await (const record of exportUrls(site.url(), { storage, match: ['/p/'] })) records.push(record.url);
  expect(records).toHaveLength(listed);
  const queued = times(400, (i) => site.url(`/p/${i}`)).findLast((url) => !records.includes(url));
  expect(await why(queued, { storage })).toMatchObject({ seen: true, sentence: expect.stringContaining('waits') });
  expect(await why(records[0], { storage })).toMatchObject({
    listed: true,
    notes: [expect.stringContaining('not ended')],
  });
});

test('a run that is going on is explained on request, beside the published one', async () => {
  const [site, place] = [await siteOf(['/a']), project()];
  const look = (latest) => kinds(site.url(), { storage: place.storage, latest });
  await place.crawl(site);
  let meanwhile;
  site.pages['/'] = ['/a', '/new'];
  site.pages['/new'] = async () => {
    await expect.poll(async () => (await look(true)).crawl.outcome, { timeout: 5000 }).toBe('running');
    meanwhile = await Promise.all([look(false), look(true)]);
    return [];
  };
  await place.crawl(site);
  expect(meanwhile[0]).toMatchObject({ crawl: { outcome: 'published' }, notes: [expect.stringContaining('--latest')] });
  expect(meanwhile[1].kinds.find(({ name }) => name === '/new')).toMatchObject({ waiting: 1 });
});
