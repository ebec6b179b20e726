import { renameSync, rmSync, writeFileSync } from 'node:fs';
import type { Db } from '../../store/database.js';
import { Publications } from '../../store/publications.js';
import { Runs } from '../../store/runs.js';
import { tally } from '../../store/tally.js';
import type { Summary } from '../../summary.js';
import { gather } from './gather.js';
import { type Failure, reportPage } from './page.js';

export interface ReportJob {
  db: Db;
  run: number;
  ending: Summary | Failure;
  /** The storage folder, as commands are to name it. */
  storage: string;
  file: string;
}

/** A reader sees the old file or the new one. The site's lock keeps other writers away from the draft. */
function replace(file: string, text: string): void {
  const draft = `${file}.new`;
  try {
    rmSync(draft, { force: true });
    writeFileSync(draft, text, { mode: 0o600, flag: 'wx' });
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Writes report.html for a run that has ended. */
export function writeReport({ db, run, ending, storage, file }: ReportJob): void {
  const runs = new Runs(db);
  const current = new Publications(db).get('current');
  const shown = ending.outcome === 'failed' ? (current?.pagesRun ?? 0) : run;
  const site = runs.factsOf(shown)?.site;
  const counts = ending.outcome === 'failed' ? runs.summaryOf(shown) : ending;
  const view = site && {
    ...gather(db, shown, site, counts ?? tally(db, site, shown, undefined)),
    flags: [...(ending.outcome === 'held' ? ['--held'] : []), '--storage', storage],
  };
  const published = current && { listed: current.listed, at: runs.get(current.run)?.activeAt };
  replace(file, reportPage({ ending, view, published, history: runs.history() }));
}
