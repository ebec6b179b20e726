import fc from 'fast-check';
import { test } from 'vitest';
import { parseRobots } from '../../dist/rules/robots.js';

const forAll = (rules) => parseRobots(`User-agent: *\n${rules}`);

test('among many rules the longest match wins, and Allow wins a tie', () => {
  const path = (characters) =>
    fc.string({ unit: fc.constantFrom(...characters), maxLength: 8 }).map((text) => `/${text}`);
  const rule = fc.tuple(fc.boolean(), path('aab/**'), fc.constantFrom('', '$'));
  const agrees = (given, key) => {
    const rules = given.map(([allows, start, end]) => ({ allows, pattern: start + end }));
    const [winner] = rules
      .filter(({ pattern }) => new RegExp(`^${pattern.replace(/\*+/g, '.*')}`).test(key))
      .sort((a, b) => b.pattern.length - a.pattern.length || b.allows - a.allows);
    const text = rules.map(({ allows, pattern }) => `${allows ? 'Allow' : 'Disallow'}: ${pattern}`).join('\n');
    return (winner?.allows === false) === (forAll(text).blockedBy(key) !== undefined);
  };
  fc.assert(fc.property(fc.array(rule, { maxLength: 70, size: 'max' }), path('ab/'), agrees), {
    seed: 1,
    numRuns: 500,
  });
});
