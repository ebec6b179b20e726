// The edits that move a date.
import { describe, expect, test } from 'vitest';
import { hash32 } from '../../dist/rules/hash.js';
import { each, nightly } from '../support/nights.js';
import { ago, link, list, nameOf, picks } from '../support/noises.js';
import { LAYOUTS, NAMES, only, PAGES, rowsFor, site } from '../support/parted-site.js';
import { times, words } from '../support/server.js';

import '../support/short-waits.js';

/** Each changes the first pages, as many as it says, on the second night. */
const EDITS = {
  ...Object.fromEntries(
    ['$#', '#.95', '<table><tr><th>Preis<td>#</table>'].map((form) => [
      `a price on every page: ${form}`,
      [16, ({ i }, isNew) => form.replace('#', 30 + i + isNew * 3)],
    ]),
  ),
  'one price for all': [16, (_, isNew) => `${isNew ? 12 : 10} EUR`],
  'a sale on most pages': [12, ({ i }, isNew) => (isNew ? `Was $${40 + i}, now $${20 + i}` : `Only $${40 + i}`)],
  "a price in a counter's line": [3, ({ i, hits }, isNew) => `${hits} views | ${50 + i + isNew} EUR`],
  "a price in an age's line": [1, ({ night }, isNew) => `$${50 + isNew}, listed ${ago('en', 6 + night)}`],
  "a price in a clock's line": [1, (_, isNew) => `$${50 + isNew} on ${new Date().toISOString().slice(0, 10)}`],
  'a rate on every page, in a table beside its views': [
    16,
    ({ i, night }, isNew) =>
      `<table><tr><th>A night<td>${80 + i + isNew},– €<tr><th>Views<td>${300 + i + night}</table>`,
  ],
  'a number that takes the value of the counter beside it': [
    1,
    ({ night }, isNew) => `<table><tr><th>Rooms<td>${50 + isNew}<tr><th>Views<td>${51 + night}</table>`,
  ],
  'a sixth number beside a counter': [
    1,
    ({ hits }, isNew) => `Floors 1 2 3 4 ${5 + isNew}`.replace('1', `${hits} views,`),
  ],
  "a link in a counter's line": [
    1,
    ({ hits }, isNew) => `<a href="//f.example.test/${isNew}">Get it</a>, ${hits} downloads`,
  ],
  "a word in a counter's line": [
    1,
    ({ night }, isNew) => `The question is ${isNew ? 'closed' : 'open'} | Views: ${night + 7}`,
  ],
  'an hour on a third of the pages': [6, ({ i }, isNew) => `Open until ${2 + (i % 4) + isNew} pm`],
  'a date whose day, but not its month, has just been': [1, (_, isNew) => (isNew ? 'On 3 June 2024' : 'Soon')],
  'a price in other words, on every page': [16, ({ i }, isNew) => (isNew ? `New price: ${i}` : `Price: ${i + 9}`)],
  'the same link on a few pages': [3, (_, isNew) => list(PAGES.slice(0, isNew + 1))],
  'a weight on a few pages': [4, ({ i }, isNew) => `Weight: ${5 + i + isNew} kg`],
  'a number beside an age': [1, ({ night }, isNew) => `${3 + isNew} rooms, listed ${3 + night} days ago`],
  'a word in a paragraph with an age': [
    1,
    (_, isNew) =>
      `We began 20 years ago. ${words('story')}. It is ${isNew ? 'red' : 'blue'}. We like it. Come and see.`,
  ],
  'more items in a list of a random order': [1, ({ hits }, isNew) => list(picks(PAGES.slice(0, 8 + isNew), 9, hits))],
  'other items in a list of a random order': [
    1,
    ({ hits }, isNew) => list(picks(PAGES.slice(isNew, 8 + isNew), 8, hits)),
  ],
  'a time of delivery': [1, (_, isNew) => `Ships in ${3 + isNew} days`],
  'a number of guests': [1, (_, isNew) => `Sleeps ${4 + isNew} guests`],
  'closed today': [1, (_, isNew) => (isNew ? 'Closed today' : 'Open as usual')],
  'a date that is the day of one crawl': [1, (_, isNew) => `Concert on ${isNew ? 19 : 5} May 2024`],
  'a short answer': [
    3,
    ({ i, night }, isNew) =>
      `<p>Ann, ${ago('en', 3 + night)}<p>Any ideas?${isNew ? `<p>Bob, 2 hours ago<p>Try ${NAMES[i]}` : ''}`,
  ],
  'a long answer on most pages': [
    12,
    ({ path }, isNew) => `<p>${words(`${path}?`)}${isNew ? `<p>${words(`${path}!`)}` : ''}`,
  ],
  'a paragraph with a link, on every page': [16, ({ path }, isNew) => `<p>${words(path + isNew)} ${link('/')}`],
  'a paragraph that ends in an age': [1, ({ night }, isNew) => `${words(isNew)}. Ann, ${ago('en', 6 + night)}`],
  'a last paragraph that goes': [1, (_, isNew) => (isNew ? '' : words('last'))],
  'a link to a new file': [1, ({ i }, isNew) => `<a href="//files.example.test/${i}-${isNew}.zip">Download</a>`],
  'a picture that its address picks': [1, (_, isNew) => `<img src="/picture.php?id=${7 + isNew}">`],
  'text after an aside that its parent closes': [1, (_, isNew) => `<div><aside>Notes</div><p>${words(isNew)}`],
};

describe.each(Object.keys(LAYOUTS))('with %s', (layout) => {
  test.each(rowsFor(layout, EDITS))('an edit: %s', async (_, [count, make]) => {
    const { crawl, moved } = await site(layout, (page) => make(page, Number(page.i < count && page.night > 0)));
    await crawl();
    expect(await moved()).toEqual(PAGES.slice(0, count));
  });

  test('lists that gain a page, which is dated by that crawl', async () => {
    const issues = (count) => times(count, (n) => `<p><a href="/issue-${n}">Issue ${n}</a>`).join('');
    const run = await site(
      layout,
      only(3, ({ night }) => issues(2 + night)),
    );
    Object.assign(
      run.site.pages,
      each(
        times(4, (n) => `/issue-${n}`),
        () => [],
      ),
    );
    await run.crawl();
    for (const path of ['/issue-2', '/issue-3']) {
      expect(await run.moved()).toEqual(PAGES.slice(0, 3));
      expect(Date.parse(run.lastmods()[path])).toBe(Date.now());
    }
  });
});

test.each([
  ['a date', (n) => `Date: ${12 + n} March 2028`],
  ['a telephone number', (n) => `Call 555 01${20 + n}`],
  ['a count', (n) => `Seats: ${20 + n}`],
])('%s on three pages is an edit, and so is the next in that line', async (_, line) => {
  const edits = [[], [1, 5, 9], [5], [2]];
  const version = ({ i, night }) => edits.slice(0, night + 1).filter((pages) => pages.includes(i)).length;
  const { crawl, moved } = await site('classes', (page) => line(version(page)));
  await crawl();
  for (const pages of edits.slice(1)) expect(await moved()).toEqual(pages.map((i) => PAGES[i]));
});

test('a version that has changed on every page at once may be edited on one', async () => {
  const { crawl, moved } = await site('classes', ({ i, night }) => `Version 2.${Math.min(night, i === 3 ? 2 : 1)}.0`);
  await crawl();
  expect([await moved(), await moved()]).toEqual([[], [PAGES[3]]]);
});

test('no number beside a counter is lost to a short hash', async () => {
  const figureOf = (number) => hash32(`${number}`) & 127;
  const twin = times(2000, (n) => n + 21).find((number) => figureOf(number) === figureOf(20));
  const extra = ({ i, night, hits }) => `Seats: ${i === 0 && night ? twin : 20} | Views: ${hits}`;
  const { crawl, moved } = await site('classes', extra);
  await crawl();
  expect(await moved()).toEqual([PAGES[0]]);
});

test.each([429, 500, 503, 'no answer'])(
  'a second request that gets %s decides nothing',
  async (status) => {
    const extra = ({ i, hits, night }) => [`Skoðað ${hits} sinnum`, `Huoneita ${Math.min(night, 1)}`][i] ?? '';
    const { crawl, moved, state, site: server } = await site('classes', extra, { timeout: 1 });
    await crawl();
    state.own = { [PAGES[5]]: { text: words('new') }, [PAGES[6]]: { price: '7.25 EUR' } };
    const refuse = () => (status === 'no answer' ? new Promise(() => {}) : { status, body: 'Later' });
    state.reply = (whole, _, asked) => (asked > 1 ? refuse() : whole);
    expect(await moved()).toEqual(PAGES.slice(5, 7));
    expect(server.log.length).toBeLessThan(PAGES.length + 20);
    state.reply = undefined;
    expect(await moved()).toEqual([PAGES[1]]);
  },
  20_000,
);

test('--ignore moves no date when it is turned on, and its links are followed', async () => {
  const weather = ({ i, night }) =>
    `<p class=wetter-ö>${words(i < 2 ? `${i} ${night}` : i)} ${i === 0 && night > 1 ? link('/deep') : ''}`;
  const run = await site('tables', weather);
  run.site.pages['/deep'] = [];
  const options = { ignore: ['p.wetter-ö'] };
  await run.crawl();
  expect(await run.moved(options)).toEqual([]);
  run.state.own[PAGES[5]] = { more: words('more') };
  expect(await run.moved(options)).toEqual([PAGES[5]]);
  expect(run.listed()).toContain('/deep');
});

test('a post is dated by its edit, although other posts have slid through the pages of their lists', async () => {
  const state = { first: 1, more: '' };
  const all = times(25, (i) => `/post/${nameOf(i).replaceAll(' ', '-')}`);
  const text = (path) =>
    `<div class=text>${words(path)} ${words(`${path} 2`)}${path === all[13] ? state.more : ''}</div>`;
  const sheets = ['/', ...['new', 'best'].flatMap((name) => times(6, (n) => `/${name}/${n + 1}`))];
  const sheet = (path) => () => {
    const from = state.first + (Number(path.at(-1)) - 1) * 4;
    const posts = path === '/' ? [] : all.slice(from, from + 4);
    return `<title>${path}</title>${path === '/' ? list(sheets) : ''}${posts.map((post) => link(post) + text(post)).join('')}`;
  };
  const run = await nightly({
    ...each(sheets, sheet),
    ...each(all, (path) => () => `<title>${nameOf(path)}</title><h1>${nameOf(path)}</h1>${text(path)}`),
  });
  await run.crawl();
  Object.assign(state, { first: 0, more: ` ${words('more')}` });
  expect((await run.moved()).filter((path) => all.includes(path))).toEqual([all[13]]);
});
