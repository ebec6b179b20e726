// What moves a date and what does not, in layouts with and without classes.
import { describe, expect, test } from 'vitest';
import { hash32 } from '../../dist/rules/hash.js';
import { DAY, each, nightly } from '../support/nights.js';
import { ago, chance, link, list, nameOf, picks } from '../support/noises.js';
import { command } from '../support/run.js';
import { times, words } from '../support/server.js';

import '../support/short-waits.js';

const pathsOf = (count) => times(count, (i) => `/${nameOf(`page ${i}`).replaceAll(' ', '-')}`).sort();
const PAGES = pathsOf(16);
const FOOT = 'Made by hand in the old mill, and sent out every week';

/** Each takes the parts of a page. Without classes, all of them stand in one place. */
const LAYOUTS = {
  classes: (parts) =>
    `${parts.map((part, i) => `<div class=${'abcdefgh'[i]}>${part}</div>`).join('')}<p class=foot>${FOOT}`,
  tables: (parts) => `<table>${parts.map((part) => `<tr><td>${part}`).join('')}</table><center>${FOOT}</center>`,
};

/** A site whose pages have a text, a price and whatever `extra` gives. `state.own` holds what an editor has changed. */
async function site(layout, extra, { pages = PAGES, ...options } = {}) {
  const state = { night: 0, hits: 0, own: {}, listed: [...pages], asked: {} };
  const wrap = (path, parts) => `<title>${nameOf(path)}</title>${LAYOUTS[layout](parts)}`;
  const serve = (path, i) => () => {
    const { text = words(path), price = `${20 + i}.50 EUR`, more = '' } = state.own[path] ?? {};
    state.hits++;
    const whole = wrap(path, [text, price, extra({ ...state, path, i }), more]);
    state.asked[path] = (state.asked[path] ?? 0) + 1;
    return state.reply?.(whole, path, state.asked[path]) ?? whole;
  };
  const run = await nightly({ '/': () => wrap('/', [list(state.listed)]), ...each(pages, serve) }, options);
  const moved = (more) => {
    Object.assign(state, { night: state.night + 1, asked: {} });
    return run.moved(more);
  };
  return { ...run, state, moved };
}

const only = (count, make) => (page) => (page.i < count ? make(page) : '');
const item = (path) => `<p>${link(path)}<br>${path.charCodeAt(1)}.${(path.charCodeAt(2) % 90) + 10} EUR</p>`;
const NAMES = ['Ann', 'Bob', 'Eve', 'Joe', 'Sue'];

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
  // Without classes it is harder, so only what turns on places runs in both.
  const isPlaced = (name) => /items|advert|quotes|redesign|answer|paragraph|reading/.test(name);
  const rows = (table) => Object.entries(table).filter(([name]) => layout === 'tables' || isPlaced(name));

  test.each(rows(NOISES))('no edit, and hides none: %s', async (_, noise) => {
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

  test.each(rows(EDITS))('an edit: %s', async (_, [count, make]) => {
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

  test("an amount in the template is no page's price", async () => {
    const run = await site(layout, () => '');
    const banner = () => `<p>Free delivery from ${50 + run.state.night * 10} EUR</p>`;
    for (const [path, page] of Object.entries(run.site.pages)) run.site.pages[path] = () => page() + banner();
    await run.crawl();
    expect(await run.moved()).toEqual([]);
  });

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

test("a random item's caption is no edit, although a second request shows it in another box", async () => {
  const extra = ({ path, night, asked, hits }) => {
    if (PAGES.includes(path)) return path === PAGES[0] ? list(picks(PAGES, 4, hits)) : '';
    return night === 0 ? '' : asked[path] ? '<ol><li>Call for price</ol>' : '<ul><li>Call for price</ul>';
  };
  const { crawl, moved } = await site('classes', extra, { pages: [...PAGES, '/list?maker=9'] });
  await crawl();
  expect(await moved()).toEqual([]);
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

test('a page that stays cut short is dated in its third run', async () => {
  const { crawl, moved, state } = await site('tables', ({ path }) => words(`${path}+`));
  await crawl();
  state.reply = (whole, path) => (path === PAGES[0] ? whole.slice(0, whole.indexOf(FOOT) - 150) : whole);
  expect([await moved(), await moved(), await moved(), await moved()]).toEqual([[], [], [PAGES[0]], []]);
});

test("an advert among each page's own paragraphs costs few requests", async () => {
  const pages = pathsOf(150);
  const run = await site('tables', NOISES['a random advert'], { pages });
  await run.crawl();
  run.state.own[pages[140]] = { text: words('new') };
  expect(await run.moved()).toEqual([pages[140]]);
  expect(Object.values(run.state.asked).filter((count) => count > 1).length).toBeLessThan(15);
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

test('a pick that comes twice by chance, in the place of a list, moves no date', async () => {
  const { state, crawl, moved } = await site('tables', (page) => {
    const turn = page.night === 0 ? 0 : (page.asked[page.path] ?? 0) + 1;
    return page.i === 0 ? list([...PAGES.slice(1, 7), PAGES[turn < 3 ? 7 + page.night : 9], PAGES[10 + turn]]) : '';
  });
  await crawl();
  expect(await moved()).toEqual([]);
  expect(state.asked[PAGES[0]]).toBeGreaterThan(2);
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
