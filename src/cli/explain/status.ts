import type { SiteStatus } from '../../explain/status.js';
import { cellsOf, HEADINGS, runCellsOf } from '../../explain/status-page.js';
import { minute } from '../../output/report/wording.js';
import { columns } from '../columns.js';

/** What is worth saying under a site's line. */
function remarks({ lastRun, problems, warnings, publishedAt, report }: SiteStatus): string[] {
  const isUnpublished = lastRun !== null && lastRun.outcome !== 'published';
  return [
    ...problems.flatMap((problem) => problem.split('\n')),
    ...(isUnpublished && problems.length === 0 ? ['It is still running, or was killed.'] : []),
    ...(isUnpublished ? [publishedAt ? `Last published ${minute(publishedAt)}.` : 'Nothing is published yet.'] : []),
    ...warnings.map((warning) => `Warning: ${warning.replaceAll('\n', ' ')}`),
    ...(problems.length > 0 && report ? [`Report: ${report}`] : []),
  ];
}

export function statusText(sites: SiteStatus[]): string {
  const rows = sites.map((site) => [cellsOf(site), ...runCellsOf(site)]);
  const lines = columns([HEADINGS, ...rows.flat()], [3, 5]);
  return [
    lines.shift(),
    ...sites.flatMap((site) => [
      lines.shift(),
      ...remarks(site).map((text) => `  ${text}`),
      ...lines.splice(0, site.runs.length),
    ]),
  ].join('\n');
}
