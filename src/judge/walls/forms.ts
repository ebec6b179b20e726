import type { Reply } from '../../net/reply.js';
import { WALLS } from '../thresholds.js';

export const PAST_A_FORM =
  'Search engines get no further either, so let crawlers through. To crawl past it, give its cookie with --header and the address of the site with --public-url.';

/** Whether a page is little more than a form to send: consent, an age, a password. */
export function isBareForm({ body }: Reply): boolean {
  const markup = body.toString('latin1', 0, 256 * 1024);
  const hasForm =
    /<form\b[^<>]*\bmethod\s*=\s*["']?post/i.test(markup) || (/<form\b/i.test(markup) && /<button\b/i.test(markup));
  return hasForm && (markup.match(/<a\s/gi)?.length ?? 0) <= WALLS.formLinks;
}

/** Whether a redirect has ended on a form that is told where to send the visitor back to. */
export function asksBeforeEntry(reply: Reply, url: URL, start: URL): boolean {
  const isWayBack = (value: string): boolean =>
    /^(?:\/|https?:)/.test(value) && URL.parse(value, url.href)?.pathname === start.pathname;
  return url.pathname !== start.pathname && [...url.searchParams.values()].some(isWayBack) && isBareForm(reply);
}
