import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportUrls, rollback, status } from '../../dist/index.js';
import { DAY, flat, HOUR, nightly, paths } from '../support/nights.js';
import { command, project } from '../support/run.js';
import { html, serve } from '../support/server.js';
import { flatSite } from './sites.js';

const PAGES = paths(10);
const plain = (body) => ({ headers: { 'content-type': 'text/plain' }, body });
const directed = (path, agent) => html(path, path === '/' ? PAGES : [], `<meta name="${agent}" content="noindex">`);

/** A nightly site that serves its own index, with a webhook. */
async function watched() {
  const heard = [];
  const hook = await serve({
    '/': async (_, request) => {
      if (hook.isDown) return { status: 400, body: 'No' };
      heard.push(JSON.parse(Buffer.concat(await request.toArray())));
      return 'ok';
    },
  });
  const work = await nightly(flat(PAGES), { webhook: hook.url() });
  await work.crawl();
  work.site.pages['/sitemap.xml'] = () => plain(work.read('sitemap.xml'));
  work.site.pages['/robots.txt'] = plain(`Sitemap: ${work.site.url('/sitemap.xml')}`);
  const problems = async () => (await status({ storage: work.storage }))[0].problems;
  return { ...work, hook, heard, problems };
}

test.each([
  ['a noindex homepage', { '/': directed('/', 'robots') }, /homepage says noindex/],
  ['a homepage that is closed to Google', { '/': directed('/', 'googlebot') }, /Google alone is told/],
  ['a robots.txt that shuts Google out', { '/robots.txt': plain('User-agent: Googlebot\nDisallow: /') }, /closes 11/],
  ['pages that robots.txt closes to Bing', { '/robots.txt': plain('User-agent: bingbot\nDisallow: /p') }, /closes 10/],
  ['a sitemap that answers 404', { '/sitemap.xml': undefined }, /never went live/],
])('%s needs a look for as long as it lasts, and the webhook hears of it once', async (_, fault, words) => {
  const { site, night, heard, problems } = await watched();
  const healthy = { ...site.pages };
  Object.assign(site.pages, fault);
  const alarms = [expect.stringMatching(words)];
  await night({ dryRun: true });
  expect(await problems()).toEqual([]);
  await night();
  const { report, ...summary } = await night();
  expect(summary).toMatchObject({ outcome: 'published', alarms, warnings: alarms });
  expect(await problems()).toEqual(alarms);
  expect(readFileSync(report, 'utf8')).toContain('<span class="outcome bad">published, needs a look');
  expect(heard).toMatchObject([{ site: site.url(), outcome: 'needs a look', message: alarms[0] }]);

  site.pages = healthy;
  expect([(await night()).alarms, await problems()]).toEqual([[], []]);
  Object.assign(site.pages, fault);
  await night();
  expect(heard).toHaveLength(2);
});

test('files that were never served nor announced need a look only after three days', async () => {
  const { crawl, night } = await nightly(flat(PAGES));
  await crawl();
  const warnings = [expect.stringContaining('never went live')];
  expect([await night(), await night()]).toMatchObject([
    { warnings, alarms: [] },
    { warnings, alarms: [] },
  ]);
  expect((await night()).alarms).toEqual(warnings);
});

test('a few closed pages are only a warning, and a homepage that the owner has unlisted is none', async () => {
  const { site, night, problems } = await watched();
  Object.assign(site.pages, { '/': directed('/', 'robots'), [PAGES[0]]: directed(PAGES[0], 'googlebot') });
  const { warnings } = await night({ unlisted: ['/$'] });
  expect([warnings, await problems()]).toEqual([[expect.stringContaining('Google alone')], []]);
});

test('an alarm outlasts a rollback, and waits for a webhook that is down', async () => {
  const { site, night, hook, heard, problems, storage } = await watched();
  site.pages['/'] = directed('/', 'robots');
  hook.isDown = true;
  expect((await night()).warnings).toContainEqual(expect.stringContaining('webhook was not told'));
  await rollback({ url: site.url(), storage });
  expect(await problems()).toEqual([expect.stringContaining('noindex')]);
  hook.isDown = false;
  await night();
  expect(heard).toHaveLength(1);
});

test('files that change with every run are not live if the site serves none of them', async () => {
  const { site, pass, crawl, read, problems } = await watched();
  const hour = (page) => {
    pass(4 * HOUR);
    site.pages[page] = html(`${page} edited`);
    return crawl();
  };
  site.pages['/sitemap.xml'] = plain(read('sitemap.xml'));
  await hour(PAGES[0]);
  expect((await hour(PAGES[1])).alarms).toEqual([]);
  delete site.pages['/sitemap.xml'];
  await hour(PAGES[2]);
  expect(await problems()).toEqual([expect.stringContaining('answered 404')]);
});

test('status and export look back over a week of nights', async () => {
  const { site, night, pass, storage } = await watched();
  const changes = async (options) => {
    const rows = [];
    for await (const { url, change, changedAt, reason } of exportUrls(site.url(), { storage, ...options }))
      rows.push([changedAt.slice(5, 10), change, url.slice(site.origin.length), reason]);
    return rows;
  };
  const page = site.pages[PAGES[0]];
  delete site.pages[PAGES[0]];
  await night();
  site.pages[PAGES[0]] = page;
  await night();
  site.pages[PAGES[1]] = html('edited');
  await night({ dryRun: true });
  await night();
  await night();
  const week = [
    ['03-06', 'lost', PAGES[0], '404'],
    ['03-06', 'newly-broken', PAGES[0], '404'],
    ['03-07', 'added', PAGES[0], null],
    ['03-09', 'changed', PAGES[1], null],
  ];
  expect(await changes({ days: 7 })).toEqual(week);
  expect(await changes({ days: 2 })).toEqual(week.slice(3));
  expect(await changes({ days: 7, only: 'removed', reason: ['4xx'] })).toEqual(week.slice(0, 1));
  const [{ changes: sum, runs }] = await status({ storage, days: 7 });
  expect([sum, runs.map(({ listed }) => listed)]).toEqual([{ added: 1, removed: 1, changed: 1 }, [11, 11, 11, 10, 11]]);

  pass(7 * DAY);
  await night();
  await night();
  pass(-9 * DAY);
  expect(await changes({ days: 7 })).toEqual([]);
});

test('the commands take --days, and the overview is red', async () => {
  const [site, place] = [await flatSite(5), project()];
  const look = (...words) => command([...words, '--storage', place.storage]);
  await place.crawl(site);
  site.pages['/'] = html('/', [], '<meta name="robots" content="noindex">');
  await place.crawl(site);
  await place.crawl(site);
  const overview = join(place.folder, 'sites.html');
  const { code, stdout } = await look('status', '--days', '7', '--check', '--html', overview);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/needs a look +5 +-1 .*noindex.*published +5 +-1\n/s)]);
  expect(readFileSync(overview, 'utf8')).toContain('1 to look at');
  expect((await look('export', site.url(), '--days', '1')).stdout).toMatch(
    /,change,changedAt\n.*noindex.*,lost,2\S+Z\n$/,
  );
  for (const wrong of [['8'], ['week'], ['1', '--only', 'orphans']])
    expect(await look('export', site.url(), '--days', ...wrong)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--days'),
    });
});
