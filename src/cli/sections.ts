import { readable } from '../output/report/wording.js';
import type { Sample, UrlKind } from '../summary.js';
import { count } from '../wording.js';

/** The pieces that summaries are made of. */

const LABEL_WIDTH = 12;

/** A label, with its lines beside it. A line break in a site's text must not start a line that looks like ours. */
export const section = (label: string, lines: string[]): string[] =>
  lines.map((line, i) => (i === 0 ? label : '').padEnd(LABEL_WIDTH) + line.replaceAll('\n', ' '));

export function examples<Item>(
  { count: total, first }: Sample<Item>,
  show: (item: Item) => string,
  most = 3,
): string[] {
  const shown = first.slice(0, most).map(show);
  return total > shown.length ? [...shown, `… and ${count(total - shown.length)} more`] : shown;
}

/** Such as "view: 40, 404: 2", the commonest first. */
export const byReason = (counts: Partial<Record<string, number>>): string =>
  Object.entries(counts)
    .sort(([, one = 0], [, other = 0]) => other - one)
    .map(([reason, urls = 0]) => `${reason}: ${count(urls)}`)
    .join(', ');

/** What became of a kind's URLs, such as "60 listed; 158 left out: view, 404". */
export const kindLine = ({ name, listed, leftOut, waiting, reasons }: UrlKind): string =>
  `${readable(name)} (${[
    listed > 0 && `${count(listed)} listed`,
    leftOut > 0 && `${count(leftOut)} left out: ${reasons.map(({ reason }) => reason).join(', ')}`,
    waiting > 0 && `${count(waiting)} waiting`,
  ]
    .filter(Boolean)
    .join('; ')})`;
