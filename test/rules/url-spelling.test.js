import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keyOf, PLAIN_PATH } from '../../dist/rules/url.js';

const ORIGIN = 'https://site.test';
const PIECES = [
  ...'/?&=;#%.[]|^ \\"<>\'`{}+~aZ0é日😀\t\0\x7f',
  ...['\ud800', '..', '//', '%2e', '%2E', '%2f', '%25', '%41', '%7e', '%c3%a9', '%ff', '%2', '%3F', '%23'],
  ...['utm_source=x', 'utm%5Fmedium=', ';jsessionid=A1', 'PHPSESSID=1', '/(S(abc))/', 'sid=0123456789abcdef0'],
];
const addresses = fc
  .string({ unit: fc.constantFrom(...PIECES), maxLength: 14, size: 'max' })
  .map((text) => `${ORIGIN}/${text}`);
const holds = (check) =>
  fc.assert(
    fc.property(addresses, (address) => void check(keyOf(new URL(address)), address)),
    { seed: 1, numRuns: 10_000 },
  );

test('a key is its own key', () => holds((key) => expect(keyOf(new URL(ORIGIN + key))).toBe(key)));

test('a key holds only what RFC 3986 allows in a path and a query, and so the sitemap schema', () =>
  holds((key) => expect(key).toMatch(/^\/(?:[\w\-.~!$&'()*+,;=:@/?]|%[0-9A-F]{2})*$/)));

test('a path that skips the parser would have come out of it unchanged', () => {
  const path = fc.string({ unit: fc.constantFrom(...'//..aZ0_~-'), maxLength: 8 }).map((text) => `/${text}`);
  const plain = path.filter((text) => PLAIN_PATH.test(text));
  fc.assert(
    fc.property(plain, (text) => keyOf(new URL(ORIGIN + text)) === text),
    { seed: 1, numRuns: 2000 },
  );
});
