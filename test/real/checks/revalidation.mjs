// Compression changes a server's ETags: nginx weakens them, and Apache adds a suffix that it then does not recognise.
import assert from 'node:assert/strict';
import { scratch } from '../../bench/harness/owned.mjs';
import { assertNone } from '../../bench/harness/published.mjs';
import { apache, nginx } from '../../bench/harness/servers.mjs';
import { isPage, rootOf } from '../../bench/sites/manuals.mjs';
import { night } from '../night.mjs';
import { snapshot } from '../snapshot.mjs';

// Apache logs a folder under the name of its index file.
const fileOf = (path) => path.replace(/\/$/, '/index.html');

async function check(server) {
  const home = await fetch(server.url, { headers: { 'accept-encoding': 'gzip' } });
  await home.text();
  assert.equal(home.headers.get('content-encoding'), 'gzip', 'The server does not compress');

  const folder = scratch();
  let assertUnchanged;
  function first({ urls, out }) {
    assert.ok(urls.length > 1000, 'The manual has more than 1,000 pages');
    assertUnchanged = snapshot(out);
  }
  function second({ urls, requests }) {
    const answered = (wanted) => requests.filter(({ status }) => status === wanted).map(({ path }) => fileOf(path));
    assertNone(answered(200).filter(isPage), 'unchanged pages downloaded again');
    const revalidated = new Set(answered(304));
    assertNone(
      urls.filter((url) => !revalidated.has(fileOf(new URL(url).pathname))),
      'listed pages not revalidated',
    );
    assertUnchanged();
  }
  return `${await night(server, first, { folder })}; then ${await night(server, second, { folder })}`;
}

export const cases = {
  'nginx with gzip': async () => check(await nginx(rootOf('postgresql-doc-15'), { gzip: true })),
  'Apache with gzip': async () => check(await apache(rootOf('postgresql-doc-15'))),
};
