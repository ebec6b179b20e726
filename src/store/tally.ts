import type { Reason, Site } from '../model.js';
import { publicUrl } from '../rules/scope.js';
import type { BrokenLink, Changes, Sample, Summary } from '../summary.js';
import type { Db } from './database.js';
import { findMoves } from './moves.js';

/** A condition on the page `p` of some run: the URL `url` of that run is a redirect `r`. */
export const redirectAt = (p: string, url: string, also = 'TRUE'): string =>
  `EXISTS (SELECT 1 FROM page r WHERE r.run = ${p}.run AND r.url = ${url} AND r.reason = 'redirect' AND ${also})`;

/** A redirect that is linked to, and not just passed through. */
export const startsRedirects = (p: string): string =>
  `${p}.reason = 'redirect' AND (${p}.referrer = ${p}.url OR NOT ${redirectAt(p, `${p}.referrer`, `r.target = ${p}.url`)})`;

/** Its redirects go round, or on for longer than a browser follows them. */
const neverArrives = (p: string): string =>
  `${startsRedirects(p)} AND ${redirectAt(p, `${p}.target`)} AND NOT EXISTS (
    WITH RECURSIVE way (url) AS (SELECT ${p}.target UNION
      SELECT r.target FROM way CROSS JOIN page r ON r.run = ${p}.run AND r.url = way.url AND r.reason = 'redirect')
    SELECT 1 FROM way WHERE way.url IS NOT NULL AND NOT ${redirectAt(p, 'way.url')})`;

/**
 * A condition on a page `p`: something links to it, and it does not answer. A closed door (401, 403, 429) is not broken,
 * nor is an address that crawlmap only guessed to be a link.
 */
export const isBroken = (p: string): string =>
  `(${p}.reason IS NOT NULL AND ${p}.idle_since IS NULL AND ${p}.referrer IS NOT NULL AND (${p}.reason = 'soft 404' OR
    (${p}.outcome IN ('gone', 'failed') AND ${p}.reason NOT IN ('401', '403', '429', 'too large')) OR (${neverArrives(p)}))
    AND ${p}.served ->> 'guessed' IS NULL)`;

/** A condition on a page `p`. One that waits for the walk's next round is stored as `not read`, without its kind. */
export const HAS_HAD_TURN = `(p.reason IS NOT 'not read' OR p.detail IS NOT NULL)`;

/** Conditions on a page `p`. */
export const TROUBLES = {
  broken: isBroken('p'),
  failing: `p.reason IS NULL AND p.outcome = 'failed'`,
  orphans: 'p.reason IS NULL AND p.depth IS NULL',
};

/** Conditions on a page `p` beside its last published state `old`, which may be missing. `moved` needs `findMoves`. */
export const CHANGES = {
  added: 'p.reason IS NULL AND (old.url IS NULL OR old.reason IS NOT NULL)',
  removed: 'p.reason IS NOT NULL AND old.url IS NOT NULL AND old.reason IS NULL',
  moved: 'p.reason IS NOT NULL AND p.url IN (SELECT url FROM temp.moved)',
  changed: 'p.reason IS NULL AND old.url IS NOT NULL AND old.reason IS NULL AND p.lastmod IS NOT old.lastmod',
  newlyBroken: `${isBroken('p')} AND NOT coalesce(${isBroken('old')}, FALSE)`,
};

export const pagesBeside = (base: number | undefined): string =>
  `page p JOIN url u ON u.id = p.url LEFT JOIN page old ON old.run = ${base ?? 0} AND old.url = p.url`;

const SAMPLE_SIZE = 100;

export type Tally = Pick<
  Summary,
  'listed' | 'leftOut' | 'failing' | 'orphans' | 'broken' | 'unchecked' | 'traps' | 'unread' | 'changes'
>;

/** The URLs that crawlmap was free to request, and did not. */
export const uncheckedAmong = (leftOut: Summary['leftOut']): number =>
  (leftOut['not read'] ?? 0) + (leftOut.trap ?? 0) + (leftOut['not reached'] ?? 0);

/** Counts a run's stored reasons, and how it differs from the run `base`. */
export function tally(db: Db, site: Site, run: number, base: number | undefined): Tally {
  const twice = `${CHANGES.removed} AND ${CHANGES.newlyBroken}`;
  const conditions = { ...TROUBLES, ...(base === undefined ? {} : { ...CHANGES, twice }) };
  type Name = keyof typeof CHANGES | keyof typeof TROUBLES | 'twice';
  if (base !== undefined) findMoves(db, run, base);
  const counts = Object.entries(conditions).map(
    ([name, condition]) => `count(*) FILTER (WHERE ${condition}) AS ${name}`,
  );
  const groups = db
    .prepare<[], { reason: Reason | null; pattern: string | null } & Record<Name | 'count', number>>(
      `SELECT p.reason, iif(p.reason IN ('trap', 'not read'), p.detail, NULL) AS pattern, count(*) AS count, ${counts.join(', ')}
       FROM ${pagesBeside(base)} WHERE p.run = ${run} AND ${HAS_HAD_TURN} GROUP BY 1, 2 ORDER BY count DESC, 1, 2`,
    )
    .all();
  const total = (column: Name | 'count', rows = groups): number => rows.reduce((sum, row) => sum + row[column], 0);

  function sample<Item>(name: Name, pick: (link: BrokenLink, to: string) => Item): Sample<Item> {
    const count = total(name);
    if (count === 0) return { count, first: [] };
    const target =
      name === 'moved' ? '(SELECT key FROM moved m JOIN url ON id = m.target WHERE m.url = p.url)' : 'NULL';
    const rows = db
      .prepare<[], { key: string; reason: Reason; referrer: string | null; target: string | null }>(
        `SELECT u.key, p.reason, (SELECT key FROM url WHERE id = p.referrer) AS referrer, ${target} AS target
         FROM ${pagesBeside(base)} WHERE p.run = ${run} AND ${conditions[name]} ORDER BY u.key LIMIT ${SAMPLE_SIZE}`,
      )
      .all();
    return {
      count,
      first: rows.map(({ key, reason, referrer, target }) =>
        pick(
          { url: publicUrl(site, key), reason, referrer: referrer && publicUrl(site, referrer) },
          publicUrl(site, target ?? key),
        ),
      ),
    };
  }

  const patternsOf = (wanted: Reason): Summary['traps'] =>
    groups
      .flatMap(({ reason, pattern, count }) => (reason === wanted && pattern !== null ? { pattern, urls: count } : []))
      .slice(0, SAMPLE_SIZE);

  const leftOut: Summary['leftOut'] = {};
  for (const { reason, count } of groups) if (reason !== null) leftOut[reason] = (leftOut[reason] ?? 0) + count;
  const changes: Changes | null =
    base === undefined
      ? null
      : {
          urls: total('added') + total('removed') + total('changed') + total('newlyBroken') - total('twice'),
          added: sample('added', ({ url }) => url),
          removed: sample('removed', ({ url, reason }) => ({ url, reason })),
          moved: sample('moved', ({ url }, to) => ({ url, to })),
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
    unchecked: uncheckedAmong(leftOut),
    traps: patternsOf('trap'),
    unread: patternsOf('not read'),
    changes,
  };
}
