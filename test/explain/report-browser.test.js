import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { command, project } from '../support/run.js';
import { html, serve, times } from '../support/server.js';
import { CHROMIUM, launch } from './browser.js';
import { HOSTILE, heldBack, MIXED_OPTIONS, mixedSite, titled } from './sites.js';

if (!CHROMIUM) console.warn('Skipped: the tests of report.html in a browser, since no Chromium is on PATH.');

describe.skipIf(!CHROMIUM)('report.html in Chromium', () => {
  let browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());

  /** Opens a report. Its test fails if the page logs an error or asks for anything. */
  async function open({ report }, options) {
    const page = await browser.newPage(options);
    const url = pathToFileURL(report).href;
    const trouble = [];
    page.on('console', (message) => trouble.push(message.text()));
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('request', (request) => request.url() === url || trouble.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(trouble).toEqual([]);
    });
    await page.goto(url);
    return page;
  }

  const mixed = async () => project().crawl(await mixedSite(), MIXED_OPTIONS);
  const shownUrls = (page) => page.locator('#rows tr:visible td:first-child .url').allTextContents();
  const rowsOf = async (page, selector) =>
    (await page.locator(selector).allInnerTexts()).map((text) => text.trim().replace(/\s+/g, ' '));

  test('it counts what the summary counts, and names what is to be mended', async () => {
    const summary = await mixed();
    const page = await open(summary);
    const leftOut = Object.values(summary.leftOut).reduce((sum, urls) => sum + urls);
    expect(await rowsOf(page, '.figure b')).toEqual([summary.listed, leftOut, 2, 1].map(String));
    expect((await rowsOf(page, '#reasons li')).sort()).toEqual(
      Object.entries(summary.leftOut)
        .map((pair) => pair.join(' '))
        .sort(),
    );
    expect(await rowsOf(page, '#depth li')).toEqual(['homepage 1', '1 click 7', '2 clicks 2', 'orphans 1']);
    expect(await rowsOf(page, '#broken tbody tr')).toEqual([
      '/gone 404 / /docs/ /docs/guide/start',
      '/nowhere through a redirect from /moved 404 /',
    ]);
    expect(await rowsOf(page, '#redirects tbody tr')).toEqual([
      '/hop-1 linked from / listed 301 → /hop-2 302 → /landing',
      '/round-1 linked from / loop 301 → /round-2 301 → /round-1',
      '/moved linked from / 404 301 → /nowhere',
    ]);
    expect(await rowsOf(page, '#orphans tbody tr')).toEqual([expect.stringMatching(/^\/lonely .* \/old\.xml$/)]);
    expect(await rowsOf(page, '#duplicates tbody tr')).toEqual([
      '/copy canonical /docs/',
      expect.stringMatching(/^\/twin-again duplicate \/twin /),
    ]);
    // A click on it would log the owner out.
    expect(await page.locator('a[href$="logout.php"]').count()).toBe(0);
    const targets = await page.$$eval('a[href^="#"]', (links) =>
      links.map(({ hash }) => document.querySelector(hash) !== null),
    );
    expect(new Set(targets)).toEqual(new Set([true]));
  });

  test('search, filter and tree work from the keyboard', async () => {
    const page = await open(await mixed());
    await page.keyboard.press('/');
    await page.keyboard.type('MANUAL the');
    expect(await shownUrls(page)).toEqual(['/docs/']);
    for (const words of ['café', 'caf%c3%a9', 'brûlée']) {
      await page.fill('#search', words);
      expect(await shownUrls(page)).toEqual(['/café']);
    }
    await page.fill('#search', 'no such thing');
    expect(await page.textContent('#found')).toBe('No row matches.');

    await page.locator('#reasons a', { hasText: '404' }).press('Enter');
    expect(await shownUrls(page)).toEqual(['/gone', '/nowhere']);
    await page.selectOption('#fate', 'left-out');
    await page.fill('#search', '/twin');
    expect(await shownUrls(page)).toEqual(['/twin-again']);

    expect(await rowsOf(page, '.folder:visible')).not.toContain('guide/ 2 0');
    await page.locator('summary', { hasText: 'docs/' }).press('Enter');
    expect(await rowsOf(page, '.folder:visible')).toEqual(expect.arrayContaining(['docs/ 3 0', 'guide/ 2 0']));
  });

  test("a site's text stays text, even without the page's security policy", async () => {
    const site = await mixedSite();
    const quoted = `/x'onmouseover='window.hacked=1'/"><img src=x>`;
    site.pages['/landing'] = html(
      'landing',
      [encodeURI(quoted)],
      '<link rel="canonical" href="javascript:window.hacked=1">',
    );
    site.pages['/hidden'] = html('hidden', [], '<meta name="robots" content="noindex, <img src=x>">');
    const page = await open(await project().crawl(site), { bypassCSP: true });
    await page.fill('#search', 'hostile');
    expect(await page.locator('#rows tr:visible bdi').allTextContents()).toEqual(
      expect.arrayContaining([HOSTILE['/hostile/script'], HOSTILE['/hostile/formula']]),
    );
    expect(await page.textContent('#broken')).toContain("/x'onmouseover='");
    expect(await page.locator('img, [onerror], [onmouseover], a[href^="javascript"]').count()).toBe(0);
    expect(await page.evaluate(() => [document.scripts.length, window.hacked])).toEqual([1, undefined]);
  });

  test('it fits a phone, follows the colour scheme, and reads without scripts', async () => {
    const site = await mixedSite();
    const long = `/${'long'.repeat(100)}`;
    Object.assign(site.pages, { '/landing': [long, `${long}-gone`], [long]: titled('W'.repeat(300), 'long') });
    const summary = await project().crawl(site);
    const colours = new Set();
    for (const colorScheme of ['light', 'dark']) {
      const page = await open(summary, { viewport: { width: 320, height: 600 }, colorScheme });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
      colours.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    }
    expect(colours.size).toBe(2);
    const plain = await open(summary, { javaScriptEnabled: false });
    expect(await shownUrls(plain)).toHaveLength(Number(await plain.textContent('#urls .total')));
  });

  test('a held-back run shows what it would change', async () => {
    const page = await open((await heldBack(project())).summary);
    expect(await rowsOf(page, '#news li')).toEqual([
      '6 removed, such as /p/0 (404)',
      '6 newly broken, such as /p/0 (404)',
    ]);
    expect(await rowsOf(page, '.figure:first-child')).toEqual(['Would be listed 5 6 fewer than before']);
    const bars = await page.$$eval('.columns i', (all) => all.map(({ offsetHeight }) => offsetHeight));
    expect(bars[1] / bars[0]).toBeCloseTo(5 / 11, 1);
  });

  test('a large site shows the first rows of each fate, and a command that gives the rest', async () => {
    const site = await serve({
      '/robots.txt': { headers: { 'content-type': 'text/plain' }, body: 'User-agent: *\nDisallow: /shut/' },
      '/': [...times(20_000, (i) => `/shut/${i}`), '/zebra'],
    });
    const summary = await project().crawl(site);
    expect(statSync(summary.report).size).toBeLessThan(1_500_000);
    const page = await open(summary);
    expect(await page.locator('#rows tr').count()).toBe(1_000);
    expect(await shownUrls(page)).toHaveLength(25);
    await page.press('#more', 'Enter');
    const shown = await shownUrls(page);
    expect([shown.length, await page.textContent(':focus')]).toEqual([100, shown[25]]);
    await page.fill('#search', 'zebra');
    expect(await shownUrls(page)).toEqual(['/zebra']);
    expect(await page.textContent('#found')).toContain('19,002 more are not in this table');

    const [, ...words] = (await page.textContent('#urls .lead .command')).split(' ');
    expect((await command(words)).stdout.trimEnd().split('\n')).toHaveLength(1 + 20_002);
  });
});
