import { describe, expect, test } from 'vitest';
import { command, project } from '../support/run.js';
import { html, serve, times } from '../support/server.js';
import { CHROMIUM } from './browser.js';
import { loaded, reports, rowsOf, shownUrls, wordsOf } from './in-browser.js';
import { HOSTILE, MIXED_OPTIONS, mixedSite, redirect, siteOf, titled } from './sites.js';

describe.skipIf(!CHROMIUM)('report.html in Chromium', () => {
  const open = reports();
  const mixed = async () => project().crawl(await mixedSite(), MIXED_OPTIONS);

  test('it counts what the summary counts, and names what is to be mended', async () => {
    const summary = await mixed();
    const page = await open(summary);
    const { 'off-site': away, sitemap, ...pages } = summary.leftOut;
    const leftOut = Object.values(pages).reduce((sum, urls) => sum + urls);
    expect(await rowsOf(page, '.figure b')).toEqual([summary.listed, leftOut, 3, 1].map(String));
    const bars = await page.$$eval('#reasons li', (items) =>
      items.map((item) => [item.querySelector('a').dataset.show, Number(item.querySelector('b').textContent)]),
    );
    expect(Object.fromEntries(bars)).toEqual(pages);
    expect(await rowsOf(page, '#reasons li')).toContain('forbidden by robots.txt 1');
    expect([away, sitemap, await page.textContent('#reasons .note')]).toEqual([
      1,
      1,
      'Besides these: 1 link to other sites, and 1 file such as pictures and feeds.',
    ]);
    expect(await rowsOf(page, '#depth li')).toEqual(['homepage 1', '1 click 7', '2 clicks 2', 'orphans 1']);
    expect(await rowsOf(page, '#broken tbody tr')).toEqual([
      '/gone 404 / /docs/ /docs/guide/start',
      '/nowhere 404 / through /moved',
      '/round-1 redirect loop /',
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
    for (const words of ['café', 'caf%c3%a9', 'brûlée', '"Crème brûlée"', '„crème brûlée“', '« Crème brûlée »']) {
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
    expect(await page.evaluate(() => [document.querySelectorAll('script:not(.data)').length, window.hacked])).toEqual([
      1,
      undefined,
    ]);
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
    expect(await rowsOf(plain, '#urls tbody tr:visible')).toHaveLength(Number(await plain.textContent('#urls .total')));
  });

  test('every URL is found, as pasted or typed, and under whatever filter', async () => {
    const tokyo = encodeURI('/案内/東京・ガイド');
    const site = await serve({
      '/robots.txt': { headers: { 'content-type': 'text/plain' }, body: 'User-agent: *\nDisallow: /shut/' },
      '/': [...times(12_000, (i) => `/shut/${i}`), '/zebra', tokyo],
      '/zebra': [],
      [tokyo]: titled('営業時間のご案内', 'tokyo'),
    });
    const page = await open(await project().crawl(site));
    expect(await shownUrls(page)).toHaveLength(25);
    await page.press('#more', 'Enter');
    const shown = await shownUrls(page);
    expect([shown.length, await page.textContent(':focus')]).toEqual([100, shown[25]]);

    const first = async (text) => {
      await page.fill('#search', text);
      return (await shownUrls(page))[0];
    };
    expect(await first('shut/9999')).toBe('/shut/9999');
    for (const pasted of [
      site.url('/shut/999#part'),
      ` <${site.url('/shut/999?utm_source=mail')}> `,
      `${site.origin.slice(7)}/shut/999`,
    ])
      expect([await first(pasted), await page.isVisible('#unseen')], pasted).toEqual(['/shut/999', false]);
    for (const typed of [
      '東京',
      '営業時間\u3000案内',
      'ｶﾞｲﾄﾞ',
      'ガイド'.normalize('NFD'),
      site.url('/案内/東京・ガイド#上'),
      site.url(tokyo),
    ])
      expect(await first(typed), typed).toBe('/案内/東京・ガイド');

    await page.selectOption('#fate', 'robots.txt');
    expect(await first('zebra')).toBe('/zebra');
    expect(await page.textContent('#found')).toContain('Nothing matches under this filter');
    await page.selectOption('#fate', 'listed');
    await page.fill('#search', '/');
    await page.getByRole('button', { name: /12,00\d more under other filters/ }).click();
    expect(await page.inputValue('#fate')).toBe('');

    await page.fill('#search', '/shut/');
    const [download] = await Promise.all([page.waitForEvent('download'), page.click('#save')]);
    const saved = Buffer.concat(await (await download.createReadStream()).toArray()).toString();
    expect(saved.trimEnd().split('\n').sort()).toEqual(times(12_000, (i) => site.url(`/shut/${i}`)).sort());
  });

  test('a row says what why says, and its option lists the page', async () => {
    const [site, place] = [await mixedSite(), project()];
    const page = await open(await place.crawl(site, MIXED_OPTIONS));
    const options = [];
    for (const [path, where] of [
      ['/twin-again', '#rows'],
      ['/tmp/a', '#rows'],
      ['/hidden', '#rows'],
      ['/admin/never', '#unseen'],
      ['/tmp/never', '#unseen'],
      ['/tags/never', '#unseen'],
      ['/landing/', '#unseen'],
      ['/docs', '#unseen'],
      ['/unlinked', '#unseen'],
    ]) {
      await page.fill('#search', site.url(path));
      const { advice } = JSON.parse(
        (await command(['why', site.url(path), '--storage', place.storage, '--json'])).stdout,
      );
      expect((await rowsOf(page, `${where} .advice`)).map((text) => text.replace(/ Copy$/, ''))).toEqual([advice]);
      expect(advice.includes('--seed'), path).toBe(path === '/unlinked');
      if (/twin|unlinked/.test(path)) options.push(...wordsOf(await page.textContent(`${where} .advice code`)));
    }
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await page.click('#unseen button');
    await page.getByText('Copied').waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(`--seed ${site.url('/unlinked')}`);
    await command([site.url(), ...place.flags, ...options]);
    expect(place.listed()).toEqual(expect.arrayContaining(['/twin-again', '/unlinked']));
  });

  test('a broken link has all its carriers, also those that link through a redirect', async () => {
    const carriers = times(49, (i) => `/c/${i}`);
    const site = await serve({
      '/': [...carriers, '/in-loop'],
      ...Object.fromEntries(
        carriers.map((path, i) => [path, [i % 7 === 6 ? '/older' : '/gone', ...(i === 0 ? ['/old'] : [])]]),
      ),
      '/older': redirect('/old'),
      '/old': redirect('/gone'),
      '/in-loop': ['/round'],
      '/round': redirect('/about'),
      '/about': redirect('/round'),
    });
    const page = await open(await project().crawl(site));
    await page.getByText('and 44 more').click();
    await page.locator('#broken .carriers').waitFor();
    const named = await rowsOf(page, '#broken tbody tr:first-child td:last-child div:not(.carriers)');
    expect(named.sort()).toEqual(carriers.map((path, i) => (i % 7 === 6 ? `${path} through /older` : path)).sort());
    expect(await rowsOf(page, '#broken tbody tr:last-child')).toEqual(['/round redirect loop /in-loop']);
  });

  test('Back keeps the place, the search, the filter and the ticks', async () => {
    const paths = times(60, (i) => `/p/${i}`);
    const site = await siteOf([...paths, '/gone']);
    delete site.pages['/gone'];
    const page = await open(await project().crawl(site));
    const state = async () => [
      await page.inputValue('#search'),
      await page.inputValue('#fate'),
      await shownUrls(page),
      await page.textContent('#options'),
      await page.evaluate(() => Math.round(scrollY)),
    ];
    await page.getByLabel("Don't list /p/*").check();
    await page.selectOption('#fate', 'listed');
    await page.fill('#search', 'p/');
    await page.click('#more');
    const link = page.locator('#rows a', { hasText: '/p/55' });
    await link.scrollIntoViewIfNeeded();
    const before = await state();
    expect(before).toEqual([
      'p/',
      'listed',
      paths.toSorted(),
      "--unlisted '/p/*'",
      expect.toSatisfy((top) => top > 2000),
    ]);

    await link.click();
    await page.waitForURL(site.url('/p/55'));
    await page.goBack();
    await loaded(page);
    await expect.poll(state).toEqual(before);

    await page.locator('#reasons a').dispatchEvent('click');
    expect(await shownUrls(page)).toEqual(['/gone']);
    await page.goBack();
    await expect.poll(state).toEqual(before);
  });

  test('on a phone every section is offered, and the XML is readable', async () => {
    const [site, place] = [await mixedSite(), project()];
    const phone = { viewport: { width: 390, height: 844 }, screen: { width: 390, height: 844 }, isMobile: true };
    const page = await open(await place.crawl(site, { stylesheet: true }), phone);
    const ends = await page.$$eval('nav a', (links) => links.map((link) => link.getBoundingClientRect().right));
    expect([ends.length, Math.max(...ends) <= 390]).toEqual([await page.locator('nav ~ .card').count(), true]);

    const file = (name, type) => ({ headers: { 'content-type': type }, body: place.read(name) });
    Object.assign(site.pages, {
      '/sitemap-1.xml': file('sitemap-1.xml', 'application/xml'),
      '/sitemap.css': file('sitemap.css', 'text/css'),
    });
    for (const device of [phone, { viewport: { width: 1200, height: 800 } }]) {
      const xml = await open({ report: site.url('/sitemap-1.xml') }, device);
      const [size, overflow] = await xml.evaluate(() => [
        Number.parseFloat(getComputedStyle(document.querySelector('loc')).fontSize) * visualViewport.scale,
        document.documentElement.scrollWidth - innerWidth,
      ]);
      expect([Math.round(size), overflow <= 0]).toEqual([15, true]);
    }
  });
});
