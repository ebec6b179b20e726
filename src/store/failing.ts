import type { Reason } from '../model.js';
import type { Db } from './database.js';
import { CHANGES, pagesBeside, TROUBLES } from './tally.js';

const CAUSES = {
  // A published page stays listed for a while when it fails, and the links to it are broken all the same.
  broken: `${TROUBLES.broken} OR (${TROUBLES.failing} AND p.referrer IS NOT NULL AND coalesce(p.status, 0) NOT IN (401, 403, 429))`,
  // What a copy shows is still listed, under another address.
  lost: `${CHANGES.removed} AND NOT (${CHANGES.moved}) AND p.reason NOT IN ('duplicate', 'view')`,
};

interface Found {
  key: string;
  reason: Reason;
  referrer: string | null;
}

/** Every broken link of a run, or every page of the run `base` that it has lost. Call it after `tally`, which finds the moves. */
export function failingPages(db: Db, run: number, base: number | undefined, cause: keyof typeof CAUSES): Found[] {
  if (cause === 'lost' && base === undefined) return [];
  return db
    .prepare<[], Found>(
      `SELECT u.key, coalesce(p.reason, iif(p.status = 200, 'error page', CAST(p.status AS TEXT)), 'network error') AS reason,
         (SELECT key FROM url WHERE id = p.referrer AND p.idle_since IS NULL) AS referrer
       FROM ${pagesBeside(base)} WHERE p.run = ${run} AND (${CAUSES[cause]}) ORDER BY u.key`,
    )
    .all();
}
