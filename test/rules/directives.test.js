import { expect, test } from 'vitest';
import { readDirectives } from '../../src/rules/directives.js';

test.each([
  [[], false, false],
  [['NOINDEX, FOLLOW'], true, false],
  [['noindex nofollow'], true, true],
  [['index', 'noindex', 'nofollow'], true, true],
  [['None'], true, true],
  [['max-image-preview:none', 'max-image-preview: none'], false, false],
  [['max-snippet: -1, noindex'], true, false],
  [['noimageindex'], false, false],
  [['otherbot: noindex, nofollow'], false, false],
  [['otherbot: noindex', 'nofollow'], false, true],
  [['otherbot: noindex, CrawlMap: nofollow'], false, true],
  [['noindex, otherbot: nofollow'], true, false],
  [['unavailable_after: Fri, 25 Jun 2100 15:00:00 PST, noindex'], true, false],
  [['unavailable_after: June 25, 2100-06-25T15:00:00+01:00, nofollow'], false, true],
])('%j', (values, noindex, nofollow) => {
  expect(readDirectives(values)).toMatchObject({ noindex, nofollow });
});
