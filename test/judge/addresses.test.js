import { expect, test } from 'vitest';
import {
  addressOf,
  areRecords,
  foldName,
  isSearch,
  plainerForms,
  repeatsIn,
  rewriteOf,
} from '../../dist/judge/site/address.js';
import { UrlKinds } from '../../dist/judge/site/kinds.js';

function addresses(...keys) {
  const kinds = new UrlKinds();
  for (const key of keys) kinds.learn(key);
  return keys.map((key) => addressOf(key, kinds));
}

test.each([
  ['/A/Default.ASP', '/a/', true],
  ['/a', '/a/', true],
  ['/a?x=B', '/a?x=b', false],
  ['/a/indexes.htm', '/a/', false],
])('%s and %s are one name: %s', (one, other, isSame) => {
  expect(foldName(one) === foldName(other)).toBe(isSame);
});

test.each([
  ['/t?tid=7&pid=31', '/t?tid=7', { added: ['pid'], addsId: true }],
  ['/t?tid=7&print=yes', '/t?tid=7', { added: ['print'], addsId: false }],
  ['/?p=x;a=log;h=1f', '/?p=x;a=log', { added: ['h'], addsId: true }],
  ['/list?t=20090105120000', '/list', { isCursor: true }],
  ['/album/7_medium.html', '/album/7.html', { added: ['medium'], addsId: false }],
])('%s is a variant of %s', (variant, base, rewrite) => {
  expect(plainerForms(variant)).toContain(base);
  expect(rewriteOf(...addresses(base, variant))).toMatchObject(rewrite);
});

test.each([
  ['/job?id=7', '/job?id=8', true],
  ['/tyre/205-55.html', '/tyre/205-60.html', true],
  ['/job?id=7', '/print?id=7', false],
])('%s and %s are records: %s', (one, other, are) => expect(areRecords(...addresses(one, other))).toBe(are));

test.each([
  ['/shop/en/en/', 1],
  ['/l?p=1&p=2&p=3&p=1', 3],
  ['/2020/01/01/', 0],
  ['/a/1/2/3/4/5/6/7/8/9/10/', 2],
  ['/index.php%3Fid=7.html', 0],
  ['/go?to=%2Fgo%3Fto%3D%252Fgo%253Fto', 2],
])('%s repeats a name %i times', (key, repeats) => expect(repeatsIn(key)).toBe(repeats));

test.each([
  ['/list?q=made', true],
  ['/suche/made', true],
  ['/index.php?was=made', true],
  ['/index.php?page=made', false],
  ['/research/made', false],
])('%s would search for a made-up word: %s', (key, searches) => {
  expect(isSearch(key, new Set(['was']), 'made')).toBe(searches);
});
