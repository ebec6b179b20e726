// The sites whose storage is kept here, one for each format. They answer as a proxy, so that their name holds no port.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

export const HOME = 'http://forum.test/';

const words = (seed) =>
  [...createHash('shake256', { outputLength: 200 }).update(String(seed)).digest()]
    .map((byte, i) => (i % 5 === 4 ? ' ' : String.fromCharCode(97 + (byte % 26))))
    .join('');
const link = (href, label) => `<a href="${href.replaceAll('&', '&amp;')}">${label}</a>`;
const titleOf = (t) => words(`title ${t}`).slice(0, 24);
const page = (title, body) =>
  `<title>${title}</title><div class=menu>${link('/', 'Board index')} ${link('/gone', 'Rules')}</div>${body}<div>All rights reserved by the board</div>`;

const IDS = Array.from({ length: 12 }, (_, i) => i + 1);
const POSTS = [1, 2, 3];
export const THREADS = IDS.map((t) => `/thread.php?t=${t}`);

/** `edited` is a thread that has a new text. */
function forum(edited) {
  const pages = { '/': page('Board', IDS.map((t) => `<p>${link(`/thread.php?t=${t}`, titleOf(t))}</p>`).join('')) };
  for (const t of IDS) {
    const post = (p) => `<div class=post>${words(`${t} ${p} ${t === edited && p === 1}`)}</div>`;
    const at = (p) => `/thread.php?t=${t}&p=${t * 10 + p}`;
    const posts = POSTS.map((p) => `${post(p)}<p>${link(at(p), 'Link')}</p>`);
    pages[`/thread.php?t=${t}`] = page(titleOf(t), `<h1>${titleOf(t)}</h1>${posts.join('')}`);
    for (const p of POSTS) pages[at(p)] = page(titleOf(t), `<h1>${titleOf(t)}</h1>${post(p)}`);
  }
  return pages;
}

/** They differ only in their figures, and the release of format 2 left them out. */
export const TYRES = Array.from({ length: 80 }, (_, i) => `/tyre.php?n=${i + 1}`);

function forumWithShop(edited) {
  const pages = { ...forum(edited), '/tyre.php': page('Tyres', TYRES.map((path) => link(path, 'Details')).join(' ')) };
  pages['/'] += link('/tyre.php', 'Tyres');
  for (const [i, path] of TYRES.entries())
    pages[path] = page('Tyre', `<table><tr><th>Size<td>${135 + i * 5}/${40 + (i % 7)} R${13 + (i % 5)}</table>`);
  return pages;
}

/** Set `edited` on the result to change a thread. */
export async function serveFor(format) {
  const pagesOf = format === 1 ? forum : forumWithShop;
  const site = { edited: undefined };
  const server = createServer(({ url, headers }, response) => {
    const body = pagesOf(site.edited)[url.slice(HOME.length - 1)];
    if (!body) return response.writeHead(404).end();
    const etag = `"${createHash('md5').update(body).digest('hex')}"`;
    const isSame = headers['if-none-match'] === etag;
    const fields = { 'content-type': 'text/html', etag, 'last-modified': 'Tue, 04 Mar 2014 10:00:00 GMT' };
    response.writeHead(isSame ? 304 : 200, fields).end(isSame ? undefined : body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  site.proxy = `http://127.0.0.1:${server.address().port}`;
  site.close = () => server.close().closeAllConnections();
  return site;
}
