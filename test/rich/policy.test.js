import { expect, test } from 'vitest';
import { isCounter, isPrivate, mergedHeaders, onlyReads } from '../../dist/crawl/render/policy.js';

const hosts = (rule, names) => names.filter((name) => rule(new URL(`http://${name}/`)));

test('private addresses are known in every spelling', () => {
  const inner = [
    'localhost',
    'a.localhost.',
    '127.1',
    '0x7f000001',
    '10.1.2.3',
    '[::1]',
    '[::ffff:192.168.0.1]',
    '[fd00::1]',
  ];
  expect(hosts(isPrivate, [...inner, 'example.com', '172.32.0.1', '[2001:db8::1]', 'localhost.example'])).toEqual(
    inner,
  );
});

test('counters are known by their whole domain', () => {
  const counters = ['www.google-analytics.com', 'plausible.io'];
  expect(hosts(isCounter, [...counters, 'implausible.io', 'hotjar.com.example'])).toEqual(counters);
});

test.each([
  [{ query: '{ page }' }, true],
  [[{ query: 'query A($id: ID) { a }' }, { query: 'fragment F on T { b } query { ...F }' }], true],
  [{ query: 'query A { a } mutation B { b }', operationName: 'B' }, false],
  [[{ query: '{ a }' }, { query: 'mutation { b }' }], false],
  [{ query: 'query about my order' }, false],
  [{ extensions: { persistedQuery: {} } }, false],
  [[], false],
  [null, false],
])('a POST of %j only reads: %s', (body, expected) => {
  expect(onlyReads({ method: 'POST', body: JSON.stringify(body) })).toBe(expected);
});

test("the visitor's headers and cookies stand over the page's", () => {
  const page = {
    authorization: 'page',
    cookie: 'a=page; b=page',
    'x-app': '1',
    'user-agent': 'x',
    'if-none-match': 'y',
  };
  expect(mergedHeaders(page, { authorization: 'user', cookie: 'a=user' })).toEqual({
    authorization: 'user',
    cookie: 'a=user; b=page',
    'x-app': '1',
  });
});
