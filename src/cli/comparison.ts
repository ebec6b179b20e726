import type { ComparedFile, Comparison, End, Missing, Verdict } from '../compare/comparison.js';
import { count, plural } from '../wording.js';
import { columns } from './columns.js';
import { cell } from './explain/export.js';

const MOST_SHOWN = { missing: 25, ofVerdict: 10, unvisited: 10, files: 10 };

/** What needs mending comes first. */
const VERDICTS: Record<Verdict, string> = {
  broken: 'Broken',
  homepage: 'Redirected to the homepage, which search engines take for a 404',
  'temporary redirect': 'Redirected only temporarily',
  noindex: 'Ending on a noindex page',
  live: 'Answering, and not listed',
  'off-site': 'Redirected to another host',
  moved: 'Moved for good',
  'not requested': 'Not requested',
};

const indented = (line: string): string => `  ${line}`;

const withRest = (lines: string[], total: number, way: string): string[] =>
  [...lines, ...(total > lines.length ? [`… and ${count(total - lines.length)} more${way}`] : [])].map(indented);

function fileRow({ file, format, addresses, hitsColumn }: ComparedFile): string[] {
  const content = format === 'index' ? '' : plural(addresses, format === 'log' ? 'request' : 'URL');
  return [file, format, hitsColumn ? `${content}, with hits from "${hitsColumn}"` : content];
}

function remarkOn({ url, evidence, target }: Missing, end: End | undefined): string {
  if (!end) return [target && `→ ${target}`, evidence && `(${evidence})`].filter(Boolean).join(' ');
  const way = end.redirects.length > 0 || end.url !== url ? `${end.redirects.join(', ')} → ${end.url}` : '';
  return [way, end.status, end.detail && `(${end.detail})`].filter(Boolean).join(' ');
}

function rowLines(rows: Missing[], most: number, total: number, hasTraffic: boolean): string[] {
  const cells = rows
    .slice(0, most)
    .map((row) => [...(hasTraffic ? [count(row.hits)] : []), row.reason, `${row.url}  ${remarkOn(row, row.end)}`]);
  return withRest(columns(cells, hasTraffic ? [0] : []), total, '; --csv gives them');
}

function missingLines({ missing, counts, reasons, hasTraffic }: Comparison): string[] {
  if (counts.missing === 0)
    return ['Missing: nothing. The sitemap lists every page of the site that these files name.'];
  const sums = reasons.map(({ reason, urls, hits }) => [
    reason,
    plural(urls, 'URL'),
    hasTraffic ? plural(hits, 'hit') : '',
  ]);
  const byVerdict = Object.entries(VERDICTS).flatMap(([verdict, heading]) => {
    const rows = missing.filter(({ end }) => end?.verdict === verdict);
    const lines = rowLines(rows, MOST_SHOWN.ofVerdict, rows.length, hasTraffic);
    return rows.length > 0 ? ['', `${heading}: ${count(rows.length)}`, ...lines] : [];
  });
  const byHits = ['', hasTraffic ? 'The most visited:' : 'They are:'];
  const seedable = missing.filter((row) => row.seedable).length;
  const advice = `No link leads a crawl to ${plural(seedable, 'URL')}. To list some: save the output of --check --seeds, keep the lines that you want, and crawl once with --seed-file FILE.`;
  return [
    `Missing from the sitemap: ${plural(counts.missing, 'URL')}`,
    ...columns(sums, [1, 2]).map(indented),
    ...(byVerdict.length > 0
      ? byVerdict
      : [...byHits, ...rowLines(missing, MOST_SHOWN.missing, counts.missing, hasTraffic)]),
    ...(seedable > 0 ? ['', advice] : []),
  ];
}

export function comparisonText(result: Comparison): string[] {
  const { site, files, counts, unvisited, hasTraffic } = result;
  return [
    `Compared the sitemap of ${site} with:`,
    ...withRest(columns(files.slice(0, MOST_SHOWN.files).map(fileRow), []), files.length, ''),
    '',
    ...missingLines(result),
    '',
    `Listed and ${hasTraffic ? 'never visited' : 'in none of these files'}: ${count(counts.unvisited)} of ${plural(counts.listed, 'URL')}`,
    ...withRest(unvisited.slice(0, MOST_SHOWN.unvisited), counts.unvisited, '; --unvisited gives them'),
  ];
}

export function comparisonCsv({ missing }: Comparison, isChecked: boolean): string[] {
  const ends = isChecked ? ['verdict', 'end_url', 'end_status', 'redirects', 'detail'] : [];
  const rows = missing.map(({ url, hits, reason, evidence, target, end }) => [
    ...[url, hits, reason, evidence, target],
    ...(end ? [end.verdict, end.url, end.status, end.redirects.join(' '), end.detail] : []),
  ]);
  return [['url', 'hits', 'reason', 'evidence', 'target', ...ends], ...rows].map((row) => row.map(cell).join(','));
}
