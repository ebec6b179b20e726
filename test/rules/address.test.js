import { expect, test } from 'vitest';
import { locator, publicUrl, siteAt, siteName } from '../../src/rules/scope.js';
import { keyOf, parseAddress } from '../../src/rules/url.js';

test.each([
  ['/a#top', '/a'],
  ['/caf%c3%a9', '/caf%C3%A9'],
  ['/%7Ejoe/%61', '/~joe/a'],
  ['/a%2Fb?x=%26', '/a%2Fb?x=%26'],
  ['/100%/[x]|^?q=%zz', '/100%25/%5Bx%5D%7C%5E?q=%25zz'],
  ['/a?z=1&utm_source=x&A=2&gclid=3', '/a?z=1&A=2'],
  ['/a?PHPSESSID=abc', '/a'],
  ['/a;jsessionid=ABC.node1?id=4', '/a?id=4'],
  ['/(S(lit3py55t21z5v55vlm25s55))/a.aspx', '/a.aspx'],
  ['/a?sid=0123456789abcdef0123456789abcdef', '/a?sid=0123456789abcdef0123456789abcdef'],
  ['/a?sid=12', '/a?sid=12'],
  ['/a?session=spring-2009-budget', '/a?session=spring-2009-budget'],
  ['/x/..;jsessionid=1/y', '/y'],
  ['//A//b/', '//A//b/'],
])('the key of %s is %s', (path, key) => {
  expect(keyOf(new URL(`https://site.test${path}`))).toBe(key);
});

test.each([
  ['example.com', 'https://example.com/', false],
  [' <http://Example.com/a> ', 'http://example.com/a', true],
  ['localhost:8080/x', 'https://localhost:8080/x', false],
  ['http:/example.com', 'http://example.com/', true],
  ['bücher.example', 'https://xn--bcher-kva.example/', false],
])('%s is read as %s', (text, href, hasScheme) => {
  const parsed = parseAddress(text);
  expect([parsed.url.href, parsed.hasScheme]).toEqual([href, hasScheme]);
});

test.each([
  '',
  'htp://example.com',
  'http//example.com',
  'https;//example.com',
  'ftp://example.com',
  './urls.txt',
  '/var/www',
  'two words',
  'mailto:me@example.com',
])('"%s" is no address', (text) => expect(parseAddress(text)).toBeUndefined());

test.each([
  ['https://www.example.com/', 'example.com'],
  ['http://example.com:8080/~club/index.html?a=1', 'example.com_8080_~club'],
  ['https://example.com/a_b/', 'example.com_a%5fb'],
  ['https://example.com/a/b/', 'example.com_a_b'],
  ['https://example.com/8080/', 'example.com_%38080'],
  ['http://[::1]:81/', '%5b%3a%3a1%5d_81'],
])('the site of %s is stored as %s', (url, name) => expect(siteName(new URL(url))).toBe(name));

test('a long folder still gives a name that a file system takes, and its own', () => {
  const names = ['a', 'b'].map((last) => siteName(new URL(`https://example.com/${'ü'.repeat(100)}${last}/`)));
  expect(names[0].length).toBeLessThan(200);
  expect(names[0]).not.toBe(names[1]);
});

test.each([
  ['http://www.staging.test/app/a', '/app/a', 'https://example.com/a'],
  ['https://www.example.com/b?x=1', '/app/b?x=1', 'https://example.com/b?x=1'],
  ['http://staging.test:81/app/', '/app/', 'https://example.com/'],
  ['https://staging.test/other', '/other', 'https://staging.test/other'],
  ['https://staging.test:82/app/', 'https://staging.test:82/app/', 'https://staging.test:82/app/'],
  ['https://me:secret@blog.example.com/', 'https://blog.example.com/', 'https://blog.example.com/'],
])('on a staging site, %s has the key %s', (url, key, listedAs) => {
  const site = siteAt('https://staging.test', '/app/', ['http://staging.test:81'], 'https://example.com');
  expect(locator(site)(new URL(url))).toBe(key);
  expect(publicUrl(site, key)).toBe(listedAs);
});
