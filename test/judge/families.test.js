import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { why } from '../../dist/index.js';
import { index, laidOut, name, post } from '../support/layout.js';
import { link, list, steady } from '../support/legacy.js';
import { each } from '../support/nights.js';
import { project } from '../support/run.js';
import { serve, times, words } from '../support/server.js';

const named = (path, body) => laidOut(name(path), `<h1>${name(path)}</h1>${body}`);

describe('a family whose pages add nothing', () => {
  test('the messages of an issue, each with a number for a title', async () => {
    const issues = times(10, (i) => `/fall${i + 1}`);
    const messages = (i) => times(3, (n) => `/text${i * 3 + n + 100}`);
    const pages = {
      '/': index(issues),
      ...each(issues, (path, i) =>
        named(
          path,
          messages(i)
            .map((message) => link(message, 'ansehen') + post(words(message)))
            .join(''),
        ),
      ),
      ...each(
        issues.flatMap((_, i) => messages(i)),
        (path) => laidOut(`Text ${path.slice(5)}`, post(words(path))),
      ),
    };
    (await steady(pages, 70)).lists('/', issues);
  });

  test('the changes between two versions, under ids of their own', async () => {
    const articles = times(8, (i) => `/wiki/${words(i).slice(0, 9).replace(' ', '_')}`);
    const body = (path) => post(words(path)) + post(words(`${path} 2`));
    const pages = {
      '/': index(articles),
      ...each(articles, (path, i) => named(path, body(path) + link(`/vergleich?r=${i + 40}`, 'Änderungen'))),
      ...Object.fromEntries(
        articles.map((path, i) => [`/vergleich?r=${i + 40}`, laidOut(`Änderungen an ${name(path)}`, body(path))]),
      ),
    };
    const [site, work] = [await serve(pages), project()];
    await work.crawl(site);
    expect(work.listed()).toEqual(['/', ...articles].sort());
    expect(await why(site.url('/vergleich?r=40'), { storage: work.storage })).toMatchObject({
      reason: 'view',
      leadsTo: [{ url: site.url(articles[0]) }],
    });
  });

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

test('a kind that stops yielding after thirty pages has one of them read again, not all that follow', async () => {
  const threads = times(30, (i) => `/beitrag/${i + 100}`);
  const thread = (path) => named(path, post(words(path)) + link(`${path}7`, '#2'));
  const pages = threads.flatMap((path) => [path, `${path}7`].map((at) => [at, thread(path)]));
  const site = await serve({ '/': index(threads), ...Object.fromEntries(pages) });
  await project().crawl(site, { concurrency: 1 });
  expect(threads.filter((path) => site.hits(new RegExp(`${path}7$`)) > 1).length).toBeLessThan(4);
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

  test('that shows a page in another skin is a view', async () => {
    const texts = times(6, (i) => `/text/${i}`);
    const skins = ['hell', 'dunkel', 'bunt'];
    const choice = list(skins.map((skin) => link(`/kleid?art=${skin}`, `Das Kleid ${skin} tragen`)));
    const pages = {
      '/': index([...texts, '/kleid']),
      ...each(texts, (path) => named(path, post(words(path)))),
      '/kleid': laidOut('Kleider', choice),
      ...Object.fromEntries(
        skins.map((skin) => [
          `/kleid?art=${skin}`,
          `<title>Kleider</title><div class=${skin}>${choice}<p>${name(skin)} gemacht</p></div>`,
        ]),
      ),
    };
    (await steady(pages, 30)).lists('/', '/kleid', texts);
  });

  test('links to a pointer, which is a view', async () => {
    const texts = times(6, (i) => `/wiki/${name(i).slice(0, 8).replace(' ', '_')}`);
    const [alias, pointer] = ['/wiki/Alt', '/index.php?titel=Alt&weiter=nein'];
    const pages = {
      '/': index([...texts, alias]),
      ...each(texts, (path) => named(path, post(words(path)))),
      [alias]: `<link rel=canonical href="${texts[0]}">${named(texts[0], link(pointer, 'Alter Name') + post(words(texts[0])))}`,
      [pointer]: laidOut('Alter Name', `<h1>Alter Name</h1>Siehe ${link(texts[0], name(texts[0]))}`),
    };
    (await steady(pages, 30)).lists('/', texts);
  });
});

test('a short page that only a login form links to is blank, and its terms are not', async () => {
  const form = (links) => `<form method=post><input name=n><input type=password>${links}</form>`;
  const pages = {
    '/': laidOut('Anfang', post(words('home')) + form(link('/vergessen', 'Vergessen?') + link('/regeln', 'Regeln'))),
    '/vergessen': laidOut('Vergessen?', '<p>Geben Sie Ihre Adresse ein, und wir schreiben Ihnen</p>'),
    '/regeln': laidOut('Regeln', times(8, (n) => post(words(n))).join('')),
  };
  (await steady(pages, 20)).lists('/', '/regeln');
});

test('so is one that only a login page links to, beside its form', async () => {
  const pages = {
    '/': laidOut('Anfang', post(words('home')) + link('/konto', 'Konto')),
    '/konto': laidOut('Konto', `<form method=post><input type=password></form>${link('/vergessen', 'Vergessen?')}`),
    '/vergessen': laidOut('Vergessen?', '<p>Geben Sie Ihre Adresse ein, und wir schreiben Ihnen</p>'),
  };
  (await steady(pages, 20)).lists('/');
});

test('the results that a search stores under a new token each time are a view', async () => {
  const texts = times(4, (i) => `/text/${i}`);
  let searches = 0;
  const token = () => createHash('md5').update(`${searches++}`).digest('hex');
  const pages = {
    '/': index([...texts, '/suche?von=1']),
    ...each(texts, (path) => named(path, post(words(path)))),
    '/suche?von=1': () => ({ status: 302, headers: { location: `/suche?nr=${token()}` } }),
    '*': ({ search }) =>
      search.startsWith('?nr=') ? laidOut('Treffer', post('Ein Beitrag wurde gefunden')) : undefined,
  };
  (await steady(pages, 40)).lists('/', texts);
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
