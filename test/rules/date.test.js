import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDate } from '../../src/rules/date.js';

test.each([
  'Sun, 06 Nov 1994 08:49:00 GMT',
  'Sunday, 06-Nov-94 08:49:00 GMT',
  'Sun Nov  6 08:49:00 1994',
  'Sun Nov 6 09:49:00 CET 1994',
  'Sun Nov 06 1994 09:49:00 GMT+0100 (Central European Time)',
  '6 November 1994 10:49 CEST',
  'Sun,6 Nov 94 09:49:00 BST',
  'Sáb, 06 Nov 1994 03:49:00 EST',
  '\n Sun, 06 Nov 1994 14:19:00 +0530 ',
  'November 6th, 1994 at 8:49 am',
  '1994-11-06T08:49Z',
  '1994-11-06T08:49:00.000000',
  '1994-11-06 05:49:00 -03:00',
  '1994-11-06T09:49:00+01',
  '1994/11/06 08:49:00 UTC',
  '19941106T084900Z',
])('reads %j', (text) => {
  expect(parseDate(text)).toBe(Date.UTC(1994, 10, 6, 8, 49));
});

test.each([
  ['2020', '2020-01-01'],
  ['2020-02', '2020-02-01'],
  ['29 Feb 20', '2020-02-29'],
  ['2020-02-03T24:00:00Z', '2020-02-04'],
  ['2020-02-03+02:00', '2020-02-02T22:00Z'],
  ['3 Feb 2020 12:30 AM', '2020-02-03T00:30Z'],
  ['2020-02-03T01:02:03.4Z', '2020-02-03T01:02:03.400Z'],
])('reads %s as %s', (text, iso) => {
  expect(parseDate(text)).toBe(Date.parse(iso));
});

test.each([
  '',
  '5',
  '3600',
  'yesterday',
  '31 Feb 2020',
  '2020-13-01',
  '0000-00-00',
  '0001-01-01T00:00:00',
  '01/02/2024',
  '2020-02-03T25:00Z',
  '2020-02-03T10:00+99:00',
  '3 Feb 2020 10:00 XYZ',
  '3 Foo 2020',
])('refuses %j', (text) => {
  expect(parseDate(text)).toBeUndefined();
});

test('reads back what Date writes', () => {
  const seconds = fc.integer({ min: 0, max: 4e9 }).map((count) => new Date(count * 1000));
  const readsBack = (date) => [date.toISOString(), date.toUTCString()].every((text) => parseDate(text) === +date);
  fc.assert(fc.property(seconds, readsBack), { seed: 1 });
});
