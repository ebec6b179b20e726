import type { Run, RunOutcome } from '../../store/runs.js';
import { count, plural } from '../../wording.js';
import { type Counts, type Folder, sizeOf } from './folders.js';
import { DEEPEST } from './gather.js';
import { html, type Markup, type Part } from './markup.js';
import { card, clip, listedPath, percent, type Tone, table, toneOf, type View } from './view.js';
import { day, meaningOf, minute, OUTCOMES, outcomeOf, phraseOf, readable, sortReasons, withRest } from './wording.js';

/** Charts are plain elements, so they follow the page's width and colours and their numbers can be read out. */

const MOST_RUNS = 60;
/** More numbers than these do not fit side by side on a phone. */
const MOST_LABELLED = 4;

export const OUTCOME_TONES: Record<RunOutcome, Tone> = {
  'dry run': 'plain',
  published: 'good',
  held: 'warn',
  failed: 'bad',
  interrupted: 'plain',
  running: 'plain',
};

/** A round number to end the scale on, whose half is whole too. */
function ceiling(highest: number): number {
  const step = 2 * 10 ** Math.max(0, String(highest).length - 2);
  return Math.max(2, Math.ceil(highest / step) * step);
}

/** `runs` has the newest first. */
export function historyChart(runs: Run[]): Markup {
  const recent = runs.slice(0, MOST_RUNS);
  const shown = recent.toReversed();
  const top = ceiling(Math.max(...shown.map(({ listed }) => listed ?? 0)));
  const said = (run: Run): string => (run.kind === 'crawl' ? '' : `${run.kind}: `) + OUTCOMES[outcomeOf(run)];
  const columns = shown.map((run) => {
    const label = `${minute(run.activeAt)}, ${said(run)}${run.listed === null ? '' : `, ${plural(run.listed, 'URL')}`}`;
    return html`<span title="${label}"><i class="${OUTCOME_TONES[outcomeOf(run)]}" style="height:${percent(run.listed ?? 0, top)}">${
      shown.length <= MOST_LABELLED && run.listed !== null && html`<b>${count(run.listed)}</b>`
    }</i></span>`;
  });
  const legend = [...new Set(shown.map(outcomeOf))].map(
    (outcome) => html`<span class="key"><i class="${OUTCOME_TONES[outcome]}"></i>${OUTCOMES[outcome]}</span>`,
  );
  const days = [...new Set([shown[0], shown.at(-1)].flatMap((run) => (run ? day(run.activeAt) : [])))];
  const rows = recent.map((run) => [minute(run.activeAt), said(run), run.listed !== null && count(run.listed)]);
  return card(
    'history',
    'URLs listed, run by run',
    legend,
    html`<div class="plot" role="img" aria-label="URLs listed in the last ${plural(shown.length, 'run')}. The table below has the numbers.">
<div class="scale">${[top, top / 2, 0].map((mark) => html`<span>${count(mark)}</span>`)}</div>
<div class="columns">${columns}</div><div class="days">${days.map((text) => html`<span>${text}</span>`)}</div></div>
<details class="more"><summary>As a table</summary>${table(['Ended', 'Outcome', 'URLs'], rows)}</details>`,
  );
}

function bars(rows: { label: Part; value: number; tone: Tone }[]): Markup {
  const most = Math.max(...rows.map(({ value }) => value));
  return html`<ul class="bars">${rows.map(
    ({ label, value, tone }) =>
      html`<li><span>${label}</span><span class="track">${value > 0 && html`<i class="${tone}" style="width:${percent(value, most)}"></i>`}</span><b>${count(value)}</b></li>`,
  )}</ul>`;
}

export function reasonChart({ tally }: View): Markup {
  const { pages, besides } = sortReasons(tally.leftOut);
  const rows = pages.map(([reason, value]) => ({
    label: html`<a href="#urls" data-show="${reason}" title="${meaningOf(reason)}">${phraseOf(reason)}</a>`,
    value,
    tone: toneOf(reason),
  }));
  const lead = rows.length > 0 ? 'Choose a reason to see its URLs.' : 'Every page that was seen is listed.';
  return card('reasons', 'Why URLs are left out', lead, [
    rows.length > 0 && bars(rows),
    besides && html`<p class="note">Besides these: ${besides}.</p>`,
  ]);
}

export function sectionChart({ sections, tally }: View): Markup {
  const rows = withRest(sections, tally.listed).map(({ name, patterns, listed }) => ({
    label: [name, patterns.map((pattern) => html` <code>${clip(pattern)}</code>`)],
    value: listed,
    tone: 'good' as Tone,
  }));
  return card('sections', 'Sections', 'Listed URLs. Each section has sitemap files of its own.', bars(rows));
}

export function depthChart({ depths, tally }: View): Markup {
  const name = (depth: number): string =>
    depth === 0 ? 'homepage' : depth === DEEPEST ? `${DEEPEST} or more` : plural(depth, 'click');
  const rows = depths.map((value, depth) => ({ label: name(depth), value, tone: 'good' as Tone }));
  if (tally.orphans > 0) rows.push({ label: 'orphans', value: tally.orphans, tone: 'warn' });
  const lead = rows.length > 0 ? 'Listed pages, by the fewest clicks from the homepage.' : 'No page is listed.';
  return card('depth', 'Click depth', lead, rows.length > 0 && bars(rows));
}

export function folderTree({ folders: root, site }: View): Markup {
  const line = (name: Part, counts: Counts): Markup =>
    html`<span class="name">${name}</span><span class="track"><i class="good" style="width:${percent(counts.listed, sizeOf(root))}"></i><i class="plain" style="width:${percent(counts.leftOut, sizeOf(root))}"></i></span><b>${count(counts.listed)}</b><span class="out">${count(counts.leftOut)}</span>`;

  function branch(folder: Folder, level: number, parent: string): Markup {
    const { path, children, others } = folder;
    const own = line(clip(readable(level === 0 ? listedPath(site, path) : path.slice(parent.length))), folder);
    if (children.length === 0) return html`<div class="folder" style="--level:${level}">${own}</div>\n`;
    const more =
      others.folders > 0 &&
      html`<div class="folder" style="--level:${level + 1}">${line(html`<em>${plural(others.folders, 'smaller folder')}</em>`, others)}</div>`;
    return html`<details${level === 0 && html` open`}><summary class="folder" style="--level:${level}">${own}</summary>
${children.map((child) => branch(child, level + 1, path))}${more}</details>`;
  }
  return card(
    'folders',
    'Folders',
    'Each count includes the folders within.',
    html`<div class="tree"><div class="folder head"><span></span><span class="track"></span><span>Listed</span><span>Left out</span></div>${branch(root, 0, '')}</div>`,
  );
}
