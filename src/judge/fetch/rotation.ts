import type { Reason } from '../../model.js';
import { Inventory, type LeftOutRow } from '../../store/inventory.js';
import { countListed } from '../../store/listed.js';
import type { Known } from '../context.js';
import { FETCH } from '../thresholds.js';

/** The reasons that each round decides afresh. */
export const ROUND_REASONS: readonly Reason[] = ['view', 'blank', 'duplicate', 'canonical'];
const SITES_WORD: readonly Reason[] = ['redirect', 'noindex', 'asset', 'feed', '401', '403', '404', '410'];
/** What crawlmap or the site has left out, though the site answers. Asking for it again seldom changes the sitemap. */
export const RESTING_REASONS: readonly Reason[] = [...ROUND_REASONS, 'soft 404', ...SITES_WORD];

const DAY_MS = 86_400_000;

/**
 * Marks which of last night's left-out URLs keep their answer tonight. Those through which a listed page is found are
 * asked for every night. The others take turns: kind by kind, and within a kind those unchecked for longest.
 */
export function planRotation({ before, db, marks, model, startedAt, facts }: Known): void {
  if (!before) return;
  const isUnreadDue = startedAt - (facts.model?.since ?? startedAt) >= FETCH.unreadDays * DAY_MS;
  const rows = new Inventory(db, before.run).leftOut(RESTING_REASONS.concat(isUnreadDue ? ['not read'] : []));
  const referrers = new Map(rows.map(({ id, referrer }) => [id, referrer]));
  const due = new Set<number>();
  // A clock that was wrong must not make a URL the last in turn for good.
  for (const { id } of rows.filter(({ isWayIn, checkedAt }) => isWayIn || (checkedAt ?? 0) > startedAt)) due.add(id);
  for (const id of due) if (referrers.has(referrers.get(id) ?? 0)) due.add(referrers.get(id) as number);
  const feeds = rows.filter(({ reason }) => reason === 'feed').sort((one, other) => one.depth - other.depth);
  for (const { id } of feeds.slice(0, FETCH.nightlyFeeds)) due.add(id);

  const turns = new Map<string, number>();
  const turnOf = ({ key, reason, checkedAt }: LeftOutRow): number => {
    const kind = `${model.kinds.nameOf(key)} ${reason === 'not read'}`;
    const turn = turns.set(kind, (turns.get(kind) ?? 0) + 1).get(kind) as number;
    return turn / (1 + (startedAt - (checkedAt ?? startedAt)) / DAY_MS) ** 2;
  };
  const others = rows.filter(({ id }) => !due.has(id)).map((row) => [turnOf(row), row.id] as const);
  const room = FETCH.rotation.fixed + FETCH.rotation.each * countListed(db, before.run) - due.size;
  for (const [, id] of others.sort(([one], [other]) => one - other).slice(0, Math.max(room, FETCH.strays.kind)))
    due.add(id);
  for (const { id, reason } of rows)
    if (due.has(id)) (reason === 'not read' ? marks.wanted : marks.sampled).add(id);
    else if (reason !== 'not read') marks.resting.add(id);
}
