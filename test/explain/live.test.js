import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { checkSite, status } from '../../dist/index.js';
import { dueBy } from '../../dist/output/report/rhythm.js';
import { repeatsAmong } from '../../dist/run/repeats.js';
import { configFile } from '../support/config.js';
import { command, project } from '../support/run.js';
import { html } from '../support/server.js';
import { flatSite } from './sites.js';

const [HOUR_MS, DAY_MS] = [3_600_000, 86_400_000];
const plain = (body, headers) => ({ headers: { 'content-type': 'text/plain', ...headers }, body });

/** Has the site serve a copy of what is in `out` now. */
function deploy(site, place, change = (bytes) => plain(bytes)) {
  for (const [name, text] of Object.entries(place.files()))
    site.pages[`/${name}`] = change(Buffer.from(text, 'latin1'), name);
}

function pass(ms) {
  const now = Date.now();
  vi.useFakeTimers({ toFake: ['Date'], now: now + ms, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
}

test('check names what stands between the files and a search engine', async () => {
  const [site, place] = [await flatSite(5), project()];
  const look = async () => {
    const { ok, files, robots } = await checkSite(site.url(), { storage: place.storage });
    const faults = files.flatMap(({ url, problem }) => (problem ? `${url.slice(site.origin.length)}: ${problem}` : []));
    return [ok, ...faults, ...robots.missing, ...(robots.problem ? [robots.problem] : [])];
  };
  const line = `Sitemap: ${site.url('/sitemap.xml')}`;
  expect((await place.crawl(site, { gzip: true })).robotsMissing).toEqual([line]);
  expect(await look()).toEqual([false, '/sitemap.xml: the server answered 404', line]);
  site.pages['/robots.txt'] = plain(`User-agent: *\nDisallow: /*.gz$\n${line}`);
  site.pages['/sitemap.xml'] = html('sorry');
  expect(await look()).toEqual([
    false,
    '/sitemap.xml: it is an HTML page',
    expect.stringContaining('forbids /sitemap-1.xml.gz'),
  ]);

  site.pages['/robots.txt'] = plain(line.toLowerCase());
  deploy(site, place, (bytes, name) =>
    name.endsWith('.gz') ? plain(bytes, { 'content-encoding': 'gzip' }) : plain(String(bytes).replaceAll('\n', '\r\n')),
  );
  expect(await look()).toEqual([true]);
  delete site.pages['/sitemap-1.xml.gz'];
  expect(await look()).toEqual([false, '/sitemap-1.xml.gz: the server answered 404']);

  deploy(site, place);
  delete site.pages['/p/0'];
  expect((await command([site.url(), ...place.flags, '--gzip'])).stdout).not.toContain('robots.txt');
  expect(await look()).toEqual([false, '/sitemap.xml: it is still the publication before']);
});

test("a night warns that the last one's files never went live, and says it once", async () => {
  const [site, place] = [await flatSite(3), project()];
  const night = () => {
    pass(DAY_MS);
    return place.crawl(site);
  };
  await place.crawl(site);
  expect(await place.crawl(site)).toMatchObject({ wasLive: null, warnings: [] });
  const warnings = [expect.stringMatching(/never went live at .*sitemap\.xml: it answered 404/)];
  expect(await night()).toMatchObject({ wasLive: false, warnings, repeatedWarnings: [] });
  expect(await night()).toMatchObject({ wasLive: false, repeatedWarnings: warnings });
  deploy(site, place);
  delete site.pages['/p/0'];
  expect(await night()).toMatchObject({ wasLive: true, warnings: [] });
  expect(await night()).toMatchObject({ warnings: [expect.stringContaining('another version')], repeatedWarnings: [] });
});

test('--quiet prints a warning when it is new, and a failed command every time', async () => {
  const [site, place] = [await flatSite(3), project()];
  const run = async (...flags) => (await command([site.url(), ...place.flags, ...flags])).stderr;
  site.pages['/p/0'] = html(
    'p',
    [],
    '<link rel="alternate" hreflang="en" href="/p/0"><link rel="alternate" hreflang="fr" href="/gone">',
  );
  await run('--dry-run');
  expect(await run('--quiet')).toContain('hreflang');
  expect(await run('--quiet', '--after-publish', 'exit 7')).toMatch(/^Warning: [^\n]*exited with 7\.\n$/);
  expect(await run('--quiet', '--after-publish', 'exit 7')).toContain('exited with 7');
  expect(await status({ storage: place.storage })).toMatchObject([
    { problems: [expect.stringContaining('exited with 7')] },
  ]);
  expect(await run()).toContain('hreflang');
});

test.each([
  ['1 video was left out (no title): /a', '1,204 videos were left out (no title): /a', true],
  ['Published on 2027-01-02 03:00 UTC.', 'Published on 2027-01-03 03:05 UTC.', true],
  ['It grew by 50 under /cache/1/', 'It grew by 50 under /cache/2/', false],
])('"%s" and "%s" are one warning: %s', (before, now, isSame) => {
  expect(repeatsAmong([now], [before])).toEqual(isSame ? [now] : []);
});

test.each([
  ['one run', [0], 8],
  ['trials on one day', [0, 0.02, 0.05], 8],
  ['every night', [0, 1, 2, 3], 1.5],
  ['every night but for an outage', [0, 1, 21, 22, 23], 1.5],
  ['working days', [0, 1, 2, 3, 4, 7, 8, 9, 10, 11, 14], 3.75],
  ['every week', [0, 7, 14], 8.75],
])('after %s, a site is overdue in time', (_, days, patience) => {
  const history = days
    .toReversed()
    .map((day) => ({ kind: 'crawl', outcome: 'published', startedAt: day * DAY_MS, activeAt: day * DAY_MS }));
  expect(dueBy(history) / DAY_MS - days.at(-1)).toBe(patience);
});

test('a config gives its storage and its schedule, and run takes one site, a dry run and --force', async () => {
  const [site, other] = [await flatSite(10), await flatSite(1)];
  const { file } = configFile({
    sites: [
      { url: site.url(), storage: 'one', schedule: '0 * * * *' },
      { url: other.url(), storage: 'two' },
    ],
  });
  const run = (...flags) => command(['run', file, '--only', site.origin, ...flags]);
  expect((await run('--dry-run')).stdout).toContain('Dry run: 11 URLs would be listed');
  await run();
  expect(other.log).toEqual([]);
  for (let i = 0; i < 6; i++) delete site.pages[`/p/${i}`];
  const held = await run('--quiet');
  const advice = /crawlmap (run .*)/.exec(held.stderr)[1].split(' ');
  expect([held.code, (await command(advice)).code]).toEqual([3, 0]);
  expect((await command(['why', site.url('/p/0'), '--config', file])).stdout).toContain('Not listed: 404');
  expect(await command(['run', file, '--only', 'nowhere.example'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(other.url()),
  });

  const { code, stdout } = await command(['status', '--config', file, '--check']);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/published +5 +-6 +6\n.*no run yet/)]);
  pass(3.1 * HOUR_MS);
  expect((await status({ config: file }))[0]).toMatchObject({
    isOverdue: true,
    problems: [expect.stringContaining('Overdue')],
  });
});

test('a dry run against the sitemap of somebody else names its losses, and tells nobody', async () => {
  const [site, hook, place] = [await flatSite(3), await flatSite(0), project()];
  const theirs = ['/', '/p/0', '/gone'].map((path) => `<url><loc>${site.url(path)}</loc></url>`);
  mkdirSync(place.out);
  writeFileSync(
    join(place.out, 'sitemap.xml'),
    `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${theirs.join('')}</urlset>`,
  );
  const [before, ran] = [place.files(), join(place.folder, 'ran')];
  const { stdout } = await command([
    site.url(),
    ...place.flags,
    '--dry-run',
    '--webhook',
    hook.url(),
    '--after-publish',
    `touch ${ran}`,
  ]);
  expect(stdout).toMatch(/2 added, 1 lost.*\/p\/1.*\/p\/2.*lost .*\/gone \(404\)/s);
  expect([place.files(), hook.log, existsSync(ran)]).toEqual([before, [], false]);
  expect(readFileSync(/Report +(.*)/.exec(stdout)[1], 'utf8')).toContain('This was a dry run');
  expect((await command(['export', site.url(), '--storage', place.storage, '--only', 'lost'])).stdout).toContain(
    '/gone,false,404',
  );
});

test('--no-lastmod writes no dates, and storage keeps them', async () => {
  const [site, place] = [await flatSite(1), project()];
  site.pages['/p/0'] = html('dated', [], '<meta property="article:modified_time" content="2020-05-06T07:08:09Z">');
  await command([site.url(), ...place.flags, '--no-lastmod']);
  expect(place.read('sitemap-1.xml')).not.toContain('lastmod');
  await place.crawl(site);
  expect(place.lastmods()['/p/0']).toBe('2020-05-06T07:08:09Z');
});

test('an --out whose parent is missing gets a warning', async () => {
  const [site, place] = [await flatSite(1), project()];
  const out = join(place.folder, 'wwww', 'html');
  expect((await place.crawl(site, { out })).warnings).toEqual([expect.stringContaining(`--out ${out} is mistyped`)]);
  expect((await place.crawl(site, { out })).warnings).toEqual([]);
});
