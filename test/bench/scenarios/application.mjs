// A real application on a distant server, where each request counts: DokuWiki, as test/real/apps has it.
import { fileURLToPath } from 'node:url';
import { withApplication } from '../../real/application.mjs';
import { compare } from '../../real/truth.mjs';
import { crawlCommand, peerCrawl } from '../contenders.mjs';
import { foldersIn } from '../harness/crawlmap.mjs';
import { measure } from '../harness/execute.mjs';
import { inScratch } from '../harness/owned.mjs';
import { assertNone, publishedUrls } from '../harness/published.mjs';
import { race } from '../race.mjs';
import { count, timings } from '../table.mjs';

const WIKI = fileURLToPath(new URL('../../real/apps/dokuwiki.mjs', import.meta.url));
const DELAY_MS = 200;
const PEERS = { Crawlee: 'crawlee.mjs', 'sitemap-generator': 'sitemap-generator.mjs' };

async function night(app, folder) {
  const result = await measure(crawlCommand(app, folder));
  const urls = publishedUrls(foldersIn(folder).out);
  assertNone(compare(urls, app).missed, 'pages missing');
  return { ...result, urls };
}

export async function run({ runs, peers, sized }) {
  const cap = sized(2000);
  const outcomes = {};
  const results = await race(runs, async (time) => {
    async function contend(name, app, crawl) {
      const { urls } = await time(name, crawl);
      const { missed, junk } = compare(urls, app);
      const found = `${app.pages.length - missed.length} of ${app.pages.length} pages, ${count(junk.length)} junk`;
      outcomes[name] = `${count(app.requests().length)} requests, ${found}`;
    }
    // Each gets a new wiki, since a peer may open edit forms, which lock pages.
    const withWiki = (work) => withApplication(WIKI, { delayMs: DELAY_MS }, work);

    for (const [name, script] of peers ? Object.entries(PEERS) : []) {
      const title = `${name}, any night, capped at ${count(cap)}`;
      await withWiki((app) => contend(title, app, () => peerCrawl(script, app.url, cap)));
    }
    await withWiki((app) =>
      inScratch(async (folder) => {
        for (const which of ['first', 'second'])
          await contend(`crawlmap, ${which} night`, app, () => night(app, folder));
      }),
    );
  });

  const names = Object.keys(results);
  return timings(`DokuWiki at ${DELAY_MS} ms a reply`, results).map((row, i) => ({
    ...row,
    result: `${row.result}, ${outcomes[names[i]]}`,
  }));
}
