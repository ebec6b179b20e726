import { MAX_REDIRECTS } from '../limits.js';
import type { Db } from './database.js';

const isForGood = (p: string): string =>
  `(${p}.reason = 'session id' OR (${p}.reason = 'redirect' AND ${p}.status NOT IN (302, 303, 307)))`;

/**
 * Fills the temporary table `moved (url, target)` with the pages that were listed in the run `base` and have moved:
 * their permanent redirects end on a listed page that no other such page leads to.
 */
export function findMoves(db: Db, run: number, base: number): void {
  db.exec(`
    CREATE TEMP TABLE IF NOT EXISTS moved (url INTEGER PRIMARY KEY, target INTEGER);
    DELETE FROM moved;
    WITH RECURSIVE way (url, target, hops) AS (
      SELECT p.url, p.target, 0 FROM page p CROSS JOIN page old ON old.run = ${base} AND old.url = p.url
        WHERE p.run = ${base ? run : 0} AND ${isForGood('p')} AND old.reason IS NULL
      UNION ALL
      SELECT way.url, p.target, way.hops + 1 FROM way CROSS JOIN page p ON p.run = ${run} AND p.url = way.target
        WHERE ${isForGood('p')} AND way.hops < ${MAX_REDIRECTS})
    INSERT INTO moved
      SELECT min(way.url), way.target FROM way CROSS JOIN page p ON p.run = ${run} AND p.url = way.target
      WHERE p.reason IS NULL GROUP BY way.target HAVING count(*) = 1`);
}
