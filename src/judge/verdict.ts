import type { Page } from '../model.js';
import type { Context } from './context.js';

/** No guess is made about the homepage, nor about what the user has allowed. */
export const isExempt = ({ facts, admission }: Pick<Context, 'facts' | 'admission'>, key: string): boolean =>
  key === facts.home || admission.isAllowed(key);

/** Whether a page is the soft 404 that it was last night: it shows what it showed, but for numbers. */
export function isStillSoft404(
  context: Pick<Context, 'facts' | 'admission'>,
  { key, content }: Pick<Page, 'key' | 'content'>,
  previous: Page | undefined,
): previous is Page {
  const before = previous?.content;
  if (!content || !before || previous.outcome !== 'ok' || previous.reason !== 'soft 404') return false;
  const isAsBefore =
    content.stamp === before.stamp &&
    content.shapeHash === before.shapeHash &&
    content.links.length === before.links.length;
  return isAsBefore && !isExempt(context, key);
}
