import { check } from '../config/check.js';
import { CrawlmapError } from '../errors.js';
import { dueBy, isRoutine } from '../output/report/rhythm.js';
import { ago, minute, OUTCOMES, outcomeOf } from '../output/report/wording.js';
import { daysBefore } from '../rules/look-back.js';
import type { ConfigSite } from '../run/config.js';
import { type Shelf, type StoredSite, shelvesOf, withShelf } from '../run/stored.js';
import { Alarms } from '../store/alarms.js';
import { ChangeLog } from '../store/change-log.js';
import type { Db } from '../store/database.js';
import { presentOut, shownPath } from '../store/folder.js';
import { Publications } from '../store/publications.js';
import { type Run, type RunOutcome, Runs } from '../store/runs.js';
import { uncheckedAmong } from '../store/tally.js';
import { isoTime } from './crawls.js';
import { type StatusOptions, statusSchema } from './options.js';

export type ChangeCounts = Record<'added' | 'removed' | 'changed', number>;

export interface RunStatus {
  kind: Run['kind'];
  /** `running` is also what a run that was killed leaves behind. */
  outcome: RunOutcome;
  startedAt: string;
  endedAt: string | null;
  /** Why it failed or was held back, or how the command after publishing failed. */
  message: string | null;
}

/** How a stored site stands. Times are ISO 8601 in UTC. */
export interface SiteStatus {
  /** The name of its folder in storage. */
  name: string;
  site: string | null;
  /** A dry run counts only if there has been no other. */
  lastRun: RunStatus | null;
  /** With `days`, the runs of those days but dry ones, the newest first. A first crawl has no `changes`, nor has a run that is no published crawl. */
  runs: (RunStatus & { listed: number | null; changes: ChangeCounts | null })[];
  /** In the files that are published now. */
  listed: number;
  /** What the published crawl changed: null if it was the first, or is not what was last published. With `days`, the sum of `runs`. */
  changes: ChangeCounts | null;
  /** The published crawl's broken links, the URLs that it did not check, and its warnings. */
  broken: number | null;
  unchecked: number;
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
  runs: [],
  listed: 0,
  changes: null,
  broken: null,
  unchecked: 0,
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

const runStatus = (run: Run): RunStatus => ({
  kind: run.kind,
  outcome: outcomeOf(run),
  startedAt: isoTime(run.startedAt),
  endedAt: run.outcome === 'running' ? null : isoTime(run.activeAt),
  message: run.message,
});

function lookBack(db: Db, history: Run[], days: number): SiteStatus['runs'] {
  const [log, since] = [new ChangeLog(db), daysBefore(Date.now(), days)];
  return history
    .filter(({ activeAt, outcome }) => activeAt >= since && outcome !== 'dry run')
    .map((run) => ({ ...runStatus(run), listed: run.listed, changes: log.countsOf(run.id) }));
}

async function statusOf(
  { db, folder }: StoredSite,
  shelf: Shelf,
  days: number | undefined,
): Promise<SiteStatus | undefined> {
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
  const recent = days === undefined ? [] : lookBack(db, history, days);
  const sum = (name: keyof ChangeCounts): number =>
    recent.reduce((total, run) => total + (run.changes?.[name] ?? 0), 0);
  return {
    name: shelf.name,
    // A run that fails before the homepage knows only the start URL, not where the site is listed.
    site: (published ?? last).site,
    lastRun: runStatus(last),
    runs: recent,
    listed: current?.listed ?? 0,
    changes:
      days !== undefined
        ? { added: sum('added'), removed: sum('removed'), changed: sum('changed') }
        : news
          ? { added: news.added.count, removed: news.removed.count, changed: news.changed.count }
          : null,
    broken: summary?.broken.count ?? null,
    unchecked: uncheckedAmong(summary?.leftOut ?? {}),
    // An alarm that a later crawl has ended or reworded is no warning either.
    warnings: summary?.warnings.filter((text) => text !== last.message && !summary.alarms?.includes(text)) ?? [],
    publishedAt: published ? isoTime(published.activeAt) : null,
    dueBy: due === undefined ? null : isoTime(due),
    isOverdue: last.outcome !== 'running' && Date.now() > (due ?? Number.POSITIVE_INFINITY),
    problems: [...problemsOf(runs, last, due), ...new Alarms(db).messages()],
    out: current ? presentOut(folder, current.out) : null,
    report: hasReport ? shownPath(folder, folder.report) : null,
    error: null,
  };
}

/** Each stored site by name, or each site of a config. One that cannot be read has an `error`, and hides no other. */
export async function status(options: StatusOptions = {}): Promise<SiteStatus[]> {
  const sites: SiteStatus[] = [];
  const { days, ...lookup } = check(statusSchema, options);
  for (const shelf of await shelvesOf(lookup)) {
    const site = await withShelf(shelf, (stored) => statusOf(stored, shelf, days)).catch((error) => {
      if (!(error instanceof CrawlmapError) && !/^SQLITE_/.test(error?.code)) throw error;
      return unknown(shelf, String(error.message), String(error.message));
    });
    if (site || shelf.configured) sites.push(site ?? unknown(shelf, 'It has had no run.'));
  }
  return sites;
}
