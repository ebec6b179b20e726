import { expect, test } from 'vitest';
import { foldName, haveSameLinks, isMirror } from '../../dist/rules/twins.js';

test.each([
  ['/A/Default.ASP', '/a/', true],
  ['/a', '/a/', true],
  ['/a?x=B', '/a?x=b', false],
  ['/a/indexes.htm', '/a/', false],
])('%s and %s are one name: %s', (one, other, isSame) => {
  expect(foldName(one) === foldName(other)).toBe(isSame);
});

test.each([
  ['/v2/guide/', '/v1/guide/', true],
  ['/shop/en/', '/shop/', false],
  ['/en/en/', '/de/en/', false],
  ['/9f8e7d6c5b4a3928/a', '/1a2b3c4d5e6f7a8b/a', false],
])('%s mirrors %s: %s', (key, twin, mirrors) => {
  expect(isMirror(key, twin)).toBe(mirrors);
});

test.each([
  ['/a?skin=2', ['/b?skin=2'], ['/b'], true],
  ['/a?skin=2', ['/a?skin=2', '/b'], ['/a', '/b'], true],
  ['/a?x=%2Fb', ['/b?x=%2Fa%3Fx%3D%252Fb'], ['/b?x=%2Fa'], true],
  ['/a?skin=2', ['/b?skin=3'], ['/b'], false],
  ['/a?skin=2', ['/b', '/c'], ['/b'], false],
])('%s with %j has the links of /a with %j: %s', (key, links, plainLinks, isSame) => {
  const keys = [...new Set([...links, ...plainLinks])];
  const page = (own, hrefs, linkHash) => ({
    key: own,
    content: { linkHash, links: hrefs.map((href) => keys.indexOf(href)) },
  });
  expect(haveSameLinks(page(key, links, 1), page('/a', plainLinks, 2), (id) => keys[id])).toBe(isSame);
});
