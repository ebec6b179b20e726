import type { Fields, UrlInput } from '../config/entry.js';
import type { WriterOptions } from '../config/schema.js';
import { CrawlmapError } from '../errors.js';
import { extensionElements } from '../output/extensions.js';
import { layoutFor } from '../output/indexes.js';
import { publish } from '../output/publish.js';
import { droppedWarnings } from '../output/replaced.js';
import { type ShardEntry, writeShards } from '../output/shards.js';
import { stageStylesheet } from '../output/stylesheet.js';
import { survey } from '../output/survey.js';
import { UrlList } from '../output/urllist.js';
import { folderUrl, siteAt, siteName } from '../rules/scope.js';
import { sectionFinder, sectionsOf } from '../rules/sections.js';
import type { PublishedFile } from '../store/publications.js';
import { Sorter } from '../store/sorter.js';
import type { Written } from '../summary.js';
import { recordReplacement } from './aftermath.js';
import { explained } from './faults.js';
import { tidy } from './ledger.js';
import { linesMissingFrom } from './live.js';
import { strayOutWarnings } from './preflight.js';
import { UrlChecker } from './url-input.js';
import { type Workspace, withWorkspace } from './workspace.js';

const keyIn = (line: string): string => (line.includes(' ') ? line.slice(0, line.indexOf(' ')) : line);

/** One line for each key: that with its latest date. */
function* lastOfEach(lines: Iterable<string>): Generator<[key: string, line: string]> {
  let last: [string, string] | undefined;
  for (const line of lines) {
    const key = keyIn(line);
    if (last && key !== last[0]) yield last;
    last = [key, line];
  }
  if (last) yield last;
}

function entryOf(origin: string, key: string, line: string): ShardEntry {
  const url = origin + key;
  if (line === key) return { id: 0, url, lastmod: null };
  const dateEnd = line.indexOf(' ', key.length + 1);
  const date = line.slice(key.length + 1, dateEnd);
  const fields: Fields = JSON.parse(line.slice(dateEnd));
  const { changefreq, priority } = fields;
  const lastmod = date === '-' ? null : Number(date);
  return { id: 0, url, lastmod, changefreq, priority, extensions: extensionElements(fields) };
}

/** Stages the shards and the lists. A section's lines are set aside while the rest are written. */
async function stageLines(
  { staging }: Workspace,
  sorter: Sorter,
  origin: string,
  options: WriterOptions,
  signal?: AbortSignal,
): Promise<{ files: PublishedFile[]; listed: number }> {
  const list = new UrlList(options, staging);
  const sectionOf = sectionFinder(options.section);
  const aside = new Map(sectionsOf(options.section).map(({ name }) => [name, new Sorter()]));
  const shards: PublishedFile[] = [];
  let listed = 0;
  function* entriesIn(section: string, lines: Iterable<string>): Generator<ShardEntry> {
    for (const [key, line] of lastOfEach(lines)) {
      const other = section === '' ? aside.get(sectionOf(key)) : undefined;
      if (section === '') list.add(origin + key);
      if (other) other.add(line);
      else {
        listed++;
        yield entryOf(origin, key, line);
      }
    }
  }
  try {
    for (const [section, own] of [['', sorter] as const, ...aside]) {
      const lines = own.sorted();
      const source = { section, lastShard: 0, inShard: () => entriesIn(section, lines) };
      shards.push(...(await writeShards(source, options, staging, signal).finally(() => lines.return?.())));
    }
  } finally {
    for (const own of aside.values()) own.close();
  }
  return { files: [...shards, ...(await list.finish()), ...stageStylesheet(options, staging)], listed };
}

/** `given` names the fields that some entry has. */
async function publishSorted(
  workspace: Workspace,
  sorter: Sorter,
  base: URL,
  options: WriterOptions,
  given: Set<string>,
  signal?: AbortSignal,
): Promise<Written> {
  const { runs, publications, destination, warnings } = workspace;
  const site = siteAt(base.origin, base.pathname);
  const layout = layoutFor(options, site.publicBase);
  const found = await survey(destination, publications, site, layout.sitemapUrl);
  const { files, listed } = await stageLines(workspace, sorter, base.origin, options, signal);
  const pagesRun = publications.get('current')?.pagesRun ?? null;
  const publication = await publish(
    workspace,
    { run: runs.begin('write', site.publicBase).id, pagesRun, listed, layout, files },
    found,
  );
  warnings.push(...droppedWarnings(found.extras, (extra) => !given.has(extra)));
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
  { signal, isFile = false }: { signal?: AbortSignal | undefined; isFile?: boolean },
): Promise<Written> {
  const sorter = new Sorter();
  try {
    const checker = new UrlChecker(isFile);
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
    checker.end();
    const { origin } = checker;
    if (origin === undefined) throw new CrawlmapError('usage', 'The list holds no URL, and a sitemap cannot be empty.');
    const base = served?.origin === origin && isInFolder ? served : new URL(origin);
    const strayOut = strayOutWarnings(options);
    const written = await withWorkspace(siteName(base), options, (workspace) =>
      publishSorted(workspace, sorter, base, options, checker.fields, signal),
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
