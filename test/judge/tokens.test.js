import { expect, test } from 'vitest';
import { Sessions } from '../../dist/judge/sessions/tokens.js';

const TOKEN = '9f8e7d6c5b4a39281706f5e4d3c2b1a0';

test.each([
  [`/a?k=${TOKEN}`, ['/a']],
  [`/a?k=${TOKEN}&x=1`, ['/a?x=1']],
  [`/a?x=1;k=${TOKEN}`, ['/a?x=1']],
  [`/a;k=${TOKEN}?x=1`, ['/a?x=1']],
  [`/${TOKEN}/a`, ['/a']],
  [`/a/${TOKEN}`, ['/a']],
  ['/a?k=123456', ['/a']],
  ['/a?k=12', []],
  ['/a?title=Introduction', []],
  ['/how-to-install-a-shelf/', []],
  ['/2026/07/01/summer-party-2026.html', []],
])('%s is tried as %j', (key, forms) => {
  expect(new Sessions([]).suspects(key).map(({ without }) => without)).toEqual(forms);
});

const keyFor = (path) => `${path}?k=${TOKEN}`;
function after(...confirmations) {
  const sessions = new Sessions([]);
  for (const [path, shape, isHandedOut] of confirmations)
    sessions.confirm(sessions.suspects(keyFor(path))[0], shape, isHandedOut);
  return sessions;
}

test.each([
  ['one page', [['/a', 1]], false],
  [
    'the same page twice',
    [
      ['/a', 1],
      ['/a', 1],
    ],
    false,
  ],
  [
    'two different pages',
    [
      ['/a', 1],
      ['/a', 2],
    ],
    true,
  ],
  ['one page that hands out tokens', [['/a', 1, true]], true],
  [
    'one page, after two on other scripts',
    [
      ['/b', 1],
      ['/c', 2],
      ['/a', 3],
    ],
    true,
  ],
  [
    'only other scripts',
    [
      ['/b', 1],
      ['/c', 2],
      ['/d', 3],
    ],
    false,
  ],
  ['fifty other scripts', Array.from({ length: 50 }, (_, i) => [`/s${i}`, i]), true],
])('after %s, a script loses its token untried: %j', (_, confirmations, isStripped) => {
  const sessions = new Sessions(after(...confirmations).findings);
  expect(sessions.strip(keyFor('/a'))).toBe(isStripped ? '/a' : keyFor('/a'));
  expect(sessions.strip('/a?k=123456')).toBe('/a?k=123456');
});

test('a script that needs the value is not tried again', () => {
  const sessions = new Sessions([]);
  sessions.refute(sessions.suspects(keyFor('/a'))[0]);
  expect([sessions.suspects(keyFor('/a')).length, sessions.suspects(keyFor('/b')).length]).toEqual([0, 1]);
});
