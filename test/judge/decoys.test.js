import { expect, test } from 'vitest';
import { decoyFor, scopesOf } from '../../dist/judge/soft-404/decoys.js';

test.each([
  ['/a', ['/*']],
  ['/a/b/c.PHP', ['/*.php', '/a/*.php', '/a/b/*.php']],
  ['/show.php?b=1&a=2', ['/*.php', '/show.php?a&b']],
  ['/vol/3/7', ['/*', '/vol/*', '/vol/#/#']],
])('the scopes of %s', (key, names) => {
  expect(scopesOf(key, '/').map(({ name }) => name)).toEqual(names);
});

test.each([
  [['/s?id=1', '/s?id=2'], /^\/s\?id=918273649$/],
  [['/s?id=1&c=1', '/s?id=2&c=2', '/s?id=3&c=1'], /^\/s\?id=918273649&c=1$/],
  [['/s?page=home', '/s?page=about'], /^\/s\?page=[a-z]{8,}$/],
  [['/vol/3/7.htm'], /^\/vol\/3\/918273649\.htm$/],
])('the made-up address among %j', (samples, form) => {
  expect(decoyFor({ kind: 'id', name: 'any' }, samples).key).toMatch(form);
});
