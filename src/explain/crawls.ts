import { CrawlmapError } from '../errors.js';
import type { Facts } from '../model.js';
import { storedSummary } from '../output/kinds/stored.js';
import { minute, OUTCOMES, outcomeOf } from '../output/report/wording.js';
import { siteAt } from '../rules/scope.js';
import type { Db } from '../store/database.js';
import { Fates, hasPages, holdStill, importedRun } from '../store/fates.js';
import { type PublicationRecord, Publications } from '../store/publications.js';
import { type Run, type RunOutcome, Runs } from '../store/runs.js';

/** A crawl whose pages are stored. */
export interface Crawl {
  run: Run;
  facts: Facts;
  fates: Fates;
  /** Its walk has not ended, so its pages are not finally judged. */
  isUnfinished: boolean;
}

/** Which crawl an answer is about. `running` is also what a run that was killed leaves behind. */
export interface CrawlStamp {
  outcome: RunOutcome;
  /** For one that is going on, when it began. */
  endedAt: string;
}

export interface Crawls {
  /** The one to explain: the published one, unless the latest was asked for or is the only one. */
  chosen: Crawl | undefined;
  published: Crawl | undefined;
  /** The latest crawl, if it is not the published one. */
  later: Crawl | undefined;
  current: PublicationRecord | undefined;
  last: Run | undefined;
}

export const isoTime = (time: number): string => new Date(time).toISOString().replace(/\.\d+/, '');

export const stampOf = ({ run }: Crawl): CrawlStamp => ({ outcome: outcomeOf(run), endedAt: isoTime(run.activeAt) });

const NAMES: Record<RunOutcome, string> = {
  published: 'the published crawl',
  held: 'the run that was held back',
  'dry run': 'the dry run',
  running: 'the unfinished run',
  interrupted: 'the run that was stopped',
  failed: 'the run that failed',
};

export const crawlName = ({ outcome, endedAt }: CrawlStamp): string => `${NAMES[outcome]} (${minute(endedAt)})`;

export const UNFINISHED = 'The crawl has not ended, so duplicates, views and soft 404s may still count as listed.';

/** How the site's last run ended, as a sentence. */
export function lastRunSentence(last: Run | undefined): string {
  if (!last) return 'It has had no run.';
  const { kind, activeAt, message } = last;
  return `Its last ${kind} (${minute(activeAt)}): ${OUTCOMES[outcomeOf(last)]}.${message ? ` ${message}` : ''}`;
}

/** An older release stored a run's facts only at its end. */
export function bareFacts({ site }: Run): Facts {
  const { origin, pathname } = new URL(site);
  const known = {
    site: siteAt(origin, pathname),
    home: pathname,
    robots: '',
    patterns: { exclude: [], unlisted: [], allow: [] },
  };
  return { ...known, sessions: [], errorPages: [] };
}

/** Finds the crawls that a site's storage can explain, and keeps them as they are until the database is closed. */
export function crawlsIn(db: Db, wants: { held: boolean; latest: boolean }): Crawls {
  holdStill(db);
  const runs = new Runs(db);
  const crawlOf = (run: Run, facts: Facts): Crawl => {
    const isUnfinished = run.outcome === 'running' || run.outcome === 'interrupted';
    return { run, facts, fates: new Fates(db, run.id), isUnfinished };
  };
  const current = new Publications(db).get('current');
  const [publishedRun, known] = [runs.get(current?.pagesRun ?? 0), runs.factsOf(current?.pagesRun ?? 0)];
  const published = publishedRun && known && crawlOf(publishedRun, known);
  const walk = runs.latestWalk();
  const later =
    walk && walk.outcome !== 'published' ? crawlOf(walk, runs.factsOf(walk.id) ?? known ?? bareFacts(walk)) : undefined;
  const [last] = runs.history();
  if (wants.held && later?.run.outcome !== 'held') {
    throw new CrawlmapError(
      'failed',
      `No held-back run of this site is stored: one is kept only until the next run. ${lastRunSentence(last)}`,
    );
  }
  return {
    chosen: wants.held || wants.latest ? (later ?? published) : (published ?? later),
    published,
    later,
    current,
    last,
  };
}

/** The chosen crawl, for a command that has nothing to say without one. */
export function needCrawl({ chosen, current, last }: Crawls): Crawl {
  if (chosen) return chosen;
  const written = current && `What "crawlmap write" published is in ${current.out}/urllist.txt.`;
  throw new CrawlmapError('failed', `No crawl of this site is stored. ${written ?? lastRunSentence(last)}`);
}

/** The run that a crawl is compared with, if storage still has its pages. */
export function baseOf(db: Db, { published }: Crawls, crawl: Crawl): number | undefined {
  const base =
    crawl === published ? storedSummary(new Runs(db), crawl.run.id)?.base : (published?.run.id ?? importedRun(db));
  return base !== undefined && hasPages(db, base) ? base : undefined;
}
