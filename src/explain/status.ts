import { check } from '../config/check.js';
import { CrawlmapError } from '../errors.js';
import { outcomeOf } from '../output/report/wording.js';
import { type StoredSite, siteNames, withSiteNamed } from '../run/stored.js';
import { shownPath } from '../store/folder.js';
import { Publications } from '../store/publications.js';
import { type Run, type RunOutcome, Runs } from '../store/runs.js';
import { isoTime } from './crawls.js';
import { type StatusOptions, statusSchema } from './options.js';

/** How a stored site stands. Times are ISO 8601 in UTC. */
export interface SiteStatus {
  /** The name of its folder in storage. */
  name: string;
  site: string | null;
  lastRun: {
    kind: Run['kind'];
    /** `running` is also what a run that was killed leaves behind. */
    outcome: RunOutcome;
    startedAt: string;
    endedAt: string | null;
    /** Why it failed or was held back. */
    message: string | null;
  } | null;
  /** In the files that are published now. */
  listed: number;
  publishedAt: string | null;
  out: string | null;
  /** Where crawls write their report. */
  report: string | null;
  /** Why the site's storage cannot be read. */
  error: string | null;
}

const UNKNOWN = { site: null, lastRun: null, listed: 0, publishedAt: null, out: null, report: null, error: null };

function statusOf({ name, db, folder }: StoredSite): SiteStatus {
  const runs = new Runs(db);
  const history = runs.history();
  const [last] = history;
  const current = new Publications(db).get('current');
  const published = current && runs.get(current.run);
  const hasReport = history.some((run) => run.kind === 'crawl' && /^(?:published|held|failed)$/.test(outcomeOf(run)));
  return {
    name,
    // A run that fails before the homepage knows only the start URL, not where the site is listed.
    site: (published ?? last)?.site ?? null,
    lastRun: last
      ? {
          kind: last.kind,
          outcome: outcomeOf(last),
          startedAt: isoTime(last.startedAt),
          endedAt: last.outcome === 'running' ? null : isoTime(last.activeAt),
          message: last.message,
        }
      : null,
    listed: current?.listed ?? 0,
    publishedAt: published ? isoTime(published.activeAt) : null,
    out: current?.out ?? null,
    report: hasReport ? shownPath(folder, folder.report) : null,
    error: null,
  };
}

/** Each stored site, by name. One that cannot be read has an `error`, and hides no other. */
export async function status(options: StatusOptions = {}): Promise<SiteStatus[]> {
  const { storage } = check(statusSchema, options);
  const sites: SiteStatus[] = [];
  for (const name of await siteNames(storage)) {
    const site = await withSiteNamed(storage, name, statusOf).catch((error) => {
      if (!(error instanceof CrawlmapError) && !/^SQLITE_/.test(error?.code)) throw error;
      return { name, ...UNKNOWN, error: String(error.message) };
    });
    if (site) sites.push(site);
  }
  return sites;
}
