import { expect, test } from 'vitest';
import { crawl, validate } from '../../dist/index.js';
import { hasTornLogin, withoutLogin } from '../../dist/rules/login.js';
import { scratch } from '../support/folder.js';
import { nameServer } from '../support/odd-servers.js';
import { serve } from '../support/server.js';

const STARTS = ['https://', 'https:/', 'htps://', 'http//', '//', '', ' <https://', 'redis://'];

test.each(['pa/ss', '123/ss', '/ss', 'pa#ss', '1?ss', 'pa\\ss', 'p@a/ss', 'p a/s:s/', 'a/b@c'])(
  'the password %s tears the address, and is hidden whole',
  (password) => {
    for (const start of STARTS) {
      const text = `${start}me:${password}@example.com/a`;
      expect([hasTornLogin(text), withoutLogin(text)], text).toEqual([true, `${start}example.com/a`]);
    }
  },
);

test.each(['me:pass@', 'token@', 'me:p@ss@', 'me:p%2Fa ss@', ':pass@', ''])('%j is a whole login', (login) => {
  for (const rest of [
    'example.com',
    'example.com/@al',
    'example.com:8443/@al/',
    '127.0.0.1:80/a@b.c',
    '[::1]:80/?a@b',
    'localhost:80/@a',
  ]) {
    const text = `https://${login}${rest}`;
    expect([hasTornLogin(text), withoutLogin(text)], text).toEqual([false, `https://${rest}`]);
  }
});

test.each([
  'jane.doe:123/x',
  'jane.doe:443#x',
  'jane.doe:123/',
  'jane@corp.example:123/x',
  'me:p@ss.word/x',
  'CORP\\jane:secret',
])('%s before a host can be read in two ways, and is hidden whole', (login) => {
  const text = `https://${login}@example.com/a`;
  expect([hasTornLogin(text), withoutLogin(text)]).toEqual([true, 'https://example.com/a']);
});

test.each(['https://example.com/a@b.c', 'https://example.com/User:a@b.c', 'https://example.com:8443/a%40b.c'])(
  '%s has no login',
  (text) => expect(hasTornLogin(text)).toBe(false),
);

test.each(['/a/b@c', './a:1/b@c', 'C:\\maps\\a@b.xml'])('the path %s stays as it is', (path) => {
  expect(withoutLogin(path)).toBe(path);
});

test('an option with a torn login is refused before any request to it, and not shown', async () => {
  nameServer({});
  const site = await serve({ '/': [] });
  const torn = 'http://me:4711/secret@127.0.0.1/';
  const runs = [
    ...['proxy', 'webhook', 'indexnowUrl', 'publicUrl', 'sitemapUrl'].map((key) => ({ [key]: torn })),
    { includeSitemap: [torn] },
    { seed: [torn] },
  ].map((options) => () => crawl({ url: site.url(), storage: scratch(), ...options }));
  for (const run of [...runs, () => crawl({ url: torn, storage: scratch() }), () => validate(torn)]) {
    const { kind, message } = await run().catch((error) => error);
    expect([kind, message]).toEqual(['usage', expect.stringContaining('%2F')]);
    expect(message).not.toMatch(/4711|secret/);
  }
});
