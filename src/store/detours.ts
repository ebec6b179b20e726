import type { Db } from './database.js';

/** The pages of a run that answered with a temporary redirect, and whether each is listed in the run `base`. */
export const temporaryRedirects = (db: Db, run: number, base = 0): [id: number, target: number, isPublished: 0 | 1][] =>
  db
    .prepare<[number, number], [number, number, 0 | 1]>(
      `SELECT p.url, p.target, old.url IS NOT NULL AND old.reason IS NULL AS is_published FROM page p
         JOIN url u ON u.id = p.target LEFT JOIN page old ON old.run = ? AND old.url = p.url
       WHERE p.run = ? AND p.outcome = 'redirect' AND p.status IN (302, 303, 307) AND (is_published OR u.key LIKE '%?%error%')`,
    )
    .raw()
    .all(base, run);
