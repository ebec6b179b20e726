import { expect, test } from 'vitest';
import { MAX_NESTING, readFeed } from '../../src/extract/feed.js';

const SITE = 'http://h.test';
const read = (text) => readFeed(text, `${SITE}/f/feed`);
const paths = (text) => read(text).entries.map(({ url }) => url.replace(SITE, ''));
const rss = (...items) =>
  `<rss><channel><link>/</link>${items.map((x) => `<item>${x}</item>`).join('')}</channel></rss>`;
const atom = (entry) => `<feed><link href="/"/><entry>${entry}</entry></feed>`;

test.each([
  ['RSS 1.0', '<rdf:RDF><channel/><item rdf:about="/x"><link>\n/a\n</link></item><item rdf:about="/b"/>', ['/a', '/b']],
  ['guids', rss('<guid>/a</guid>', '<guid isPermaLink="False">/x</guid>', '<guid>12</guid>'), ['/a']],
  ['an empty link', rss('<link/><guid>/a</guid>', '<link> </link><guid>/b</guid>'), ['/a', '/b']],
  ['a tracker', rss('<link>http://t.test/1</link><feedburner:origLink>/a</feedburner:origLink>'), ['/a']],
  ['only a10:link', rss('<a10:link href="a"/>'), ['/f/a']],
  ['links of other things', rss('<image><link>/x</link></image><m:link>/y</m:link><link>/a</link>'), ['/a']],
  ['ampersands', rss('<link>/?a&amp;b&copy=1</link>', '<link><![CDATA[/?a&amp;b]]></link>'), ['/?a&b&copy=1', '/?a&b']],
  ['other schemes', rss('<link>javascript:x()</link>', '<link>http://</link>'), []],
  ['upper case', '<RSS><ITEM><LINK>/a</LINK></ITEM></RSS>', ['/a']],
  ['Atom relations', atom('<link rel="edit" href="/x"/><source><link href="/y"/></source><link href="/a"/>'), ['/a']],
  ['Atom types', atom('<link type="application/pdf" href="/x"/><link type="text/html" href="/a"/>'), ['/a']],
  ['unclosed Atom links', atom('<link rel="edit" href="/x"><link href="/a">'), ['/a']],
  [
    'xml:base',
    '<a:feed xml:base="/b/"><a:entry xml:base="c/"><a:link xml:base="d/" href="e"/></a:entry>',
    ['/b/c/d/e'],
  ],
  [
    'a quoted item',
    rss('<description><![CDATA[<item><link>/x</link></item>]]></description><!-- <link>/y</link> -->'),
    [],
  ],
  ['raw HTML', rss(`<description>${'<br>'.repeat(500)}</p></description><link>/a</link>`), ['/a']],
  ['an unclosed title', rss('<title>1 <2</title><link>/a</link>', '<link>/b</link>'), ['/a', '/b']],
  ['unclosed items', '<rss><item><link>/a</link><item><link>/b</link></rss>', ['/a', '/b']],
  ['a cut-off link', '<b>Warning</b><rss><item><link>/a</link></item><item><link>/cu', ['/a']],
  ['a cut-off attribute', '<feed><entry><link href="/a"/></entry><entry><link href="/cu', ['/a']],
  [
    'JSON',
    '{"items":[{"author":{"url":"/x"},"url":"\\/a"},{"id":"/b"},{"id":"7"}],"hubs":[{"url":"/y"}]}',
    ['/a', '/b'],
  ],
  ['cut-off JSON', '<b>Notice</b>: x\n{"items":[{"url":"/a","tags":["url"]},{"url":"/cu', ['/a']],
  ['nothing', '', []],
])('reads %s', (_, text, expected) => {
  expect(paths(text)).toEqual(expected);
});

test.each([
  [atom('<link href="/a"/><published>2001-01-01</published><updated>2020-02-03</updated>')],
  [atom('<link href="/a"/><updated>soon</updated><issued>2020-02-03</issued>')],
  [rss('<link>/a</link><pubDate>Mon, 03 Feb 20 01:00 CET</pubDate>')],
  [rss('<link>/a</link><dc:date>2020-02-03</dc:date><source><updated>2021-01-01</updated></source>')],
  ['{"items":[{"url":"/a","date_published":"2001-01-01","date_modified":"2020-02-03"}]}'],
])('dates an entry by its modification: %s', (text) => {
  expect(read(text).entries).toEqual([{ url: `${SITE}/a`, date: Date.UTC(2020, 1, 3) }]);
});

test.each([
  ['<feed><link rel="self" href="/x"/><link rel="next" href="2"/><entry><link rel="next" href="/y"/></entry></feed>'],
  ['<rss><channel><atom:link rel="prev-archive" href="2"/></channel></rss>'],
  ['{"next_url":"2","items":[]}'],
])('finds further pages: %s', (text) => {
  expect(read(text).more).toEqual([`${SITE}/f/2`]);
});

test('keeps order and bases from batch to batch', () => {
  const numbers = Array.from({ length: 3000 }, (_, index) => index);
  const feed = `<feed>${numbers.map((n) => `<entry xml:base="/${n}/"><link href="a"/></entry>`).join('')}</feed>`;
  expect(paths(feed)).toEqual(numbers.map((n) => `/${n}/a`));
});

test('skips what is nested too deep, and goes on', () => {
  const nested = (depth) => `${'<x>'.repeat(depth)}<item><link>/${depth}</link></item>${'</x>'.repeat(depth)}`;
  expect(paths(nested(100_000) + nested(MAX_NESTING - 2))).toEqual([`/${MAX_NESTING - 2}`]);
});

test('never expands entities', () => {
  const levels = Array.from({ length: 30 }, (_, n) => `<!ENTITY e${n + 1} "${`&e${n};`.repeat(10)}">`);
  expect(paths(`<!DOCTYPE rss [${levels.join('')}]>${rss('<link>&e30;</link>', '<link>/a</link>')}`)).toEqual(['/a']);
});
