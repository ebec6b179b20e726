// A static blog compiled by Chronicle (stock theme, comments on), with an llgal photo gallery of two albums in /photos/.
// The labels are model-labelled.
// True: the homepage, 48 entries, the index of each album, and 20 photo pages (a few of them without a caption).
// Spare, once each: each tag, each month, the gallery's index of albums, and Chronicle's index of the archive.
// The slides that only link to an album, Apache's folder listings, and a folder again as index.html, are junk.
import { join } from 'node:path';
import { APACHE, apache, DAY, madeUp, range, requestsFor, run, save } from '../common.mjs';

export const needs = [...APACHE, 'chronicle', 'llgal'];
// 71 true pages, 13 months, 8 tags and the gallery's index.
export const mostRequests = requestsFor(71 + 22);

const ALBUMS = { harbour: 12, garden: 8 };

export default async function chronicle(site) {
  const { pick, words } = madeUp(239);
  const [root, blog, comments, config] = ['www', 'blog', 'comments', 'chroniclerc'].map((name) =>
    join(site.folder, name),
  );
  const env = { ...process.env, HOME: site.folder, LANG: 'C.UTF-8', MAGICK_THREAD_LIMIT: '1' };
  const settings = {
    input: blog,
    output: root,
    comments,
    'no-comments': 0,
    'no-cache': 1,
    'url-prefix': `${site.origin}/`,
    'sitemap-prefix': site.origin,
  };
  save(
    config,
    Object.entries({ ...settings, blog_title: words(2), blog_subtitle: words(5) })
      .map(([name, value]) => `${name} = ${value}\n`)
      .join(''),
  );

  const tags = range(8, (i) => words(1).toLowerCase() + 'nrstlmkp'[i]);
  const paragraph = () => `<p>${words(pick([6, 25, 70]))}.</p>\n`;
  const entry = (time) => ({
    time: new Date(time),
    title: words(pick([2, 3, 5])),
    tags: [...new Set(range(pick([1, 1, 2, 3]), () => pick(tags)))],
    body: range(pick([1, 1, 3, 7]), paragraph).join(''),
  });
  const nameOfEntry = ({ title }) => `/${title.replaceAll(' ', '_')}.html`;
  const write = (each) =>
    save(
      join(blog, `${+each.time}.txt`),
      `Title: ${each.title}\nDate: ${each.time.toUTCString().slice(5, 16)}\nTags: ${each.tags.join(', ')}\n\n${each.body}`,
      each.time,
    );
  function comment(each, time) {
    const stamp = time.toUTCString().slice(5, 25).replaceAll(' ', '-');
    const text = `Name: ${words(2)}\nMail: reader@example.org\n\n<p>${words(pick([3, 12, 35]))}.</p>\n`;
    save(join(comments, `${nameOfEntry(each)}.${stamp}`), text, time);
  }
  const entries = range(48, (i) => entry(Date.UTC(2023, 5, 3, 12) + (i * 8 + pick([0, 1, 4])) * DAY));
  entries[20].body += `<p>${words(5)} <a href="/photos/harbour/">${words(2)}</a>.</p>\n`;
  entries[45].body += `<p>${words(7)} <a href="/photos/">my photos</a>.</p>\n`;
  for (const each of entries) {
    write(each);
    range(pick([0, 0, 0, 1, 2, 6]), (i) => comment(each, new Date(+each.time + (i + 1) * 3_600_000)));
  }
  const compile = () => run('chronicle', ['--config', config], { cwd: site.folder, env });
  compile();

  const photos = join(root, 'photos');
  for (const [album, count] of Object.entries(ALBUMS)) {
    const files = range(count, (i) => `img_${1040 + i * 3}.jpg`);
    const captions = files.map((file, i) => `IMG: ${file} ---- ${i % 6 === 4 ? '' : words(pick([2, 5, 18]))}\n`);
    save(join(photos, album, '.llgal/captions'), `TITLE: ${words(2)} ${album}\n${captions.join('')}`);
    for (const file of files) {
      const colour = () => `#${range(6, () => pick('0123456789abcdef')).join('')}`;
      run('convert', ['-size', '320x240', `gradient:${colour()}-${colour()}`, join(photos, album, file)], { env });
    }
  }
  run('llgal', ['-d', photos, '-R', '-S', '--www', '--title', 'Photos'], { env });
  await apache(site, root, 'Options +Indexes');

  const slides = Object.entries(ALBUMS).flatMap(([album, count]) => [
    `/photos/${album}/`,
    ...range(count, (i) => `/photos/${album}/slide_${`${i + 1}`.padStart(`${count}`.length, '0')}.html`),
  ]);
  return {
    pages: ['/', ...entries.map(nameOfEntry), ...slides],
    spare: (name) =>
      ['/photos/', '/archive/', ...tags.map((tag) => `/tags/${tag}/`)].includes(name) ||
      entries.some(({ time }) => name === `/archive/${time.toISOString().slice(0, 7).replace('-', '/')}/`),
    nameOf: ({ pathname, search }) =>
      search ? undefined : pathname.replace(/\/+/g, '/').replace(/\/index\.html$/, '/'),
    edit() {
      const changed = [6, 29, 37].map((i) => entries[i]);
      for (const each of changed.slice(0, 2))
        write(Object.assign(each, { body: `${each.body}<p>${words(18)}.</p>\n` }));
      comment(changed[2], new Date());
      entries.push(entry(Date.now()));
      write(entries.at(-1));
      compile();
      return { changed: changed.map(nameOfEntry), added: [nameOfEntry(entries.at(-1))] };
    },
  };
}
