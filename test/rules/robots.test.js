import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compilePatterns, decodeRobots, parseRobots } from '../../src/rules/robots.js';

const forAll = (rules) => parseRobots(`User-agent: *\n${rules}`);

test.each([
  ['Disallow: /a', '/ab', true],
  ['Disallow: /a', '/A', false],
  ['Disallow:', '/a', false],
  ['Disallow: /', '/robots.txt', false],
  ['Disallow: /a\nAllow: /a/b', '/a/b', false],
  ['Disallow: /a\nAllow: /a', '/a', false],
  ['Disallow: /*.doc$', '/a.doc?x', false],
  ['Disallow: /*?', '/a?', true],
  ['Disallow: /*?f[', '/a?f%5B0%5D', true],
  ["Disallow: /*?a'b", "/?a'b", true],
  ['Disallow: /%7ejoe', '/~joe', true],
  ['Disallow: /café', '/caf%C3%A9', true],
  ['Disallow: /a%2Ab', '/a*b', true],
  ['Disallow: /a$b', '/a$b', true],
  ['Disallow: //a', '//a', true],
  ['dissallow /a # old', '/a', true],
])('%j and %s', (rules, key, isBlocked) => {
  expect(forAll(rules).blockedBy(key) !== undefined).toBe(isBlocked);
});

test.each([
  ['User-agent: *\nDisallow: /\nUser-agent: CrawlMap/1.0\nDisallow: /a', 'line 4: Disallow: /a'],
  ['User-agent: crawlmap\rSitemap: /s\rCrawl-delay: 1\rUser-agent: b\rDisallow: /', 'line 5: Disallow: /'],
  [
    'User-agent: crawlmap\nDisallow: /x\nUser-agent: b\nAllow: /a\nUser-agent: crawlmap\nDisallow: /a',
    'line 6: Disallow: /a',
  ],
  ['User-agent: *\nDisallow: /\nUser-agent: crawlmap', undefined],
  ['User-agent: crawl\nDisallow: /', undefined],
  ['Disallow: /', undefined],
])('finds its group in %j', (text, evidence) => {
  expect(parseRobots(text).blockedBy('/a')).toBe(evidence);
});

test.each([
  ['0.5', 0.5],
  ['1,5', 1.5],
  ['-1', undefined],
  ['Infinity', undefined],
  ['', undefined],
  ['2\nUser-agent: b\nCrawl-delay: 60', 2],
])('Crawl-delay: %j', (value, seconds) => {
  expect(forAll(`Crawl-delay: ${value}`).crawlDelaySeconds).toBe(seconds);
});

test('names each sitemap once, whatever its group', () => {
  expect(parseRobots('Sitemap: /a\nUser-agent: b\nsitemap:/b\nSitemap: /a\nSitemap:').sitemaps).toEqual(['/a', '/b']);
});

test.each(['utf8', 'utf16le'])('reads %s with a byte-order mark', (encoding) => {
  const text = decodeRobots(Buffer.from('\ufeffUser-agent: *\r\nDisallow: /é', encoding));
  expect(parseRobots(text).blockedBy('/%C3%A9')).toBe('line 2: Disallow: /é');
});

test('patterns give the longest match as it was written', () => {
  const keys = ['/tmp/a', '/tmp/é/b', '/a?sort=1', '/b'];
  expect(keys.map(compilePatterns(['/tmp/', '/tmp/é', '/*?sort=', '']))).toEqual([
    '/tmp/',
    '/tmp/é',
    '/*?sort=',
    undefined,
  ]);
  expect(compilePatterns([])('/')).toBeUndefined();
});

test('many patterns match exactly what a regular expression for each would', () => {
  const path = (characters, minLength) =>
    fc.string({ unit: fc.constantFrom(...characters), minLength, maxLength: 12 }).map((text) => `/${text}`);
  const pattern = fc.tuple(path('aabb/*', 6), fc.constantFrom('', '$')).map((parts) => parts.join(''));
  const agrees = (patterns, key) =>
    patterns.some((text) => new RegExp(`^${text.replaceAll('*', '.*')}`).test(key)) ===
    (compilePatterns(patterns)(key) !== undefined);
  const patterns = fc.array(pattern, { minLength: 20, maxLength: 60, size: 'max' });
  fc.assert(fc.property(patterns, path('ab/', 0), agrees), { seed: 1, numRuns: 300 });
});
