import { CrawlmapError } from '../errors.js';
import type { Facts } from '../model.js';
import { minute, OUTCOMES, outcomeOf } from '../output/report/wording.js';
import type { Db } from '../store/database.js';
import { Fates, holdStill } from '../store/fates.js';
import { type PublicationRecord, Publications } from '../store/publications.js';
import { type Run, Runs } from '../store/runs.js';

/** A crawl that reached its end, and whose pages are stored. */
export interface Crawl {
  run: Run;
  facts: Facts;
  fates: Fates;
}

export interface Crawls {
  /** The one to explain: the published one, unless the held one was asked for or is the only one. */
  chosen: Crawl | undefined;
  published: Crawl | undefined;
  /** The latest crawl, if it was held back. */
  held: Crawl | undefined;
  current: PublicationRecord | undefined;
  last: Run | undefined;
}

export const isoTime = (time: number): string => new Date(time).toISOString().replace(/\.\d+/, '');

/** How the site's last run ended, as a sentence. */
export function lastRunSentence(last: Run | undefined): string {
  if (!last) return 'It has had no run.';
  const { kind, activeAt, message } = last;
  return `Its last ${kind} (${minute(activeAt)}): ${OUTCOMES[outcomeOf(last)]}.${message ? ` ${message}` : ''}`;
}

/** Finds the crawls that a site's storage can explain, and keeps them as they are until the database is closed. */
export function crawlsIn(db: Db, wantsHeld: boolean): Crawls {
  holdStill(db);
  const runs = new Runs(db);
  const crawlOf = (run: Run | undefined): Crawl | undefined => {
    const facts = run && runs.factsOf(run.id);
    return run && facts && { run, facts, fates: new Fates(db, run.id) };
  };
  const current = new Publications(db).get('current');
  const published = crawlOf(runs.get(current?.pagesRun ?? 0));
  const latest = runs.latestWalk();
  const held = latest?.outcome === 'held' ? crawlOf(latest) : undefined;
  const [last] = runs.history();
  if (wantsHeld && !held) {
    throw new CrawlmapError(
      'failed',
      `No held-back run of this site is stored: one is kept only until the next run. ${lastRunSentence(last)}`,
    );
  }
  return { chosen: wantsHeld ? held : (published ?? held), published, held, current, last };
}
