import type { Run } from '../../store/runs.js';
import { VERSION } from '../../version.js';
import { plural } from '../../wording.js';
import { changesSection } from './changes.js';
import { depthChart, folderTree, historyChart, reasonChart, sectionChart } from './charts.js';
import { dataBlocks } from './data.js';
import { head, scriptElement } from './frame.js';
import { kindsCard } from './kinds.js';
import { listsOf } from './lists.js';
import { html, Markup, type Part } from './markup.js';
import { attention, figures, whatChanged } from './overview.js';
import { reviewSection } from './review.js';
import { dueBy } from './rhythm.js';
import { SCRIPT } from './script/index.js';
import { type Ending, type InPlace, isSummary, stateOf } from './state.js';
import { urlTable } from './url-table.js';
import type { View } from './view.js';
import { minute, readable } from './wording.js';

export interface SiteState {
  /** How the last run ended. */
  ending: Ending;
  published: InPlace | undefined;
  /** The newest first. */
  history: Run[];
  /** Why the site needs a look, however the run ended. */
  alarms: string[];
  /** Which crawl the rest of the page describes, if it is not this ending's own. */
  shows?: string | undefined;
}

/** What comes before this tells the state, and can be replaced alone. A site's text cannot hold it, since `<` is escaped. */
export const END_OF_TOP = '<!--crawl-->';

/** What stands between two of these tells the changes of a run, and goes when the top tells of another. */
export const AROUND_NEWS = '<!--news-->';

export function reportTop({ ending, published, history, alarms, shows }: SiteState): string {
  const name = readable(ending.site.replace(/^https?:\/\/|\/$/g, ''));
  const state = stateOf(ending, published);
  const { heading, lines } = state;
  const [label, tone] = alarms.length > 0 ? [`${state.label}, needs a look`, 'bad'] : [state.label, state.tone];
  const effort =
    isSummary(ending) &&
    ` · ${plural(ending.requests, 'request')} in ${ending.seconds.toFixed(1)} s${ending.resumed ? ', resumed' : ''}`;
  const [now, due] = [Date.now(), dueBy(history)];
  const paragraphs = [...lines, shows && `What follows describes ${shows}.`].map(
    (line) => line && html`<p>${line}</p>`,
  );
  return html`${head(`${name}: ${label}`, SCRIPT)}
<body><header><p class="brand">crawlmap report</p>
<div class="heading"><h1>${name}</h1><span class="outcome ${tone}">${label}</span></div>
<p class="lead"><time data-at="${now}">${minute(now)}</time>${effort}</p></header>
<main>${
    due !== undefined &&
    html`<div class="verdict warn" data-due="${due}" hidden><h2>This report is out of date</h2><p>Going by the earlier runs, another was due by ${minute(due)}. See <code>crawlmap status</code>.</p></div>`
  }${
    alarms.length > 0 &&
    html`<div class="verdict bad" id="alarms"><h2>Search engines may be missing this site</h2>${alarms.map((alarm) => html`<p>${alarm}</p>`)}</div>`
  }${heading && html`<div class="verdict ${state.tone}"><h2>${heading}</h2>\n${paragraphs}</div>`}`.source;
}

function findings({ ending, history, alarms }: SiteState, view: View): Part {
  const summary = isSummary(ending) ? ending : undefined;
  const news = view.tally.changes;
  const sections = view.sections.length > 0 ? [{ id: 'sections', name: 'Sections', markup: sectionChart(view) }] : [];
  const lists = [
    ...reviewSection(view),
    ...(news ? changesSection(view, news, view.isPublished) : []),
    ...listsOf(view),
    ...sections,
  ];
  const warnings = summary?.warnings.filter((warning) => !alarms.includes(warning)) ?? [];
  const edge = new Markup(AROUND_NEWS);
  const places = [
    { id: 'kinds', name: 'Kinds' },
    ...lists,
    { id: 'history', name: 'Charts' },
    { id: 'folders', name: 'Folders' },
    { id: 'urls', name: 'All URLs' },
  ];
  return html`${figures(view, news, !view.isPublished)}
<div class="pair">${edge}${summary && whatChanged(view, news, !view.isPublished)}${edge}${attention(view, warnings, ending.outcome === 'published' && alarms.length === 0)}</div>
<nav aria-label="Contents">${places.map(({ id, name }) => html`<a href="#${id}">${name}</a>`)}</nav>
${kindsCard(view)}${lists.map(({ markup }) => markup)}
${historyChart(history)}<div class="pair">${reasonChart(view)}${depthChart(view)}</div>
${folderTree(view)}${urlTable(view)}`;
}

/** The report, a piece at a time. */
export async function* reportPage(siteState: SiteState, view: View | undefined): AsyncGenerator<string> {
  const { ending, history } = siteState;
  const robotsLines = (isSummary(ending) ? ending.robotsMissing : []).map(
    (line) => html` <code class="command">${line}</code>`,
  );
  yield reportTop(siteState) + END_OF_TOP;
  yield html`${view ? findings(siteState, view) : historyChart(history)}</main>
<footer>${robotsLines.length > 0 && html`<p>For robots.txt:${robotsLines}</p>`}<p>Written by crawlmap ${VERSION}. The next run replaces this file.</p></footer>\n`
    .source;
  if (view) yield* dataBlocks(view);
  yield html`${scriptElement(SCRIPT)}</body></html>\n`.source;
}
