import type { Changes, UrlKind } from '../../summary.js';
import { count, plural } from '../../wording.js';
import { kindName } from './kinds.js';
import { type Section, section } from './lists.js';
import { html, type Markup, type Part } from './markup.js';
import { address, badge, rest, showing, table, type View } from './view.js';

/** How a run differs from the last publication. A page is in one group for each thing that became of it. */

/** So few are named one by one. */
const FEW = 10;

const group = (name: string, total: number, show: string, lead: Part, body: Part): Part =>
  total > 0 &&
  html`<div class="group" id="${show}"><h3>${name} <span class="total">${showing(count(total), show)}</span></h3>${lead && html`<p class="lead">${lead}</p>`}${body}</div>`;

/** One row for each kind that has some. */
function byKind({ kinds }: View, show: 'lost' | 'added', total: number, remark: (kind: UrlKind) => string): Markup {
  const ranked = kinds.kinds.map((kind, rank) => ({ kind, rank })).filter(({ kind }) => kind[show] > 0);
  ranked.sort((one, other) => other.kind[show] - one.kind[show]);
  const rows: Part[][] = ranked.map(({ kind, rank }) => [
    kindName(kind),
    showing(plural(kind[show], 'URL'), show, rank),
    remark(kind),
  ]);
  const others = ranked.reduce((left, { kind }) => left - kind[show], total);
  if (others > 0) rows.push(['smaller kinds', showing(plural(others, 'URL'), show, -1), '']);
  return table(['Kind', show === 'lost' ? 'Lost' : 'Added', 'Listed'], rows);
}

export function changesSection(view: View, news: Changes, isPublished: boolean): Section[] {
  const { site } = view;
  const { added, removed, moved, changed, newlyBroken } = news;
  const lost = removed.count - moved.count;
  const growth = ({ listed, added, lost, moved }: UrlKind): string =>
    `${count(listed - added + lost + moved)} → ${count(listed)}`;
  const why = ({ lostFor }: UrlKind): string =>
    Object.entries(lostFor)
      .map(([reason, urls = 0]) => `${reason}: ${count(urls)}`)
      .join(', ');
  const urls = (rows: Part[][], headings: string[], total: number, show: string): Part => [
    table(headings, rows),
    rest(view, rows.length, total, show, '--only', show),
  ];
  const addedRows = added.first.map((url) => [address(site, url)]);
  return section(
    'changes',
    'Changes',
    news.urls,
    isPublished ? 'URLs that differ from the last publication.' : 'URLs that this run would have changed.',
    [
      group(
        'Lost',
        lost,
        'lost',
        'Listed before, and not now.',
        byKind(view, 'lost', lost, (kind) => `${growth(kind)} (${why(kind)})`),
      ),
      group(
        'Moved',
        moved.count,
        'moved',
        'Each redirects to a listed page of its own, so it is not lost.',
        urls(
          moved.first.map(({ url, to }) => [address(site, url), badge('redirect'), address(site, to)]),
          ['URL', 'Fate', 'Now at'],
          moved.count,
          'moved',
        ),
      ),
      group(
        'Newly broken',
        newlyBroken.count,
        'newly-broken',
        null,
        urls(
          newlyBroken.first.map(({ url, reason, referrer }) => [
            address(site, url, reason),
            badge(reason),
            referrer && address(site, referrer),
          ]),
          ['URL', 'Answer', 'Found through'],
          newlyBroken.count,
          'newly-broken',
        ),
      ),
      group(
        'Added',
        added.count,
        'added',
        null,
        added.count > FEW ? byKind(view, 'added', added.count, growth) : table(['URL'], addedRows),
      ),
      group(
        'Changed',
        changed.count,
        'changed',
        'Their lastmod has moved.',
        urls(
          changed.first.map((url) => [address(site, url)]),
          ['URL'],
          changed.count,
          'changed',
        ),
      ),
    ],
  );
}
