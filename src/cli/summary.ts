import {
  phraseOf,
  readable,
  shellWord,
  sizeOfKind,
  sortReasons,
  uncheckedText,
  withRest,
} from '../output/report/wording.js';
import type { BrokenLink, Changes, Publication, Summary, UrlKind, Written } from '../summary.js';
import { count, plural } from '../wording.js';
import { columns } from './columns.js';
import type { OutputFlags } from './options.js';
import { byReason, examples, kindLine, section } from './sections.js';
import { complain, print, printJson } from './terminal.js';

const KINDS_NAMED = 5;

/** A dry run is read for its changes, so it names more of them. */
const CHANGES_NAMED = { usual: 3, dryRun: 20 };

const brokenLink = ({ url, reason, referrer }: BrokenLink): string =>
  `${url} (${reason === 'redirect' ? 'redirect loop' : reason})${referrer ? `, linked from ${referrer}` : ''}`;

/** The kinds that have gained or lost most, where there are too many URLs to name. */
function kindsWith(kinds: UrlKind[], name: 'added' | 'lost', total: number, most: number): string[] {
  const some = total > most ? kinds.filter((kind) => kind[name] > 1) : [];
  return some
    .sort((one, other) => other[name] - one[name])
    .slice(0, KINDS_NAMED)
    .map(
      (kind) =>
        `${count(kind[name])} of the kind ${readable(kind.name)}${name === 'lost' ? ` (${byReason(kind.lostFor)})` : ''}`,
    );
}

function changeLines({ added, removed, moved, changed, newlyBroken }: Changes, { kinds, outcome }: Summary): string[] {
  const most = outcome === 'dry run' ? CHANGES_NAMED.dryRun : CHANGES_NAMED.usual;
  const hasMoved = new Set(moved.first.map(({ url }) => url));
  const lost = { count: removed.count - moved.count, first: removed.first.filter(({ url }) => !hasMoved.has(url)) };
  const counts = Object.entries({ added, lost, moved, changed, 'newly broken': newlyBroken }).filter(
    ([, sample]) => sample.count > 0,
  );
  return [
    ...section('Changes', [counts.map(([name, sample]) => `${count(sample.count)} ${name}`).join(', ') || 'none']),
    ...section('  added', [...kindsWith(kinds.first, 'added', added.count, most), ...examples(added, String, most)]),
    ...section('  lost', [
      ...kindsWith(kinds.first, 'lost', lost.count, most),
      ...examples(lost, ({ url, reason }) => `${url} (${reason})`, most),
    ]),
    ...section(
      '  moved',
      examples(moved, ({ url, to }) => `${url} → ${to}`),
    ),
    ...section('  changed', examples(changed, String)),
    ...section('  broken', examples(newlyBroken, brokenLink)),
  ];
}

function kindLines({ kinds }: Summary): string[] {
  const largest = kinds.first.filter((kind) => sizeOfKind(kind) > 1).slice(0, KINDS_NAMED);
  const more = kinds.count - largest.length;
  return largest.length === 0
    ? []
    : [
        ...largest.map(kindLine),
        ...(more > 0 ? [`… and ${count(more)} more; crawlmap kinds shows them, with their patterns`] : []),
      ];
}

function leftOutLines({ leftOut }: Summary): string[] {
  const { pages, besides } = sortReasons(leftOut);
  const rows = pages.map(([reason, urls]) => [count(urls), phraseOf(reason)]);
  return [...columns(rows, [0]), ...(besides ? [`${pages.length > 0 ? 'besides' : 'only'} ${besides}`] : [])];
}

function patternLines(patterns: Summary['traps']): string[] {
  const more = patterns.length - KINDS_NAMED;
  return [
    ...patterns.slice(0, KINDS_NAMED).map(({ pattern, urls }) => `${readable(pattern)} (${plural(urls, 'URL')})`),
    ...(more > 0 ? ['… and more, which the report names'] : []),
  ];
}

function brokenLines({ broken, unchecked }: Summary): string[] {
  const lines = examples(broken, brokenLink);
  if (unchecked === 0) return lines;
  return [...lines, `${broken.count > 0 ? 'there may be more:' : 'none found, but'} ${uncheckedText(unchecked)}`];
}

function reviewLines({ doubts, site, outcome }: Summary): string[] {
  const command = `crawlmap review ${shellWord(site)}${outcome === 'published' ? '' : ' --latest'}`;
  return doubts > 0
    ? [`${plural(doubts, 'doubtful case')}, where a real page may be left out: see the report, or ${command}`]
    : [];
}

function fileLines({ files, written, replaced }: Publication, robotsMissing: string[]): string[] {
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
    ...(robotsMissing.length > 0 ? ['', 'For robots.txt:', ...robotsMissing] : []),
  ];
}

export function summaryText(summary: Summary): string {
  const { site, listed, traps, unread, changes, publication, report, failing, orphans } = summary;
  const effort = `${plural(summary.requests, 'request')} in ${summary.seconds.toFixed(1)} s${summary.resumed ? ', resumed' : ''}`;
  const notes = [
    failing > 0 && `${count(failing)} failing but kept for now`,
    orphans > 0 && `${count(orphans)} not linked from the site's pages`,
  ];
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
    ...section(
      'Sections',
      columns(
        withRest(summary.sections, listed).map((one) => [count(one.listed), one.name]),
        [0],
      ),
    ),
    ...section('Left out', leftOutLines(summary)),
    ...section('Kinds', kindLines(summary)),
    ...section('Traps', patternLines(traps)),
    ...section('Not read', patternLines(unread)),
    ...section('Broken', brokenLines(summary)),
    ...section('Review', reviewLines(summary)),
    ...(changes ? changeLines(changes, summary) : []),
    ...section(
      summary.failedOn.length > 0 ? '--fail-on' : 'Guard',
      summary.outcome === 'dry run' && summary.held ? [`It would hold this run back. ${summary.held}`] : [],
    ),
    ...section('Report', report ? [report] : []),
    ...(publication ? fileLines(publication, summary.robotsMissing) : []),
  ].join('\n');
}

interface Warned {
  warnings: string[];
  repeatedWarnings?: string[];
}

/** Under `--quiet` only the new ones, so that cron does not send the same mail every night. */
export const warningsToShow = ({ warnings, repeatedWarnings = [] }: Warned, { quiet }: OutputFlags): string[] =>
  warnings.filter((warning) => !quiet || !repeatedWarnings.includes(warning));

/** What the guard said, unless a dry run's summary has shown it. */
export function objectionText({ outcome, held }: Summary, site: string, { json, quiet }: OutputFlags): string | null {
  if (!held || (outcome === 'dry run' && !json && !quiet)) return null;
  return `The run for ${site} ${outcome === 'held' ? 'was' : 'would be'} held back. ${held}`;
}

function show(result: Warned, text: () => string, { json, quiet }: OutputFlags): void {
  for (const warning of warningsToShow(result, { quiet })) complain(`Warning: ${warning}`);
  if (json) printJson(result);
  else if (!quiet) print(text());
}

export function showSummary(summary: Summary, flags: OutputFlags): void {
  show(summary, () => summaryText(summary), flags);
  const objection = objectionText(summary, summary.site, flags);
  if (objection) complain(objection);
}

export function showWritten(verb: string, written: Written, flags: OutputFlags): void {
  show(
    written,
    () =>
      [
        `${verb} ${plural(written.listed, 'URL')} for ${written.site}`,
        ...fileLines(written, written.robotsMissing),
      ].join('\n'),
    flags,
  );
}
