import { check } from '../config/check.js';
import type { Lookup } from '../config/schema.js';
import { CrawlmapError } from '../errors.js';
import type { Reason, Site } from '../model.js';
import { MEANINGS } from '../output/report/wording.js';
import { daysBefore } from '../rules/look-back.js';
import { compilePatterns } from '../rules/robots.js';
import { publicUrl } from '../rules/scope.js';
import { type StoredSite, withStoredSite } from '../run/stored.js';
import { type Change, ChangeLog, type Logged } from '../store/change-log.js';
import type { Db } from '../store/database.js';
import { isDifference } from '../store/fates.js';
import { Runs } from '../store/runs.js';
import type { Changes } from '../summary.js';
import { baseOf, type Crawl, crawlsIn, isoTime, needCrawl } from './crawls.js';
import { type ExportOptions, exportSchema } from './options.js';

/** One URL that a crawl saw. Addresses are the public ones. */
export interface UrlRecord {
  url: string;
  listed: boolean;
  reason: Reason | null;
  /** Null if it was not requested, or did not answer. */
  status: number | null;
  /** The page before it on the shortest way from the homepage. */
  referrer: string | null;
  /** Clicks from the homepage. */
  depth: number | null;
  title: string | null;
  /** ISO 8601, for a listed URL. */
  lastmod: string | null;
  /** What stands in its place: a redirect's target, the canonical, the twin. */
  target: string | null;
  /** The robots.txt line, the pattern, the directive, the error. */
  evidence: string | null;
  /** With `days`: what became of it, and when that crawl ended. The other fields are as that crawl found them. */
  change?: Logged;
  changedAt?: string;
}

const recordOf = (site: Site, fate: Omit<Change, 'name' | 'at'>): UrlRecord => ({
  url: publicUrl(site, fate.key),
  listed: fate.reason === null,
  reason: fate.reason,
  status: fate.status,
  referrer: fate.referrer && publicUrl(site, fate.referrer),
  depth: fate.depth,
  title: fate.title,
  lastmod: fate.reason === null && fate.lastmod !== null ? isoTime(fate.lastmod) : null,
  target: fate.target && publicUrl(site, fate.target),
  evidence: fate.detail,
});

/** A reason as it is stored. A misspelt one is refused, since it would look like a site without such URLs. */
function reasonNamed(text: string): string {
  const letters = (name: string): string => name.toLowerCase().replace(/[\s._-]/g, '');
  const names = Object.keys(MEANINGS);
  const reason = /^[1-9](?:\d\d|xx)$/.exec(letters(text))?.[0] ?? names.find((name) => letters(name) === letters(text));
  if (reason) return reason;
  throw new CrawlmapError(
    'usage',
    `"${text}" is not a reason. Give an HTTP status, a class such as 5xx, or one of: ${names.join(', ')}. For the listed URLs or the broken links, see --only.`,
  );
}

/**
 * For a crawl that has nothing in storage to be compared with. All of a first crawl is new, and a night that changed no
 * file has let go of the night before.
 */
function isKnownEmpty(db: Db, { run }: Crawl, group: string): boolean {
  const changes = new Runs(db).summaryOf(run.id)?.changes;
  if (!changes) return false;
  const name = ({ 'newly-broken': 'newlyBroken', lost: 'removed' }[group] ?? group) as Exclude<keyof Changes, 'urls'>;
  if ((changes[name] ?? changes.removed).count === 0) return true;
  throw new CrawlmapError(
    'failed',
    `What this crawl was compared with is no longer stored. --days 7 gives the ${group} URLs of the last week.`,
  );
}

/** Opens a site's storage until `close` is called. */
function open(address: string, lookup: Lookup): Promise<StoredSite & { close(): Promise<void> }> {
  return new Promise((resolve, reject) => {
    const work = (site: StoredSite): Promise<void> =>
      new Promise((release) => {
        const close = (): Promise<void> => {
          release();
          return closed;
        };
        resolve({ ...site, close });
      });
    const closed = withStoredSite(address, lookup, work);
    closed.catch(reject);
  });
}

/** Every URL that a site's crawl saw, in URL order and in flat memory. Storage stays open until the loop over it ends. */
export async function* exportUrls(address: string, options: ExportOptions = {}): AsyncGenerator<UrlRecord> {
  const { storage, config, held, latest, reason, match, days, only = 'all' } = check(exportSchema, options);
  if (days !== undefined && (held || latest || (only !== 'all' && !isDifference(only))))
    throw new CrawlmapError(
      'usage',
      '--days gives what published crawls changed. It takes no --latest or --held, and of --only just a change, such as lost.',
    );
  const reasons = reason.flatMap((names) => names.split(',')).map(reasonNamed);
  const matches = compilePatterns(match);
  const isMatch = (key: string): boolean => match.length === 0 || matches(key) !== undefined;
  const { db, close } = await open(address, { storage, config });
  try {
    const crawls = crawlsIn(db, { held, latest: latest || (only === 'lost' && days === undefined) });
    const crawl = needCrawl(crawls);
    const { site } = crawl.facts;
    if (days !== undefined) {
      for (const change of new ChangeLog(db).since(daysBefore(Date.now(), days), { set: only, reasons }))
        if (isMatch(change.key))
          yield { ...recordOf(site, change), change: change.name, changedAt: isoTime(change.at) };
      return;
    }
    const base = baseOf(db, crawls, crawl);
    if (base === undefined && isDifference(only) && isKnownEmpty(db, crawl, only)) return;
    for (const fate of crawl.fates.each({ set: only, reasons, base: base ?? 0 }))
      if (isMatch(fate.key)) yield recordOf(site, fate);
  } finally {
    await close();
  }
}
