import { expect, test } from 'vitest';
import {
  combination,
  countFilters,
  grownAgain,
  isVariation,
  narrowPattern,
  optionsOf,
  widePattern,
} from '../../dist/rules/families.js';
import { rowOf } from '../../dist/rules/rows.js';
import { creditThrough, TRAP_LIMITS, Traps } from '../../dist/rules/traps.js';

test.each([
  ['/cal?y=2026&m=7', '/cal?m=*&y=*', '/cal?…'],
  ['/cal?off=-3', '/cal?off=*', '/cal?…'],
  ['/list?p=1&p=2', '/list?p=*', '/list?…'],
  ['/blog/2026/page2.htm', '/blog/*/*.htm', '/blog/…'],
  ['/caf%C3%A9', '/caf%C3%A9', '/…'],
])('the patterns of %s', (key, narrow, wide) => {
  expect([narrowPattern(key), widePattern(key, '/')]).toEqual([narrow, wide]);
});

test.each([
  ['/cal?m=1', '/cal?m=2', true, undefined],
  ['/shop', '/shop?a=1', true, undefined],
  ['/shop?a=1', '/shop?a=1&b=2', true, 'adds'],
  ['/shop/b-1/', '/shop/a-2/b-1/', true, 'adds'],
  ['/shop?a=1&b=2&c=3', '/shop?a=1&b=2&c=4', true, 'swaps'],
  ['/list?page=2', '/item?id=7', false, undefined],
  ['/index.php?list=2', '/index.php?item=7', false, undefined],
  ['/', '/shop/', false, undefined],
])('from %s to %s', (from, to, varies, kind) => {
  expect([isVariation(from, to), combination(from, to)]).toEqual([varies, kind]);
  expect(creditThrough(3, from, to)).toBe(varies ? 0 : 2);
});

test.each([
  ['/s?a=1', ['/s?a=1&b=1', '/s?a=1&b=2', '/s?a=1&c=x', '/s?a=1&c=y', '/other?d=1'], 2],
  ['/s?a=1', ['/s?a=1&print=1', '/s?a=1&lang=de'], 0],
  ['/s/red/', ['/s/red/big/', '/s/red/small/', '/s/red/wool/'], 1],
  ['/s/1/', ['/s/1/2/', '/s/1/3/', '/s/1/4/'], 0],
  ['/a/b', ['/de/a/b', '/fr/a/b', '/nl/a/b'], 0],
])('the filters that %s offers by %j', (key, links, count) => {
  expect(countFilters([...optionsOf(key, links)])).toBe(count);
});

test.each([
  ['/shop/', '/shop/en/', '/shop/en/en/'],
  ['/a/x.htm', '/a/b/y.htm', '/a/b/b/y.htm'],
  ['/list', '/list?p=2', '/list?p=2&p=2'],
  ['/list?p=1', '/list?p=1&p=2', '/list?p=1&p=2&p=2'],
  ['/info', '/en/info', '/en/en/info'],
  ['/a/x.htm', '/a/y.htm', undefined],
  ['/list?p=1', '/list?p=12', undefined],
])('the step from %s to %s, once more', (from, to, next) => {
  expect(grownAgain(from, to)).toBe(next);
});

const NOW = Date.UTC(2026, 6, 1);

test.each([
  ['/i?id=1', '/i?id=2', ['/i?id=10080002', '/i?id=10080047']],
  ['/i?id=2010', '/i?id=2011', ['/i?id=10082011', '/i?id=10082056']],
  ['/list?p=3', '/item/7', ['/item/10080007', '/item/10080052']],
  ['/c?y=2026&m=1', '/c?y=2026&m=2', ['/c?y=2035&m=2', '/c?y=1001&m=2']],
  ['/c/202601', '/c/202602', ['/c/203502', '/c/100102']],
  ['/c/2025/dec', '/c/2026/jan', ['/c/2035/jan', '/c/1001/jan']],
  ['/%C3%A9/1', '/%C3%A9/2', ['/%C3%A9/10080002', '/%C3%A9/10080047']],
  ['/a', '/b', undefined],
])('far along the row from %s to %s', (from, to, keys) => {
  expect(rowOf(from, to, NOW)?.probes.map(({ key }) => key)).toEqual(keys);
});

test.each([
  ['/c?y=2035&m=3', true],
  ['/c?y=2035&m=1', false],
  ['/c?y=2026&m=3', false],
  ['/other?y=2035&m=3', false],
])('from a month in the future, %s leads on: %s', (link, leadsOn) => {
  expect(rowOf('/c?y=2026&m=1', '/c?y=2026&m=2', NOW).probes[0].leadsOn(link)).toBe(leadsOn);
});

test('a pattern is cut after so many stale pages in a row, and only for links from a trap', () => {
  const traps = new Traps('/', []);
  const stale = (count) => Array.from({ length: count }, (_, i) => traps.noteStale(`/c?m=${i}`));
  stale(TRAP_LIMITS[0] - 1);
  traps.noteFresh('/c?m=0');
  stale(TRAP_LIMITS[0] - 1);
  expect(traps.cutting('/c?m=1', '/c?m=2', false)).toBeUndefined();
  stale(1);
  expect(traps.cutting('/c?m=1', '/c?m=2', false)).toBe('/c?m=*');
  expect(traps.cutting('/news', '/c?m=2', false)).toBeUndefined();
  expect(traps.cutting('/c?m=1', '/event/2', false)).toBeUndefined();
  expect(new Traps('/', ['/c?m=*']).cutting('/c?m=1', '/c?m=2', false)).toBe('/c?m=*');
});
