// Times the report and `kinds` on a large site: node test/bench/explain.mjs [PAGES] [KEEP_IN]
// A small real crawl is blown up in its database, with a night before it to compare with, so that no million is fetched.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { crawl } from '../../dist/index.js';
import { viewOf, writeReport } from '../../dist/output/report/report.js';
import { siteAt } from '../../dist/rules/scope.js';
import { openDatabase } from '../../dist/store/database.js';
import { Runs } from '../../dist/store/runs.js';
import { tally } from '../../dist/store/tally.js';
import { launch } from '../explain/browser.js';
import { dice, slug, words } from './sites/text.mjs';

const BIN = fileURLToPath(new URL('../../dist/cli/bin.js', import.meta.url));
const pages = Number(process.argv[2] ?? 1_000_000);
const storage = process.argv[3] ?? mkdtempSync(join(tmpdir(), 'crawlmap-explain-'));
const LINKS = 40;

async function timed(name, work) {
  const [began, cpu] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(cpu);
  console.log(
    `${name}: ${((performance.now() - began) / 1000).toFixed(2)} s (this process busy for ${((user + system) / 1e6).toFixed(2)} s)`,
  );
  return result;
}

let night = 0;
const server = createServer(({ url }, response) => {
  const isPage = url === '/' || url === `/night-${night}`;
  response.writeHead(isPage ? 200 : 404, { 'content-type': 'text/html' });
  response.end(`<p>${words(dice(url.length), 60)}</p><a href="/night-${night}">More</a>`);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${server.address().port}/`;
await crawl({ url, storage });
night++;
const summary = await crawl({ url, storage });
server.close();

const db = openDatabase(join(dirname(summary.report), 'state.db'));
const runs = new Runs(db);
const [run, base] = runs.history().map(({ id }) => id);
const keyOf = (n) =>
  [
    `/${slug(dice(n % 24), 1)}/${slug(dice(n), 3)}-${n}.html`,
    `/shop/item.php?id=${n}`,
    `/forum/thread.php?tid=${n}`,
    `/forum/thread.php?tid=${n - 1}&pid=${n}`,
    `/stories/${slug(dice(n), 5)}`,
  ][n % 5];
/** One in a thousand is gone, and one in a hundred is new. */
const fateOf = (n) => (n % 1000 === 999 ? ['gone', '404'] : ['ok', n % 5 === 3 ? 'view' : null]);

/** A statement that copies a row of the small crawl, with other values in some columns. */
function copier(table, where, given) {
  const columns = db.pragma(`table_info(${table})`).map(({ name }) => (given.includes(name) ? '?' : name));
  return db.prepare(`INSERT OR REPLACE INTO ${table} SELECT ${columns} FROM ${table} WHERE ${where}`);
}
const home = db.prepare(`SELECT url, content FROM page WHERE run = ${run} AND depth = 0`).get();
const addContent = copier('content', `id = ${home.content}`, ['id', 'title', 'followed', 'links']);
const addPage = copier('page', `run = ${run} AND url = ${home.url}`, [
  'run',
  'url',
  'outcome',
  'reason',
  'content',
  'referrer',
  'depth',
]);
const addUrl = db.prepare('INSERT INTO url VALUES (?, ?)');
const FIRST = 100;
const linksOf = (n, roll) =>
  Int32Array.from({ length: LINKS }, (_, i) => FIRST + (i < 8 ? (n * 8 + i + 1) % pages : roll(pages)));
db.transaction(() => {
  for (let n = 0; n < pages; n++) {
    const [id, roll] = [FIRST + n, dice(n)];
    addUrl.run(id, keyOf(n));
    addContent.run(id, words(roll, 6), LINKS, Buffer.from(linksOf(n, roll).buffer));
  }
  for (const owner of [base, run]) {
    for (let n = 0; n < pages; n++) {
      const [referrer, depth] = [FIRST + Math.floor(n / 8), Math.ceil(Math.log2(n + 2) / 3)];
      if (owner === run || n % 100 > 0) addPage.run(owner, FIRST + n, ...fateOf(n), FIRST + n, referrer, depth);
    }
  }
  db.prepare('UPDATE content SET followed = 1, links = ? WHERE id = ?').run(
    Buffer.from(Int32Array.of(FIRST).buffer),
    home.content,
  );
})();
db.pragma('wal_checkpoint(TRUNCATE)');

Object.assign(summary, await timed("the summary's counts", () => tally(db, siteAt(url.slice(0, -1), '/'), run, base)));
const place = { db, storage, file: summary.report };
await timed('the report, with its kinds', async () => {
  const view = viewOf(place, { run, base }, summary);
  await writeReport(place, summary, view);
  const { kinds, smaller, hosts } = view.kinds;
  runs.save(run, 'summary', { ...summary, base, kindTally: { kinds, smaller, hosts } });
});
console.log(`report.html: ${(statSync(summary.report).size / 1e6).toFixed(1)} MB`);
db.close();

const kinds = (...flags) => execFileSync(process.execPath, [BIN, 'kinds', url, '--storage', storage, ...flags]);
await timed('kinds', () => kinds());
await timed('kinds --unlisted', () => kinds('--unlisted', '/shop/'));
await timed('kinds --exclude', () => kinds('--exclude', '/shop/'));

const browser = await launch();
const tab = await browser.newPage();
await timed('opening the report', async () => {
  await tab.goto(pathToFileURL(summary.report).href);
  await tab.locator('#rows tr').first().waitFor();
});
await timed('the first search', () => tab.fill('#search', 'tid=102'));
await timed('the second', () => tab.fill('#search', 'tid=1027'));
await browser.close();
if (!process.argv[3]) rmSync(storage, { recursive: true });
