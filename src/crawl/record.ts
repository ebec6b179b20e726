import type { Context } from '../judge/context.js';
import { believable, type Dated, firstLastmod } from '../judge/lastmod/dates.js';
import { isStillSoft404 } from '../judge/soft-404/verdict.js';
import type { Page, Served, Visit } from '../model.js';
import { absent, hasGrace, ownReason } from '../rules/page-state.js';
import { GUESSED } from '../rules/phrases.js';
import type { Entry } from '../store/frontier.js';

/** The visit of a URL that the time budget or a cap did not reach: a known page stays as it was. */
export function unreached(previous: Page | undefined, detail: string | null = null): Visit {
  return previous && previous.outcome !== 'skipped' ? previous : absent('skipped', 'not reached', previous, { detail });
}

function reasonFor(
  context: Context,
  { id, key }: Entry,
  visit: Visit,
  previous: Page | undefined,
): Partial<Visit> | undefined {
  const { admission, trouble, urls } = context;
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
  if (reason === null && isStillSoft404(content, previous) && !admission.isExempt(key))
    return { reason: previous.reason, detail: previous.detail, target: previous.target };
  return { reason, detail: evidence, target };
}

/** A page that has been read before keeps its date until the changes of the whole site are known. */
function lastmodOf({ content, served, checkedAt }: Visit, previous: Page | undefined): Dated {
  if (previous?.content) return previous;
  const page = believable(content?.declared.modified, checkedAt ?? 0);
  // With storage lost, only the page's own date can tell an edit from a redeploy.
  if (previous?.lastmodSource === 'sitemap' && (page ?? 0) <= (previous.lastmod ?? 0)) return previous;
  return firstLastmod({ page, feed: undefined, header: served.modifiedAt });
}

/** Adds what the reply does not say: whether only a guess led here, the last edit, and the last changes that were none. */
function servedOf({ marks }: Context, { id, label }: Entry, { served }: Visit, previous: Page | undefined): Served {
  const guessed = label & GUESSED && !marks.clickable.has(id) ? true : undefined;
  const { edit, setAside } = previous?.served ?? {};
  return (guessed && !served.guessed) || edit !== served.edit || setAside !== served.setAside
    ? { ...served, ...(guessed && { guessed }), ...(edit && { edit }), ...(setAside && { setAside }) }
    : served;
}

/** The state of a page after a visit, as far as the page alone can show it. What spans pages is settled after the walk. */
export function pageOf(context: Context, entry: Entry, visit: Visit, previous: Page | undefined): Page {
  const { content, checkedAt } = visit;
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
    served: servedOf(context, entry, visit, previous),
    checkedAt,
    referrer: entry.referrer,
    depth: entry.depth,
    hops: entry.hops,
    label: entry.label,
    idleSince: previous?.idleSince ?? null,
    lastmod,
    lastmodSource,
    // A URL that comes back must not push another out of the shard that it once had.
    shard: previous?.reason === null ? previous.shard : null,
  };
}
