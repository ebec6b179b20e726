import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keyer } from '../../dist/compare/keys.js';
import { write } from '../../dist/index.js';
import { locator, siteAt } from '../../dist/rules/scope.js';
import { command } from '../support/run.js';
import { html, serve, times } from '../support/server.js';
import { comparing, hitsOf, logLine, pathOf, published, SITE } from './support.js';

const redirect = (location, status = 301) => ({ status, headers: { location } });
const robots = (rules) => ({ headers: { 'content-type': 'text/plain' }, body: `User-agent: *\n${rules}` });
const noindex = html('hidden', '', '<meta name=robots content=noindex>');
const log = (...paths) => paths.map((path) => logLine(path)).join('');

async function crawled(pages, options) {
  const site = await serve(pages);
  const place = comparing(site.url());
  await place.crawl(site, options);
  site.log.length = 0;
  return [site, place];
}

test('what is missing comes by traffic and with its reason, and nothing is asked or stored', async () => {
  const [site, place] = await crawled(
    {
      '/': ['/a', '/Node.js', '/quiet/', '/hidden', '/old', '/thumb?id=1'],
      '/a': [],
      '/Node.js': [],
      '/quiet/': [],
      '/hidden': noindex,
      '/old': redirect('/a'),
      '/thumb?id=1': { headers: { 'content-type': 'image/png' }, body: 'png' },
      '/robots.txt': robots('Disallow: /inner/'),
    },
    { dropParam: ['sort'] },
  );
  const result = await place.compare({
    log: log(
      '/',
      '/a?sort=up',
      '/Node.js',
      '/thumb?id=1',
      '/hidden',
      '/quiet',
      '/inner/x',
      '/new/a1b2c3d4e5f6a7b8',
      '/ad',
      '/ad',
    ),
    csv: 'Page,Clicks\n/hidden,40\n/quiet/,0\n/ad,1\n',
    list: '/old\n/quiet/',
  });
  expect(
    result.missing.map((row) => [pathOf(row.url), row.hits, row.reason, pathOf(row.target), row.seedable]),
  ).toEqual([
    ['/hidden', 41, 'noindex', undefined, false],
    ['/ad', 3, 'never seen', undefined, true],
    ['/inner/x', 1, 'never seen', undefined, false],
    ['/new/a1b2c3d4e5f6a7b8', 1, 'never seen', undefined, false],
    ['/quiet', 1, 'never seen', '/quiet/', true],
    ['/old', 0, 'redirect', '/a', false],
  ]);
  expect(result.missing[2].evidence).toBe('robots.txt: line 2: Disallow: /inner/');
  expect([result.counts, result.unvisited]).toEqual([{ listed: 4, missing: 6, unvisited: 1 }, [site.url('/quiet/')]]);
  expect(site.log).toEqual([]);
  const stored = readdirSync(place.storage, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
  expect(stored.filter((file) => readFileSync(join(file.parentPath, file.name)).includes('a1b2c3d4'))).toEqual([]);
});

test('a written list stands over the crawl, and a dry run is compared on request', async () => {
  const [site, place] = await crawled({ '/': ['/a', '/b'], '*': [], '/a': [], '/b': [] });
  await write({ urls: ['/', '/a', '/c'].map(site.url), out: place.out, storage: place.storage });
  const reasons = async (options) =>
    (await place.compare({ list: '/a\n/b\n/c' }, options)).missing.map(({ url, reason }) => `${pathOf(url)} ${reason}`);
  expect(await reasons()).toEqual(['/b unlisted']);
  await place.crawl(site, { dryRun: true, exclude: ['/a', '/c'] });
  expect(await reasons({ latest: true })).toEqual(['/a excluded', expect.stringMatching(/^\/c /)]);
  expect((await place.compare({ list: '/a' }, { latest: true })).warnings).toEqual([
    expect.stringContaining('dry run'),
  ]);
});

test('of very many URLs all are counted, and the most visited are given', async () => {
  const paths = times(30_000, (i) => `/p?id=${i}`);
  const long = `/${'x'.repeat(4_020)}`;
  const files = { log: log(...paths, long, '/p?id=29999', long, long) };
  const place = await published();
  const result = await place.compare(files, { maxRows: 2 });
  expect(hitsOf(result).map((row) => row.slice(-13))).toEqual(['xxxxxxxxxxx 3', '/p?id=29999 2']);
  expect(result.reasons).toEqual([{ reason: 'never seen', urls: 30_001, hits: 30_004 }]);
  expect(result.warnings).toEqual([expect.stringContaining('--max-rows')]);
  expect((await place.compare(files, { match: ['/p?id=2999'] })).counts.missing).toBe(11);
});

test('the quick way to a key agrees with the URL parser', () => {
  const site = siteAt(SITE, '/');
  const [quick, locate] = [keyer({ site, sessions: [], patterns: {} }, []), locator(site)];
  const pieces = [
    '/',
    '.',
    '..',
    '?',
    '&',
    'a=',
    'gclid=1',
    'sessid=a1b2c3d4e5f6a7b8',
    '%7e',
    '%2e',
    '%',
    '(S(ab))',
    ';',
    '#',
    "'",
    ' ',
    'é',
    '\\',
  ];
  const paths = pieces.flatMap((a) =>
    pieces.flatMap((b) => pieces.flatMap((c) => [`/${a}${b}${c}`, `/x${a}${b}${c}`])),
  );
  expect(paths.filter((path) => quick(path) !== locate(new URL(SITE + path)))).toEqual([]);
});

test('check follows each address to its end, and keeps to the rules', async () => {
  const other = await serve({ '*': [] });
  const [site, place] = await crawled({
    '/': html(
      'home',
      '<a href=/new>New</a> <a href=/nf rel=nofollow>N</a> <a href="/z.php?n=1" onclick="return confirm(\'Sure?\')">Z</a>',
    ),
    '/new': [],
  });
  Object.assign(site.pages, {
    '/robots.txt': robots('Disallow: /closed'),
    '/moved': redirect('/new'),
    '/astray': redirect('/nowhere'),
    '/lazy': redirect('/'),
    '/index.php': redirect('/'),
    '/for-now': redirect('/moved', 302),
    '/refresh': html('r', '', '<meta http-equiv=refresh content="0;url=/new">'),
    '/loop': redirect('/loop'),
    '/away': redirect(other.url('/there')),
    '/sly': redirect('/logout.php'),
    '/shut': redirect('/closed/2'),
    '/hidden': noindex,
    '/alive': [],
  });
  const expected = {
    '/alive': 'live /alive 200',
    '/astray': 'broken /nowhere 404',
    '/away': 'off-site /there null',
    '/closed': 'not requested /closed null',
    '/for-now': 'temporary redirect /new 200',
    '/hidden': 'noindex /hidden 200',
    '/index.php': 'moved / 200',
    '/lazy': 'homepage / 200',
    '/loop': 'broken /loop 301',
    '/moved': 'moved /new 200',
    '/nf': 'not requested /nf null',
    '/refresh': 'moved /new 200',
    '/shut': 'not requested /closed/2 null',
    '/sly': 'not requested /logout.php null',
    '/z.php?n=1': 'not requested /z.php?n=1 null',
    '/z.php?n=2': 'not requested /z.php?n=2 null',
  };
  const files = { list: [...Object.keys(expected), other.url('/x')].join('\n'), log: log('/mail?key=abc') };
  const { missing } = await place.compare(files, { check: true });
  expect(
    Object.fromEntries(missing.map(({ url, end }) => [pathOf(url), `${end.verdict} ${pathOf(end.url)} ${end.status}`])),
  ).toEqual({ ...expected, '/mail?key=abc': 'not requested /mail?key=abc null' });
  expect(missing.filter((row) => row.seedable).map(({ url }) => pathOf(url))).toEqual(['/alive']);
  expect([site.hits(/closed|logout|z\.php|mail|nf/), other.log]).toEqual([0, []]);

  site.pages['/robots.txt'] = redirect(other.url('/robots.txt'));
  expect((await place.compare({ list: '/alive' }, { check: true })).missing[0].end.status).toBe(200);
  expect(other.log).toEqual([]);
  site.pages['/robots.txt'] = { status: 501 };
  await expect(place.compare({ list: '/alive' }, { check: true })).rejects.toThrow('robots.txt answered 501');
});

test('check asks a staging site, with its password, for the public addresses', async () => {
  const [site, place] = await crawled({ '/': ['/new'], '/new': [] }, { publicUrl: SITE });
  site.pages['/old'] = redirect(`${SITE}/new`);
  const args = [site.url().replace('//', '//me:pw@'), place.save('old.txt', `${SITE}/old`), '--storage', place.storage];
  const { stdout } = await command(['compare', ...args, '--check', '--csv']);
  expect(stdout.split('\n')[1]).toBe(`${SITE}/old,0,never seen,,,moved,${SITE}/new,200,301,`);
  expect(site.log.map(({ path, headers }) => `${path} ${headers.authorization}`)).toEqual(
    ['/robots.txt', '/old', '/new'].map((path) => `${path} Basic bWU6cHc=`),
  );
});

test('the command leads from a log to listed pages, which stay', async () => {
  const [site, place] = await crawled({ '/': ['/a'], '/a': [], '/ad': [], '/draft': [] });
  const input = log('/ad', '/ad', '/draft', '/a', '/x?v=;=1+1', '/reset?token=abc');
  const run = async (...flags) =>
    (await command(['compare', site.url(), '-', '--storage', place.storage, ...flags], { input })).stdout;
  const [text, csv, seeds, unvisited] = await Promise.all([
    run(),
    run('--csv'),
    run('--seeds', '--check'),
    run('--unvisited'),
  ]);
  expect(text).toMatch(
    /Missing from the sitemap: 4 URLs.*2 +never seen +\S+\/ad\n.*--seed-file.*visited: 1 of 2 URLs/s,
  );
  expect(csv).toContain(`"${site.url("/x?v=;'=1+1")}",1,never seen`);
  expect([seeds, unvisited]).toEqual([`${site.url('/ad')}\n${site.url('/draft')}\n`, `${site.url()}\n`]);

  const seed = (name, content) => command([site.url(), ...place.flags, '--seed-file', place.save(name, content)]);
  expect(await seed('access.log', input)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('may hold secrets'),
  });
  await seed('chosen.csv', csv.split('\n').slice(0, 2).join('\r\n'));
  await place.crawl(site);
  expect(place.listed()).toEqual(['/', '/a', '/ad']);
});
