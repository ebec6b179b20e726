import { expect, test } from 'vitest';
import { sniffFormat } from '../../src/extract/format.js';

const WARNING = '<br />\n<b>Warning</b>:  session_start(): failed in <b>/a.php</b> on line <b>3</b><br />\n';
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

test.each([
  ['feed', '<rss version="2.0">'],
  ['feed', '\ufeff<?xml version="1.0"?><?xml-stylesheet href="a.xsl"?><!-- <html> --><a:feed xmlns:a="x">'],
  ['feed', '<!DOCTYPE rss PUBLIC "-//Netscape" "x.dtd" [<!ENTITY a "b">]><RSS>'],
  ['feed', `<rdf:RDF ${'xmlns:a="b" '.repeat(50)} xmlns="http://purl.org/rss/1.0/">`],
  ['feed', `${WARNING.repeat(20)}<?xml version="1.0"?><rss>`],
  ['feed', '<b>Avertissement</b> : <?xml version="1.0"?><rss>'],
  ['feed', 'Notice: undefined index\n<feed>'],
  ['feed', `<!-- ${'licence '.repeat(500)} --><feed>`],
  ['feed', utf16('<rss>')],
  ['feed', utf16('<rss>').swap16()],
  ['feed', '{"title": "<html>", "version": "https:\\/\\/jsonfeed.org\\/version\\/1.1"}'],
  ['feed', utf16('{"version": "https://jsonfeed.org/version/1"}')],
  ['sitemap', '<?xml version="1.0"?>\n<urlset xmlns="x">'],
  ['feed', 'Warning: no cache\n{"version": "https://jsonfeed.org/version/1"}'],
  ['sitemap', '<sm:sitemapindex>'],
  ['html', '<!DOCTYPE html><rss>'],
  ['html', '<?xml version="1.0"?><html xmlns="x"><feed>'],
  ['html', '<!-- <rdf:RDF><channel> --><HTML>'],
  ['html', '<p>Feeds start with <rss version="2.0">'],
  ['html', '<pre><rss version="2.0"></pre>'],
  ['html', '<a href="x">x</a>'],
  ['html', `${WARNING}<html>`],
  ['html', 'Notice: undefined index\n<!DOCTYPE html>'],
  [undefined, '<rdf:RDF><foaf:Person><foaf:title>Dr</foaf:title></foaf:Person></rdf:RDF>'],
  [undefined, '<svg><title>a</title></svg>'],
  [undefined, '<feedback>'],
  [undefined, '{"html": "<rss>"}'],
  [undefined, 'Start a page with <html>.'],
  [undefined, 'A feed starts with <rss version="2.0">.'],
  [undefined, '%PDF-1.4 <rdf:RDF >'],
  [undefined, ''],
])('%s: %#', (format, body) => {
  expect(sniffFormat(Buffer.from(body), 'text/html')).toBe(format);
});

test('a JSON Feed without a version is known by its label', () => {
  expect(sniffFormat(Buffer.from('{"items": []}'), 'application/feed+json')).toBe('feed');
});
