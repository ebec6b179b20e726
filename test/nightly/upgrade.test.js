// The first night on readings of storage format 2, which have no details and another stamp.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { freshPdf } from '../support/documents.js';
import { each, nightly, paths } from '../support/nights.js';
import { html, words } from '../support/server.js';

function downgrade(storage) {
  const db = new Database(join(storage, readdirSync(storage)[0], 'state.db'));
  const [, settings, blocks] = db.prepare('SELECT stamp FROM content').pluck().get().split('.');
  db.prepare('UPDATE content SET stamp = ?').run(`${blocks}.${settings}`);
  db.exec("UPDATE fingerprint SET details = x''");
  db.close();
}

test('it dates edits, and nothing else', async () => {
  let [night, hits] = [0, 0];
  const pdf = (body) => ({ headers: { 'content-type': 'application/pdf' }, body });
  const own = {
    '/text': () => `<p>${words(`text ${night > 0}`)}`,
    '/number': () => `<p>Seats: ${night ? 21 : 20} | Hits: ${hits}`,
    '/age': () => `<p>Ann, ${night ? 'last week' : '6 days ago'}`,
    '/readers': () => (night ? '' : '<div>Users browsing this page: Ann</div>'),
    '/lazy': () => `<p><img src="/a.gif" ${night ? 'data-src="/b.jpg"' : ''}>`,
    ...each(paths(8), () => () => ''),
  };
  const pages = each(Object.keys(own), (path) => () => html(path, `${own[path]()}<p>Skoðað ${hits++} sinnum`));
  const files = {
    '/afresh.pdf': () => pdf(freshPdf('Hinge')),
    '/edited.pdf': () => pdf(`%PDF-1.4 ${night > 0}`),
    '/same.pdf': pdf('%PDF-1.4 same'),
  };
  const run = await nightly({ '/': Object.keys({ ...pages, ...files }), ...pages, ...files });
  await run.crawl();
  downgrade(run.storage);
  night++;
  expect([await run.moved(), await run.moved()]).toEqual([['/edited.pdf', '/number', '/text'], []]);
});
