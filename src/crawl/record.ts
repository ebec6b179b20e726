import type { Context } from '../judge/context.js';
import type { Page, Visit } from '../model.js';
import { believable, type Dated, firstLastmod } from '../rules/lastmod.js';
import { absent, hasGrace, ownReason } from '../rules/page-state.js';
import type { Entry } from '../store/frontier.js';

/** The visit of a URL that the time budget did not reach: a known page stays as it was. */
export function unreached(previous: Page | undefined): Visit {
  return previous && previous.outcome !== 'skipped' ? previous : absent('skipped', 'not reached', previous);
}

function reasonFor(
  { admission, trouble, urls }: Context,
  { id, key }: Entry,
  visit: Visit,
  previous: Page | undefined,
): Partial<Visit> | undefined {
  const { outcome, content } = visit;
  if (outcome === 'failed') {
    const stays = visit === previous ? previous.reason === null : hasGrace(previous, trouble.failures(id));
    if (!stays) return undefined;
  } else if (outcome !== 'ok') {
    return undefined;
  }
  const [reason = null, evidence = null] =
    (content && ownReason(content, visit.served.private === true)) ?? admission.unlisted(key) ?? [];
  const target = reason === 'redirect' ? urls.idOf(content?.declared.refresh as string) : null;
  if (outcome === 'failed' && reason === null) return { reason };
  // The same bytes get the same verdict, without asking the server for a made-up address again.
  const isStillError =
    reason === null &&
    previous?.reason === 'soft 404' &&
    previous.content?.id === content?.id &&
    !admission.isAllowed(key);
  return isStillError ? { reason: 'soft 404', detail: previous.detail, target } : { reason, detail: evidence, target };
}

/** A page that has been read before keeps its date until the changes of the whole site are known. */
function lastmodOf({ content, served, checkedAt }: Visit, previous: Page | undefined): Dated {
  if (previous?.content) return previous;
  const page = believable(content?.declared.modified, checkedAt ?? 0);
  // With storage lost, only the page's own date can tell an edit from a redeploy.
  if (previous?.lastmodSource === 'sitemap' && (page ?? 0) <= (previous.lastmod ?? 0)) return previous;
  return firstLastmod({ page, feed: undefined, header: served.modifiedAt });
}

/** The state of a page after a visit, as far as the page alone can show it. What spans pages is settled after the walk. */
export function pageOf(context: Context, entry: Entry, visit: Visit, previous: Page | undefined, fresh: boolean): Page {
  const { content, served, checkedAt } = visit;
  const verdict = reasonFor(context, entry, visit, previous);
  const { lastmod, lastmodSource } = lastmodOf(visit, previous);
  return {
    id: entry.id,
    key: entry.key,
    outcome: visit.outcome,
    status: visit.status,
    reason: verdict ? (verdict.reason ?? null) : visit.reason,
    detail: verdict?.detail === undefined ? visit.detail : verdict.detail,
    target: verdict?.target === undefined ? visit.target : verdict.target,
    content,
    served,
    checkedAt,
    referrer: entry.referrer,
    depth: entry.depth,
    hops: entry.hops,
    credit: entry.credit,
    afterDuplicate: entry.afterDuplicate,
    fresh,
    idleSince: previous?.idleSince ?? null,
    lastmod,
    lastmodSource,
    // A URL that comes back must not push another out of the shard that it once had.
    shard: previous?.reason === null ? previous.shard : null,
  };
}
