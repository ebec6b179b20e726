import type { Content, Page, Reading, Reason, Visit } from '../model.js';
import { isClosedToAll } from './directives.js';

/** How the result of a fetch becomes the state of a page. */

/** A listed page leaves on this failed run in a row. */
export const FAILED_RUNS_TO_LEAVE = 3;

/** A URL that is neither linked nor listed is remembered this long. */
export const FORGET_AFTER_MS = 30 * 86_400_000;

export function withoutLinks(content: Content | null | undefined): Content | null {
  if (!content || content.links.length === 0) return content ?? null;
  return { ...content, id: 0, links: new Int32Array(0), labels: new Int32Array(0), followed: 0 };
}

/** A visit that brought no page. The fingerprint stays, so that a page that comes back unchanged keeps its date. */
export function absent(
  outcome: 'skipped' | 'gone' | 'redirect',
  reason: Reason,
  previous: Visit | undefined,
  fields: Partial<Pick<Visit, 'status' | 'detail' | 'target' | 'checkedAt'>> = {},
): Visit {
  const { status = null, detail = null, target = null, checkedAt = null } = fields;
  return { outcome, status, reason, detail, target, content: withoutLinks(previous?.content), served: {}, checkedAt };
}

/** A failed visit keeps the last good content, with its links. */
export function failed(
  reason: Reason,
  status: number | null,
  detail: string,
  previous: Visit | undefined,
  checkedAt: number,
): Visit {
  return {
    outcome: 'failed',
    status,
    reason,
    detail,
    target: null,
    content: previous?.content ?? null,
    served: previous?.served ?? {},
    checkedAt,
  };
}

/** Whether a failing page stays listed. `failures` counts the failed runs in a row before this one. */
export const hasGrace = (previous: Page | undefined, failures: number): boolean =>
  previous?.reason === null && failures + 1 < FAILED_RUNS_TO_LEAVE;

/** What a reply of 200 says against listing itself. */
export function ownReason({ kind, declared }: Content, isPrivate: boolean): [Reason, string | null] | undefined {
  if (kind !== 'page' && kind !== 'document') return [kind === 'script' ? 'asset' : kind, null];
  if (isPrivate) return ['private', null];
  if (declared.refresh !== undefined) return ['redirect', 'a refresh after zero seconds'];
  if (declared.noindex !== undefined) return ['noindex', declared.noindex];
  if (!declared.closed || !isClosedToAll(declared, Date.now())) return undefined;
  const from = Math.max(...Object.values(declared.closed));
  return [
    'noindex',
    from > 0 ? `unavailable_after: ${new Date(from).toISOString()}` : 'noindex for Google and for Bing',
  ];
}

/** An empty reply is how a script that has crashed answers. A page that was never more than a title is not one. */
export function isEmptyPage(
  { kind, declared, title, links }: Reading,
  previous: Content | null | undefined,
  hasNoBytes = false,
): boolean {
  // Whatever the label now says. A feed or a sitemap that is emptied keeps its links in this way.
  if (hasNoBytes && kind !== 'page')
    return kind === 'document' || (!!previous && previous.kind !== 'asset' && previous.kind !== 'script');
  if (kind !== 'page' || declared.empty !== 'blank' || declared.noindex !== undefined) return false;
  return previous ? previous.declared.empty !== 'blank' : !title && links.length === 0;
}
