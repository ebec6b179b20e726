import fc from 'fast-check';
import { Tokenizer } from 'htmlparser2';
import { describe, expect, test } from 'vitest';
import { Resolver } from '../../src/extract/links.js';
import { Reader } from '../../src/extract/read.js';
import { codeAt, tokenize } from '../../src/extract/tokenizer.js';
import { CLOCK, FURNITURE, LONG, listBlocks } from '../../src/rules/blocks.js';
import { locator, siteAt } from '../../src/rules/scope.js';

const site = siteAt('https://site.test', '/');
const NOW = Date.UTC(2027, 0, 2, 10, 20);
const read = (body, contentType = 'text/html; charset=utf-8') =>
  new Reader({ site }).read({ key: '/dir/page', contentType, body: Buffer.from(body), now: NOW });
const linksOf = async (...source) => (await read(...source)).links.split('\n').filter(Boolean);

describe('links', () => {
  test.each([
    ['<a href=a HREF=b>', ['/dir/a']],
    ['<a href="../../up#x"><a href="./"><a href="?q=1"><a href="#top"><a href="">', ['/up', '/dir/', '/dir/page?q=1']],
    ['<a href="/é?é&amp;a=1&copy=2">', ['/%C3%A9?%C3%A9&a=1&copy=2']],
    ['<a href=a><base href="https://www.site.test/x/">', ['/x/a']],
    ['<base href="https://other.test/"><a href=/a>', ['https://other.test/a']],
    ['<base href="javascript:0"><a href=a>', ['/dir/a']],
    ['<!-- <a href=no> --!><a href=yes>', ['/dir/yes']],
    ['<title><a href=no></title><iframe><a href=no></iframe><xmp><a href=no></xmp>', []],
    ...['iframe', 'script', 'textarea', 'title', 'style'].map((name) => [
      `<${name} id="x"/><a href=yes>`,
      ['/dir/yes'],
    ]),
    ['<template><a href=no></template><a href=yes>', ['/dir/yes']],
    ['<svg><style/><title>x</title></svg><a href=yes>', ['/dir/yes']],
    ['<a href="mailto:a@b"><a href="ftp://site.test/"><a href="http://[">', []],
    ['<form action=no><input type=submit></form><img src=no><link rel=stylesheet href=no>', []],
    ['<link rel=next href=2><link rel=alternate type=application/atom+xml href=feed>', ['/dir/2', '/dir/feed']],
    ['<meta http-equiv=refresh content="5; url=\'next.htm\'">', ['/dir/next.htm']],
    [
      '<select name=s><option value=a.htm>A</select><input type=button onclick="location=s.options[s.selectedIndex].value">',
      ['/dir/a.htm'],
    ],
    ['<select name=s onchange="this.form.submit()"><option value=a.htm>A</select>', []],
    [
      '<link rel=alternate type=application/json href=/items><link rel=alternate type=application/json href=/wp-json/1>',
      ['/items'],
    ],
    ['<a href="/cut', []],
  ])('%s', async (markup, links) => expect(await linksOf(`<body>${markup}`)).toEqual(links));

  test.each([
    ['windows-1251', '<a href="/\xff?q=\xff&r=&#233;">', '/%D1%8F?q=%FF&r=%26%23233%3B'],
    ['shift_jis', '<a href="/\x95\x5c?q=\x95\x5c">', '/%E8%A1%A8?q=%95%5C'],
    ['utf-16le', Buffer.from('<a href="/é?q=é">', 'utf16le'), '/%C3%A9?q=%C3%A9'],
  ])('in %s, the path is sent as UTF-8 and the query as a browser sends it', async (charset, body, key) => {
    expect(await linksOf(Buffer.from(body, 'latin1'), `text/html; charset=${charset}`)).toEqual([key]);
  });

  test('XHTML may close a script with a slash', async () => {
    expect(await linksOf('<script src="x.js"/><a href="a"/>', 'application/xhtml+xml')).toEqual(['/dir/a']);
  });

  test('the quick ways to resolve a link agree with the URL parser', () => {
    const resolver = new Resolver(site);
    const piece = fc.constantFrom(
      '/',
      '/',
      '../',
      './',
      '..',
      '.',
      'a',
      'b.c',
      '~',
      '?',
      '%2e',
      ' ',
      '\\',
      ':',
      'http:',
      'https:',
      '//site.test',
      ';',
      '\t',
      'é',
    );
    const href = fc.array(piece, { minLength: 1, maxLength: 6 }).map((pieces) => pieces.join(''));
    const agrees = (link, key) => {
      const url = URL.parse(link, site.origin + key);
      expect(resolver.resolve(link, resolver.baseAt(key))).toBe(
        url?.protocol.startsWith('http') ? locator(site)(url) : undefined,
      );
    };
    fc.assert(fc.property(href, fc.constantFrom('/', '/p', '/d/', '/d/p', '/d/e/p?x=/y/', '//d//'), agrees), {
      seed: 1,
      numRuns: 30_000,
    });
  });

  test("the quicker tokenizer gives the original's events", () => {
    const piece = fc.constantFrom(
      '<a',
      '<p>',
      ' b=',
      '"',
      "'",
      '>',
      '</',
      '<!--',
      '-->',
      '<script>',
      '</script>',
      '<?',
      '<!x',
      '</a',
      '/',
      '=',
      ' c="d"',
      " e='>'",
      '<TITLE>',
      '</title>',
      '<style/>',
      'text',
      'a text that is too long to be near',
      '<',
      ' ',
      '-',
    );
    const eventsOf = (source, run) => {
      const events = [];
      const named = (start, end, code = codeAt(Buffer.from(source), start, end)) => [start, end, code];
      let tag;
      const heard = {
        onopentagname: (start, end, code) => {
          tag = named(start, end, code);
          heard.mayBeRaw = /^(?:script|style|title)$/i.test(source.slice(start, end));
        },
        onattribname: (...range) => tag.push('name', named(...range)),
        onattribdata: (...range) => tag.push('value', range),
        onopentagend: (end) => events.push(['open', tag, end]),
        onselfclosingtag: (end) => events.push(['empty', tag, end]),
        onclosetag: (...range) => events.push(['close', named(...range)]),
        ontext: (...range) => events.push(range),
      };
      run(new Proxy(heard, { get: (own, name) => own[name] ?? (() => {}) }));
      return events;
    };
    const agrees = (pieces) => {
      const source = pieces.join('');
      const original = (listener) => {
        const tokenizer = new Tokenizer({ decodeEntities: false, recognizeSelfClosing: true }, listener);
        tokenizer.write(source);
        tokenizer.end();
      };
      const ours = (listener) => tokenize(Buffer.from(source), source, listener);
      expect(eventsOf(source, ours)).toEqual(eventsOf(source, original));
    };
    const pieces = fc.array(piece, { maxLength: 14, size: 'max' });
    fc.assert(fc.property(pieces, agrees), { seed: 2, numRuns: 20_000 });
  });
});

describe('what a page declares', () => {
  test.each([
    ['<link rel=canonical href=/c>', { canonical: '/c' }],
    ['<p>text</p><link rel=canonical href=/c>', {}],
    ['<noscript><img src=pixel></noscript><link rel=canonical href=/c>', { canonical: '/c' }],
    ['<p>text<meta name=CRAWLMAP content=none>', { noindex: 'meta robots: none', nofollow: true }],
    ['<meta name=googlebot content=noindex>', { closed: { Google: 0 } }],
    ['<meta http-equiv=refresh content="0;URL=/to">', { refresh: '/to' }],
    ['<noscript><meta http-equiv=refresh content="0;URL=/plain"></noscript>', {}],
    [
      '<script type="application/ld+json">{"@graph":[{"dateModified":"2020-02-03"}]}</script>',
      { modified: Date.UTC(2020, 1, 3) },
    ],
    ['<script type="application/ld+json">{"comment":{"dateModified":"2020-02-03"}}</script>', {}],
  ])('%s', async (markup, declared) => expect((await read(`${markup}<p>body`)).declared).toEqual(declared));

  test.each([
    [
      '<title>App</title><div id=app>Loading…</div><noscript>Please switch on JavaScript to use this application at all.</noscript><script>go()</script>',
      'shell',
    ],
    ['<title>Only a title</title>', 'blank'],
    ['<img src=a.png>', undefined],
    ['<a href=/a>a</a><script>go()</script>', undefined],
  ])('%s is empty: %s', async (markup, empty) => expect((await read(markup)).declared.empty).toBe(empty));
});

describe('the fingerprint', () => {
  const compare = async (one, other) => {
    const [a, b] = [await read(one), await read(other)];
    return ['textHash', 'shapeHash', 'linkHash'].filter((name) => a[name] !== b[name]).join();
  };

  test.each([
    ['<p>a  b\r\n</p>', '<P class=x>a <b>b</b>', ''],
    ['<p>caf&eacute; &amp; &#x44F;', '<p>café & я', ''],
    [
      '<p>a<input type=hidden value=1><script>1</script><!-- 1 -->',
      '<p>a<input type=hidden value=2><script>2</script>',
      '',
    ],
    ['<a href="/a?PHPSESSID=1#x">a</a>', '<a href="/a">a</a>', ''],
    ['<img src="a.png?v=1">', '<img src="a.png?v=2">', ''],
    ['<p>Total 1,200.50 for ab3f', '<p>Total 7 for 9c', 'textHash'],
    ['<p>ab1', '<p>ba1', 'textHash'],
    ['<p>第1章 春', '<p>第2章 秋', 'textHash,shapeHash'],
    ['<p>&#1076;&#1072;', '<p>&#1085;&#1086;', 'textHash,shapeHash'],
    ['<p>ab', '<p>ba', 'textHash,shapeHash'],
    ['<img src="show.php?id=1">', '<img src="show.php?id=2">', 'textHash'],
    ['<a href=1>x</a>', '<a href=2>x</a>', 'linkHash'],
  ])('%s against %s differs in: %s', async (one, other, differences) =>
    expect(await compare(one, other)).toBe(differences),
  );

  test('a hundred thousand pages that differ in one word have as many hashes', async () => {
    const reader = new Reader({ site });
    const hashes = new Set();
    for (let i = 0; i < 100_000; i++) {
      const word = i % 2 ? String(i) : i.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
      hashes.add(
        (await reader.read({ key: '/', contentType: 'text/html', body: Buffer.from(`<p>Item ${word}`), now: NOW }))
          .textHash,
      );
    }
    expect(hashes.size).toBe(100_000);
  });

  test.each([
    [`<p>${'word '.repeat(30)}`, LONG],
    ['<p>Samstag, 2. Januar 2027', CLOCK],
    ['<p>Il est 11h20', CLOCK],
    ['<p>Opening on 20 March 2027', 0],
    ['<nav><p>Menu', FURNITURE],
    ['<article><footer>By the editor', 0],
  ])('%s has the flags %i', async (markup, flags) => expect(listBlocks(await read(markup))[0].flags).toBe(flags));
});

test.each([
  ['/a', 'application/octet-stream', '%PDF-1.4', 'document'],
  ['/a.doc', 'application/octet-stream', '\xd0\xcf', 'document'],
  ['/a.pdf', 'text/html', '<h1>Sorry</h1>', 'page'],
  ['/node.js', 'text/html', '<!doctype html><p>About', 'page'],
  ['/menu.js', 'text/plain', 'go("a.htm")', 'script'],
  ['/a', undefined, 'Warning: x<br><table>', 'page'],
  ['/a', undefined, '\x89PNG\0<a', 'asset'],
  ['/notes.txt', 'text/plain', 'Plain words', 'asset'],
  ['/list.txt', 'text/plain', 'https://site.test/a\n', 'sitemap'],
])('%s served as %s', async (key, contentType, body, kind) => {
  expect(
    (await new Reader({ site }).read({ key, contentType, body: Buffer.from(body, 'latin1'), now: NOW })).kind,
  ).toBe(kind);
});
