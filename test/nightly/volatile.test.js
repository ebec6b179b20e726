// What two requests show, which is all that a page may be left out on.
import { expect, test } from 'vitest';
import { readHtml } from '../../dist/extract/html.js';
import { Volatile } from '../../dist/judge/site/volatile.js';
import { listBlocks } from '../../dist/rules/blocks.js';
import { list } from '../support/noises.js';
import { words } from '../support/server.js';

const read = (markup) => readHtml(Buffer.from(`${markup}<footer>Ours</footer>`), 0);
const KIND = 7;

/** A letter for each block of a reading that was never seen: it is eXcluded, Counts, or is the page's own (-). */
test.each([
  ['a counter', (n) => `<p>Seen ${n} times<p>Sleeps 4`, 'C--'],
  ['a bare counter beside a bare number', (n) => `<dl><dt>Seen<dd>${n}<dt>Rooms<dd>4</dl>`, '-C---'],
  ['a box of picks', (n) => `<p>Ours${list([`/a${'x'.repeat(n)}`, `/b${'x'.repeat(n)}`])}`, '-XX-'],
  ['a quote in a place of its own', (n) => `<p>${words('own')}<blockquote>${words(n)}</blockquote>`, '-X-'],
  ["a quote among the page's paragraphs", (n) => `<p>${words('own')}<p>${words(n)}`, '---'],
  ["a quote within the page's paragraph", (n) => `<p>${words('own')}. ${words(n)}`, '--'],
  ["a random link within the page's paragraph", (n) => `<p>${words('own')} <a href="/${n}">more</a>`, '--'],
])('%s', (_, page, sorts) => {
  const volatile = new Volatile();
  for (const n of [1, 3]) volatile.learn(KIND, read(page(n)), read(page(n + 1)));
  const later = new Volatile(JSON.parse(JSON.stringify(volatile.stored)));
  const sortOf = (block) => (later.excludes(KIND, block) ? 'X' : later.counts(block) ? 'C' : '-');
  expect(
    listBlocks(read(page(9)))
      .map(sortOf)
      .join(''),
  ).toBe(sorts);
});

test("one error message in the place of a page's text does not make that place rotate", () => {
  const volatile = new Volatile();
  volatile.learn(KIND, read(`<p>${words('own')}`), read(`<p>${words('error')}`));
  expect(volatile.excludes(KIND, listBlocks(read(`<p>${words('other')}`))[0])).toBe(false);
});

test('the rows of storage of format 2 are dropped', () => expect(new Volatile([123, 0, 456, 3]).stored).toEqual([]));
