import { haveComparableFingerprints } from '../../rules/page-state.js';
import type { Context } from '../context.js';
import type { Finding, Scene } from './case.js';
import type { Own } from './own.js';
import { steadyHash } from './steady.js';
import { PASSAGE_LETTERS, type Read } from './survey.js';

/** Last night's verdict stands while a page shows what it showed, so that the list does not flicker. */

function lastNight({ before, facts }: Context, { id, content }: Read): Read | undefined {
  const old = facts.model?.isSettled ? before?.get(id) : undefined;
  return old?.content && haveComparableFingerprints(old.content.stamp, content.stamp) ? (old as Read) : undefined;
}

export function staysListed(context: Context, page: Read): boolean {
  const old = lastNight(context, page);
  const wordsOf = ({ content }: Read): number => steadyHash(context, page.key, content, 'words');
  return old?.reason === null && (old.content.shapeHash === page.content.shapeHash || wordsOf(old) === wordsOf(page));
}

/** For a page whose layout has changed, as a calendar's does with the date, but which has no word more of its own. */
export function staysOut({ context, shown }: Scene, own: Own): Finding | undefined {
  const old = lastNight(context, own.page);
  if (old?.reason !== 'view' && old?.reason !== 'blank' && old?.reason !== 'trap') return undefined;
  if (old.target !== null && context.pages.fateOf(old.target)?.reason !== null) return undefined;
  const had = new Set(old.content.phrases);
  const hasNews =
    own.text.some(({ hash, isCaption }) => !isCaption && !had.has(hash)) ||
    own.labels.some((hash) => !had.has(hash)) ||
    shown.overlapOf(own).freshSentences >= PASSAGE_LETTERS;
  return hasNews ? undefined : [old.reason, old.detail ?? '', old.target];
}
