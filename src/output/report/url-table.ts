import type { Reason } from '../../model.js';
import { count } from '../../wording.js';
import { html, type Markup, type Part } from './markup.js';
import { badge, card, clip, commandLine, link, table, toneOf, type View } from './view.js';
import { meaningOf, readable, sizeOfKind, sortReasons } from './wording.js';

/** A browser that runs no scripts gets these many rows, as plain markup. */
const ROWS_WITHOUT_SCRIPTS = 1_000;

const option = (value: string | number, name: string, total: number, data?: Part): Part =>
  (total > 0 || value === '' || value === 'listed') &&
  html`<option value="${value}" data-total="${total}"${data}>${name} (${count(total)})</option>`;

function optionGroup(label: string, options: Part[]): Part {
  return options.some(Boolean) && html`<optgroup label="${label}">${options}</optgroup>`;
}

function filters({ tally, seen, waiting, twins }: View): Part {
  const { changes: news, listed } = tally;
  const reasons = (Object.entries(tally.leftOut) as [Reason, number][]).sort(([one], [other]) =>
    one < other ? -1 : 1,
  );
  const marked = (totals: Record<string, number>): Part[] =>
    Object.entries(totals).map(([name, total]) => option(name, name.replace('-', ' '), total));
  return [
    option('', 'all', seen),
    option('listed', 'listed', listed, html` data-tone="good"`),
    option(
      'left-out',
      'pages left out',
      sortReasons(tally.leftOut).pages.reduce((sum, [, urls]) => sum + urls, 0),
    ),
    option('waiting', 'waiting', waiting),
    news &&
      optionGroup(
        'Changes',
        marked({
          added: news.added.count,
          lost: news.removed.count - news.moved.count,
          moved: news.moved.count,
          changed: news.changed.count,
          'newly-broken': news.newlyBroken.count,
        }),
      ),
    optionGroup('Trouble', marked({ broken: tally.broken.count, failing: tally.failing, orphans: tally.orphans })),
    optionGroup('Left out as', [
      ...reasons.map(([reason, total]) =>
        option(reason, reason, total, html` data-tone="${toneOf(reason)}" data-meaning="${meaningOf(reason)}"`),
      ),
      option('duplicate,canonical', 'duplicate or canonical', twins.count),
    ]),
  ];
}

function withoutScripts({ site, rows, fates }: View): Markup {
  const some = rows.slice(0, ROWS_WITHOUT_SCRIPTS).flatMap((id) => fates.get(id) ?? []);
  const cells = some.map(({ key, reason, title }) => [
    link(site, key, reason),
    badge(reason),
    title && html`<bdi>${clip(title)}</bdi>`,
  ]);
  return html`<noscript>${table(['URL', 'Fate', 'Title'], cells, 'list', cells.length)}${
    rows.length > some.length &&
    html`<p class="note">These are the first ${count(some.length)}. Scripts show and search the others.</p>`
  }</noscript>`;
}

/** The frame of the table of URLs, which the script fills. */
export function urlTable(view: View): Markup {
  const { site, rows, seen, kinds } = view;
  const lead =
    rows.length < seen &&
    html`The table holds ${count(rows.length)} of the ${count(seen)} URLs: the first of each fate, and the changes and troubles. For all: ${commandLine(view, 'export', site.publicBase)}`;
  const others = kinds.kinds.reduce((left, kind) => left - sizeOfKind(kind), seen);
  return card(
    'urls',
    html`URLs <span class="total">${count(seen)}</span>`,
    lead,
    html`<div class="scripted"><div class="controls" role="search"><label class="wide">Search<input id="search" type="search" placeholder="Address or title" autocomplete="off" autocapitalize="off" spellcheck="false"></label>
<label>Show<select id="fate" autocomplete="off">${filters(view)}</select></label>
<label>Kind<select id="kind" autocomplete="off">${option('', 'all', seen)}${kinds.kinds.map((kind, rank) => option(rank, clip(readable(kind.name)), sizeOfKind(kind)))}${option(-1, 'smaller kinds and other hosts', others)}</select></label></div>
<p class="note"><span id="found" role="status">Loading…</span> <button id="widen" type="button" hidden></button> <button id="save" type="button" hidden>Save as a list</button></p>
<div id="unseen" class="verdict plain" hidden></div>
<table class="all"><thead><tr>${['URL', 'Fate', 'Depth', 'lastmod', 'Referrer'].map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
<tbody id="rows"></tbody></table>
<button id="more" type="button" hidden>Show more</button></div>${withoutScripts(view)}
<p class="note">For the whole story of one URL: ${commandLine(view, 'why', 'URL')}</p>`,
  );
}
