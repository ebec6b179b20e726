import { expect, test } from 'vitest';
import { rowOf } from '../../dist/judge/traps/far-pages.js';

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
