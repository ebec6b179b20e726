import { expect, test } from 'vitest';
import { UrlKinds } from '../../dist/judge/site/kinds.js';
import { times, words } from '../support/server.js';

const slug = (seed) => words(seed).slice(0, 14).trim().replaceAll(' ', '-');

test.each([
  ['numbers', times(3, (i) => `/thread.php?tid=${i}&pid=a${i}f`), ['/thread.php?tid=*&pid=*']],
  ['dates', ['/log/2020-01-02.html', '/log/2021.html'], ['/log/*.html']],
  ['Persian digits', times(3, (i) => `/cal?y=${encodeURIComponent(`۱۴۰${'۱۲۳'[i]}`)}`), ['/cal?y=*']],
  ['escaped letters', ['/caf%C3%A9'], ['/caf%C3%A9']],
  ['months by name', ['/cal/2026/enero', '/cal/2027/mayo'], ['/cal/*/*']],
  ['a few names', ['/', '/about', '/team/'], ['/', '/about', '/team/']],
  ['many names', times(30, (i) => `/stories/${slug(i)}`), ['/stories/*']],
  ['names with variants', times(120, (i) => `/p/${slug(i % 40)}?reply=${i}`), ['/p/*?reply=*']],
  [
    'a value that picks a script',
    times(40, (i) => `/index.php?show=${i % 2 ? 'member' : 'product'}&id=${i}`),
    ['/index.php?show=product&id=*', '/index.php?show=member&id=*'],
  ],
  ['addresses to return to', ['/login?to=a.php%3Fid%3D1', '/login?to=b.php%3Fq%3Dx'], ['/login?to=*']],
  ['numbers before a parameter', times(3, (i) => `/read.php?2,${i},print,page=${i}`), ['/read.php?*,print,page=*']],
  ['numbers in a name', times(3, (i) => `/shop?size%5B${i}%5D=1&v2=1`), ['/shop?size%5B*%5D=1&v2=1']],
  ['another host', ['https://other.test/a/b?c'], ['https://other.test/*']],
])('%s', (_, keys, names) => {
  const kinds = new UrlKinds();
  for (const key of keys) kinds.learn(key);
  expect([...new Set(keys.map((key) => kinds.nameOf(key)))]).toEqual(names);
});
