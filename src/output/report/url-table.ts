import type { Reason } from '../../model.js';
import type { Fate } from '../../store/fates.js';
import { count } from '../../wording.js';
import { html, type Markup } from './markup.js';
import { badge, card, clip, commandLine, link, listedPath, type View } from './view.js';
import { day, meaningOf, readable } from './wording.js';

/** The rest are hidden until they are asked for, so the browser lays out only these. */
export const ROWS_AT_ONCE = 25;

function row({ site }: View, fate: Fate, index: number): Markup {
  const { key, reason, title, target, detail, depth, lastmod, referrer } = fate;
  const evidence = target === null ? detail : `→ ${readable(listedPath(site, target))}`;
  return html`<tr data-fate="${reason ?? 'listed'}"${index >= ROWS_AT_ONCE && html` hidden`}><td>${link(site, key, reason)}${
    title && html`<span class="aside"><bdi>${clip(title)}</bdi></span>`
  }<td>${badge(reason)}${evidence && html`<span class="aside">${clip(evidence)}</span>`}<td>${depth}<td>${
    reason === null && lastmod !== null && day(lastmod)
  }<td>${referrer && link(site, referrer)}</tr>\n`;
}

/** The table of URLs. Without scripts it shows all of its rows, and the browser's own search finds them. */
export function urlTable(view: View): Markup {
  const { site, rows, seen, tally } = view;
  const option = (value: string, name: string, total: number, meaning = ''): Markup =>
    html`<option value="${value}" data-total="${total}" data-meaning="${meaning}">${name} (${count(total)})</option>`;
  const reasons = (Object.entries(tally.leftOut) as [Reason, number][]).sort(([one], [other]) =>
    one < other ? -1 : 1,
  );
  const lead =
    rows.length < seen &&
    html`The table holds ${count(rows.length)} of the ${count(seen)} URLs: the first of each fate. For all: ${commandLine(view, 'export', site.publicBase)}`;
  return card(
    'urls',
    html`URLs <span class="total">${count(seen)}</span>`,
    lead,
    html`<div class="controls" role="search"><label class="wide">Search<input id="search" type="search" placeholder="Address or title" autocomplete="off" spellcheck="false"></label>
<label>Show<select id="fate" autocomplete="off">${option('', 'all', seen)}${option('listed', 'listed', tally.listed)}${option('left-out', 'left out', seen - tally.listed)}
${reasons.map(([reason, total]) => option(reason, reason, total, meaningOf(reason)))}</select></label></div>
<p class="note" id="found" role="status"></p>
<table class="all"><thead><tr>${['URL', 'Fate', 'Depth', 'lastmod', 'Referrer'].map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
<tbody id="rows">${rows.map((fate, index) => row(view, fate, index))}</tbody></table>
<button id="more" type="button" hidden>Show more</button>
<p class="note">For the whole story of one URL: ${commandLine(view, 'why', 'URL')}</p>`,
  );
}
