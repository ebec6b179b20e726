import type { Facts, Reason, Site } from '../../model.js';
import { inScope, publicUrl } from '../../rules/scope.js';
import type { Verdict } from '../../store/outline.js';
import type { Section } from '../../summary.js';
import { count } from '../../wording.js';
import type { Findings } from './gather.js';
import { html, type Markup, type Part } from './markup.js';
import { isNamed, type NamedReason, readable, shellWord } from './wording.js';

/** The small pieces that the report's sections are made of. */

/** One crawl, as the sections get it. */
export interface View extends Findings {
  /** The flags with which `why` and `export` read this crawl. */
  flags: string[];
  isPublished: boolean;
  facts: Facts;
  sections: Section[];
}

export type Tone = 'good' | 'bad' | 'warn' | 'plain';

const TONES: Partial<Record<NamedReason, Tone>> = {
  'soft 404': 'bad',
  'empty page': 'bad',
  'error page': 'bad',
  'network error': 'bad',
  timeout: 'bad',
  trap: 'warn',
  'not reached': 'warn',
  'not read': 'warn',
  'too large': 'warn',
  'too long': 'warn',
  'too short': 'warn',
};

export function toneOf(reason: Verdict | null): Tone {
  if (reason === null || reason === 'listed') return 'good';
  if (reason === 'waiting') return 'plain';
  return isNamed(reason) ? (TONES[reason] ?? 'plain') : 'bad';
}

export const badge = (reason: Verdict | null): Markup =>
  html`<span class="badge ${toneOf(reason)}">${reason ?? 'listed'}</span>`;

export const LONGEST_TEXT = 200;

export const clip = (text: string): string => (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text);

/** A whole address, shortened to its path if it is the site's. One that acts when it is opened is no link. */
export function address({ publicBase }: Site, url: string, reason?: Reason | null): Markup {
  const text = clip(readable(url.startsWith(publicBase) ? url.slice(publicBase.indexOf('/', 8)) : url));
  const isLink = reason !== 'action' && reason !== 'too long' && /^https?:\/\//.test(url);
  return isLink ? html`<a class="url" href="${url}">${text}</a>` : html`<span class="url">${text}</span>`;
}

export const link = (site: Site, key: string, reason?: Reason | null): Markup =>
  address(site, publicUrl(site, key), reason);

/** A key's path as it is listed, which under --public-url may be in another folder. */
export function listedPath(site: Site, key: string): string {
  const url = publicUrl(site, key);
  return inScope(site, key) ? url.slice(url.indexOf('/', 8)) : url;
}

export const commandLine = ({ flags }: View, ...words: string[]): Markup =>
  html`<code class="command">${['crawlmap', ...words, ...flags].map(shellWord).join(' ')}</code>`;

/** A link to the table of URLs, with a filter and perhaps a kind chosen. */
export const showing = (text: Part, show: string, kind?: number): Markup =>
  html`<a href="#urls" data-show="${show}"${kind !== undefined && html` data-kind="${kind}"`}>${text}</a>`;

/** Says that a list is cut short, and where all of it is. `show` is a filter of the table of URLs, and `filter` one of `export`. */
export function rest(view: View, shown: number, total: number, show: string, ...filter: string[]): Part {
  const command = commandLine(view, 'export', view.site.publicBase, ...filter);
  return (
    total > shown &&
    html`<p class="note">These are ${count(shown)} of ${count(total)}. ${showing('Show them all', show)}, or as CSV: ${command}</p>`
  );
}

export const aside = (text: Part): Markup => html`<span class="aside">${text}</span>`;

export const percent = (part: number, whole: number): string => `${(whole > 0 ? (part * 100) / whole : 0).toFixed(2)}%`;

export const card = (id: string, title: Part, lead: Part, body: Part): Markup =>
  html`<section class="card" id="${id}" aria-labelledby="${id}-title"><h2 id="${id}-title">${title}</h2>
${lead && html`<p class="lead">${lead}</p>`}${body}</section>\n`;

const ROWS_OPEN = 8;

/** A table whose later rows are folded away. On a narrow screen each cell carries its heading. */
export function table(headings: string[], rows: Part[][], name = 'list', rowsOpen = ROWS_OPEN): Markup {
  const whole = (some: Part[][], style: string): Markup =>
    html`<table class="${style}"><thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
<tbody>${some.map((cells) => html`<tr>${cells.map((cell, i) => html`<td data-label="${headings[i]}">${cell}</td>`)}</tr>\n`)}</tbody></table>`;
  const open = rows.length > rowsOpen + 2 ? rowsOpen : rows.length;
  const later = rows.slice(open);
  return html`${whole(rows.slice(0, open), name)}${
    later.length > 0 &&
    html`<details class="more"><summary>${count(later.length)} more</summary>${whole(later, `${name} later`)}</details>`
  }`;
}
