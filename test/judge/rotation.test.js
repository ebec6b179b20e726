import { expect, test } from 'vitest';
import { link, nights } from '../support/legacy.js';
import { each, nightly } from '../support/nights.js';
import { times, words } from '../support/server.js';

const name = (seed) => words(`name ${seed}`).slice(0, 24).trim();
const month = (m) => `/monat?m=${m}`;

/** An endless calendar, with several kinds of empty sheet beside its months. `events` maps an id to its month. */
function calendar(events, layout) {
  const page = (body) => `<title>Kalender</title><div>${link('/', 'Start')} ${layout.extra}</div>${body}`;
  const sheets = (m) => ['tag', 'woche', 'jahr', 'liste'].map((view) => link(`/${view}?m=${m}`, view)).join(' ');
  return {
    '/': () => page(`<p>${words('home')}</p>${link(month(500), 'Kalender')}`),
    '*': ({ pathname, searchParams }) => {
      const [m, id] = ['m', 'id'].map((key) => Number(searchParams.get(key)));
      if (pathname === '/termin') return id in events ? page(`<h1>${name(id)}</h1><p>${words(id)}</p>`) : undefined;
      if (m === 0) return undefined;
      const due = Object.keys(events).filter((one) => pathname === '/monat' && events[one] === m);
      const entries = due.map((one) => `<p>${link(`/termin?id=${one}`, name(one))}</p>`).join('');
      return page(`<p>${link(month(m - 1), 'zurück')} ${link(month(m + 1), 'weiter')} ${sheets(m)}</p>${entries}`);
    },
  };
}

test('a new event in a near, empty month is found on the next night, and a new layout lists no sheet', async () => {
  const [events, layout] = [Object.fromEntries(times(6, (i) => [i + 1, 497 + i])), { extra: '' }];
  const night = await nights(calendar(events, layout), 300);
  const first = await night();
  first.includes(times(6, (i) => `/termin?id=${i + 1}`));
  layout.extra = link('/', 'Heute');
  (await night()).lists(first.listed);
  events[7] = 506;
  const third = await night();
  third.includes(first.listed, '/termin?id=7');
});

test('the feeds of single posts take turns, and the feed of the homepage is read every night', async () => {
  const posts = times(500, (i) => `/text/${i}`);
  const feed = (paths) => ({
    headers: { 'content-type': 'application/rss+xml' },
    body: `<rss><channel>${paths.map((path) => `<item><link>${path}</link></item>`).join('')}</channel></rss>`,
  });
  const pages = {
    '/': `${link('/feed', 'Feed')}${posts.map((path) => link(path, name(path))).join('')}`,
    '/feed': feed([]),
    '/neu': `<p>${words('neu')}</p>`,
    ...each(posts, (path) => `<h1>${name(path)}</h1><p>${words(path)}</p>${link(`${path}/feed`, name(`${path}+`))}`),
    ...Object.fromEntries(posts.map((path) => [`${path}/feed`, feed([path])])),
  };
  const { site, crawl, night, listed } = await nightly(pages);
  await crawl();
  expect(site.hits(/\d\/feed/)).toBe(500);
  pages['/feed'] = feed(['/neu']);
  await night();
  expect(site.log.length).toBeLessThanOrEqual(1.3 * listed().length + 300);
  expect(listed()).toContain('/neu');
});

test('past the budget, links that were not read stay so until a page is new', async () => {
  const kinds = times(30, (k) => times(90, (i) => `/${name(k).replaceAll(' ', '')}.php?nr=${i}`));
  const pages = {
    '/': kinds
      .flat()
      .map((path) => link(path, 'Mehr'))
      .join(' '),
    '/neu': `<p>${words('neu')}</p>`,
  };
  const { site, crawl, night } = await nightly(pages);
  const unread = (await crawl()).leftOut['not read'];
  // What robots.txt now forbids no longer counts as tried, so there is room again.
  pages['/robots.txt'] = { headers: { 'content-type': 'text/plain' }, body: 'User-agent: *\nDisallow: /*nr=1\n' };
  const asked = new Set(site.log.map(({ path }) => path));
  const firstTries = () => site.log.filter(({ path }) => path.includes('nr=') && !asked.has(path)).length;
  await night();
  expect([unread > 500, firstTries()]).toEqual([true, 0]);
  pages['/'] += link('/neu', 'Neu');
  await night();
  expect(firstTries()).toBeGreaterThan(50);
});
