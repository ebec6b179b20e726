// Every page that `wget -r` reaches is listed or has a sound reason, and the files fit the sitemaps.org schemas.
import { join } from 'node:path';
import { PROJECT, why } from '../../bench/harness/crawlmap.mjs';
import { execute } from '../../bench/harness/execute.mjs';
import { scratch } from '../../bench/harness/owned.mjs';
import { assertNone, shardsOf } from '../../bench/harness/published.mjs';
import { nginx } from '../../bench/harness/servers.mjs';
import { isPage, MANUALS, reachablePages, rootOf } from '../../bench/sites/manuals.mjs';
import { night } from '../night.mjs';

const SCHEMAS = process.env.SITEMAP_SCHEMAS ?? join(PROJECT, '../shared/data/xsd');

const validate = (schema, files) =>
  execute(['xmllint', '--nonet', '--noout', '--schema', join(SCHEMAS, schema), ...files]);

const download = async (url) => (await fetch(url)).text();

/** The reason that the page's own bytes bear out. Python's canonicals name file: URLs, so they are never one. */
function soundReason(body, listedBodies) {
  if (listedBodies.has(body)) return 'duplicate';
  if (/<meta name="robots" content="[^"]*noindex/i.test(body)) return 'noindex';
}

async function assertExplained(leftOut, listed, folder) {
  const listedBodies = new Set();
  for (const url of listed) listedBodies.add(await download(url));
  const reasons = new Map();
  for (const url of leftOut) reasons.set(url, soundReason(await download(url), listedBodies));
  assertNone(
    leftOut.filter((url) => !reasons.get(url)),
    'pages left out without a sound reason',
  );
  for (const [url, reason] of reasons) {
    const { stdout } = await execute(why(url, folder));
    if (!stdout.includes(reason)) throw new Error(`${url} should be stored as ${reason}, but:\n${stdout}`);
  }
}

async function check(manual) {
  const server = await nginx(rootOf(manual));
  const reached = await reachablePages(server.url);
  const folder = scratch();
  async function judge({ urls, out }) {
    await validate('siteindex.xsd', [join(out, 'sitemap.xml')]);
    await validate('sitemap.xsd', shardsOf(out));
    assertNone(
      urls.filter((url) => isPage(url) && !reached.includes(url)),
      'listed pages that wget does not reach',
    );
    await assertExplained(
      reached.filter((url) => !urls.includes(url)),
      urls,
      folder,
    );
  }
  return `${await night(server, judge, { folder })}; wget reaches ${reached.length}`;
}

export const cases = Object.fromEntries(MANUALS.map((manual) => [manual, () => check(manual)]));
