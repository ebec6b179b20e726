import { expect, test } from 'vitest';
import {
  foldName,
  growthOf,
  isAbout,
  isCombination,
  isSearch,
  narrowPattern,
  plainerForms,
  rewriteOf,
  scriptOf,
} from '../../dist/judge/site/addresses.js';

test.each([
  ['/cal?y=2026&m=7', '/cal?m=*&y=*', '/cal?'],
  ['/cal?off=-3', '/cal?off=*', '/cal?'],
  ['/list?p=1&p=2', '/list?p=*', '/list?'],
  ['/blog/2026/page2.htm', '/blog/*/*.htm', '/blog/'],
  ['/caf%C3%A9', '/caf%C3%A9', '/'],
])('the pattern and the script of %s', (key, narrow, script) => {
  expect([narrowPattern(key), scriptOf(key, '/')]).toEqual([narrow, script]);
});

test.each([
  ['/A/Default.ASP', '/a/', true],
  ['/a', '/a/', true],
  ['/a?x=B', '/a?x=b', false],
  ['/a/indexes.htm', '/a/', false],
])('%s and %s are one name: %s', (one, other, isSame) => {
  expect(foldName(one) === foldName(other)).toBe(isSame);
});

test.each([
  ['/cal?m=1', '/cal?m=2', false],
  ['/shop', '/shop?a=1', false],
  ['/shop?a=1', '/shop?a=1&b=2', true],
  ['/shop/b-1/', '/shop/a-2/b-1/', true],
  ['/shop?a=1&b=2&c=3', '/shop?a=1&b=2&c=4', true],
  ['/list?page=2', '/item?id=7&x=1', false],
  ['/', '/shop/', false],
])('from %s to %s may combine filters: %s', (from, to, combines) => {
  expect(isCombination(from, to)).toBe(combines);
});

test.each([
  ['/thread.php?tid=7', '/print.php?t=7', true],
  ['/book/7', '/feedback?page=%2Fbook%2F7', true],
  ['/thread.php?tid=7', '/print.php?t=77', false],
  ['/news/', '/story?id=3', false],
])('on %s, %s is about the page: %s', (from, to, isIt) => {
  expect(isAbout(from, to)).toBe(isIt);
});

test.each([
  ['/t?tid=1&pid=2', '/t?tid=1', 'pid=*'],
  ['/?p=x;a=log;h=1f', '/?p=x;a=log', 'h=*'],
  ['/2004/10/books/a.html', '/books/a.html', '/*/*'],
])('%s is %s with %s', (variant, base, rewrite) => {
  expect(plainerForms(variant)).toContain(base);
  expect(rewriteOf(base, variant)).toBe(rewrite);
});

test.each([
  ['/shop/en/', '/shop/en/en/', 1],
  ['/l?p=1&p=2&p=3', '/l?p=1&p=2&p=3&p=1', 3],
  ['/', '/img/img/img/img/img/', 0],
  ['/2020/01/', '/2020/01/01/', 0],
])('from %s to %s the address grows to %i repeats', (from, to, repeats) => {
  expect(growthOf(() => from, to)).toBe(repeats);
});

test.each([
  ['/list?q=made', true],
  ['/suche/made', true],
  ['/index.php?was=made', true],
  ['/index.php?page=made', false],
  ['/research/made', false],
])('%s would search for a made-up word: %s', (key, searches) => {
  expect(isSearch(key, new Set(['was']), 'made')).toBe(searches);
});
