import type { Changes } from '../../summary.js';
import { count, plural } from '../../wording.js';
import { doubtsAmong } from '../kinds/guesses.js';
import { html, type Markup, type Part } from './markup.js';
import { address, card, type Tone, type View } from './view.js';
import { sortReasons, uncheckedText } from './wording.js';

/** The first screen: the counts, what changed, and what needs attention. */

function signed(number: number): string {
  if (number === 0) return 'as many as before';
  return `${count(Math.abs(number))} ${number > 0 ? 'more' : 'fewer'} than before`;
}

export function figures({ tally, seen, waiting }: View, news: Changes | null, isUnpublished: boolean): Markup {
  const { listed, leftOut, broken, orphans } = tally;
  const figure = (name: string, value: number, note: string, target: string, show?: string): Markup => {
    const inside = html`<span>${name}</span><b>${count(value)}</b><small>${note}</small>`;
    return value === 0
      ? html`<div class="figure">${inside}</div>`
      : html`<a class="figure" href="#${target}"${show && html` data-show="${show}"`}>${inside}</a>`;
  };
  const growth = news
    ? signed(news.added.count - news.removed.count)
    : `of ${plural(seen, 'URL')} seen${waiting > 0 ? `, ${count(waiting)} still waiting` : ''}`;
  const { pages, besides } = sortReasons(leftOut);
  const unchecked = uncheckedText(tally.unchecked + waiting);
  const fresh = news?.newlyBroken.count;
  return html`<div class="figures">${[
    figure(isUnpublished ? 'Would be listed' : 'Listed', listed, growth, 'urls', 'listed'),
    figure(
      'Left out',
      pages.reduce((sum, [, urls]) => sum + urls, 0),
      besides ? `besides ${besides}` : pages.length > 0 ? `for ${plural(pages.length, 'reason')}` : 'none',
      'urls',
      'left-out',
    ),
    figure(
      'Broken links',
      broken.count,
      [fresh && `${count(fresh)} new`, unchecked].filter(Boolean).join('; ') || 'within the site',
      'broken',
    ),
    figure('Orphans', orphans, 'listed, but not linked', 'orphans'),
  ]}</div>`;
}

const item = (tone: Tone, number: Part, text: Part): Markup =>
  html`<li><span class="badge ${tone}">${number}</span><span>${text}</span></li>`;

export function whatChanged({ site }: View, news: Changes | null, isUnpublished: boolean): Markup {
  const title = isUnpublished ? 'What would change' : 'What changed';
  if (!news) return card('news', title, 'There is no earlier crawl to compare with. The next run will show it.', null);
  const { added, removed, moved, changed, newlyBroken } = news;
  const [lost, dead] = [removed.count - moved.count, newlyBroken.first[0]];
  const hasMoved = new Set(moved.first.map(({ url }) => url));
  const gone = removed.first.find(({ url }) => !hasMoved.has(url));
  const kinds: [Tone, string, number, Part][] = [
    ['good', 'added', added.count, added.first[0] && address(site, added.first[0])],
    ['warn', 'lost', lost, gone && [address(site, gone.url, gone.reason), ` (${gone.reason})`]],
    ['plain', 'moved', moved.count, moved.first[0] && address(site, moved.first[0].url)],
    ['plain', 'changed', changed.count, changed.first[0] && address(site, changed.first[0])],
    ['bad', 'newly broken', newlyBroken.count, dead && [address(site, dead.url), ` (${dead.reason})`]],
  ];
  const items = kinds
    .filter(([, , total]) => total > 0)
    .map(([tone, name, total, example]) =>
      item(
        tone,
        count(total),
        html`<a href="#${name.replace(' ', '-')}">${name}</a>${example && html`<span class="such">${total > 1 ? ', such as ' : ': '}${example}</span>`}`,
      ),
    );
  const lead = items.length === 0 && 'Nothing, since the last publication.';
  return card('news', title, lead, items.length > 0 && html`<ul class="items">${items}</ul>`);
}

export function attention({ tally, chains, guesses }: View, warnings: string[], isPublished: boolean): Part {
  const kinds: [Tone, string, number, string, string][] = [
    ['bad', 'broken', tally.broken.count, 'broken link', 'to mend'],
    ['bad', 'failing', tally.failing, 'failing page', 'kept in the sitemap for now'],
    ['warn', 'review', doubtsAmong(guesses), 'doubtful case', 'to review for real pages that are left out'],
    ['warn', 'redirects', chains, 'redirect chain', 'to shorten'],
    ['warn', 'orphans', tally.orphans, 'orphan', 'to link to, or to take down'],
  ];
  const items = [
    ...kinds
      .filter(([, , total]) => total > 0)
      .map(([tone, id, total, noun, task]) =>
        item(
          tone,
          count(total),
          html`<a href="#${id}">${noun}${total > 1 && 's'}</a> <span class="such">${task}</span>`,
        ),
      ),
    ...warnings.map((warning) => item('warn', 'note', warning)),
  ];
  // All is not well beside a run that did not publish.
  if (items.length === 0 && !isPublished) return null;
  const lead =
    items.length === 0 &&
    (tally.unchecked > 0
      ? `Nothing among the links that were checked, but ${uncheckedText(tally.unchecked)}.`
      : 'No broken link, failing page, redirect chain, orphan or doubtful case.');
  return card('attention', 'Needs attention', lead, items.length > 0 && html`<ul class="items">${items}</ul>`);
}
