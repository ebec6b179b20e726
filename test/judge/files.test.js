import { expect, test } from 'vitest';
import { index, laidOut, name, post } from '../support/layout.js';
import { nights } from '../support/legacy.js';
import { each } from '../support/nights.js';
import { times, words } from '../support/server.js';

const file = (type, body) => ({ body, headers: { 'content-type': type } });
const slugs = times(200, (i) => words(i).slice(0, 14).trim().replaceAll(' ', '-'));

test.each([
  ['a folder', (slug, extension) => `/dateien/${slug}.${extension}`],
  ['a script', (slug, extension) => `/hole.php?datei=${slug}.${extension}&v=2`],
])('the archives that %s hands out are checked, and its documents are all listed', async (_, at) => {
  const archives = slugs.map((slug) => at(slug, 'zip'));
  const documents = slugs.slice(0, 20).map((slug) => at(slug, 'pdf'));
  const night = await nights(
    {
      '/': index([...archives, ...documents]),
      ...each(archives, (path) => file('application/zip', `PK${path}`)),
      ...each(documents, (path) => file('application/pdf', `%PDF-${path}`)),
    },
    250,
  );
  for (const _ of times(2, String)) {
    const { lists, summary } = await night();
    lists('/', documents);
    expect(summary.leftOut).toMatchObject({ asset: 200 });
  }
});

test('pages that are named after pictures are listed beside the pictures', async () => {
  const pages = slugs.slice(0, 40).map((slug) => `/wiki/Datei:${slug}.jpg`);
  const pictures = slugs.slice(0, 40).map((slug) => `/bilder/${slug}.jpg`);
  const night = await nights(
    {
      '/': index([...pictures, ...pages]),
      ...each(pictures, (path) => file('image/jpeg', path)),
      ...each(pages, (path) => laidOut(name(path), post(words(path)))),
    },
    100,
  );
  (await night()).lists('/', pages);
});
