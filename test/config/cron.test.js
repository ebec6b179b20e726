import { expect, test } from 'vitest';
import { nextTime } from '../../dist/config/cron.js';

test.each([
  ['30 2,14 * * *', 'Europe/Berlin', '2027-03-27T14:00Z', '28T01:00 28T12:30 29T00:30'],
  ['30 2,14 * * *', 'Europe/Berlin', '2027-10-30T14:00Z', '31T00:30 31T13:30 01T01:30'],
  ['30 2,14 * * *', 'Europe/Berlin', '2027-10-31T01:10Z', '31T13:30 01T01:30 01T13:30'],
  ['0,30 1-3 * * *', 'Europe/Berlin', '2027-03-28T00:10Z', '28T00:30 28T01:00 28T01:30'],
  ['0 30 1,2 * * *', 'America/New_York', '2027-11-07T00:00Z', '07T05:30 07T07:30 08T06:30'],
  ['15 2,14 * * *', 'Australia/Lord_Howe', '2027-10-02T12:00Z', '02T15:30 03T03:15 03T15:15'],
  ['@daily', 'America/Santiago', '2027-09-04T12:00Z', '05T04:00 06T03:00 07T03:00'],
  ['30 * * * *', 'Europe/Berlin', '2027-10-31T00:00Z', '31T00:30 31T01:30 31T02:30'],
  ['30 * * * *', 'Europe/Berlin', '2027-03-28T00:00Z', '28T00:30 28T01:30 28T02:30'],
])('%s in %s, as the clocks change after %s', (schedule, timezone, after, expected) => {
  let time = Date.parse(after);
  const times = [1, 2, 3].map(() => {
    time = nextTime({ schedule, timezone }, time);
    return new Date(time).toISOString().slice(8, 16);
  });
  expect(times.join(' ')).toBe(expected);
});
