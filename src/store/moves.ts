import { MAX_REDIRECTS } from '../limits.js';
import type { Db } from './database.js';

const isForGood = (p: string): string =>
  `(${p}.reason = 'session id' OR (${p}.reason = 'redirect' AND ${p}.status NOT IN (302, 303, 307)))`;

/**
 * Fills the temporary table `moved (url, target)` with the pages that were listed in the run `base` and have moved:
 * their permanent redirects end on a listed page that no other such page leads to, or their content is now listed under
 * an address that was not.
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
      WHERE p.reason IS NULL GROUP BY way.target HAVING count(*) = 1;
    WITH vanished AS MATERIALIZED (
      SELECT old.url, c.shape_hash, c.title FROM page p CROSS JOIN page old ON old.run = ${base} AND old.url = p.url
        CROSS JOIN content c ON c.id = old.content
      WHERE p.run = ${base ? run : 0} AND p.reason IS NOT NULL AND old.reason IS NULL),
    arrived AS MATERIALIZED (
      SELECT p.url, c.shape_hash, c.title FROM page p LEFT JOIN page old ON old.run = ${base} AND old.url = p.url
        CROSS JOIN content c ON c.id = p.content
      WHERE (SELECT count(*) FROM vanished) AND p.run = ${run} AND p.reason IS NULL AND (old.url IS NULL OR old.reason IS NOT NULL)),
    numbered AS MATERIALIZED (
      SELECT *, row_number() OVER (PARTITION BY is_new, shape_hash, title ORDER BY url) AS nth
      FROM (SELECT *, FALSE AS is_new FROM vanished UNION ALL SELECT *, TRUE FROM arrived))
    INSERT OR IGNORE INTO moved
      SELECT max(iif(is_new, 0, url)), max(iif(is_new, url, 0)) FROM numbered GROUP BY shape_hash, title, nth HAVING count(*) = 2`);
}
