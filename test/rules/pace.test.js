import { expect, test } from 'vitest';
import { Pace } from '../../src/rules/pace.js';
import { attemptsFor, retryAfterMs } from '../../src/rules/retry.js';

/** Sends rounds of as many requests as the pace allows to a model of a server, which gives a latency or a signal. */
function drive(pace, requests, server) {
  let refused = 0;
  for (let sent = 0; sent < requests; ) {
    const { limit, round } = pace;
    for (let i = 1; i <= limit; i++, sent++) {
      const answer = server(limit, i);
      if (typeof answer === 'string') refused++;
      pace.observe(typeof answer === 'string' ? answer : 'fine', Number(answer) || 0, round);
    }
  }
  return refused;
}

const restingAt = (ms) => {
  const pace = new Pace(8);
  pace.observe('fine', ms, 0);
  return pace;
};

test('a steady server is asked at full speed, however slow it is', () => {
  const pace = restingAt(900);
  drive(pace, 1000, () => 900);
  expect([pace.limit, pace.gapMs]).toEqual([8, 0]);
});

test('a server that takes two at a time is rarely refused, and the pace recovers with it', () => {
  const pace = restingAt(10);
  expect(drive(pace, 1000, (_, i) => (i > 2 ? 'strain' : 10))).toBeLessThan(25);
  drive(pace, 400, () => 10);
  expect(pace.limit).toBe(8);
});

test('latency that rises with the load lowers the limit, which then recovers', () => {
  const pace = restingAt(20);
  drive(pace, 500, (open) => 20 * open * open);
  expect(pace.limit).toBeLessThanOrEqual(3);
  drive(pace, 500, () => 20);
  expect(pace.limit).toBe(8);
});

test('pages that are slow by nature do not keep the limit down', () => {
  const pace = restingAt(5);
  drive(pace, 100, () => 800);
  expect(pace.limit).toBe(8);
});

test('refusals at one request at a time open a gap, which closes again', () => {
  const pace = restingAt(10);
  drive(pace, 40, () => 'limited');
  expect([pace.limit, pace.gapMs]).toEqual([1, 2000]);
  drive(pace, 300, () => 10);
  expect([pace.limit, pace.gapMs]).toEqual([8, 0]);
});

test.each([
  ['5', 5000],
  ['Sat, 02 Jan 2027 00:01:00 GMT', 60_000],
  ['Fri, 01 Jan 2027 00:00:00 GMT', 0],
  ['soon', undefined],
  ['-1', undefined],
])('Retry-After: %s', (value, ms) => expect(retryAfterMs(value, Date.UTC(2027, 0, 2))).toBe(ms));

test.each([
  [404, 1],
  [403, 1],
  [500, 3],
  [503, 5],
  ['reset', 3],
  ['certificate', 1],
  ['too large', 1],
])('%s is tried %i times', (problem, attempts) => expect(attemptsFor(problem)).toBe(attempts));
