import { crawlName } from '../../explain/crawls.js';
import type { Review } from '../../explain/review.js';
import { doubtsAmong, type Guess } from '../../output/kinds/guesses.js';
import { allowOption, readable } from '../../output/report/wording.js';
import { count, plural } from '../../wording.js';
import { section } from '../sections.js';

const OTHERS_SHOWN = 5;

const titled = (url: string, title: string | null): string[] => [readable(url), ...(title ? [`"${title}"`] : [])];

const extraOf = ({ differs, letters }: Guess): string =>
  differs ? `"${differs}"` : letters > 0 ? plural(letters, 'letter') : '';

function guessLines(guess: Guess): string[] {
  const { url, title, reason, referrer, twin, twinTitle, evidence, urls, others, allow } = guess;
  const more = urls - 1 - others.length;
  return [
    '',
    ...section('Left out', titled(url, title)),
    ...section('Listed', twin ? titled(twin, twinTitle) : []),
    ...section('Linked from', !title && referrer ? [readable(referrer)] : []),
    ...section('Adds', [extraOf(guess)].filter(Boolean)),
    ...section('Reason', [evidence ? `${reason}: ${evidence}` : reason]),
    ...section('Like it', [...others.map(readable), ...(more > 0 ? [`… and ${count(more)} more`] : [])]),
    ...section('To list it', [allowOption(allow)]),
  ];
}

function briefLine(guess: Guess): string {
  const extra = extraOf(guess);
  const { url, reason, urls } = guess;
  const like = urls > 1 ? ` and ${count(urls - 1)} like it` : '';
  return `${readable(url)}${like} (${reason}${extra && `; adds ${extra}`})`;
}

export function reviewText({ site, crawl, guesses, notes }: Review, showsAll: boolean): string {
  const doubts = doubtsAmong(guesses);
  const shown = showsAll ? guesses : guesses.slice(0, doubts);
  const rest = guesses.slice(shown.length);
  const hidden = rest.length - OTHERS_SHOWN;
  const verdict =
    doubts > 0
      ? `${plural(doubts, 'doubtful case')}, where a real page may be left out`
      : guesses.length > 0
        ? 'No guess is in doubt'
        : 'No page is left out on a guess';
  return [
    `${verdict}, in ${crawlName(crawl)} of ${site}`,
    ...notes,
    ...shown.flatMap(guessLines),
    ...(rest.length > 0 ? [''] : []),
    ...section('Others', [
      ...rest.slice(0, OTHERS_SHOWN).map(briefLine),
      ...(rest.length > 0 ? [`${hidden > 0 ? `… and ${count(hidden)} more. ` : ''}--all shows each in full.`] : []),
    ]),
  ].join('\n');
}
