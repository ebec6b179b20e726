import { check } from '../config/check.js';
import { CrawlmapError } from '../errors.js';
import { normalizeEscapes } from '../rules/escapes.js';
import { compilePatterns } from '../rules/robots.js';
import { inScope, isOnHost, locator, publicUrl } from '../rules/scope.js';
import { folderOf } from '../rules/url.js';
import { type Shelf, withStoredSite } from '../run/stored.js';
import { count } from '../wording.js';
import type { Comparison, End, Missing } from './comparison.js';
import { type Gaps, gapsIn } from './gaps.js';
import { Judge } from './judge.js';
import { keyer } from './keys.js';
import { type Known, knownIn } from './known.js';
import { type CompareOptions, compareSchema, type Settings } from './options.js';
import { Files } from './read/files.js';
import type { Part, Sink } from './read/part.js';
import { type Tallied, Tally } from './tally.js';
import { warningsAbout } from './warnings.js';

async function findGaps(
  known: Known,
  names: string[],
  settings: Settings,
): Promise<Gaps & { parts: Part[]; hasTraffic: boolean }> {
  const { site, home } = known.facts;
  const [keyOf, locate, pattern] = [keyer(known.facts, settings.alias), locator(site), compilePatterns(settings.match)];
  const tally = new Tally();
  const sink: Sink = (address, hits, witness, host) => {
    const key = keyOf(address, host);
    if (!inScope(site, key) && key !== home) return isOnHost(key) ? folderOf(key) : key.split('/')[2];
    tally.add(key, hits, witness);
    return undefined;
  };
  try {
    const files = new Files(sink, settings, (url) => isOnHost(locate(url)));
    await files.read(names);
    const { parts } = files;
    if (parts.every(({ summary }) => summary.format === 'empty'))
      throw new CrawlmapError('usage', `There is nothing to compare: ${parts[0]?.summary.file} is empty.`);
    // A server may insist on a spelling of its own, such as %7E.
    await known.each((key, reason) => isOnHost(key) && tally.addFate(normalizeEscapes(key), reason));
    const hasTraffic = parts.some(({ summary }) => summary.format === 'log' || summary.format === 'export');
    const matches = (key: string): boolean => settings.match.length === 0 || pattern(key) !== undefined;
    const gaps = await gapsIn(tally.buckets(), {
      most: settings.maxRows,
      hasTraffic,
      matches,
      signal: settings.signal,
    });
    return { ...gaps, parts, hasTraffic };
  } finally {
    tally.close();
  }
}

async function withEnds(
  address: string,
  known: Known,
  judge: Judge,
  entries: Tallied[],
  settings: Settings,
): Promise<Missing[]> {
  const ends = new (await import('./ends.js')).Ends(address, known, judge, settings);
  const missing: Missing[] = [];
  // The workers share one iterator, so no more promises wait than requests may run.
  const queue = entries.entries();
  let done = 0;
  async function work(): Promise<void> {
    for (const [at, entry] of queue) {
      const [found, detail] = [judge.describe(entry), judge.secrecy(entry)];
      const end: End = detail
        ? { url: found.url, status: null, verdict: 'not requested', redirects: [], detail }
        : await ends.follow(entry.key);
      missing[at] = { ...found, seedable: found.seedable && end.verdict === 'live', end };
      settings.onProgress?.({ done: ++done, queued: entries.length - done });
    }
  }
  try {
    await ends.readRobots();
    await Promise.all(Array.from({ length: settings.concurrency }, work));
    return missing;
  } finally {
    await ends.close();
  }
}

/** A config's way to reach its site counts where the user gives none. */
async function asConfigured(settings: Settings, { configured }: Shelf): Promise<Settings> {
  if (!configured) return settings;
  const { userAgent, insecure = false, concurrency = settings.concurrency } = configured.settings;
  return {
    ...settings,
    proxy: settings.proxy ?? (await import('../run/config.js')).proxyOf(configured),
    userAgent: settings.userAgent ?? userAgent,
    insecure: settings.insecure || insecure,
    concurrency: Math.min(settings.concurrency, concurrency),
  };
}

/** Holds a site's sitemap against logs, exports, lists and other sitemaps. It stores and publishes nothing. */
export async function compare(address: string, files: string[], options: CompareOptions = {}): Promise<Comparison> {
  const { signal, onProgress, ...given } = options;
  const checked = { ...check(compareSchema, given), signal, onProgress };
  if (!Array.isArray(files) || files.length === 0 || files.some((file) => typeof file !== 'string'))
    throw new CrawlmapError('usage', 'files must be an array of one path or more.');
  signal?.throwIfAborted();
  return withStoredSite(address, checked, async (stored, url) => {
    const settings = await asConfigured(checked, stored);
    const known = knownIn(stored, settings.latest);
    const { site } = known.facts;
    const { parts, hasTraffic, counts, reasons, ...gaps } = await findGaps(known, files, settings);
    const judge = new Judge(known);
    const missing =
      settings.check && gaps.missing.length > 0
        ? await withEnds(url.href, known, judge, gaps.missing, settings)
        : gaps.missing.map((entry) => judge.describe(entry));
    const warnings = parts.flatMap(warningsAbout);
    if (known.caution) warnings.push(known.caution);
    if (Math.max(counts.missing, counts.unvisited) > settings.maxRows)
      warnings.push(`All URLs are counted, but each list ends after ${count(settings.maxRows)}. See --max-rows.`);
    return {
      site: site.publicBase,
      files: parts.map(({ summary }) => summary),
      counts,
      reasons,
      missing,
      hasTraffic,
      unvisited: gaps.unvisited.map((key) => publicUrl(site, key)),
      warnings,
    };
  });
}
