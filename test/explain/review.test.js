import { describe, expect, test } from 'vitest';
import { summaryText } from '../../dist/cli/summary.js';
import { review } from '../../dist/index.js';
import { generalise } from '../../dist/output/kinds/pattern.js';
import { command, project } from '../support/run.js';
import { html, serve, times, words } from '../support/server.js';
import { CHROMIUM } from './browser.js';
import { reports, rowsOf } from './in-browser.js';
import { ERRATUM, GUESSES, judged } from './judged.js';

test('the one print view that differs stands out, and like guesses are one case', async () => {
  const { site, storage } = await judged();
  const result = await review(site.url(), { storage });
  const { guesses } = result;
  expect(guesses[1]).toEqual({
    url: site.url('/print/12'),
    title: 'At /print/12',
    reason: 'view',
    referrer: site.url(),
    twin: site.url('/t/12'),
    twinTitle: 'At /t/12',
    differs: ERRATUM,
    letters: 14,
    evidence: 'it adds no passage',
    urls: 1,
    others: [],
    allow: ['/print/12$'],
    isDoubtful: true,
  });
  const notPosts = guesses.filter(({ url }) => !url.includes('/post/'));
  expect(
    notPosts.map(({ url, urls, allow, isDoubtful }) => [new URL(url).pathname, urls, ...allow, isDoubtful]),
  ).toEqual([
    ['/print/12', 1, '/print/12$', true],
    ['/log/0', 6, '/log/*', true],
    ['/watch/1', 1, '/watch/1$', true],
    ['/who/0', 5, '/who/*', true],
    ['/print/3', 12, '/print/*', false],
    ['/copy/0', 4, '/copy/*', false],
    ['/day/0', 2, '/day/*', false],
  ]);

  const run = async (...flags) => (await command(['review', site.url(), '--storage', storage, ...flags])).stdout;
  expect(JSON.parse(await run('--json'))).toEqual(result);
  const text = (await run()).replaceAll(site.origin, '');
  expect(text).toMatch(/^22 doubtful cases/);
  expect(text).toContain(
    `Left out    /print/12
            "At /print/12"
Listed      /t/12
            "At /t/12"
Adds        "${ERRATUM}"
Reason      view: it adds no passage
To list it  --allow '/print/12$'`,
  );
  expect([text.match(/^Left out/gm).length, (await run('--all')).match(/^Left out/gm).length]).toEqual([22, 32]);
});

test("a crawl's print view with one more line is the first case, and its option lists it", async () => {
  const post = (i, more) => html(i, `<p>${words(`more ${i}`)}</p>${more}`);
  const pages = times(12, (i) => [
    [`/post?id=${i}`, post(i, `<a href="/post?id=${i}&amp;print=1">Print</a>`)],
    [`/post?id=${i}&print=1`, post(i, i === 7 ? '<p>Take half the sugar</p>' : '')],
  ]);
  const site = await serve({ '/': pages.map(([[path]]) => path), ...Object.fromEntries(pages.flat()) });
  const place = project();
  expect((await command([site.url(), ...place.flags])).stdout).toMatch(/^Review +1 doubtful case/m);
  const [first] = (await review(site.url(), { storage: place.storage })).guesses;
  expect(first).toMatchObject({ twin: site.url('/post?id=7'), differs: 'Take half the sugar' });
  expect((await place.crawl(site, { allow: first.allow })).doubts).toBe(0);
  expect(place.listed().filter((path) => path.includes('print'))).toEqual(['/post?id=7&print=1']);
});

test.each([
  ['/a/IMG_15_small.html', '/b/IMG_25_small.html', '/*/*_small.html'],
  ['/t?id=*&print=1', '/t?id=11&print=1', '/t?id=*&print=1'],
  ['/t?id=1&print=1', '/t?id=1&quote=1', undefined],
  ['/t/1', '/t/1/', undefined],
])('%s and %s are overruled by %s', (one, other, pattern) => {
  expect(generalise(one, other)).toBe(pattern);
});

test('the summary says in words what is left out, and that links were not checked', async () => {
  const { summary, storage } = await judged();
  const text = summaryText({ ...summary, leftOut: { ...summary.leftOut, 'off-site': 4154 } });
  for (const line of [
    'Left out    44  repeating a listed page in another form, such as for print (view)',
    '            besides 4,154 links to other sites',
    'Traps       /day/* (2 URLs)',
    'Not read    /who/* (5 URLs)',
    'Broken      none found, but 7 links were not checked',
  ])
    expect(text.split('\n')).toContain(line);
  expect((await command(['status', '--storage', storage])).stdout).toContain(' 0 (7 not checked)\n');
});

describe.skipIf(!CHROMIUM)('the review in Chromium', () => {
  const open = reports();

  test('"Needs attention" leads to it, and a case has both pages, the words and the option', async () => {
    const { site, summary } = await judged();
    const page = await open(summary, { bypassCSP: true });
    expect(await rowsOf(page, '#attention li')).toEqual([expect.stringMatching(/^22 doubtful cases/)]);
    expect(await rowsOf(page, '.figure:nth-child(3)')).toEqual(['Broken links 0 7 links were not checked']);
    await page.click('#attention a');
    expect(await page.getAttribute(':focus', 'id')).toBe('review');
    const row = page.locator('#review tr:visible', { hasText: '/print/12' });
    expect(await row.locator('a').evaluateAll((links) => links.map(({ href }) => href))).toEqual(
      ['/print/12', '/t/12'].map(site.url),
    );
    expect(await row.locator('bdi').allTextContents()).toEqual(['At /print/12', 'At /t/12', ERRATUM]);
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await row.getByRole('button').click();
    await row.getByText('Copied').waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("--allow '/print/12$'");
    // A click on it might act.
    expect(await page.locator('a[href$="/watch/1"]').count()).toBe(0);
  });

  test('print views that were rightly cut need no attention', async () => {
    const sure = Object.entries(GUESSES).filter(([path]) => /print\/\d$|copy|day/.test(path));
    const page = await open((await judged(Object.fromEntries(sure))).summary);
    expect(await page.innerText('#attention .lead')).toBe(
      'Nothing among the links that were checked, but 2 links were not checked.',
    );
    expect(await rowsOf(page, '#review .lead, #review summary, #traps h2')).toEqual([
      'No guess is in doubt.',
      '3 less doubtful cases',
      'Traps 1',
    ]);
  });
});
