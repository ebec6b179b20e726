import type { SiteStatus } from '../../explain/status.js';
import { minute, OUTCOMES } from '../../output/report/wording.js';
import { count } from '../../wording.js';

const HEADINGS = ['Site', 'Last run', 'Outcome', 'Listed'];

function cells({ name, site, lastRun, listed, error }: SiteStatus): string[] {
  if (!lastRun) return [site ?? name, '', error ? 'unreadable' : 'no run yet', ''];
  const { kind, outcome, startedAt, endedAt } = lastRun;
  const said = OUTCOMES[outcome] + (kind === 'crawl' ? '' : ` (${kind})`);
  return [site ?? name, minute(endedAt ?? startedAt), said, count(listed)];
}

/** What is worth saying about a site whose last run did not publish. */
function remarks({ lastRun, publishedAt, report, error }: SiteStatus): string[] {
  if (!lastRun || lastRun.outcome === 'published') return error ? [error] : [];
  const { outcome, message } = lastRun;
  const unfinished = outcome === 'running' ? 'It is still running, or was killed.' : 'It was stopped.';
  return [
    ...(message ?? unfinished).split('\n'),
    publishedAt ? `Last published ${minute(publishedAt)}.` : 'Nothing is published yet.',
    ...(message && report ? [`Report: ${report}`] : []),
  ];
}

export function statusText(sites: SiteStatus[]): string {
  const rows = sites.map(cells);
  const widths = HEADINGS.map((heading, i) =>
    rows.reduce((most, row) => Math.max(most, row[i]?.length ?? 0), heading.length),
  );
  const line = (row: string[]): string =>
    row
      .map((text, i) => (i === row.length - 1 ? text.padStart(widths[i] as number) : text.padEnd(widths[i] as number)))
      .join('  ')
      .trimEnd();
  const lines = sites.flatMap((site, i) => [line(rows[i] as string[]), ...remarks(site).map((text) => `  ${text}`)]);
  return [line(HEADINGS), ...lines].join('\n');
}
