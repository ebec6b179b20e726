import type { Reason } from '../../model.js';
import { FAILED_RUNS_TO_LEAVE } from '../../rules/page-state.js';
import type { Fate } from '../../store/fates.js';
import type { Changes } from '../../summary.js';
import { count, plural } from '../../wording.js';
import { html, type Markup, type Part } from './markup.js';
import { address, badge, card, clip, link, rest, table, type View } from './view.js';

export interface Section {
  id: string;
  name: string;
  markup: Markup;
}

/** Nothing, if there is nothing to show. */
function section(id: string, name: string, total: number, lead: Part, body: Part): Section[] {
  const title = html`${name} <span class="total">${count(total)}</span>`;
  return total === 0 ? [] : [{ id, name, markup: card(id, title, lead, body) }];
}

const aside = (text: Part): Markup => html`<span class="aside">${text}</span>`;
const titleOf = ({ title }: Fate): Part => title && aside(html`<bdi>${clip(title)}</bdi>`);

function changes(view: View, { added, removed, changed, newlyBroken }: Changes, isHeld: boolean): Section[] {
  const rows = [
    ...removed.first.map(({ url, reason }) => ({ url, reason, change: 'removed' })),
    ...newlyBroken.first.map(({ url, reason }) => ({ url, reason, change: 'newly broken' })),
    ...added.first.map((url) => ({ url, reason: null, change: 'added' })),
    ...changed.first.map((url) => ({ url, reason: null, change: 'changed' })),
  ];
  // A page that has gone while links to it remain is two changes, and one row.
  const byUrl = new Map<string, { reason: Reason | null; changes: string[] }>();
  for (const { url, reason, change } of rows)
    byUrl.set(url, { reason, changes: [...(byUrl.get(url)?.changes ?? []), change] });
  const total = added.count + removed.count + changed.count + newlyBroken.count;
  const cells = [...byUrl].map(([url, row]) => [
    address(view.site, url, row.reason),
    badge(row.reason),
    row.changes.join(', '),
  ]);
  return section(
    'changes',
    'Changes',
    total - (rows.length - cells.length),
    [
      isHeld ? 'What this run would have changed.' : 'Against the last publication.',
      total > rows.length && ' The first of each kind are shown.',
    ],
    [
      table(['URL', 'Fate', 'Change'], cells),
      isHeld && rest(view, removed.first.length, removed.count, '--only', 'lost'),
    ],
  );
}

function broken(view: View): Section[] {
  const { site, tally } = view;
  const rows = view.broken.map(({ fate, through, carriers }) => [
    [link(site, fate.key), through && aside(html`through a redirect from ${link(site, through)}`)],
    badge(fate.reason),
    [
      carriers.first.map((key) => html`<div>${link(site, key)}</div>`),
      carriers.count > carriers.first.length && aside(`and ${count(carriers.count - carriers.first.length)} more`),
    ],
  ]);
  return section('broken', 'Broken links', tally.broken.count, 'Mend or remove the link on the pages that carry it.', [
    table(['URL', 'Answer', 'Linked from'], rows),
    rest(view, rows.length, tally.broken.count, '--only', 'broken'),
  ]);
}

function failing(view: View): Section[] {
  const rows = view.failing.map((fate) => [
    [link(view.site, fate.key), titleOf(fate)],
    html`<span class="badge bad">${fate.status ?? 'none'}</span>`,
    clip(fate.detail ?? ''),
  ]);
  const lead = `They stay listed until they have failed ${FAILED_RUNS_TO_LEAVE} runs in a row.`;
  return section('failing', 'Failing pages', view.tally.failing, lead, [
    table(['URL', 'Answer', 'Cause'], rows),
    rest(view, rows.length, view.tally.failing, '--only', 'failing'),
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
    rest(view, rows.length, all.count, '--reason', 'redirect'),
  ]);
}

function orphans(view: View): Section[] {
  const rows = view.orphans.map((fate) => [
    [link(view.site, fate.key), titleOf(fate)],
    badge(null),
    fate.referrer ? link(view.site, fate.referrer) : 'an earlier run, or --seed',
  ]);
  return section('orphans', 'Orphans', view.tally.orphans, 'Listed, but no links lead to them from the homepage.', [
    table(['URL', 'Fate', 'Last found through'], rows),
    rest(view, rows.length, view.tally.orphans, '--only', 'orphans'),
  ]);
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
    rest(view, rows.length, twins.count, '--reason', 'duplicate,canonical'),
  ]);
}

function traps({ site, tally, trapExamples }: View): Section[] {
  const rows = tally.traps.map(({ pattern, urls }) => {
    const example = trapExamples.get(pattern);
    return [html`<code>${clip(pattern)}</code>`, plural(urls, 'URL'), example && link(site, example)];
  });
  const lead = html`These stopped bringing new content or new links. If they are real pages, <code>--allow</code> overrules the cut.`;
  return section('traps', 'Cut patterns', rows.length, lead, table(['Pattern', 'Left out', 'Example'], rows));
}

/** The sections that name URLs, the most urgent first. */
export const listsOf = (view: View, news: Changes | null, isHeld: boolean): Section[] => [
  ...(news ? changes(view, news, isHeld) : []),
  ...[broken, failing, redirects, orphans, duplicates, traps].flatMap((list) => list(view)),
];
