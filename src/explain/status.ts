import { check } from '../config/check.js';
import { CrawlmapError } from '../errors.js';
import { dueBy, isRoutine } from '../output/report/rhythm.js';
import { ago, minute, OUTCOMES, outcomeOf } from '../output/report/wording.js';
import type { ConfigSite } from '../run/config.js';
import { type Shelf, type StoredSite, shelvesOf, withShelf } from '../run/stored.js';
import { presentOut, shownPath } from '../store/folder.js';
import { Publications } from '../store/publications.js';
import { type Run, type RunOutcome, Runs } from '../store/runs.js';
import { isoTime } from './crawls.js';
import { type StatusOptions, statusSchema } from './options.js';

/** How a stored site stands. Times are ISO 8601 in UTC. */
export interface SiteStatus {
  /** The name of its folder in storage. */
  name: string;
  site: string | null;
  /** A dry run counts only if there has been no other. */
  lastRun: {
    kind: Run['kind'];
    /** `running` is also what a run that was killed leaves behind. */
    outcome: RunOutcome;
    startedAt: string;
    endedAt: string | null;
    /** Why it failed or was held back, or how the command after publishing failed. */
    message: string | null;
  } | null;
  /** In the files that are published now. */
  listed: number;
  /** What the published crawl changed. Null if it was the first, or is not what was last published. */
  changes: { added: number; removed: number; changed: number } | null;
  /** The published crawl's broken links, and its warnings. */
  broken: number | null;
  warnings: string[];
  publishedAt: string | null;
  /** When the next run is overdue: by the config's schedule, or else by the gaps between the last runs. */
  dueBy: string | null;
  isOverdue: boolean;
  /** Why it needs a look. Empty if it does not. */
  problems: string[];
  out: string | null;
  /** Where crawls write their report. */
  report: string | null;
  /** Why the site's storage cannot be read. */
  error: string | null;
}

/** A scheduled run may wait this long for its turn, and a crawl that is alive has an answer from its site within it. */
const SILENCE_MS = 2 * 3_600_000;

const unknown = ({ name, configured }: Shelf, problem: string, error: string | null = null): SiteStatus => ({
  name,
  site: configured?.url ?? null,
  lastRun: null,
  listed: 0,
  changes: null,
  broken: null,
  warnings: [],
  publishedAt: null,
  dueBy: null,
  isOverdue: false,
  problems: [problem],
  out: null,
  report: null,
  error,
});

async function deadline(history: Run[], timetable: ConfigSite['timetable']): Promise<number | undefined> {
  const last = history.find(isRoutine);
  if (!last || !timetable) return dueBy(history);
  const next = (await import('../config/cron.js')).nextTime(timetable, last.activeAt);
  return next && next + SILENCE_MS;
}

function problemsOf(runs: Runs, last: Run, due: number | undefined): string[] {
  const outcome = outcomeOf(last);
  if (outcome === 'running') {
    const silence = Date.now() - Math.max(last.activeAt, runs.lastCheck(last.id));
    return silence > SILENCE_MS
      ? [`Its last run was killed, or hangs: it last heard from the site ${ago(silence)}.`]
      : [];
  }
  const otherwise = { interrupted: 'Its last run was stopped.', 'dry run': 'It has had only a dry run.' }[
    outcome as string
  ];
  return [
    ...(outcome === 'published'
      ? last.message
        ? [last.message]
        : []
      : [otherwise ?? last.message ?? OUTCOMES[outcome]]),
    ...(due !== undefined && Date.now() > due ? [`Overdue: another run was due by ${minute(due)}.`] : []),
  ];
}

async function statusOf({ db, folder }: StoredSite, shelf: Shelf): Promise<SiteStatus | undefined> {
  const runs = new Runs(db);
  const history = runs.history();
  const last = history.find(({ outcome }) => outcome !== 'dry run') ?? history[0];
  if (!last) return undefined;
  const current = new Publications(db).get('current');
  const published = current && runs.get(current.run);
  const summary = current && runs.summaryOf(current.pagesRun ?? 0);
  const news = current?.run === current?.pagesRun ? summary?.changes : undefined;
  const due = await deadline(history, shelf.configured?.timetable);
  const hasReport = history.some(({ kind, outcome }) => kind === 'crawl' && outcome !== 'running');
  return {
    name: shelf.name,
    // A run that fails before the homepage knows only the start URL, not where the site is listed.
    site: (published ?? last).site,
    lastRun: {
      kind: last.kind,
      outcome: outcomeOf(last),
      startedAt: isoTime(last.startedAt),
      endedAt: last.outcome === 'running' ? null : isoTime(last.activeAt),
      message: last.message,
    },
    listed: current?.listed ?? 0,
    changes: news ? { added: news.added.count, removed: news.removed.count, changed: news.changed.count } : null,
    broken: summary?.broken.count ?? null,
    warnings: summary?.warnings.filter((warning) => warning !== last.message) ?? [],
    publishedAt: published ? isoTime(published.activeAt) : null,
    dueBy: due === undefined ? null : isoTime(due),
    isOverdue: last.outcome !== 'running' && Date.now() > (due ?? Number.POSITIVE_INFINITY),
    problems: problemsOf(runs, last, due),
    out: current ? presentOut(folder, current.out) : null,
    report: hasReport ? shownPath(folder, folder.report) : null,
    error: null,
  };
}

/** Each stored site by name, or each site of a config. One that cannot be read has an `error`, and hides no other. */
export async function status(options: StatusOptions = {}): Promise<SiteStatus[]> {
  const sites: SiteStatus[] = [];
  for (const shelf of await shelvesOf(check(statusSchema, options))) {
    const site = await withShelf(shelf, (stored) => statusOf(stored, shelf)).catch((error) => {
      if (!(error instanceof CrawlmapError) && !/^SQLITE_/.test(error?.code)) throw error;
      return unknown(shelf, String(error.message), String(error.message));
    });
    if (site || shelf.configured) sites.push(site ?? unknown(shelf, 'It has had no run.'));
  }
  return sites;
}
