// A reply that ends early is no edit, and a page whose end has changed is not taken for one.
import { describe, expect, test } from 'vitest';
import { link, nameOf, picks } from '../support/noises.js';
import { FOOT, LAYOUTS, PAGES, site } from '../support/parted-site.js';
import { words } from '../support/server.js';

import '../support/short-waits.js';

describe.each(Object.keys(LAYOUTS))('with %s', (layout) => {
  test.each([
    ['once', 1, (asked) => asked === 1],
    ['all night', 1, () => true],
    ['on the first night', 0, () => true],
  ])('a reply that is cut short %s', async (_, night, isCut) => {
    const { crawl, moved, state } = await site(layout, ({ path }) => words(`${path}+`));
    state.reply = (whole, path, asked) =>
      path === PAGES[0] && state.night === night && isCut(asked) ? whole.slice(0, whole.indexOf(FOOT) - 150) : whole;
    await crawl();
    expect([await moved(), await moved()]).toEqual([[], []]);
    state.own[PAGES[0]] = { price: '7.25 EUR' };
    expect(await moved()).toEqual([PAGES[0]]);
  });
});

test('a page that stays cut short is dated in its third run', async () => {
  const { crawl, moved, state } = await site('tables', ({ path }) => words(`${path}+`));
  await crawl();
  state.reply = (whole, path) => (path === PAGES[0] ? whole.slice(0, whole.indexOf(FOOT) - 150) : whole);
  expect([await moved(), await moved(), await moved(), await moved()]).toEqual([[], [], [PAGES[0]], []]);
});

test('a page whose last line is a random banner is not taken for one that was cut short', async () => {
  const run = await site('classes', ({ night, i }) => (i === 6 && night === 2 ? '' : 'In stock'));
  const banner = (name) => `<div class=banner><a href="//${name}.example.test/">${nameOf(name)}</a></div>`;
  run.state.reply = (whole, path) =>
    whole + banner(run.state.night === 1 && path === PAGES[6] ? 'home' : `b${run.state.hits}`);
  const home = run.site.pages['/'];
  run.site.pages['/'] = () => home() + banner('home');
  await run.crawl();
  expect(await run.moved()).toEqual([]);
  run.state.own[PAGES[6]] = { price: '7.25 EUR' };
  expect(await run.moved()).toEqual([PAGES[6]]);
});

test('a page whose last pick is no longer on sale is not taken for one that was cut short', async () => {
  const run = await site('classes', () => '');
  const pick = (isOnSale) =>
    `<div class=pick>${link(picks(PAGES, 1, run.state.hits)[0])}<p>${run.state.hits}.00 EUR${isOnSale ? '<p>On sale<p>This week only' : ''}</div>`;
  run.state.reply = (whole) => whole + pick(run.state.night === 0);
  const home = run.site.pages['/'];
  run.site.pages['/'] = () => home() + pick(true);
  await run.crawl();
  run.state.own[PAGES[6]] = { price: '7.25 EUR' };
  expect(await run.moved()).toEqual([PAGES[6]]);
});
