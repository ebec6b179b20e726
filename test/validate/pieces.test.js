import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeInto } from '../../src/validate/content.js';
import { readTextList } from '../../src/validate/text-list.js';
import { UrlNumbers } from '../../src/validate/url-table.js';
import { readXml } from '../../src/validate/xml.js';
import { times } from '../support/server.js';

const READERS = {
  xml: (heard, report) =>
    readXml({ root() {}, text() {}, entry: ({ text, line }) => heard.push([text, line]) }, report),
  text: (heard, report) => readTextList((line) => heard.push(line), report),
};

function readInPieces(kind, text, size) {
  const heard = [];
  const hear = (...finding) => heard.push(finding);
  const decode = decodeInto(READERS[kind](heard, { error: hear, note: hear }));
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += size) decode(bytes.subarray(at, at + size));
  decode();
  return heard;
}

test.each([
  ['xml', ['&', '&amp;', '&#x41;', '<![CDATA[a&b]]>', '<!-- & -->', '<?p & ?>', '</e><e>', '\r\n', 'é😀', 'x']],
  ['text', ['\r', '\n', '\r\n', ' ', 'é😀', 'x']],
])('%s reads the same wherever its bytes are cut', (kind, parts) => {
  const bodies = fc.array(fc.constantFrom(...parts), { maxLength: 60, size: 'max' });
  const property = fc.property(bodies, fc.integer({ min: 1, max: 70 }), (body, size) => {
    const text = `<r><e>${body.join('')}</e></r>`;
    expect(readInPieces(kind, text, size)).toEqual(readInPieces(kind, text, text.length * 4));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('300,000 similar URLs get a number each, and keep it', () => {
  const numbers = new UrlNumbers();
  const urls = times(300_000, (i) => `https://example.com/item/${i}`);
  expect(urls.filter((url, i) => numbers.numberOf(url) !== i)).toEqual([]);
  expect(urls.filter((url, i) => numbers.numberOf(url) !== i)).toEqual([]);
});
