// Inputs that nobody tunes for, each at a tenth of its size and in full: the time must grow no faster than the input.
import { setTimeout as sleep } from 'node:timers/promises';
import { crawlCommand, crawlInto, firstCrawl } from '../contenders.mjs';
import { doors } from '../harness/crawlmap.mjs';
import { inScratch, launch } from '../harness/owned.mjs';
import { requireKnown } from '../harness/usage.mjs';
import { attempt, race } from '../race.mjs';
import { generated } from '../sites/generated.mjs';
import { count, fact, growth, timings } from '../table.mjs';

// On a smaller site the kill may come before any work was committed.
const SURELY_SAVED = 20_000;

const downloads = async (site) => (await site.replies())[200] ?? 0;

/** Kills a crawl when it has fetched half of the site, and times the run that finishes it. */
function resumedCrawl(site, door) {
  return inScratch(async (folder) => {
    await site.replies();
    const [command, ...args] = crawlCommand(site, folder, door);
    const child = launch(command, args, { stdio: 'ignore' });
    for (let fetched = 0; fetched < site.urls.length / 2; fetched += await downloads(site)) {
      const code = await Promise.race([child.ended, sleep(5)]);
      if (code !== undefined) throw new Error(`the crawl ended with ${code} before it could be killed`);
    }
    child.signal('SIGKILL');
    await child.ended;
    await site.replies();

    const result = await crawlInto(folder, site, door);
    const again = await downloads(site);
    console.error(`  fetched ${count(again)} of ${count(site.urls.length)} pages after the kill`);
    if (site.urls.length >= SURELY_SAVED && again >= site.urls.length) throw new Error('the crawl began afresh');
    return result;
  });
}

const CASES = [
  { kind: 'links', size: 100_000, name: (size) => `A page with ${count(size)} links` },
  { kind: 'feed', size: 10_000, name: (size) => `A feed of ${count(size / 200)} MB` },
  { kind: 'sitemap', size: 50_000, name: (size) => `A sitemap of ${count(size / 1000)} MB` },
  { kind: 'robots', size: 5000, name: (size) => `A robots.txt of ${count(size)} rules` },
  {
    kind: 'wildcards',
    size: 20_000,
    name: (size) => `${count(size)} robots.txt rules with 12 wildcards`,
    perPage: true,
  },
  { kind: 'returns', size: 40_000, name: (size) => `Headers with ${count(size)} carriage returns` },
  { kind: 'echoes', size: 2000, name: (size) => `${count(size)} pages shaped like an echoing soft 404`, perPage: true },
  { kind: 'heavy', size: 30_000, name: (size) => `16 pages of ${count(size / 1000)} MB` },
  { kind: 'crumbs', size: 2_000_000, name: (size) => `16 pages of ${count(size)} tiny blocks` },
  { kind: 'aliases', size: 10_000, name: (size) => `${count(size)} pages with five aliases each` },
  { kind: 'entries', size: 8000, name: (size) => `An index that shows ${count(size)} entries whole` },
  { kind: 'records', size: 30_000, name: (size) => `A list of ${count(size)} short records` },
  { kind: 'tree', size: 100_000, name: (size) => `Resume of ${count(size)} pages`, crawl: resumedCrawl },
];

function chosen({ only }) {
  if (only) requireKnown([only], Object.fromEntries(CASES.map(({ kind }) => [kind])));
  return CASES.filter(({ kind }) => !only || kind === only);
}

export async function serve({ sized, only }) {
  const sites = {};
  for (const { kind, size, name } of chosen({ only })) sites[name(sized(size))] = await generated(kind, sized(size));
  return sites;
}

async function compare({ kind, size, name, perPage, crawl = firstCrawl }, { runs, sized }) {
  const sites = { tenth: await generated(kind, sized(size / 10)), whole: await generated(kind, sized(size)) };
  const rows = [];
  for (const door of Object.keys(doors)) {
    const work = `${name(sized(size))}, ${door}`;
    console.error(work);
    const results = await race(runs, async (time) => {
      for (const [part, site] of Object.entries(sites)) await time(part, () => crawl(site, door));
    });
    rows.push(...timings(work, results), growth(work, results.tenth, results.whole));
    // A cost that is linear may still be too high.
    if (perPage) rows.push(fact(`${work}: each page`, (1000 * results.whole.seconds) / sites.whole.urls.length, 'ms'));
  }
  return rows;
}

export async function run(options) {
  const rows = [];
  for (const each of chosen(options))
    rows.push(...(await attempt(each.name(options.sized(each.size)), () => compare(each, options))));
  return rows;
}
