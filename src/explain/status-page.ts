import { dirname, relative, resolve, sep } from 'node:path';
import { isBucket } from '../config/place.js';
import { CrawlmapError } from '../errors.js';
import { head, replaceFile, scriptElement } from '../output/report/frame.js';
import { html, type Part } from '../output/report/markup.js';
import { AGES } from '../output/report/script/index.js';
import { aside, card, table } from '../output/report/view.js';
import { minute, OUTCOMES, readable } from '../output/report/wording.js';
import { count, plural } from '../wording.js';
import type { ChangeCounts, RunStatus, SiteStatus } from './status.js';

export const HEADINGS = ['Site', 'Last run', 'Outcome', 'Listed', 'Changes', 'Broken'];

function outcomeText({ kind, outcome, message }: RunStatus): string {
  const said = outcome === 'published' && message ? 'not deployed' : OUTCOMES[outcome];
  return said + (kind === 'crawl' ? '' : ` (${kind})`);
}

function changesText(changes: ChangeCounts | null): string {
  if (!changes) return '';
  const signed = Object.entries({ '+': changes.added, '-': changes.removed, '~': changes.changed });
  return signed.flatMap(([sign, urls]) => (urls > 0 ? sign + count(urls) : [])).join(' ') || 'none';
}

const timeOf = ({ startedAt, endedAt }: RunStatus): string => endedAt ?? startedAt;

/** A site's line in the terminal and on the page, under `HEADINGS`. */
export function cellsOf(status: SiteStatus): string[] {
  const { name, site, lastRun, listed, changes, broken, unchecked, error, isOverdue, problems } = status;
  if (!lastRun) return [site ?? name, '', error ? 'unreadable' : 'no run yet', '', '', ''];
  const seemsWell = lastRun.outcome === 'published' && !lastRun.message;
  return [
    site ?? name,
    minute(timeOf(lastRun)),
    outcomeText(lastRun) + (isOverdue ? ', overdue' : seemsWell && problems.length > 0 ? ', needs a look' : ''),
    count(listed),
    changesText(changes),
    broken === null ? '' : count(broken) + (unchecked > 0 ? ` (${count(unchecked)} not checked)` : ''),
  ];
}

/** The line of each run that a site's look back has. */
export const runCellsOf = ({ runs }: SiteStatus): string[][] =>
  runs.map((run) => [
    '',
    minute(timeOf(run)),
    outcomeText(run),
    run.outcome === 'published' && run.listed !== null ? count(run.listed) : '',
    changesText(run.changes),
    '',
  ]);

function row(status: SiteStatus, folder: string): Part[] {
  const { report, lastRun, problems, warnings } = status;
  const [site = '', when, outcome, ...counts] = cellsOf(status);
  // Relative, so that the page and the storage can be moved or mounted together.
  const way = report && !isBucket(report) && relative(folder, report).split(sep).map(encodeURIComponent).join('/');
  const tone = problems.length > 0 ? 'bad' : lastRun?.outcome === 'published' ? 'good' : 'plain';
  return [
    [
      way
        ? html`<a href="./${way}"><b>${readable(site)}</b></a>`
        : [html`<b>${readable(site)}</b>`, report && aside(report)],
      [...problems, ...warnings].map(aside),
    ],
    lastRun && html`<time data-at="${Date.parse(timeOf(lastRun))}">${when}</time>`,
    html`<span class="badge ${tone}">${outcome}</span>`,
    ...counts,
  ];
}

/** One page for all sites, with those that need a look first. */
export async function writeStatusPage(sites: SiteStatus[], file: string): Promise<void> {
  const troubled = sites.filter(({ problems }) => problems.length > 0);
  const rows = [...new Set([...troubled, ...sites])].flatMap((site) => [
    row(site, dirname(resolve(file))),
    ...runCellsOf(site).map((cells) => cells.map((cell) => cell && aside(cell))),
  ]);
  const verdict = troubled.length > 0 ? `${count(troubled.length)} to look at` : 'all well';
  const due = sites.reduce(
    (first, { dueBy, isOverdue }) => (dueBy && !isOverdue ? Math.min(first, Date.parse(dueBy)) : first),
    Infinity,
  );
  const page = html`${head(`Sites: ${verdict}`, AGES)}
<body><header><p class="brand">crawlmap status</p>
<div class="heading"><h1>${plural(sites.length, 'site')}</h1><span class="outcome ${troubled.length > 0 ? 'bad' : 'good'}">${verdict}</span></div>
<p class="lead"><time data-at="${Date.now()}">${minute(Date.now())}</time></p></header>
<main>${Number.isFinite(due) && html`<div class="verdict warn" data-due="${due}" hidden><h2>This page is out of date</h2><p>A site's next run was due by ${minute(due)}.</p></div>`}
${card('sites', 'Sites', "A site's name leads to its report. Changes are URLs added (+), removed (-) and changed (~).", table(HEADINGS, rows, 'sites', rows.length))}</main>
${scriptElement(AGES)}</body></html>\n`;
  try {
    await replaceFile(file, [page.source]);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new CrawlmapError(
      'failed',
      `Cannot write ${resolve(file)} (${code}). Give --html a file in a folder that you may write to.`,
      { cause: error },
    );
  }
}
