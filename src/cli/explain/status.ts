import type { SiteStatus } from '../../explain/status.js';
import { cellsOf, HEADINGS } from '../../explain/status-page.js';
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
  const [heading, ...lines] = columns([HEADINGS, ...sites.map(cellsOf)], [3, 5]);
  return [heading, ...sites.flatMap((site, i) => [lines[i], ...remarks(site).map((text) => `  ${text}`)])].join('\n');
}
