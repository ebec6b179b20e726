import { describe, expect, test } from 'vitest';
import { brief, DECLARATION, NS, SITE, url, urlset, validateOne } from './support.js';

const lastmod = (date) => url('/b', `<lastmod>${date}</lastmod>`);
const ofLength = (length) => url(`/${'a'.repeat(length - SITE.length - 1)}`);
const between = (entry) => validateOne(urlset([url('/a'), entry, url('/z')]));

describe('an entry between two good ones', () => {
  test.each([
    url('/b', '<lastmod>2024-02-29</lastmod><changefreq>daily</changefreq><priority>.5</priority>'),
    url('/b?x=1&amp;y=%C3%BC&#38;z=&apos;'),
    '<url><loc><![CDATA[https://example.com/b?x=1&y=2]]></loc></url><!-- R&D --><?tool a&b?>',
    '<url>\n <loc>\n  https://example.com/b\n </loc>\n</url>',
    url('HTTPS://EXAMPLE.COM:443/b'),
    url('/A'),
    lastmod('2024-05-31T23:59:59.25-14:00'),
    ofLength(2047),
  ])('is accepted: %#', async (entry) => {
    expect(await between(entry)).toMatchObject({ valid: true, urls: 3, findings: [] });
  });

  test.each([
    [url('/b?x=1&y=2'), 'error escaping', 'write & as &amp;'],
    [url('/caf&eacute;'), 'error escaping', '&eacute; is an entity'],
    [url('/a b'), 'error escaping', 'space; percent-encode it as %20'],
    [url('/ü'), 'error escaping', '%C3%BC'],
    [url('/b\u00a0'), 'error escaping', '%C2%A0'],
    [url('/b[1]'), 'error escaping', '%5B'],
    [url('/100%'), 'error escaping', 'two hex digits'],
    [url('/b|c'), 'note escaping', '%7C'],
    [url('/b?x&amp;amp;y'), 'note escaping', 'once too often'],
    [url('/b#top'), 'note url', 'fragment'],
    [url('b.html'), 'error url', 'not an absolute'],
    [url('ftp://example.com/b'), 'error url', 'not an absolute'],
    [url('https:///example.com/b'), 'error url', 'not an absolute'],
    [url(''), 'error url', 'not an absolute'],
    [url('https://me:secret@example.com/b'), 'error url', '"https://example.com/b" is written with a user name'],
    [ofLength(2048), 'error url', '2,048 characters'],
    [url('https://www.example.com/b'), 'error host', 'another host'],
    [url('http://example.com/b'), 'error host', 'another scheme'],
    [url('https://example.com:8443/b'), 'error host', 'another port'],
    [url('/%61'), 'error duplicate', 'entry at line 3'],
    [lastmod('2023-02-29'), 'error date', 'calendar'],
    [lastmod('2024-13-01'), 'error date', 'calendar'],
    [lastmod('2024-05'), 'error date', 'not a W3C date'],
    [lastmod('2024-05-31 10:00:00'), 'error date', 'not a W3C date'],
    [lastmod('2024-05-31T10:00Z'), 'error date', 'seconds'],
    [lastmod('2024-05-31T10:60:00Z'), 'error date', 'clock'],
    [lastmod('2024-05-31T10:00:00+14:01'), 'error date', '14 hours'],
    [lastmod('2024-05-31T10:00:00'), 'note date', 'without a time zone'],
    [lastmod('2999-01-01'), 'note date', 'future'],
    [url('/b', '<changefreq>Daily</changefreq>'), 'error schema', 'always, hourly'],
    [url('/b', '<priority>1.1</priority>'), 'error schema', '0.0 to 1.0'],
    [url('/b', '<priority>1</priority><lastmod>2024-05-31</lastmod>'), 'error schema', 'before <priority>'],
    [url('/b', `<loc>${SITE}/c</loc>`), 'error schema', 'second <loc>'],
    [url('/b', '<title>B</title>'), 'error schema', '<title> is not allowed in <url>'],
    [url('/b', 'hello'), 'error schema', '"hello"'],
    [url('/b<i/>'), 'error schema', 'only text'],
    [url('/b', '<priority xmlns="">1</priority>'), 'error namespace', 'wrong namespace'],
    [url('/b', '<m:mobile xmlns:m="urn:mobile"/>'), 'note namespace', 'not checked'],
    ['<url/>', 'error schema', 'no <loc>'],
    [`<url id="1"><loc>${SITE}/b</loc></url>`, 'error schema', 'attribute "id"'],
    ['<sitemap/>', 'error schema', 'expected <url>'],
    ['hello', 'error schema', 'directly in <urlset>'],
    [`<url><loc>${SITE}/b</url>`, 'error xml', '<loc> of line 4 is not closed'],
    [url('/b', '<x:y/>'), 'error xml', 'add xmlns:x'],
    [url('/b\x07'), 'error xml', 'disallowed character'],
  ])('is named: %#', async (entry, kind, cause) => {
    const result = await between(entry);
    expect(brief(result)).toEqual([`4 ${kind}`]);
    expect(result.findings[0].message).toContain(cause);
    expect(result.valid).toBe(kind.startsWith('note'));
  });
});

describe('a whole file', () => {
  const good = urlset([url('/a'), url('/b')]);

  test.each([
    ['a byte-order mark', `\ufeff${good}`],
    ['no declaration', good.replace(DECLARATION, '')],
    ['a stylesheet and a DOCTYPE', good.replace('\n', '<?xml-stylesheet href="s.xsl"?><!DOCTYPE urlset>')],
    ['a prefix', `<s:urlset xmlns:s="${NS}"><s:url><s:loc>${SITE}/</s:loc></s:url></s:urlset>`],
    ['an IPv6 host', urlset([url('http://[::1]:8080/a')])],
    ['a replacement character of its own', `${good}<!-- \ufffd -->`],
  ])('is accepted with %s', async (_, content) => {
    expect(await validateOne(content)).toMatchObject({ valid: true, findings: [] });
  });

  test.each([
    ['no bytes', '', '1 error schema', 'empty'],
    ['no entries', urlset([]), '2 error schema', 'empty'],
    ['no namespace', good.replace(` xmlns="${NS}"`, ''), '2 error namespace', 'no namespace'],
    ['an https namespace', good.replace(NS, NS.replace('http', 'https')), '2 error namespace', `xmlns="${NS}"`],
    ['a blank first line', `\n${good}`, '2 error xml', 'before <?xml'],
    ['a warning first', `Warning: session_start()\n${good}`, '2 error xml', 'outside of root'],
    ['a cut-off end', good.slice(0, good.indexOf('/b<')), '4 error xml', 'ends too early'],
    ['a second document', good + good, '6 error xml', 'declaration'],
    ['XHTML', '<?xml version="1.0"?>\n<html><body><br></body></html>', '2 error schema', 'HTML page'],
    ['HTML', '<!doctype html>\n<html lang=en>', '1 error schema', 'HTML page'],
    ['a feed', '<rss version="2.0"/>', '1 error schema', 'RSS feed'],
    ['another declared encoding', good.replace('UTF-8', 'ISO-8859-1'), '1 error encoding', 'ISO-8859-1'],
    ['Latin-1 bytes', Buffer.from(good.replace('/b<', '/é<'), 'latin1'), '4 error encoding', 'not UTF-8'],
    ['UTF-16', Buffer.from(`\ufeff${good}`, 'utf16le'), '1 error encoding', 'UTF-16'],
    ['UTF-16 without a mark', Buffer.from(good, 'utf16le'), '1 error encoding', 'UTF-16'],
    ['a URL of 11 characters', urlset([url('http://a.b/')]), '3 error url', 'too short'],
    ['a Unicode host', urlset([url('https://bücher.example/')]), '3 error escaping', 'xn--bcher-kva.example'],
  ])('is refused with %s', async (_, content, finding, cause) => {
    const result = await validateOne(content);
    expect(brief(result)).toEqual([finding]);
    expect(result.findings[0].message).toContain(cause);
  });

  test.each(['\n', '\r\n', '\r'])('goes on past raw ampersands, with lines that end in %j', async (end) => {
    const content = urlset([url('/a?b&c'), url('/d'), url('/e?f&g'), url('/d')]).replaceAll('\n', end);
    expect(brief(await validateOne(content))).toEqual(['3 error escaping', '5 error escaping', '6 error duplicate']);
  });

  test('holds its URLs to the folder that it is served from', async () => {
    const content = urlset([url('/shop/'), url('/shop/a/b'), url('/shopping'), url('/shop/../c')]);
    for (const sitemapUrl of [`${SITE}/shop`, `${SITE}/shop/`, `${SITE}/shop/sitemap.xml`]) {
      expect(brief(await validateOne(content, { sitemapUrl }))).toEqual(['5 error folder', '6 error folder']);
    }
  });
});

describe('a text list', () => {
  test.each(['\n', '\r\n', '\r'])('has each fault on its line, with lines that end in %j', async (end) => {
    const lines = [
      `\ufeff${SITE}/a?b&c`,
      '# pages',
      `${SITE}/a b`,
      '',
      '',
      `${SITE}/c `,
      `${SITE}/c`,
      'https://b.example/',
    ];
    const result = await validateOne(lines.join(end));
    expect(result.files[0]).toMatchObject({ kind: 'text', entries: 6, errors: 4, notes: 2 });
    expect(brief(result)).toEqual([
      '2 error url',
      '3 error escaping',
      '4 note url',
      '6 note url',
      '7 error duplicate',
      '8 error host',
    ]);
  });
});
