import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { nightly } from '../support/nights.js';
import { html } from '../support/server.js';

const MODIFIED = '2020-02-02T10:00:00Z';
const lastmod = Buffer.alloc(6);
lastmod.writeUIntBE(Date.parse(MODIFIED), 0, 6);

test.each([
  ['a URL', '/lampshade'],
  ['an image', '/shade.png'],
  ['a date', lastmod],
  ['the name of a file', 'urllist.txt'],
])('a bit that flips in any stored copy of %s is never published', async (_, value) => {
  const head = `<meta property="article:modified_time" content="${MODIFIED}">`;
  const pages = { '/': ['/lampshade'], '/lampshade': html('lamp', '<img src="/shade.png">', head) };
  const run = await nightly(pages, { etags: true, images: true });
  await run.crawl();
  const file = join(run.storage, readdirSync(run.storage)[0], 'state.db');
  const shown = () => [Object.keys(run.files()), run.read('urllist.txt'), run.read('sitemap-1.xml')];
  const [healthy, published] = [readFileSync(file), shown()];
  let noticed = 0;
  for (let at = healthy.indexOf(value); at >= 0; at = healthy.indexOf(value, at + 1)) {
    const flipped = Buffer.from(healthy);
    flipped[at + 3] ^= 2;
    writeFileSync(file, flipped);
    if (/damaged/.test((await run.night()).warnings.join())) noticed++;
    expect(shown()).toEqual(published);
  }
  expect(noticed).toBeGreaterThan(0);
});
