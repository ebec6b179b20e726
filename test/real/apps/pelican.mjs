// A static blog by Pelican, with its bundled theme, lists in pages of ten, and two translations.
// Each build writes every file anew. True: the homepage, 60 articles, the translations and 3 pages.
// Spare: each category, tag and author, the lists of those, the archive, and the later pages of each list.
import { join } from 'node:path';
import { APACHE, apache, DAY, madeUp, range, requestsFor, run, save } from '../common.mjs';

export const needs = [...APACHE, 'pelican', 'python3-markdown'];
export const mostRequests = requestsFor(110);

const LIST = /^\/((category|tag|author)\/[^/]+|index\d+|archives|tags|categories|authors)\.html$/;

export default async function pelican(site) {
  const { pick, words } = madeUp(53);
  const [content, root, config] = ['content', 'www', 'pelicanconf.py'].map((name) => join(site.folder, name));
  const [categories, tags, authors] = [4, 24, 3].map((length) => range(length, () => words(2)));
  const text = () => range(pick([1, 1, 3, 6]), () => `${words(pick([7, 35, 70]))}.`).join('\n\n');
  const sources = new Map();

  /** Saves a source, and returns its page. */
  function write(folder, fields, body = text()) {
    const page = `/${folder}${fields.Slug}${fields.Lang ? `-${fields.Lang}` : ''}.html`;
    const head = Object.entries(fields).map(([name, value]) => `${name}: ${value}\n`);
    save(join(content, page.replace(/html$/, 'md')), `${head.join('')}\n${body}\n`);
    sources.set(page, { folder, fields, body });
    return page;
  }
  function article(day) {
    const title = words(pick([3, 4, 6]));
    return write('', {
      Title: title,
      Slug: title.toLowerCase().replaceAll(' ', '-'),
      Date: new Date(Date.UTC(2020, 0, 3) + day * DAY).toISOString().slice(0, 10),
      Category: pick(categories),
      Tags: range(pick([1, 2, 3]), () => pick(tags)).join(', '),
      Author: pick(authors),
    });
  }
  const articles = range(60, (i) => article(i * 13));
  for (const page of [articles[10], articles[33]])
    write('', { ...sources.get(page).fields, Title: words(4), Lang: 'de' });
  for (const title of ['About', 'Contact', 'Talks']) write('pages/', { Title: title, Slug: title.toLowerCase() });

  save(config, `SITENAME = '${words(2)}'\nSITEURL = '${site.origin}'\nTIMEZONE = 'UTC'\nDEFAULT_PAGINATION = 10\n`);
  const build = () => run('pelican', [content, '--output', root, '--settings', config, '--quiet', '--fatal', 'errors']);
  build();
  await apache(site, root);

  return {
    pages: ['/', ...sources.keys()],
    spare: (name) => LIST.test(name),
    nameOf: ({ pathname, search }) => (search ? undefined : pathname.replace(/^\/index\.html$/, '/')),
    edit() {
      const changed = [articles[5], articles[27], '/pages/talks.html'];
      for (const { folder, fields, body } of changed.map((page) => sources.get(page))) {
        write(folder, fields, `${body}\n\n${words(18)}.`);
      }
      const added = article(800);
      build();
      return { changed, added: [added] };
    },
  };
}
