import type { Page, Reason } from '../model.js';
import type { Context } from './context.js';

/** The reasons that are crawlmap's own guesses about a page that answers. */
export const GUESSES: ReadonlySet<Reason | null> = new Set<Reason>(['view', 'blank', 'duplicate', 'trap', 'soft 404']);

/** The site says that both are versions of one page for different languages or regions, as en-GB and en-US are. */
function areVersions({ urls }: Context, { key, content }: Pick<Page, 'key' | 'content'>, twin: number): boolean {
  const keys = content?.declared.alternates?.map(([language, to]) => (language === 'x-default' ? '' : to)) ?? [];
  return keys.includes(key) && keys.includes(urls.keyOf(twin));
}

/** No guess is made about the homepage, nor about what the user has allowed. */
export const isExempt = ({ facts, admission }: Context, key: string): boolean =>
  key === facts.home || admission.isAllowed(key);

/** The one place that leaves a page out on a guess. `twin` is the page that shows the same. False if the page is exempt. */
export function leaveOut(
  context: Context,
  page: Pick<Page, 'id' | 'key' | 'content'>,
  reason: Reason,
  evidence: string,
  twin: number | null = null,
): boolean {
  if (isExempt(context, page.key) || (twin !== null && areVersions(context, page, twin))) return false;
  context.pages.judge(page.id, reason, evidence, twin);
  return true;
}

/** Whether last night's guess still holds: the page shows what it showed, but for numbers. */
export function keepsVerdict(
  context: Context,
  { key, content }: Pick<Page, 'key' | 'content'>,
  previous: Page | undefined,
): previous is Page {
  const before = previous?.content;
  if (!content || !before || previous.outcome !== 'ok' || !GUESSES.has(previous.reason)) return false;
  const isAsBefore =
    content.stamp === before.stamp &&
    content.shapeHash === before.shapeHash &&
    content.links.length === before.links.length;
  return isAsBefore && !isExempt(context, key);
}
