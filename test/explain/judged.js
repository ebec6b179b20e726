import { dirname, join } from 'node:path';
import { viewOf, writeReport } from '../../dist/output/report/report.js';
import { openDatabase } from '../../dist/store/database.js';
import { Pages } from '../../dist/store/pages.js';
import { Runs } from '../../dist/store/runs.js';
import { tally } from '../../dist/store/tally.js';
import { Urls } from '../../dist/store/urls.js';
import { project } from '../support/run.js';
import { serve, times } from '../support/server.js';
import { titled } from './sites.js';

export const ERRATUM = 'Erratum: <b>5 ml</b>';

const view = (i, differs) => ({ reason: 'view', detail: 'it adds no passage', twin: `/t/${i}`, served: { differs } });
const skipped = (reason, detail, served = {}) => ({
  outcome: 'skipped',
  status: null,
  content: null,
  reason,
  detail,
  served,
});

/** A forum's guesses, by path. Print views add the same words, but for one. Each post's permalink adds words of its own, and each log dates. */
export const GUESSES = Object.fromEntries([
  ...times(12, (i) => [
    `/print/${i}`,
    view(i, { letters: 70, group: 1, ...(i === 3 && { text: 'Printable version' }) }),
  ]),
  ['/print/12', view(12, { letters: 14, group: 2, text: ERRATUM })],
  ...times(25, (i) => [`/post/${i}`, view(i % 13, { letters: 20, group: 100 + i })]),
  ...times(6, (i) => [
    `/log/${i}`,
    view(i, { letters: 30, group: 200 + i, text: `on 2024-01-1${i} · on 2024-02-2${i}` }),
  ]),
  ...times(4, (i) => [`/copy/${i}`, { reason: 'duplicate', detail: 'the same text', twin: `/t/${i}` }]),
  ['/watch/1', skipped('action', 'watch', { isNamed: true })],
  ['/vote/1', skipped('action', 'vote')],
  ...times(5, (i) => [`/who/${i}`, skipped('not read', '/who/*')]),
  ...times(2, (i) => [`/day/${i}`, skipped('trap', '/day/*')]),
]);

/** Crawls a site whose pages are all real, and then gives them these verdicts in storage and in its report. */
export async function judged(guesses = GUESSES) {
  const paths = [...times(13, (i) => `/t/${i}`), ...Object.keys(guesses)];
  const site = await serve({
    '/': paths,
    ...Object.fromEntries(paths.map((path) => [path, titled(`At ${path}`, path)])),
  });
  const place = project();
  const first = await place.crawl(site, { allow: ['/'] });
  const db = openDatabase(join(dirname(first.report), 'state.db'));
  const [runs, urls] = [new Runs(db), new Urls(db)];
  const run = runs.history()[0].id;
  const pages = new Pages(db, run);
  for (const [path, { twin, ...verdict }] of Object.entries(guesses))
    pages.put({ ...pages.get(urls.find(path)), ...verdict, target: twin ? urls.find(twin) : null });
  const summary = { ...first, ...tally(db, runs.factsOf(run).site, run, undefined) };
  runs.save(run, 'summary', summary);
  const report = { db, storage: place.storage, file: summary.report };
  await writeReport(report, summary, viewOf(report, { run }, summary));
  db.close();
  return { ...place, site, summary };
}
