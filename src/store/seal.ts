import { createHash } from 'node:crypto';
import type { Db } from './database.js';

/**
 * A checksum of all that a run's pages put into the published files. SQLite checks the shape of its tables and not
 * their values, so a flipped bit would be published on the next night that the page answers 304 or fails.
 */
export function sealOf(db: Db, run: number): string {
  const select = db
    .prepare<unknown[], [last: number, rows: Buffer]>(
      `SELECT max(url), CAST(group_concat(concat_ws(' ', url, key, lastmod, shard, declared), char(10)) AS BLOB) FROM (
         SELECT p.url, u.key, p.lastmod, p.shard, (
             SELECT declared FROM content WHERE id = p.content AND (instr(declared, '"images":') OR instr(declared, '"videos":')
               OR instr(declared, '"article":') OR instr(declared, '"alternates":'))) AS declared
           FROM page p JOIN url u ON u.id = p.url
           WHERE p.run = ? AND p.reason IS NULL AND p.url > ? ORDER BY p.url LIMIT 500)
       HAVING count(*) > 0`,
    )
    .raw();
  const hash = createHash('sha1');
  for (let slice = select.get(run, 0); slice; slice = select.get(run, slice[0])) hash.update(slice[1]);
  return hash.digest('base64url');
}
