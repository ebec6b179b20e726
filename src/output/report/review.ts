import { count, plural } from '../../wording.js';
import { doubtsAmong, type Guess } from '../kinds/guesses.js';
import type { Section } from './lists.js';
import { html, type Part } from './markup.js';
import { address, aside, badge, card, clip, table, type View } from './view.js';
import { allowOption } from './wording.js';

/** The guesses, each beside the page that stands in for it. */

const HEADINGS = ['Left out', 'Listed in its place', 'Difference, and the option that lists it'];

function row({ site }: View, guess: Guess): Part[] {
  const { url, title, reason, referrer, twin, twinTitle, differs, letters, evidence, urls, others } = guess;
  const titled = (text: string | null): Part => text && aside(html`<bdi>${clip(text)}</bdi>`);
  return [
    [
      address(site, url, reason),
      titled(title),
      !title && referrer && aside(html`linked from ${address(site, referrer)}`),
      urls > 1 &&
        aside(
          html`and ${count(urls - 1)} like it${others[0] && [urls > 2 ? ', such as ' : ': ', address(site, others[0], reason)]}`,
        ),
    ],
    twin ? [address(site, twin), titled(twinTitle)] : aside('no page'),
    [
      badge(reason),
      ' ',
      differs ? html`<mark><bdi>${differs}</bdi></mark>` : letters > 0 && `${plural(letters, 'letter')} more`,
      evidence && aside(clip(evidence)),
      html`<p class="advice"><code class="command">${allowOption(guess.allow)}</code> <button type="button" class="scripted" data-copy>Copy</button></p>`,
    ],
  ];
}

export function reviewSection(view: View): Section[] {
  const { guesses } = view;
  if (guesses.length === 0) return [];
  const doubts = doubtsAmong(guesses);
  const rows = guesses.map((guess) => row(view, guess));
  const [doubtful, others] = [rows.slice(0, doubts), rows.slice(doubts)];
  const markup = card(
    'review',
    html`Review <span class="total">${count(doubts)}</span>`,
    doubts > 0
      ? 'The guesses that are most likely wrong. Marked words are on the page that is left out, and not on the one in its place.'
      : 'No guess is in doubt.',
    [
      doubts > 0 && table(HEADINGS, doubtful, 'review'),
      others.length > 0 &&
        html`<details class="more"><summary>${plural(others.length, 'less doubtful case')}</summary>${table(HEADINGS, others, 'review', others.length)}</details>`,
    ],
  );
  return [{ id: 'review', name: 'Review', markup }];
}
