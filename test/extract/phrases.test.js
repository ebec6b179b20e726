import { describe, expect, test } from 'vitest';
import { readHtml } from '../../src/extract/html.js';
import { ACTION, COUNTS, GUESSED, NOFOLLOW, WORDED, wordsOf } from '../../src/rules/phrases.js';

const read = (markup, options) => readHtml(Buffer.from(markup), Date.UTC(2027, 0, 2), options);
const flagsOf = (markup, mask) => {
  const { hrefs, labels } = read(markup);
  return Object.fromEntries(hrefs.map((href, i) => [href, labels[i] & mask]));
};
const halves = (numbers, half) => [...numbers].filter((_, i) => i % 2 === half);

describe('labels', () => {
  test.each([
    ['<a href=a>Apple pie</a>', WORDED],
    ['<a href=a><img src=pie.png></a>', WORDED],
    ['<a href=a>17</a>', 0],
    ['<a href=a>»</a>', 0],
    ['<a href=a>B</a>', 0],
    ['<a href=a>Page 2</a>', WORDED | COUNTS],
    ['<a href=a>The 39 steps, and other long stories</a>', WORDED],
    ['<a href=a rel="external NoFollow">Apple pie</a>', WORDED | NOFOLLOW],
    ['<map><area href=a></map>Apple pie', 0],
    ['<div><a href=a></div>Apple pie', 0],
  ])('%s has the flags %i', (markup, flags) => expect(flagsOf(markup, 31)).toEqual({ a: flags }));

  test.each([
    ['Apple pie', '<b>Apple</b>\n pie', true],
    ['Apple pie', '<img src=icon.png> Apple pie', true],
    ['Apple pie', 'New: Apple pie', true],
    ['Page 2', 'Page 31', false],
    ['Apple pie', 'Pear pie', false],
    ['<img src=apple.png>', '<img src=pear.png>', false],
  ])('%s and %s are the same: %s', (one, other, isSame) => {
    const [first, second] = read(`<a href=a>${one}</a><a href=b>${other}</a>`).labels.map(wordsOf);
    expect(first === second).toBe(isSame);
  });
});

test.each([
  [`<a href=a onclick="return confirm('Sure')">`, ACTION],
  [`<a href=a onclick="return ask('Wirklich?')">`, ACTION],
  ['<a href=a onclick="return sure()"></a><script>function sure() { return confirm(text) }</script>', ACTION],
  ['<a href=a data-method=DELETE>', ACTION],
  ['<a href=a data-turbo-confirm=Sure>', ACTION],
  ['<a href=a hx-post=b>', ACTION],
  ['<a href=a data-method=get>', 0],
  ['<a href=a onclick="count(this)"></a><script>function count() {} function sure() { confirm(text) }</script>', 0],
])('an action is known by its markup: %s', (markup, flags) => expect(flagsOf(markup, ACTION)).toEqual({ a: flags }));

test.each([
  ['<button data-url="/posts?page=2">', { '/posts?page=2': GUESSED }],
  ['<div class=load-more hx-get=/posts/older>', { '/posts/older': GUESSED }],
  ['<button data-url=/cart/empty>', {}],
  ['<button data-url="/posts?page={n}">', {}],
  ['<button data-url="/posts?page=2" data-method=post>', {}],
  ['<img data-url="/picture?page=2">', {}],
  ['<template shadowrootmode=open><a href=a></a></template>', { a: 0 }],
  ['<template><template shadowrootmode=open><a href=a></a></template><a href=b></a></template><a href=c>', { c: 0 }],
  ['<embed src=a.pdf><object data=b type=application/pdf></object>', { 'a.pdf': 0, b: 0 }],
  ['<embed src=a.swf><object data=b.svg></object>', {}],
])('%s leads to %j', (markup, links) => expect(flagsOf(markup, GUESSED)).toEqual(links));

test.each([
  ['١٢', '٣'],
  ['۱۲', '۳'],
  ['१२', '३'],
  ['๑๒', '๓'],
  ['１２', '３'],
])('%s and %s are numbers', (one, other) => {
  const [first, second] = [one, other].map((number) => read(`<p>Seen ${number} times`));
  expect(first.shapeHash).toBe(second.shapeHash);
  expect(first.phrases).not.toEqual(second.phrases);
  expect(first.textHash).not.toBe(second.textHash);
});

test.each([
  ['<p>a<p>b<div>c</div>', '<p>a</p><p>b</p><div>c</div>'],
  ['<ul><li>a<ul><li>b</ul><li>c</ul>d', '<ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>d'],
  ['<dl><dt>a<dd>b<dt>c</dl>', '<dl><dt>a</dt><dd>b</dd><dt>c</dt></dl>'],
  ['<table><tr><th>a<td>b<tr><td>c</table>', '<table><tr><th>a</th><td>b</td></tr><tr><td>c</td></tr></table>'],
  ['<select><option>a<option>b</select>', '<select><option>a</option><option>b</option></select>'],
])('the blocks of %s stand where those of %s do', (short, full) => {
  const places = halves(read(full).places, 0);
  expect(halves(read(short).places, 0)).toEqual(places);
  expect(places).toHaveLength(full.match(/>\w/g).length);
});

test('a phrase is the same with wiki markup around it', () => {
  const hashes = (text) => halves(read(`<p>${text}</p>`).phrases, 0);
  expect(hashes('## **Apple** [[pie]]')).toEqual(hashes('Apple pie'));
});

test('the lines of a listing that their anchors part are the phrases of the same lines in a table', () => {
  const hashes = (markup) => halves(read(markup).phrases, 0);
  expect(hashes('<pre>first line\n<a href="#l1"></a>second line\n<a href="#l2"></a></pre>')).toEqual(
    hashes('<table><tr><td>first line<tr><td>second line</table>'),
  );
});

test('the signs between words make no phrase', () => {
  const hashes = (markup) => halves(read(markup).phrases, 0);
  expect(hashes('<p><a href=a>Apples</a>, "<a href=b>pears</a>" (<a href=c>plums</a>)')).toEqual(
    hashes('<p>Apples. pears. plums'),
  );
});
