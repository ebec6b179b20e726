import type { WriterOptions } from '../config/schema.js';
import { CrawlmapError } from '../errors.js';
import { layoutFor } from '../output/indexes.js';
import { publish } from '../output/publish.js';
import { type ShardEntry, writeShards } from '../output/shards.js';
import { stageStylesheet } from '../output/stylesheet.js';
import { survey } from '../output/survey.js';
import { UrlList } from '../output/urllist.js';
import { folderUrl, siteAt, siteName } from '../rules/scope.js';
import { Sorter } from '../store/sorter.js';
import type { Publication } from '../summary.js';
import { recordReplacement } from './aftermath.js';
import { explained } from './faults.js';
import { tidy } from './ledger.js';
import { linesMissingFrom } from './live.js';
import { strayOutWarnings } from './preflight.js';
import { UrlChecker, type UrlInput } from './url-input.js';
import { type Workspace, withWorkspace } from './workspace.js';

export interface Written extends Publication {
  site: string;
  listed: number;
  /** Those of `robotsLines` that robots.txt lacked at the last crawl; all, if there was none. */
  robotsMissing: string[];
  warnings: string[];
}

/** One entry for each key, with its latest date. */
function* entriesOf(lines: Iterable<string>, origin: string): Generator<ShardEntry> {
  let last: ShardEntry | undefined;
  let lastKey = '';
  for (const line of lines) {
    const space = line.indexOf(' ');
    const key = space < 0 ? line : line.slice(0, space);
    if (last && key !== lastKey) yield last;
    last = { id: 0, url: origin + key, lastmod: space < 0 ? null : Number(line.slice(space)) };
    lastKey = key;
  }
  if (last) yield last;
}

async function publishSorted(
  workspace: Workspace,
  sorter: Sorter,
  base: URL,
  options: WriterOptions,
  signal?: AbortSignal,
): Promise<Written> {
  const { staging, runs, publications, destination, warnings } = workspace;
  const site = siteAt(base.origin, base.pathname);
  const layout = layoutFor(options, site.publicBase);
  const found = await survey(destination, publications, site, layout.sitemapUrl);
  const list = new UrlList(options, staging);
  const lines = sorter.sorted();
  let listed = 0;
  function* inShard(): Generator<ShardEntry> {
    for (const entry of entriesOf(lines, base.origin)) {
      list.add(entry.url);
      listed++;
      yield entry;
    }
  }
  const shards = await writeShards({ lastShard: 0, inShard }, options, staging, signal).finally(() => lines.return?.());
  const files = [...shards, ...(await list.finish()), ...stageStylesheet(options, staging)];
  const pagesRun = publications.get('current')?.pagesRun ?? null;
  const publication = await publish(
    workspace,
    { run: runs.begin('write', site.publicBase).id, pagesRun, listed, layout, files },
    found,
  );
  tidy(workspace);
  await recordReplacement(workspace, { site: site.publicBase, outcome: 'write' });
  const robots = runs.factsOf(pagesRun ?? 0)?.robots;
  const robotsMissing = linesMissingFrom(robots, publication.robotsLines);
  return { site: site.publicBase, listed, ...publication, robotsMissing, warnings };
}

/** Publishes a list of one site's URLs, which come a batch at a time. The whole list is checked before a file is touched. */
export async function writeUrls(
  batches: AsyncIterable<Iterable<UrlInput>> | Iterable<Iterable<UrlInput>>,
  options: WriterOptions,
  signal?: AbortSignal,
): Promise<Written> {
  const sorter = new Sorter();
  try {
    const checker = new UrlChecker();
    const served = options.sitemapUrl === undefined ? undefined : new URL(folderUrl(new URL(options.sitemapUrl)));
    const folder = served?.pathname ?? '/';
    let isInFolder = true;
    for await (const batch of batches) {
      signal?.throwIfAborted();
      for (const input of batch) {
        const line = checker.check(input);
        if (line === undefined) continue;
        sorter.add(line);
        isInFolder &&= line.startsWith(folder);
      }
    }
    const { origin } = checker;
    if (origin === undefined) throw new CrawlmapError('usage', 'The list holds no URL, and a sitemap cannot be empty.');
    const base = served?.origin === origin && isInFolder ? served : new URL(origin);
    const strayOut = strayOutWarnings(options);
    const written = await withWorkspace(siteName(base), options, (workspace) =>
      publishSorted(workspace, sorter, base, options, signal),
    );
    written.warnings.push(...strayOut);
    if (served && base !== served)
      written.warnings.push(
        `Some URLs are outside ${served.href}, so search engines accept these files only if the robots.txt of ${origin} names them.`,
      );
    return written;
  } catch (error) {
    throw explained(error, 'a temporary file');
  } finally {
    sorter.close();
  }
}

/** A list that is at hand is one batch, which spares it an await for each URL. */
export async function* inBatches(
  urls: Iterable<UrlInput> | AsyncIterable<UrlInput>,
): AsyncGenerator<Iterable<UrlInput>> {
  if (Symbol.iterator in urls) yield urls;
  else for await (const url of urls) yield [url];
}
