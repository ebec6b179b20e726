import { createHash } from 'node:crypto';
import type { Run } from '../../store/runs.js';
import type { Summary } from '../../summary.js';
import { VERSION } from '../../version.js';
import { plural } from '../../wording.js';
import { depthChart, folderTree, historyChart, OUTCOME_TONES, reasonChart } from './charts.js';
import { listsOf } from './lists.js';
import { html, Markup, type Part } from './markup.js';
import { attention, figures, whatChanged } from './overview.js';
import { SCRIPT } from './script.js';
import { STYLE } from './style.js';
import { urlTable } from './url-table.js';
import type { View } from './view.js';
import { minute, OUTCOMES, readable } from './wording.js';

export interface Failure {
  site: string;
  outcome: 'failed';
  message: string;
}

export interface Story {
  /** How the run ended. */
  ending: Summary | Failure;
  /** This run's crawl. For a failed run, the one that is published, if any is. */
  view: View | undefined;
  published: { listed: number; at: number | undefined } | undefined;
  /** The newest first. */
  history: Run[];
}

// Should escaping ever fail, the browser would still load nothing and run no script but ours.
const POLICY = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${createHash('sha256').update(SCRIPT).digest('base64')}'; base-uri 'none'; form-action 'none'`;

const WITHOUT_SCRIPTS = '.controls{display:none}#rows tr{display:table-row!important}';

function verdict({ ending, view, published }: Story): Part {
  if (ending.outcome === 'published') return null;
  const isFailed = ending.outcome === 'failed';
  const standing = published
    ? `The sitemap of ${plural(published.listed, 'URL')}${published.at ? ` from ${minute(published.at)}` : ''} is still in place.`
    : 'Nothing has been published from this storage yet.';
  return html`<div class="verdict ${OUTCOME_TONES[ending.outcome]}"><h2>${isFailed ? 'This run failed' : 'The guard held this run back'}</h2>
<p>${isFailed ? ending.message : ending.held}</p><p>${standing}${isFailed && view && ' What follows describes the last published crawl.'}</p></div>`;
}

function findings({ ending, history }: Story, view: View): Part {
  const summary = ending.outcome === 'failed' ? undefined : ending;
  const [news, isHeld] = [summary?.changes ?? null, ending.outcome === 'held'];
  const lists = listsOf(view, news, isHeld);
  const places = [
    { id: 'history', name: 'Charts' },
    { id: 'folders', name: 'Folders' },
    ...lists,
    { id: 'urls', name: 'All URLs' },
  ];
  return html`${figures(view, news, isHeld)}
<div class="pair">${summary && whatChanged(view, news, isHeld)}${attention(view, summary?.warnings ?? [], ending.outcome === 'published')}</div>
<nav aria-label="Sections">${places.map(({ id, name }) => html`<a href="#${id}">${name}</a>`)}</nav>
${historyChart(history)}<div class="pair">${reasonChart(view)}${depthChart(view)}</div>
${folderTree(view)}${lists.map(({ markup }) => markup)}${urlTable(view)}`;
}

export function reportPage(story: Story): string {
  const { ending, view, history } = story;
  const summary = ending.outcome === 'failed' ? undefined : ending;
  const name = readable(ending.site.replace(/^https?:\/\/|\/$/g, ''));
  const outcome = OUTCOMES[ending.outcome];
  const effort =
    summary &&
    ` · ${plural(summary.requests, 'request')} in ${summary.seconds.toFixed(1)} s${summary.resumed ? ', resumed' : ''}`;
  const robotsLines = summary?.publication?.robotsLines.map((line) => html` <code class="command">${line}</code>`);
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="robots" content="noindex, nofollow">
<meta name="referrer" content="no-referrer"><meta http-equiv="x-dns-prefetch-control" content="off">
<title>${name}: ${outcome} · crawlmap</title><style>${new Markup(STYLE)}</style>
<noscript><style>${new Markup(WITHOUT_SCRIPTS)}</style></noscript></head>
<body><header><p class="brand">crawlmap report</p>
<div class="heading"><h1>${name}</h1><span class="outcome ${OUTCOME_TONES[ending.outcome]}">${outcome}</span></div>
<p class="lead">${minute(Date.now())}${effort}</p></header>
<main>${verdict(story)}${view ? findings(story, view) : historyChart(history)}</main>
<footer>${robotsLines && html`<p>For robots.txt:${robotsLines}</p>`}<p>Written by crawlmap ${VERSION}. The next crawl replaces this file.</p></footer>
${view && html`<script type="module">${new Markup(SCRIPT)}</script>`}</body></html>\n`.source;
}
