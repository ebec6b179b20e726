import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { nginx } from '../harness/servers.mjs';
import { cached } from './cache.mjs';
import { times } from './text.mjs';

const WRITTEN = new Date('2024-03-01T12:00:00Z');

function save(root, path, content) {
  const file = join(root, path.endsWith('/') ? `${path}index.html` : path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  utimesSync(file, WRITTEN, WRITTEN);
}

/** Writes `pages` numbered pages to files, and serves them with nginx. `generator` is the URL of the caller's module. */
export async function staticSite({ name, generator, pathOf, page, assets = {} }, pages) {
  const root = await cached(`${name}-${pages}`, generator, (folder) => {
    for (const [path, content] of Object.entries(assets)) save(folder, path, content);
    for (let n = 0; n < pages; n++) save(folder, pathOf(n), page(n, pages));
  });
  const server = await nginx(root);
  return { ...server, urls: times(pages, (n) => server.url + pathOf(n).slice(1)) };
}
