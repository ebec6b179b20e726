// A verdict lasts only as long as its reason, and an option acts in the run that is given it.
import { describe, expect, test } from 'vitest';
import { index, laidOut, name, post } from '../support/layout.js';
import { link } from '../support/legacy.js';
import { each, nightly } from '../support/nights.js';
import { times, words } from '../support/server.js';

const articles = times(40, (i) => `/text?nr=${i + 1}`);
const prints = articles.map((path) => `${path}&druck=1`);
const article = (path) => `<h1>${name(path)}</h1>${post(words(path))}`;

async function published(options) {
  const run = await nightly(
    {
      '/': index(articles),
      ...each(articles, (path, i) => laidOut(name(path), article(path) + link(prints[i], 'Drucken'))),
      ...each(prints, (_, i) => `<title>${name(articles[i])}</title>${article(articles[i])}`),
    },
    { etags: true },
  );
  await run.crawl(options);
  return run;
}
const sorted = (...paths) => paths.flat().sort();

test.each([{ ignore: ['.nichts'] }, { dropParam: ['nichts'] }, { images: true }, { userAgent: 'Anderer' }])(
  'giving and taking away %j changes no URL and no date',
  async (options) => {
    const { moved, listed } = await published();
    for (const given of [options, {}]) expect([await moved(given), listed()]).toEqual([[], sorted('/', articles)]);
  },
);

test('--allow brings pages back at once, and they go again without it', async () => {
  const { night, listed } = await published();
  await night({ allow: ['/*druck='] });
  expect(listed()).toEqual(sorted('/', articles, prints));
  expect((await night()).held).toBeNull();
  expect(listed()).toEqual(sorted('/', articles));
});

test('a view is listed in the night in which its page goes', async () => {
  const { site, night, listed } = await published();
  site.pages['/'] = index([...articles.slice(1), prints[0]]);
  delete site.pages[articles[0]];
  await night();
  expect(listed()).toEqual(sorted('/', articles.slice(1), prints[0]));
});

test('pages that move without a redirect are not lost', async () => {
  const { site, night, listed } = await published();
  const moved = articles.map((path) => path.replace('/text?nr=', '/neu/'));
  for (const [i, path] of articles.entries()) {
    site.pages[moved[i]] = site.pages[path];
    delete site.pages[path];
    delete site.pages[prints[i]];
  }
  site.pages['/'] = index(moved, (path) => name(articles[moved.indexOf(path)]));
  expect((await night()).held).toBeNull();
  expect(listed()).toEqual(sorted('/', moved));
});

test('a thread keeps its published address when an answer brings one more that shows it', async () => {
  const posts = [70, 71];
  const thread = (own) => () =>
    laidOut(
      'Faden',
      posts.map((id) => post(words(id)) + (id === own ? '' : `<p>${link(`/post/${id}`, 'Link')}`)).join(''),
    );
  const others = times(8, (i) => `/post/${200 + i}`);
  const run = await nightly({
    '/': index(['/post/70', ...others]),
    ...each(others, (path) => laidOut(name(path), post(words(path)))),
    ...Object.fromEntries([12, 70, 71].map((id) => [`/post/${id}`, thread(id)])),
  });
  await run.crawl();
  const before = run.listed();
  posts.push(12);
  expect([await run.moved(), run.listed()]).toEqual([['/post/70'], before]);
});

describe('of the copies of a page', () => {
  const folders = ['da', 'en', 'fr'];
  const under = (folder) => times(5, (i) => `/${folder}/teil${i}.html`);
  const copy = (_, i) => `<html lang=en>${laidOut(name(i), post(words(i)))}`;
  const pages = () => ({
    '/': index(folders.flatMap(under)),
    ...Object.assign(...folders.map((folder) => each(under(folder), copy))),
  });

  test('the one stays whose address fits its language, unless --prefer names another', async () => {
    const { crawl, night, listed } = await nightly(pages());
    await crawl();
    expect(listed()).toEqual(sorted('/', under('en')));
    expect((await night({ prefer: ['/fr/'] })).held).toBeNull();
    expect(listed()).toEqual(sorted('/', under('fr')));
  });
});
