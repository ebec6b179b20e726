import { createHash } from 'node:crypto';
import { words } from './server.js';

/** So many of a list, which depend on the seed alone. */
export const picks = (list, count, seed) =>
  list
    .map((item) => [chance(2 ** 32, `${seed} ${item}`), item])
    .sort(([one], [other]) => one - other)
    .slice(0, count)
    .map(([, item]) => item);

export const nameOf = (seed) => words(seed).slice(0, 14);
export const link = (path) => `<a href="${path}">${nameOf(path)}</a>`;
export const list = (paths) => `<ul>${paths.map((path) => `<li>${link(path)}`).join('')}</ul>`;

/** "today", "3 days ago", "2 weeks ago". */
export function ago(locale, days) {
  const format = new Intl.RelativeTimeFormat(locale, { numeric: 'auto' });
  if (days < 7) return format.format(-days, 'day');
  return days < 60 ? format.format(-Math.floor(days / 7), 'week') : format.format(-Math.floor(days / 30), 'month');
}

/** A number below `count` that depends on the seed alone. */
export const chance = (count, seed) => createHash('md5').update(String(seed)).digest().readUInt32LE() % count;

/** The same text with other letters as entities. */
export const respelt = (text, seed) =>
  [...text].map((sign, i) => (chance(3, `${seed} ${i}`) ? sign : `&#${sign.charCodeAt(0)};`)).join('');
