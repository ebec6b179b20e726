import type { Written } from '../run/write.js';
import type { BrokenLink, Changes, Publication, Sample, Summary } from '../summary.js';
import { count, plural } from '../wording.js';
import { EXIT } from './exit.js';
import type { OutputFlags } from './options.js';
import { complain, print, printJson } from './terminal.js';

/** A dry run has done its job, whatever the guard would have said. */
export const exitCodeFor = (outcome: Summary['outcome'] | 'failed'): number =>
  outcome === 'dry run' ? EXIT.published : EXIT[outcome];

const EXAMPLES = 3;
const LABEL_WIDTH = 11;

/** A label, with its lines beside it. */
const section = (label: string, lines: string[]): string[] =>
  lines.map((line, i) => (i === 0 ? label : '').padEnd(LABEL_WIDTH) + line);

function examples<Item>({ count: total, first }: Sample<Item>, show: (item: Item) => string): string[] {
  const shown = first.slice(0, EXAMPLES).map(show);
  return total > shown.length ? [...shown, `… and ${count(total - shown.length)} more`] : shown;
}

const brokenLink = ({ url, reason, referrer }: BrokenLink): string =>
  `${url} (${reason})${referrer ? `, linked from ${referrer}` : ''}`;

function changeLines({ added, removed, changed, newlyBroken }: Changes): string[] {
  const counts = Object.entries({ added, removed, changed, 'newly broken': newlyBroken }).filter(
    ([, sample]) => sample.count > 0,
  );
  return [
    ...section('Changes', [counts.map(([name, sample]) => `${count(sample.count)} ${name}`).join(', ') || 'none']),
    ...section('  added', examples(added, String)),
    ...section(
      '  removed',
      examples(removed, ({ url, reason }) => `${url} (${reason})`),
    ),
    ...section('  changed', examples(changed, String)),
    ...section('  broken', examples(newlyBroken, brokenLink)),
  ];
}

function fileLines({ files, written, replaced, robotsLines }: Publication): string[] {
  const shown = files.length > 5 ? [...files.slice(0, 4), `… and ${count(files.length - 4)} more`] : files;
  return [
    ...section('Files', [
      ...shown,
      ...(written.length < files.length ? [`${count(written.length)} of ${count(files.length)} rewritten`] : []),
    ]),
    ...section(
      'Kept',
      replaced.map((path) => `${path} (the file that was there before)`),
    ),
    '',
    `For robots.txt:\n${robotsLines.join('\n')}`,
  ];
}

export function summaryText(summary: Summary): string {
  const { site, listed, leftOut, broken, traps, changes, publication, report, failing, orphans } = summary;
  const effort = `${plural(summary.requests, 'request')} in ${summary.seconds.toFixed(1)} s${summary.resumed ? ', resumed' : ''}`;
  const notes = [
    failing > 0 && `${count(failing)} failing but kept for now`,
    orphans > 0 && `${count(orphans)} not linked from the site's pages`,
  ];
  const reasons = Object.entries(leftOut)
    .sort(([, one = 0], [, other = 0]) => other - one)
    .map(([reason, urls = 0]) => `${reason}: ${count(urls)}`);
  return [
    publication
      ? `Published ${plural(listed, 'URL')} for ${site} (${effort})`
      : summary.outcome === 'dry run'
        ? `Dry run: ${plural(listed, 'URL')} would be listed for ${site}, and nothing was published (${effort})`
        : `Held back: nothing was published for ${site} (${effort})`,
    ...section(
      'Of those',
      notes.filter((note) => note !== false),
    ),
    ...section('Left out', reasons.length > 0 ? [reasons.join(', ')] : []),
    ...section(
      'Traps cut',
      traps.map(({ pattern, urls }) => `${pattern} (${plural(urls, 'URL')}; --allow overrules this)`).slice(0, 20),
    ),
    ...section('Broken', examples(broken, brokenLink)),
    ...(changes ? changeLines(changes) : []),
    ...section('Report', report ? [report] : []),
    ...(publication ? fileLines(publication) : []),
  ].join('\n');
}

function show(result: { warnings: string[] }, text: () => string, { json, quiet }: OutputFlags): void {
  for (const warning of result.warnings) complain(`Warning: ${warning}`);
  if (json) printJson(result);
  else if (!quiet) print(text());
}

export function showSummary(summary: Summary, flags: OutputFlags): void {
  show(summary, () => summaryText(summary), flags);
  if (summary.held) complain(`The run for ${summary.site} was held back. ${summary.held}`);
}

export function showWritten(verb: string, written: Written, flags: OutputFlags): void {
  show(
    written,
    () => [`${verb} ${plural(written.listed, 'URL')} for ${written.site}`, ...fileLines(written)].join('\n'),
    flags,
  );
}
