import { describe, test } from 'vitest';
import { index, laidOut, name, post } from '../support/layout.js';
import { link, list, steady } from '../support/legacy.js';
import { each } from '../support/nights.js';
import { times, words } from '../support/server.js';

const named = (path, body) => laidOut(name(path), `<h1>${name(path)}</h1>${body}`);

describe('a family whose pages add nothing', () => {
  test('the empty months of an archive', async () => {
    const months = times(12, (i) => `/archiv/2019/${String(i + 1).padStart(2, '0')}/`);
    const posts = times(7, (i) => `/text/${words(i).slice(0, 9).replace(' ', '-')}`);
    const sheet = (_, i) =>
      laidOut(
        `${i + 1} 2019`,
        `<h1>${i + 1} 2019</h1>${posts[i] ? link(posts[i], name(posts[i])) : ''}${link('/', '«')}`,
      );
    const pages = {
      '/': index(months, (path) => path.slice(-3, -1)),
      ...each(months, sheet),
      ...each(posts, (path) => named(path, post(words(path)))),
    };
    (await steady(pages, 50)).lists('/', months.slice(0, 7), posts);
  });
});

describe('families that are real', () => {
  test('permalinks that are a little longer than the days that show them', async () => {
    const entries = times(20, (i) => `/eintrag/${words(i).slice(0, 9).replace(' ', '_')}.html`);
    const days = times(16, (i) => `/2019/03/${10 + i}/`);
    const shown = (path) => post(words(path)) + link(path, 'Permalink');
    const pages = {
      '/': index(days, (path) => path.slice(-3, -1)),
      ...each(days, (_, i) =>
        laidOut(
          'Blog',
          entries
            .filter((_, n) => n % 16 === i)
            .map(shown)
            .join(''),
        ),
      ),
      ...each(entries, (path) => laidOut(`Blog ${name(path).slice(0, 8)}`, post(words(path)))),
    };
    (await steady(pages, 70)).includes(entries);
  });

  test('untitled entries under an index in pages, each linked by a control', async () => {
    const entries = times(24, (i) => `/notiz?n=${i + 101}`);
    const sheets = times(4, (n) => (n === 0 ? '/' : `/seite/${n + 1}`));
    const sheet = (_, n) =>
      laidOut(
        'Notizen',
        entries
          .slice(n * 6, n * 6 + 6)
          .map((path) => post(words(path)) + link(path, 'Permalink'))
          .join('') + link(sheets[(n + 1) % 4], 'Ältere'),
      );
    const pages = { ...each(sheets, sheet), ...each(entries, (path) => laidOut('Notizen', post(words(path)))) };
    (await steady(pages, 50)).lists(sheets, entries);
  });

  test('tags with one post each', async () => {
    const posts = times(8, (i) => `/text/${words(i).slice(0, 9).replace(' ', '-')}`);
    const tags = times(8, (i) => `/wort/${name(i).slice(0, 8).replace(' ', '-')}`);
    const pages = {
      '/': index(posts),
      ...each(posts, (path, i) => named(path, post(words(path)) + link(tags[i], name(tags[i])))),
      ...each(tags, (path, i) =>
        laidOut(`Alles über ${name(path)}`, link(posts[i], name(posts[i])) + post(words(posts[i]))),
      ),
    };
    (await steady(pages, 40)).lists('/', posts, tags);
  });

  test('sizes of a product that share its description', async () => {
    const products = times(24, (i) => `/ware?nr=${i + 1}`);
    const pages = {
      '/': index(products, () => 'Details'),
      ...each(products, (path, i) => named(path, post(words(i >> 2)))),
    };
    (await steady(pages, 50)).lists('/', products);
  });
});

describe('a second address', () => {
  const threads = times(8, (i) => `/lies.php?3,${i * 10 + 10}`);

  test('with one more number in a list gives way, although links name it', async () => {
    const thread = (path) => named(path, `${link(`${path},7`, name(path))}${post(words(path))}`);
    const pages = {
      '/': index(threads, () => 'Lesen'),
      ...Object.fromEntries(threads.flatMap((path) => [path, `${path},7`].map((at) => [at, thread(path)]))),
    };
    (await steady(pages, 40)).lists('/', threads);
  });
});

test('a section with other words in the same layout is no copy without it', async () => {
  const section = (words, title, body) =>
    `<title>${title}</title><div class=kopf>${words}</div><div class=menu>${link('/', words.slice(0, 20))}</div>
     <div class=main>${body}</div><div class=rand>${words.slice(10)}</div><div class=foot>${words.slice(20)}</div>`;
  const [large, small] = [times(12, (i) => `/gross/${i + 1}`), times(2, (i) => `/klein/${i + 11}`)];
  const pages = {
    '/': section(words('gross'), 'Anfang', list([...large, ...small].map((path) => link(path, 'Lesen')))),
    ...each(large, (path) => section(words('gross'), name(path), post(words(path)) + post(words(`${path} 2`)))),
    ...each(small, (path, i) => section(words('klein'), name(path), post(words(large[i])) + post(name(i) + name(-i)))),
  };
  (await steady(pages, 40)).lists('/', large, small);
});

test('a file stays beside the diffs that show all its lines', async () => {
  const files = times(6, (i) => `/datei/${name(i).slice(0, 8).replace(' ', '_')}`);
  const lines = (path) => times(4, (n) => words(`${path} ${n}`).slice(0, 40));
  const diffs = files.map((_, i) => `/diff?id=${i + 50}`);
  const pages = {
    '/': index([...diffs, ...files], (path) => (diffs.includes(path) ? 'diff' : 'Datei')),
    ...each(files, (path) => laidOut(name(path), `<pre>${lines(path).join('\n')}</pre>`)),
    ...each(diffs, (_, i) => laidOut('Diff', `<pre>@@ -0,0 +1,4 @@\n+${lines(files[i]).join('\n+')}</pre>`)),
  };
  (await steady(pages, 40)).includes(files);
});
