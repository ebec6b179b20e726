// What moves the date of a PDF or an office file.
import { randomInt } from 'node:crypto';
import { expect, test } from 'vitest';
import { freshPdf, freshZip } from '../support/documents.js';
import { nightly } from '../support/nights.js';

const pdf = (body) => ({ headers: { 'content-type': 'application/pdf' }, body });
const docx = (body) => ({ headers: { 'content-type': 'application/msword' }, body });
const long = (text) => Buffer.concat([Buffer.from('%PDF-1.4\n'), Buffer.alloc(3 * 2 ** 20, 'x'), Buffer.from(text)]);

test.each([
  ['a PDF that is made afresh', (n) => pdf(freshPdf(`Hinge ${n}`))],
  [
    'an office file that is made afresh',
    (n) => docx(freshZip({ 'word/document.xml': n, 'docProps/core.xml': randomInt(1e9) })),
  ],
  ['a PDF that differs only past its first MiB', (n) => pdf(long(`${n}\n%%EOF`))],
])('%s keeps its date until its content changes', async (_, make) => {
  let version = 1;
  const run = await nightly({ '/': ['/file'], '/file': () => make(version) });
  await run.crawl();
  expect([await run.moved(), run.site.hits(/file/)]).toEqual([[], 1]);
  version = 2;
  expect([await run.moved(), await run.moved()]).toEqual([['/file'], []]);
});

test('a document whose text is another for each request keeps its date', async () => {
  let copies = 0;
  const run = await nightly({ '/': ['/file'], '/file': () => pdf(freshPdf(`Copy ${copies++}`)) });
  await run.crawl();
  expect(await run.moved()).toEqual([]);
});

test('a long document whose end comes too slowly is listed, and keeps its date', async () => {
  let sent = 2 * 2 ** 20;
  const slow = (_, __, response) => {
    sent += 1000;
    response.writeHead(200, pdf().headers).write(long('').subarray(0, sent));
    return null;
  };
  const run = await nightly({ '/': ['/file'], '/file': slow }, { timeout: 1 });
  await run.crawl();
  expect([await run.moved(), run.listed()]).toEqual([[], ['/', '/file']]);
}, 20_000);
