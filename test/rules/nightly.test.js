import { expect, test } from 'vitest';
import { believable, movedLastmod } from '../../dist/judge/lastmod/dates.js';
import { objection } from '../../dist/rules/guard.js';
import { hasGrace, isEmptyPage } from '../../dist/rules/page-state.js';

test.each([
  // published, lost lately, lost for real, listed
  [100, 20, 0, 80, undefined],
  [100, 21, 0, 79, 'wait'],
  [4, 3, 0, 1, undefined],
  [5, 4, 0, 1, 'force'],
  [100, 20, 55, 25, undefined],
  [100, 21, 30, 49, 'wait'],
  [100, 0, 76, 24, 'force'],
  [100, 0, 100, 100, 'force'],
  [0, 0, 0, 1, undefined],
])(
  'the guard, for %i published, %i lately and %i long lost, %i listed: %s',
  (published, lately, real, listed, wayOut) => {
    const groups = [lately, real].map((count, i) => ({ reason: '404', goes: true, isReal: i === 1, count }));
    const message = objection(listed, { published, excused: 0, redirected: 0, groups });
    expect(message && (message.includes('or wait') ? 'wait' : 'force')).toBe(wayOut);
  },
);

const NOW = Date.UTC(2024, 0, 1);

test.each([
  [NOW - 2_500, NOW - 3_000],
  [NOW - 2_000, undefined],
  [NOW + 1, undefined],
  [Date.UTC(1980, 0, 1), undefined],
  [undefined, undefined],
])('believable(%s) is %s', (date, expected) => expect(believable(date, NOW)).toBe(expected));

test.each([
  [{ page: 7, feed: 8, header: 9 }, {}, 5, [7, 'page']],
  [{ page: 7, feed: 8, header: 9 }, { page: 7 }, 5, [8, 'feed']],
  [{ feed: 4, header: 9 }, {}, 5, [9, 'header']],
  [{ header: 9 }, { header: 9 }, null, [NOW, 'crawl']],
  [{}, {}, NOW, [NOW + 1000, 'crawl']],
])('a change with the dates %o after %o and a lastmod of %s', (dates, before, lastmod, expected) =>
  expect(Object.values(movedLastmod(dates, before, lastmod, NOW + 400))).toEqual(expected),
);

test.each([
  [{ reason: null }, 1, true],
  [{ reason: null }, 2, false],
  [{ reason: 'noindex' }, 0, false],
  [undefined, 0, false],
])('grace for %o after %i failed runs: %s', (previous, failures, stays) =>
  expect(hasGrace(previous, failures)).toBe(stays),
);

const content = (kind, declared = {}, title = null) => ({ kind, declared, title, links: [] });
const blank = (title) => content('page', { empty: 'blank' }, title);
test.each([
  ['nothing, at first sight', blank(), undefined, true, true],
  ['a title alone, at first sight', blank('Title'), undefined, false, false],
  ['a title alone, where there was text', blank('Title'), content('page'), false, true],
  ['a title alone, as ever', blank('Title'), blank('Title'), false, false],
  ['no bytes and no type, where there was a page', content('asset'), content('page'), true, true],
  ['a document of no bytes', content('document'), undefined, true, true],
  ['a script of no bytes', content('script'), content('script'), true, false],
])('is it an empty page: %s', (_, now, before, hasNoBytes, expected) =>
  expect(isEmptyPage(now, before, hasNoBytes)).toBe(expected),
);
