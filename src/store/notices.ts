import type { Site } from '../model.js';
import type { Db } from './database.js';
import { CHANGES, pagesBeside } from './tally.js';

/** By then search engines have read the sitemap. */
const STALE_AFTER_MS = 30 * 86_400_000;

/** The changed URLs that IndexNow has not accepted yet. */
export class Notices {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  addChanges(site: Site, run: number, base: number): void {
    const now = Date.now();
    this.#db.prepare('DELETE FROM notice WHERE since < ?').run(now - STALE_AFTER_MS);
    // A page that has turned private is not announced.
    this.#db
      .prepare(
        `INSERT OR REPLACE INTO notice SELECT ? || substr(u.key, ?), ? FROM ${pagesBeside(base)}
         WHERE p.run = ? AND p.reason IS NOT 'private' AND (${CHANGES.added} OR ${CHANGES.changed} OR ${CHANGES.removed})`,
      )
      .run(site.publicBase, site.folder.length + 1, now, run);
  }

  /** The first of those under `base`. */
  waiting(base: string, most: number): string[] {
    return this.#db
      .prepare<[number, string, number], string>(
        'SELECT url FROM notice WHERE substr(url, 1, ?) = ? ORDER BY url LIMIT ?',
      )
      .pluck()
      .all(base.length, base, most);
  }

  remove(urls: string[]): void {
    this.#db.prepare('DELETE FROM notice WHERE url IN (SELECT value FROM json_each(?))').run(JSON.stringify(urls));
  }
}
