// The further pages of a list are listed, although each entry stands on other lists too.
import { test } from 'vitest';
import { index, laidOut, name, post } from '../support/layout.js';
import { crawled, link } from '../support/legacy.js';
import { each } from '../support/nights.js';
import { times, words } from '../support/server.js';

const hashOf = (list) => (0xabc00000 + list * 7919).toString(16);
const ADDRESSES = {
  'a number for the first page too': (list, sheet) => `/liste.php?tag=${list}&seite=${sheet}`,
  'two numbers that change': (list, sheet) => `/liste.php?tag=${list}&von=${sheet * 10 - 9}&bis=${sheet * 10}`,
  'two parameters more': (list, sheet) => `/liste.php?tag=${list}${sheet > 1 ? `&ab=${sheet * 10}&n=10` : ''}`,
  'a year for each list': (list, sheet) => `/archiv.php?jahr=${2000 + list}&seite=${sheet}`,
  'a hash for each list': (list, sheet) => `/tag/${hashOf(list)}/${sheet > 1 ? `seite/${sheet}` : ''}`,
  "a mirror's queries in the names of its files": (list, sheet) => `/seite/${sheet}/index.html%3Ftag=${list}.html`,
  'a folder with the name of its parent': (list, sheet) => `/blog/blog/${list}/seite/${sheet}/`,
};

test.each(Object.keys(ADDRESSES))('lists are followed to their ends, with %s', async (form) => {
  const at = ADDRESSES[form];
  const posts = times(97, (i) => `/text.php?id=${i}`);
  const entry = (path) => `<h3>${link(path, name(path))}</h3>`;
  const sheetOf = (list, sheet) => {
    const entries = times(4, (n) => entry(posts[(list * 13 + (sheet * 4 + n) * (list + 1)) % posts.length]));
    const pager = link(at(list, Math.min(sheet + 1, 20)), 'Ältere');
    return [at(list, sheet), laidOut(`Thema ${name(list)}`, entries.join('') + pager)];
  };
  const sheets = times(12, (list) => times(20, (sheet) => sheetOf(list + 1, sheet + 1))).flat();
  const pages = {
    '/': index([...posts, ...times(12, (list) => at(list + 1, 1))]),
    ...each(posts, (path) => laidOut(name(path), `<h1>${name(path)}</h1>${post(words(path))}`)),
    ...Object.fromEntries(sheets),
  };
  (await crawled(pages, 400)).lists(Object.keys(pages));
});
