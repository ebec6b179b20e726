// What changes by itself moves no date, and hides no edit.
import { describe, expect, test } from 'vitest';
import { DAY } from '../support/nights.js';
import { ago, chance, link, list, nameOf, picks } from '../support/noises.js';
import { LAYOUTS, NAMES, only, PAGES, pathsOf, rowsFor, site } from '../support/parted-site.js';
import { command } from '../support/run.js';
import { times, words } from '../support/server.js';

import '../support/short-waits.js';

const item = (path) => `<p>${link(path)}<br>${path.charCodeAt(1)}.${(path.charCodeAt(2) % 90) + 10} EUR</p>`;

const NOISES = {
  'random items': ({ hits }) => list(picks(PAGES, 4, hits)),
  'random items, more or fewer': ({ hits }) => list(picks(PAGES, 1 + (hits % 6), hits)),
  'random items with their prices': ({ hits }) => picks(PAGES, 3, hits).map(item).join(''),
  'nine of ten items, which come again twice in another order': only(1, ({ night, path, asked }) => {
    const times = asked[path] ?? 0;
    return list(picks(PAGES.slice(0, 10).toSpliced(night * 2 + Number(times > 2), 1), 9, times));
  }),
  "nine items, of which a new one takes a known pick's turn and comes again each time": only(1, (page) => {
    const [first, again = first] = [
      [[0, 1, 8]],
      [
        [1, 8, 12],
        [1, 9, 12],
      ],
      [
        [1, 10, 12],
        [13, 10, 12],
      ],
    ][page.night];
    const others = (page.asked[page.path] ? again : first).map((i) => PAGES[i]);
    return list(picks([...PAGES.slice(2, 8), ...others], 9, page.hits));
  }),
  'nine of eleven items with their prices': only(1, ({ hits }) =>
    picks(PAGES.slice(0, 11), 9, hits).map(item).join(''),
  ),
  'random items, one of whose captions has stood still by chance': only(1, ({ night, hits }) => {
    const items = times(night < 2 ? 1 : 6, (n) => `<li><a href="/">${nameOf(`${hits} ${n}`)}</a>`);
    return `<ul>${items.join('')}<li>On sale${night < 2 ? '<li>Call for price' : ''}</ul>`;
  }),
  'a list of items in a random order': only(1, ({ hits }) => list(picks(PAGES, 16, hits))),
  "a random item whose price is now and then like the last one's": only(1, ({ night, path, asked }) =>
    night === 0 ? 'Sale: $85.00' : night === 1 && asked[path] ? 'Call us' : 'Sale: $90.00',
  ),
  'related items, cached for a day': ({ path, night }) => list(picks(PAGES, 4, path + night)),
  'related items, cached for a day, more or fewer': ({ path, night, i }) =>
    list(picks(PAGES, 2 + ((i + night * 2) % 5), path + night)),
  'related items with their prices, cached for a day': ({ path, night }) =>
    picks(PAGES, 3, path + night)
      .map(item)
      .join(''),
  'a random advert': ({ hits }) => words(`advert ${hits}`),
  'one of a few quotes, cached for a day': ({ path, night }) => words(picks(NAMES, 1, path + night)),
  'who is reading, on one page': only(1, ({ night }) =>
    night % 2 ? `Users browsing this thread: ${NAMES[night]}, 1 Guest(s)` : '',
  ),
  'who is reading, in Finnish': ({ i, night }) =>
    (i + night) % 5 ? '' : `Tätä ketjua lukevat: ${nameOf(i + night * 20).slice(0, 9)}`,
  ...Object.fromEntries(
    ['en', 'ru', 'ja'].map((locale) => [
      `ages on two pages, in ${locale}`,
      only(2, ({ i, night }) => `${NAMES[i]}, ${ago(locale, i * 5 + night)}`),
    ]),
  ),
  'an age in two units': only(1, ({ night }) => `Joined ${2 + night} weeks, ${6 - night} days ago`),
  'an age with a hedge': only(1, ({ night }) => ['vor etwa 23 Stunden', 'vor etwa einem Tag', 'vor 2 Tagen'][night]),
  'an age at the end of a paragraph': only(1, ({ night }) => `${words('post')}. Ann, ${ago('en', 6 + night)}`),
  'today, yesterday and a date': only(1, ({ night }) => `${['Today', 'Yesterday', '03-05-2024'][night]}, 01:30 AM`),
  'yesterday and a date': only(1, ({ night }) => `${night ? '4. März 2024' : 'Gestern'}, 01:30`),
  ...Object.fromEntries(
    ['Views: #', '<table><tr><th>Hits<td>#</table>'].map((line) => [
      `a counter on one page that stands still: ${line}`,
      only(1, ({ night }) => line.replace('#', 998 + night)),
    ]),
  ),
  'a counter without a known word, on a third of the pages': only(
    6,
    ({ night, i }) => `Skoðað ${i * 9 + night} sinnum`,
  ),
  'a counter that gains a plural': only(1, ({ night }) => ['0 views', '1 view', '2 views'][night]),
  'a timer behind a cache': ({ night, i }) => `Page made in ${1 + (i % 3)}.${17 + night * 9} seconds`,
  'a link that comes to the sidebar of a few pages': only(
    3,
    ({ night }) => `<div class=sidebar>${list(PAGES.slice(0, night + 1))}</div>`,
  ),
  'a timer that repeats': ({ hits }) => `0.0${Math.floor(hits / 7) % 4}`,
  'a clock in a long line': only(
    1,
    () => `${words('notice')} ${new Date().toISOString().replace('T', ' ').slice(0, 16)}`,
  ),
  'a signed picture': only(
    2,
    ({ night }) => `<img src="//cdn.example.test/a?Expires=${night}&Signature=${nameOf(night)}">`,
  ),
  'an avatar with a session id': only(
    2,
    ({ night }) => `<img src="/file.php?avatar=7&amp;sid=${`${night}f`.repeat(16)}">`,
  ),
  'a pixel that runs a task': only(2, ({ night }) => `<img src="/task.php?do=${nameOf(night)}" width="1" height="1">`),
  'a picture from one of a few hosts': only(1, ({ night }) => `<img src="//img${night}.example.test/ann.png">`),
  'today, and then a date that could be the clock': only(1, ({ night }) => {
    const day = (days) => new Date(Date.now() - days * DAY).toISOString().slice(0, 10);
    return `<p>${day(night)}<p>Ann wrote ${night ? `on ${day(night === 1 ? 0 : 1)}` : 'Today'}`;
  }),
  'a beacon': only(2, () => `<img src="/task.php?id=start&amp;${Math.floor(Date.now() / 1000)}">`),
  entities: only(2, ({ night }) => ['Caf&eacute; &amp; bar', 'Café &#38; bar', 'Caf&#xE9;&nbsp;& b&#97;r'][night]),
  'a redesign that adds a trail': ({ night, path }) =>
    night ? `<p><a href="/">Home</a> &gt; ${nameOf(path)}</p>` : '',
  'a redesign that adds a summary': ({ night, path }) => (night ? `<blockquote>${words(`${path}+`)}</blockquote>` : ''),
  'a trail that leads elsewhere': ({ night, i }) =>
    `<p><a href="/">Home</a> &gt; <a href="${PAGES[i < 2 ? night : 0]}">Board</a><img src=arrow.png></p>`,
  'a link to the next page, which is another': ({ night, i }) =>
    `<a href="${PAGES[(i + 1 + (i === 2 ? night : 0)) % 16]}">Next</a>`,
  "a calendar's sheet for today": only(1, () => {
    const day = new Date(Date.now() + DAY).toISOString().slice(0, 10);
    return `<p>${day.slice(8)}</p><a rel=nofollow href="/day?date=${day}">Next</a>`;
  }),
};

describe.each(Object.keys(LAYOUTS))('with %s', (layout) => {
  test.each(rowsFor(layout, NOISES))('no edit, and hides none: %s', async (_, noise) => {
    const { crawl, moved, state } = await site(layout, noise);
    await crawl();
    expect(await moved()).toEqual([]);
    state.own = {
      [PAGES[5]]: { text: words('new') },
      [PAGES[6]]: { price: '7.25 EUR' },
      [PAGES[7]]: { more: words('more') },
    };
    expect(await moved()).toEqual(PAGES.slice(5, 8));
  });

  test("an amount in the template is no page's price", async () => {
    const run = await site(layout, () => '');
    const banner = () => `<p>Free delivery from ${50 + run.state.night * 10} EUR</p>`;
    for (const [path, page] of Object.entries(run.site.pages)) run.site.pages[path] = () => page() + banner();
    await run.crawl();
    expect(await run.moved()).toEqual([]);
  });
});

test("a random item's caption is no edit, although a second request shows it in another box", async () => {
  const extra = ({ path, night, asked, hits }) => {
    if (PAGES.includes(path)) return path === PAGES[0] ? list(picks(PAGES, 4, hits)) : '';
    return night === 0 ? '' : asked[path] ? '<ol><li>Call for price</ol>' : '<ul><li>Call for price</ul>';
  };
  const { crawl, moved } = await site('classes', extra, { pages: [...PAGES, '/list?maker=9'] });
  await crawl();
  expect(await moved()).toEqual([]);
});

test('why says which changes were set aside, and for what reason', async () => {
  const run = await site('classes', ({ night, hits }) => `<p>Views: ${7 + night}<p>Skoðað ${hits} sinnum`);
  await run.crawl();
  await run.moved();
  const why = (...more) => command(['why', run.site.url(PAGES[0]), '--storage', run.storage, ...more]);
  const { setAside, edit } = JSON.parse((await why('--json')).stdout);
  expect([edit, Date.parse(setAside.at)]).toEqual([null, Date.now()]);
  expect(setAside.changes.map(({ cause }) => cause).sort()).toEqual(['counter', 'most pages']);
  expect((await why()).stdout).toContain('"Views: 8": it is worded as a counter');
});

test("an advert among each page's own paragraphs costs few requests", async () => {
  const pages = pathsOf(150);
  const run = await site('tables', NOISES['a random advert'], { pages });
  await run.crawl();
  run.state.own[pages[140]] = { text: words('new') };
  expect(await run.moved()).toEqual([pages[140]]);
  expect(Object.values(run.state.asked).filter((count) => count > 1).length).toBeLessThan(15);
});

test('why gives the time of the last edit and the start of its text, past noise and later nights', async () => {
  const run = await site('tables', NOISES['a random advert']);
  await run.crawl();
  run.state.own[PAGES[5]] = { more: `Fish &amp; <b>chips</b> ${words('new')}` };
  await run.moved();
  await run.moved();
  const { stdout } = await command(['why', run.site.url(PAGES[5]), '--storage', run.storage, '--json']);
  const { edit } = JSON.parse(stdout);
  expect(Date.parse(edit.at)).toBe(Date.now() - DAY);
  expect(edit.text).toBe(`${`Fish & chips ${words('new')}`.slice(0, 160)}…`);
});

test('a pick that comes twice by chance, in the place of a list, moves no date', async () => {
  const { state, crawl, moved } = await site('tables', (page) => {
    const turn = page.night === 0 ? 0 : (page.asked[page.path] ?? 0) + 1;
    return page.i === 0 ? list([...PAGES.slice(1, 7), PAGES[turn < 3 ? 7 + page.night : 9], PAGES[10 + turn]]) : '';
  });
  await crawl();
  expect(await moved()).toEqual([]);
  expect(state.asked[PAGES[0]]).toBeGreaterThan(2);
});

const offer = (path, seed) =>
  `<div>${link(path)}<p>${10 + chance(90, seed)}.00 EUR<p>Sale: ${chance(90, seed)}.00 EUR</div>`;

test('a box of picks was fuller last night than any request shows', async () => {
  const { crawl, moved } = await site('classes', ({ night, i, hits }) =>
    picks(PAGES, night === 0 && i === 3 ? 6 : 2 + (hits % 3), hits)
      .map((path) => offer(path, hits + path))
      .join(''),
  );
  await crawl();
  expect(await moved()).toEqual([]);
});
