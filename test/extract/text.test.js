import { expect, test } from 'vitest';
import { decodeText } from '../../src/extract/text.js';

const bytes = (text) => Buffer.from(text, 'latin1');
const PADDING = `<!-- ${'x'.repeat(5000)} -->`;

test.each([
  ['the HTML default', '\x80', undefined, 'html', 'windows-1252', '€'],
  ['the XML default', '\xc3\xa9', 'text/xml', 'xml', 'utf-8', 'é'],
  ['a quoted label', '\xe0', 'text/html; Charset="Windows-1251"; q=1', 'html', 'windows-1251', 'а'],
  ['the header before a meta', '<meta charset=koi8-r>\xc3\xa9', 'text/html;charset=utf8', 'html', 'utf-8', 'é'],
  ['a meta when the label is unknown', '<meta charset=utf-8>\xc3\xa9', 'text/html; charset=none', 'html', 'utf-8', 'é'],
  ['a BOM before the header', '\xef\xbb\xbf\xc3\xa9', 'text/html; charset=latin1', 'html', 'utf-8', 'é'],
  ['a late meta', `${PADDING}<META CHARSET=UTF-8>\xc3\xa9`, 'text/html', 'html', 'utf-8', 'é'],
  ['no meta in a comment', '<!-- <meta charset=koi8-r> --><meta charset=utf-8>\xc3\xa9', '', 'html', 'utf-8', 'é'],
  ['an XML declaration', '<?xml version="1.0" encoding="ISO-8859-2"?><a>\xb1', '', 'xml', 'iso-8859-2', 'ą'],
  ['no meta inside a feed', '<?xml version="1.0"?><rss><meta charset=koi8-r>\xc3\xa9', '', 'xml', 'utf-8', 'é'],
  ['UTF-16 without a BOM', '<\0?\0x\0\xe9\0', '', 'xml', 'utf-16le', 'é'],
  ['the default for a charset without a decoder', '<a>', 'text/html; charset=iso-2022-kr', 'html', 'windows-1252', '>'],
  ['an empty body', '', undefined, 'html', 'windows-1252', ''],
])('takes %s', (_, body, contentType, kind, encoding, last) => {
  const decoded = decodeText(bytes(body), contentType, kind);
  expect([decoded.encoding, decoded.text.slice(-1)]).toEqual([encoding, last]);
});

test('reads a view into a larger buffer', () => {
  const view = new Uint8Array(bytes('<meta charset=koi8-r><p>a')).subarray(21);
  expect(decodeText(view, undefined, 'html')).toEqual({ text: '<p>a', encoding: 'windows-1252' });
});
