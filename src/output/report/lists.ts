import { FAILED_RUNS_TO_LEAVE } from '../../rules/page-state.js';
import type { Fate } from '../../store/fates.js';
import { count, plural } from '../../wording.js';
import { type Broken, MOST } from './broken.js';
import { html, type Markup, type Part } from './markup.js';
import { aside, badge, card, clip, link, rest, table, type View } from './view.js';
import { uncheckedText } from './wording.js';

export interface Section {
  id: string;
  name: string;
  markup: Markup;
}

/** Nothing, if there is nothing to show. */
export function section(id: string, name: string, total: number, lead: Part, body: Part): Section[] {
  const title = html`${name} <span class="total">${count(total)}</span>`;
  return total === 0 ? [] : [{ id, name, markup: card(id, title, lead, body) }];
}

const titleOf = ({ title }: Fate): Part => title && aside(html`<bdi>${clip(title)}</bdi>`);

/** The others are in the table of URLs. */
const BROKEN_SHOWN = 500;

function linkedFrom({ site }: View, { fate, carriers }: Broken): Part {
  const shown = carriers.first.slice(0, MOST.carriers);
  return [
    shown.map(
      ([key, through]) =>
        html`<div>${link(site, key)}${through && html` <span class="such">through ${link(site, through)}</span>`}</div>`,
    ),
    carriers.count === 0 && 'no page',
    carriers.count > shown.length &&
      html`<details class="more" data-carriers="${fate.key}" data-skip="${shown.length}"><summary>and ${count(carriers.count - shown.length)} more</summary></details>`,
  ];
}

function broken(view: View): Section[] {
  const { site, tally, waiting } = view;
  const rows = view.broken
    .slice(0, BROKEN_SHOWN)
    .map((one) => [
      link(site, one.fate.key),
      one.fate.reason === 'redirect' ? html`<span class="badge bad">redirect loop</span>` : badge(one.fate.reason),
      linkedFrom(view, one),
    ]);
  const unchecked = uncheckedText(tally.unchecked + waiting);
  const lead = `Mend or remove the link on the pages that carry it.${unchecked && ` There may be more: ${unchecked}.`}`;
  return section('broken', 'Broken links', tally.broken.count, lead, [
    table(['URL', 'Answer', 'Linked from'], rows),
    rest(view, rows.length, tally.broken.count, 'broken', '--only', 'broken'),
  ]);
}

function failing(view: View): Section[] {
  const rows = view.failing.map((one) => [
    [link(view.site, one.fate.key), titleOf(one.fate)],
    [html`<span class="badge bad">${one.fate.status ?? 'none'}</span>`, aside(clip(one.fate.detail ?? ''))],
    linkedFrom(view, one),
  ]);
  const lead = `They stay listed until they have failed ${FAILED_RUNS_TO_LEAVE} runs in a row.`;
  return section('failing', 'Failing pages', view.tally.failing, lead, [
    table(['URL', 'Answer', 'Linked from'], rows),
    rest(view, rows.length, view.tally.failing, 'failing', '--only', 'failing'),
  ]);
}

function redirects(view: View): Section[] {
  const { site, redirects: all } = view;
  const rows = all.first.map((way) => {
    const [start, end] = [way[0] as Fate, way.at(-1) as Fate];
    const isLoop = way.some(({ id }) => id === end.targetId) && end.reason === 'redirect';
    const steps = way.map(
      ({ target, status, reason }, i) =>
        reason === 'redirect' &&
        target !== null &&
        html`<div><span class="hop">${status === 200 ? 'refresh' : status} →</span> ${link(site, target, way[i + 1]?.reason)}</div>`,
    );
    return [
      [link(site, start.key), start.referrer && aside(html`linked from ${link(site, start.referrer)}`)],
      isLoop ? html`<span class="badge bad">loop</span>` : badge(end.reason),
      steps,
    ];
  });
  const lead = 'Chains come first, and count once. A link to the last address spares visitors the detour.';
  return section('redirects', 'Redirects', all.count, lead, [
    table(['URL', 'Ends as', 'Way'], rows),
    rest(view, rows.length, all.count, 'redirect', '--reason', 'redirect'),
  ]);
}

function orphans(view: View): Section[] {
  const rows = view.orphans.map((fate) => [
    [link(view.site, fate.key), titleOf(fate)],
    badge(null),
    fate.referrer ? link(view.site, fate.referrer) : 'an earlier run, or --seed',
  ]);
  return section(
    'orphans',
    'Orphans',
    view.tally.orphans,
    'Listed, but no links on the pages that were read lead to them from the homepage.',
    [
      table(['URL', 'Fate', 'Last found through'], rows),
      rest(view, rows.length, view.tally.orphans, 'orphans', '--only', 'orphans'),
    ],
  );
}

function duplicates(view: View): Section[] {
  const { site, twins } = view;
  const rows = twins.first.map(({ key, reason, target, detail }) => [
    link(site, key),
    badge(reason),
    [target && link(site, target), detail && aside(detail)],
  ]);
  return section('duplicates', 'Duplicates', twins.count, 'Each page is listed under one of its addresses.', [
    table(['URL', 'Reason', 'Stands for'], rows),
    rest(view, rows.length, twins.count, 'duplicate,canonical', '--reason', 'duplicate,canonical'),
  ]);
}

function traps({ site, tally, trapExamples }: View): Section[] {
  const rows = tally.traps.map(({ pattern, urls }) => {
    const example = trapExamples.get(pattern);
    return [html`<code>${clip(pattern)}</code>`, plural(urls, 'URL'), example && link(site, example)];
  });
  const lead = html`Kinds of URL that have no end, such as a calendar, and have stopped bringing pages. If one is real and has an end, give its pattern to <code>--allow</code>.`;
  return section('traps', 'Traps', rows.length, lead, table(['Pattern', 'Not requested', 'Example'], rows));
}

/** The sections that name URLs, the most urgent first. */
export const listsOf = (view: View): Section[] =>
  [broken, failing, redirects, orphans, duplicates, traps].flatMap((list) => list(view));
