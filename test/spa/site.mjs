// Builds the application in app/ and serves it as such applications are served: every unknown path gets index.html.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execute } from '../bench/harness/execute.mjs';
import { inScratch } from '../bench/harness/owned.mjs';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const SHELF = 20;

/** The shell, and the assets by path. */
async function build() {
  const vite = join(HERE, 'node_modules/vite/bin/vite.js');
  if (!existsSync(vite)) {
    console.error('Installing React, React Router and Vite into test/spa/node_modules');
    await execute(['npm', 'ci', '--ignore-scripts', '--prefix', HERE], { cwd: HERE });
  }
  return inScratch(async (folder) => {
    await execute([process.execPath, vite, 'build', 'app', '--outDir', folder], { cwd: HERE });
    const asset = (name) => [`/assets/${name}`, readFileSync(join(folder, 'assets', name))];
    return [readFileSync(join(folder, 'index.html')), new Map(readdirSync(join(folder, 'assets')).map(asset))];
  });
}

function prose(seed, length) {
  const bytes = createHash('shake256', { outputLength: length }).update(seed).digest();
  return Array.from(bytes, (byte, i) => (i % 6 === 5 ? ' ' : String.fromCharCode(97 + (byte % 26)))).join('');
}

/** The shop's records, by the path of their page. */
function catalogue(products) {
  const link = (to) => ({ to, name: prose(to, 11) });
  const record = (to, more) => [to, { name: link(to).name, text: prose(`text ${to}`, 600), ...more }];
  const paths = (folder, length) => Array.from({ length }, (_, i) => `/${folder}/${i}`);
  const [items, shelves] = [paths('products', products), paths('shelves', Math.ceil(products / SHELF))];
  const onShelf = (i) => [...items.slice(i * SHELF, (i + 1) * SHELF), ...shelves.slice(i + 1, i + 6)];
  return new Map([
    ...shelves.map((to, i) => record(to, { links: onShelf(i).map(link) })),
    ...items.map((to, i) => record(to, { image: `/photos/${i}.jpg`, links: items.slice(i + 1, i + 4).map(link) })),
  ]);
}

/** `urls` are the pages that belong in a sitemap, and `others` the linked routes that do not. `log` has each request. */
export async function shop(products) {
  const [shell, assets] = await build();
  const records = catalogue(products);
  const log = [];
  const server = createServer(({ url }, response) => {
    log.push(url);
    const send = (status, type, body, headers) =>
      response.writeHead(status, { 'content-type': type, ...headers }).end(body);
    const record = records.get(url.slice('/api'.length));
    if (url.startsWith('/api/')) send(record ? 200 : 404, 'application/json', JSON.stringify(record ?? null));
    else if (assets.has(url)) {
      const type = url.endsWith('.css') ? 'text/css' : 'text/javascript';
      send(200, type, assets.get(url), { 'cache-control': 'max-age=31536000, immutable' });
    } else if (url.includes('.')) send(404, 'text/plain', 'No such file');
    else send(200, 'text/html', shell, { etag: '"shell"' });
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    url: `${origin}/`,
    urls: ['/', '/about', '/about/history', ...records.keys()].map((path) => origin + path),
    others: ['/account', '/company', '/team', '/spring-sale', '/products/withdrawn'].map((path) => origin + path),
    log,
    close: () => server.close().closeAllConnections(),
  };
}
