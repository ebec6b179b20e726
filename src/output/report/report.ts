import { existsSync, readFileSync } from 'node:fs';
import { Alarms } from '../../store/alarms.js';
import type { Db } from '../../store/database.js';
import { hasPages } from '../../store/fates.js';
import type { OutlineOf } from '../../store/outline.js';
import { Publications } from '../../store/publications.js';
import { Runs } from '../../store/runs.js';
import { tally } from '../../store/tally.js';
import type { Summary } from '../../summary.js';
import { replaceFile } from './frame.js';
import { gather } from './gather.js';
import { AROUND_NEWS, END_OF_TOP, reportPage, reportTop, type SiteState } from './page.js';
import { SCRIPT } from './script/index.js';
import { type Ending, type Halt, isSummary } from './state.js';
import type { View } from './view.js';

export interface ReportPlace {
  db: Db;
  /** The storage folder, as commands are to name it. */
  storage: string;
  /** The site's lock keeps other writers away from it. */
  file: string;
}

function siteStateOf({ db }: ReportPlace, ending: Ending, shows?: string): SiteState {
  const runs = new Runs(db);
  const current = new Publications(db).get('current');
  const published = current && { listed: current.listed, at: runs.get(current.run)?.activeAt };
  return { ending, published, history: runs.history(), alarms: new Alarms(db).messages(), shows };
}

/** One crawl as the report shows it. Undefined if storage does not hold it. */
export function viewOf({ db, storage }: ReportPlace, of: OutlineOf, summary?: Summary): View | undefined {
  const runs = new Runs(db);
  const facts = runs.factsOf(of.run);
  if (!facts) return undefined;
  const { site } = facts;
  const isPublished = new Publications(db).get('current')?.pagesRun === of.run;
  return {
    ...gather(db, of, site, summary ?? tally(db, site, of.run, undefined)),
    isPublished,
    facts,
    sections: (summary ?? runs.summaryOf(of.run))?.sections ?? [],
    flags: [...(isPublished ? [] : ['--latest']), '--storage', storage],
  };
}

/** Writes report.html for a crawl that reached its end. */
export async function writeReport(place: ReportPlace, summary: Summary, view: View | undefined): Promise<void> {
  await replaceFile(place.file, reportPage(siteStateOf(place, summary), view));
}

/** The same for any other ending. It describes the published crawl or, if there is none, as much as `run` walked. */
export async function writeHaltReport(place: ReportPlace, halt: Halt, run?: number): Promise<void> {
  const published = new Publications(place.db).get('current')?.pagesRun;
  const isUnfinished = !published && run !== undefined && hasPages(place.db, run);
  const view = viewOf(place, { run: published ?? (isUnfinished ? run : 0), isUnfinished });
  const shows = isUnfinished ? 'this crawl as far as it got' : 'the last published crawl';
  await replaceFile(place.file, reportPage(siteStateOf(place, halt, view && shows), view));
}

/** Gives the report a new state, and leaves what it says of its crawl. False if there is none that this release wrote. */
export async function restateReport(place: ReportPlace, ending: Ending, shows?: string): Promise<boolean> {
  const page = existsSync(place.file) ? readFileSync(place.file, 'utf8') : '';
  const at = page.indexOf(END_OF_TOP);
  if (at < 0 || !page.includes(SCRIPT)) return false;
  const pieces = page.slice(at).split(AROUND_NEWS);
  if (!isSummary(ending)) pieces.splice(1, 1);
  const hasCrawl = page.includes('<nav');
  const top = reportTop(siteStateOf(place, ending, hasCrawl ? shows : undefined));
  await replaceFile(place.file, [top, pieces.join(pieces.length > 2 ? AROUND_NEWS : '')]);
  return true;
}

/** A run that is killed writes no report, so each begins by saying that it has not ended. */
export async function markUnfinished(place: ReportPlace, site: string): Promise<void> {
  const halt: Halt = { site, outcome: 'running' };
  if (!(await restateReport(place, halt, 'an earlier crawl')))
    await replaceFile(place.file, reportPage(siteStateOf(place, halt), undefined));
}
