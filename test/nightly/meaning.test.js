import { expect, test } from 'vitest';
import { ignoredRanges } from '../../dist/extract/ignored.js';
import { wordingOf } from '../../dist/extract/wording.js';

const NOW = Date.UTC(2024, 2, 5, 3, 7);

/** A letter for each number of a line: it Moves by itself, is Stated, or neither (-). */
const sortsOf = (text, heading = '') =>
  wordingOf(text, heading, false, NOW)
    .roles.map((role) => ({ age: 'M', counter: 'M', price: 'S' })[role] ?? '-')
    .join('');

test.each('en de fr es it pt nl sv pl cs ru uk el tr ar fa he hi th vi id ja ko zh'.split(' '))(
  'ages in %s',
  (locale) => {
    const format = new Intl.RelativeTimeFormat(locale, { numeric: 'auto' });
    for (const unit of ['minute', 'hour', 'day', 'week', 'month', 'year']) {
      for (const count of [1, 2, 4, 7, 22])
        expect(wordingOf(`Ann, ${format.format(-count, unit)}`, '', false, NOW).tells, `${count} ${unit}`).toBe('age');
      expect(sortsOf(`No. 12: ${format.format(-14, unit)}`)).toBe('-M');
    }
  },
);

test.each([
  ['3d ago', 'M'],
  ['5 mins ago', 'M'],
  ['2 weeks 3 days ago', 'MM'],
  ['il y a environ 2 heures', 'M'],
  ['3 rooms, 2 days ago', '-M'],
  ['11.58 years', 'M'],
  ['Ships in 3 days', '-'],
  ['Cook for 30 seconds', '-'],
  ['Made in 1.25 seconds with 14 queries', 'MM'],
  ['Views: 1,200', 'M'],
  ['1.2k views', 'M'],
  ['12 reviews', '-'],
  ['Besucher Nr. 4711', 'M'],
  ['120 mal gelesen', 'M'],
  ['Lu 12 fois', 'M'],
  ['Take it 3 times', '-'],
  ['Просмотров: 12', 'M'],
  ['阅读：12', 'M'],
  ['조회수 12', 'M'],
  ['Luettu 12 kertaa', 'M'],
  ['Sleeps 4 guests', '-'],
  ['0.05 posts per day | 12.54 percent of total posts', 'MM'],
  ['Price: 50 Views: 3', 'SM'],
  ['Room 12 Views: 3', '-M'],
  ['$5 downloads', 'S'],
  ['80,– €', 'S'],
  ['Verkaufspreis 12', 'S'],
  ['Цена: 500', 'S'],
  ['価格：500', 'S'],
  ['Weight: 5 kg', 'S'],
  ['120', 'M', 'Hits'],
  ['120', 'S', 'Prix :'],
  ['120', '-', 'It had 12 views'],
])('the numbers of "%s" are %s', (text, sorts, heading) => {
  expect(sortsOf(text, heading)).toBe(sorts);
});

test.each([
  ['Seen by 120', 'plain'],
  ['Seen by 1,200', 'plain'],
  ['Open until 9 pm', 'other'],
  ['Version 2.4.1', 'other'],
  ['Call 555-0123', 'other'],
  ['19 March 2028', 'other'],
])('the first number of "%s" is %s', (text, role) => expect(wordingOf(text, '', false, NOW).roles[0]).toBe(role));

test.each([
  ['<table><tr><td><p class=x>a<tr><td>b</table>', '.x', ['<p class=x>a']],
  ['<table><tr><td>a</table>b', 'table > tbody', ['<tr><td>a']],
  [
    '<div class=x>a<div class=x>b</div></div>c<i id=ü>d</i>',
    '.x, #ü',
    ['<div class=x>a<div class=x>b</div></div>', '<i id=ü>d</i>'],
  ],
  ['<p>a', 'aside', []],
])('in %s, --ignore %s takes what a browser would', (markup, selector, parts) => {
  const page = Buffer.from(markup);
  const ranges = ignoredRanges(page, [selector]);
  expect(ranges.flatMap((start, i) => (i % 2 ? [] : `${page.subarray(start, ranges[i + 1])}`))).toEqual(parts);
});
