// The site whose storage is kept in storage.tar.gz. It answers as a proxy, so that its name holds no port.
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
function pagesOf(edited) {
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

/** Set `edited` on the result to change a thread. */
export async function serveForum() {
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
