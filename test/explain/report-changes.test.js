import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exportUrls, rollback, write } from '../../dist/index.js';
import { command, project, startCommand } from '../support/run.js';
import { html, times } from '../support/server.js';
import { CHROMIUM } from './browser.js';
import { reports, rowsOf, shownUrls, wordsOf } from './in-browser.js';
import { flatSite, heldBack, redirect, siteOf } from './sites.js';

const DAY_MS = 86_400_000;

describe.skipIf(!CHROMIUM)('kinds, changes and state in Chromium', () => {
  const open = reports();

  test('ticked kinds give the options, the config lines and the count that a crawl then has', async () => {
    const [threads, members, parts] = ['/t?id=#', '/member/#', '/t?id=#&part=1'].map((form) =>
      times(12, (i) => form.replace('#', i)),
    );
    const actions = times(3, (i) => `/delete.php?id=${i}`);
    const [site, place] = [await siteOf([...threads, ...members, ...parts, ...actions]), project()];
    const page = await open(await place.crawl(site));
    const choice = () => Promise.all(['#result', '#options', '#config'].map((id) => page.textContent(id)));
    expect(await page.isVisible('#choice')).toBe(false);
    expect(
      await page.locator('#kinds tr', { has: page.getByLabel("Don't list /t?id=*", { exact: true }) }).innerText(),
    ).toContain('also selects 12 other URLs (12 listed)');

    await page.getByLabel("Don't list /t?id=*", { exact: true }).check();
    await page.getByLabel("Don't list /t?id=*&part=1").check();
    expect((await choice())[0]).toBe('13 URLs would be listed, in place of 37.');
    expect(await page.textContent('#force')).toContain('give --force once');
    expect((await command(wordsOf(await page.textContent('#trial')).slice(1))).stdout).toContain('give --force once');
    await page.click('#untick');
    await page.getByLabel("Don't list /t?id=*&part=1").check();
    await page.getByLabel("Don't list /member/*").check();
    await page.getByLabel("Don't fetch /member/*").check();
    await page.getByLabel('List anyway /delete.php?id=*').check();
    const [result, options, config] = await choice();
    expect(result).toBe('Up to 16 URLs would be listed, in place of 37, with 12 fewer fetched.');
    expect(JSON.parse(`{${config}}`)).toEqual({
      exclude: ['/member/*'],
      unlisted: ['/t?id=*&part=1$'],
      allow: ['/delete.php?id=*'],
    });
    expect((await command(wordsOf(await page.textContent('#trial')).slice(1))).stdout).toContain(
      '13 URLs would be listed, in place of 37',
    );
    await command([site.url(), ...place.flags, '--force', ...wordsOf(options)]);
    expect(place.listed()).toEqual(['/', ...threads, ...actions].sort());
  });

  test('a tick offers a section, which the next report counts', async () => {
    const forms = ['/forum/index.php?id=#', '/forum/index.php?id=#&show=poll', '/news/#'];
    const [site, place] = [await siteOf(forms.flatMap((form) => times(3, (i) => form.replace('#', i)))), project()];
    const page = await open(await place.crawl(site));
    for (const box of await page.getByLabel('Own section').all()) await box.check();
    expect((await page.textContent('#result')).match(/\S+ would have \d+/g)).toEqual([
      'forum-poll would have 3',
      'forum would have 3',
      'news-pages would have 3',
    ]);
    const { stdout } = await command([site.url(), ...place.flags, ...wordsOf(await page.textContent('#options'))]);
    expect(stdout).toMatch(/^Sections +3 +forum-poll\n +3 +forum\n +3 +news-pages\n +1 +the rest$/m);
    await page.reload();
    expect(await rowsOf(page, '#sections li')).toEqual([
      'forum-poll /forum/index.php?id=*&show=poll$ 3',
      'forum /forum/index.php?id=* 3',
      'news-pages /news/* 3',
      'the rest 1',
    ]);
  });

  test('--force is asked for exactly where the guard would object', async () => {
    const kinds = { a: 4, b: 5, c: 10 };
    const paths = Object.entries(kinds).flatMap(([name, pages]) => times(pages, (i) => `/${name}/${i}`));
    const [site, place] = [await siteOf(paths), project()];
    const asks = async (summary, name) => {
      const page = await open(summary);
      await page.getByLabel(`Don't list /${name}/*`).check();
      return (await page.textContent('#force')) !== '';
    };
    expect(await asks(await place.crawl(site, { dryRun: true }), 'c')).toBe(false);
    const summary = await place.crawl(site);
    expect([await asks(summary, 'a'), await asks(summary, 'b')]).toEqual([false, true]);
    const holds = async (name) => (await place.crawl(site, { dryRun: true, unlisted: [`/${name}/*`] })).held !== null;
    expect([await holds('a'), await holds('b')]).toEqual([false, true]);
  });

  test('the panel of options covers no row that has the focus', async () => {
    const paths = [...'abcdefghijkl'].flatMap((name) => times(2, (i) => `/${name}.php?${name}=${i}`));
    const page = await open(await project().crawl(await siteOf(paths)), { viewport: { width: 1280, height: 800 } });
    await page.locator('.tick input').first().focus();
    const covered = [];
    for (let i = 0; i < 20; i++) {
      if (i % 3 === 0) await page.keyboard.press('Space');
      covered.push(
        await page.evaluate(() => {
          const [row, panel] = [document.activeElement.closest('tr'), document.getElementById('choice')];
          return row.getBoundingClientRect().bottom > panel.getBoundingClientRect().top;
        }),
      );
      await page.keyboard.press('Tab');
    }
    expect(covered).toEqual(times(20, () => false));
  });

  test('a run that is killed leaves a report that says so, and a failing page has the pages that link it', async () => {
    const [site, place] = [await flatSite(5), project()];
    await command([site.url(), ...place.flags]);
    Object.assign(site.pages, { '/p/0': { status: 403, body: 'No' }, '/p/1': ['/p/0'] });
    const summary = JSON.parse((await command([site.url(), ...place.flags, '--json'])).stdout);
    const { child, done } = startCommand([site.url(), ...place.flags]);
    site.pages['/p/2'] = () => child.kill('SIGKILL') && null;
    await done;
    const page = await open(summary);
    expect(await rowsOf(page, '.outcome.warn, .verdict:visible h2, #news')).toEqual([
      'unfinished',
      'This run has not ended',
    ]);
    expect(await rowsOf(page, '#failing td:last-child')).toEqual(['/ /p/1']);
  });

  test('a held run has true totals, its losses by kind, its moves apart, and each list whole', async () => {
    const [goods, posts, old] = [
      times(110, (i) => `/shop/${i}`),
      times(10, (i) => `/post/${i}`),
      times(104, (i) => `/old/${i}`),
    ];
    const fresh = old.map((path) => path.replace('old', 'new'));
    const [site, place] = [await siteOf([...goods, ...posts, ...old]), project()];
    await place.crawl(site);
    for (const path of goods) delete site.pages[path];
    for (const path of posts) site.pages[path] = html(path, [], '<meta name="robots" content="noindex">');
    for (const [i, path] of old.entries())
      Object.assign(site.pages, { [path]: redirect(fresh[i]), [fresh[i]]: html(path) });
    const summary = await place.crawl(site);
    expect(summary.held).toContain('120 would go');

    const page = await open(summary);
    expect(await rowsOf(page, '#changes h2, #changes h3')).toEqual([
      'Changes 328',
      'Lost 120',
      'Moved 104',
      'Newly broken 110',
      'Added 104',
    ]);
    expect(await rowsOf(page, '#lost tbody tr')).toEqual([
      '/shop/* 110 URLs 110 → 0 (404: 110)',
      '/post/* 10 URLs 10 → 0 (noindex: 10)',
    ]);
    expect(await rowsOf(page, '.figure:first-child')).toEqual(['Would be listed 105 120 fewer than before']);
    await page.locator('#lost a', { hasText: '10 URLs' }).last().click();
    expect(await shownUrls(page)).toEqual(posts);
    for (const [group, paths] of Object.entries({
      lost: [...goods, ...posts],
      moved: old,
      added: fresh,
      'newly-broken': goods,
    })) {
      await page.click(`#${group} h3 a`);
      while (await page.isVisible('#more')) await page.click('#more');
      const exported = [];
      for await (const { url } of exportUrls(site.url(), { storage: place.storage, latest: true, only: group }))
        exported.push(url);
      expect([await shownUrls(page), exported], group).toEqual([paths.toSorted(), paths.toSorted().map(site.url)]);
    }
  });

  test('the state is shown as it is, with its age', async () => {
    const place = project();
    const { storage, out } = place;
    const { site, summary } = await heldBack(place);
    const state = async (now) => {
      const page = await open(summary, { now });
      const isGreen = (await page.locator('.outcome.good').count()) > 0;
      return [
        await page.textContent('.outcome'),
        isGreen,
        ...(await rowsOf(page, '.verdict:visible h2, .figure:first-child b')),
      ];
    };
    await place.crawl(site, { force: true });
    expect(await state()).toEqual(['published', true, '5']);
    expect(await state(Date.now() + 9.5 * DAY_MS)).toEqual(['published', false, 'This report is out of date', '5']);
    expect(await (await open(summary, { now: Date.now() + 3.5 * DAY_MS })).textContent('time')).toContain(
      '(3 days ago)',
    );

    await rollback({ url: site.url(), storage });
    expect(await state()).toEqual(['rolled back', false, 'The last publication was rolled back', '11']);
    await place.crawl(site, { dryRun: true });
    expect(await state()).toEqual(['dry run', false, 'This was a dry run', '5']);
    await place.crawl(site, { force: true, afterPublish: 'exit 7' });
    expect(await state()).toEqual(['not deployed', false, 'The command after publishing failed', '5']);
    await write({ urls: [site.url('/a')], storage, out });
    expect(await state()).toEqual(['replaced', false, 'A list has replaced this crawl', '5']);
    const stopper = new AbortController();
    site.pages['/p/9'] = () => stopper.abort();
    await expect(place.crawl(site, { signal: stopper.signal })).rejects.toThrow();
    expect(await state()).toEqual(['stopped', false, 'This run was stopped', '5']);
  });

  test('the page of all sites has the troubled first, and leads to their reports', async () => {
    const place = project();
    const well = await flatSite(2);
    await place.crawl(well, { out: undefined });
    const { site } = await heldBack(place);
    const report = join(place.folder, 'all sites.html');
    expect((await command(['status', '--storage', place.storage, '--html', report])).code).toBe(0);
    const page = await open({ report }, { viewport: { width: 390, height: 800 } });
    expect(await rowsOf(page, 'tbody a, .badge, .outcome')).toEqual([
      '1 to look at',
      site.url(),
      'held back',
      well.url(),
      'published',
    ]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await page.getByRole('link', { name: site.url() }).click();
    expect(await page.textContent('h2:visible')).toBe('The guard held this run back');

    site.pages['/'] = html('/', [], '<meta name="robots" content="noindex">');
    await place.crawl(site, { force: true });
    await command(['status', '--storage', place.storage, '--html', `${report}.2.html`]);
    for (const width of [720, 1280]) {
      const wide = await open({ report: `${report}.2.html` }, { viewport: { width, height: 800 } });
      const spills = await wide.$$eval('td', (cells) => cells.filter((td) => td.scrollWidth > td.clientWidth).length);
      expect([await wide.textContent('.badge'), spills]).toEqual(['published, needs a look', 0]);
    }
  });
});
