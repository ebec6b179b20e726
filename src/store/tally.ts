import type { Reason, Site } from '../model.js';
import { publicUrl } from '../rules/scope.js';
import type { BrokenLink, Changes, Sample, Summary } from '../summary.js';
import type { Db } from './database.js';

/**
 * A condition on a page `p`: something links to it, and it does not answer. A closed door (401, 403, 429) is not broken,
 * nor is an address that crawlmap only guessed to be a link.
 */
export const isBroken = (p: string): string =>
  `(${p}.idle_since IS NULL AND ${p}.referrer IS NOT NULL AND (${p}.reason = 'soft 404' OR
    (${p}.outcome IN ('gone', 'failed') AND ${p}.reason NOT IN ('401', '403', '429', 'too large')))
    AND ${p}.served ->> 'guessed' IS NULL)`;

/** Conditions on a page `p` beside its last published state `old`, which may be missing. */
export const CHANGES = {
  added: 'p.reason IS NULL AND (old.url IS NULL OR old.reason IS NOT NULL)',
  removed: 'p.reason IS NOT NULL AND old.url IS NOT NULL AND old.reason IS NULL',
  changed: 'p.reason IS NULL AND old.url IS NOT NULL AND old.reason IS NULL AND p.lastmod IS NOT old.lastmod',
  newlyBroken: `${isBroken('p')} AND NOT coalesce(${isBroken('old')}, FALSE)`,
};

export const pagesBeside = (base: number | undefined): string =>
  `page p JOIN url u ON u.id = p.url LEFT JOIN page old ON old.run = ${base ?? 0} AND old.url = p.url`;

const SAMPLE_SIZE = 100;

export type Tally = Pick<Summary, 'listed' | 'leftOut' | 'failing' | 'orphans' | 'broken' | 'traps' | 'changes'>;

/** Counts a run's stored reasons, and how it differs from the run `base`. */
export function tally(db: Db, site: Site, run: number, base: number | undefined): Tally {
  const conditions = { broken: isBroken('p'), ...(base === undefined ? {} : CHANGES) };
  type Name = keyof typeof CHANGES | 'broken';
  const counts = Object.entries(conditions).map(
    ([name, condition]) => `count(*) FILTER (WHERE ${condition}) AS ${name}`,
  );
  const groups = db
    .prepare<
      [],
      { reason: Reason | null; pattern: string | null } & Record<Name | 'count' | 'failing' | 'orphans', number>
    >(
      `SELECT p.reason, iif(p.reason = 'trap', p.detail, NULL) AS pattern, count(*) AS count, ${counts.join(', ')},
         count(*) FILTER (WHERE p.reason IS NULL AND p.outcome = 'failed') AS failing,
         count(*) FILTER (WHERE p.reason IS NULL AND p.depth IS NULL) AS orphans
       FROM ${pagesBeside(base)} WHERE p.run = ${run} GROUP BY 1, 2 ORDER BY count DESC, 1, 2`,
    )
    .all();
  const total = (column: Name | 'count' | 'failing' | 'orphans', rows = groups): number =>
    rows.reduce((sum, row) => sum + row[column], 0);

  function sample<Item>(name: Name, pick: (link: BrokenLink) => Item): Sample<Item> {
    const count = total(name);
    if (count === 0) return { count, first: [] };
    const rows = db
      .prepare<[], { key: string; reason: Reason; referrer: string | null }>(
        `SELECT u.key, p.reason, (SELECT key FROM url WHERE id = p.referrer) AS referrer
         FROM ${pagesBeside(base)} WHERE p.run = ${run} AND ${conditions[name]} ORDER BY u.key LIMIT ${SAMPLE_SIZE}`,
      )
      .all();
    return {
      count,
      first: rows.map(({ key, reason, referrer }) =>
        pick({ url: publicUrl(site, key), reason, referrer: referrer && publicUrl(site, referrer) }),
      ),
    };
  }

  const leftOut: Summary['leftOut'] = {};
  for (const { reason, count } of groups) if (reason !== null) leftOut[reason] = (leftOut[reason] ?? 0) + count;
  const changes: Changes | null =
    base === undefined
      ? null
      : {
          added: sample('added', ({ url }) => url),
          removed: sample('removed', ({ url, reason }) => ({ url, reason })),
          changed: sample('changed', ({ url }) => url),
          newlyBroken: sample('newlyBroken', (link) => link),
        };
  return {
    listed: total(
      'count',
      groups.filter(({ reason }) => reason === null),
    ),
    leftOut,
    failing: total('failing'),
    orphans: total('orphans'),
    broken: sample('broken', (link) => link),
    traps: groups
      .flatMap(({ pattern, count }) => (pattern === null ? [] : { pattern, urls: count }))
      .slice(0, SAMPLE_SIZE),
    changes,
  };
}

/** How many of a run's URLs the time budget left unchecked. */
export function countUnreached(db: Db, run: number, startedAt: number): number {
  return db
    .prepare<[number, number], number>(
      `SELECT count(*) FROM page WHERE run = ? AND (reason = 'not reached' OR (outcome != 'skipped' AND coalesce(checked_at, 0) < ?))`,
    )
    .pluck()
    .get(run, startedAt) as number;
}
