import type { Kind, Outcome, Reason } from '../model.js';
import { type Db, fromBlob, sliced } from './database.js';

export type InventoryRow = [
  id: number,
  key: string,
  outcome: Outcome,
  status: number | null,
  reason: Reason | null,
  target: number | null,
  referrer: number | null,
  kind: Kind | null,
  stamp: string | null,
  title: string | null,
  shapeHash: number | null,
  asksPassword: 0 | 1,
];

export interface LeftOutRow {
  id: number;
  key: string;
  reason: Reason;
  referrer: number | null;
  depth: number;
  checkedAt: number | null;
  /** A listed page was found through it. */
  isWayIn: 0 | 1;
}

/** One run's URLs, read in bulk and without their text. The caller may write while it reads. */
export class Inventory {
  readonly #db: Db;
  readonly #run: number;

  constructor(db: Db, run: number) {
    this.#db = db;
    this.#run = run;
  }

  rows(): Generator<InventoryRow> {
    const query = `SELECT p.url, u.key, p.outcome, p.status, p.reason, p.target, p.referrer, c.kind, c.stamp, c.title,
        c.shape_hash, coalesce(instr(c.declared, '"passwords":') > 0, 0)
      FROM page p CROSS JOIN url u ON u.id = p.url LEFT JOIN content c ON c.id = p.content
      WHERE p.run = ${this.#run} AND p.url > ? ORDER BY p.url LIMIT 2000`;
    return sliced<InventoryRow>(this.#db, query, [], ([id]) => id);
  }

  /** The URLs that are left out for one of these reasons, those unchecked for longest first. */
  leftOut(reasons: readonly Reason[]): LeftOutRow[] {
    return this.#db
      .prepare<[string], LeftOutRow>(
        `SELECT p.url AS id, u.key, p.reason, p.referrer, coalesce(p.depth, 0) AS depth, p.checked_at AS checkedAt,
           p.url IN (SELECT referrer FROM page WHERE run = ${this.#run} AND reason IS NULL) AS isWayIn
         FROM page p CROSS JOIN url u ON u.id = p.url
         WHERE p.run = ${this.#run} AND p.reason IN (SELECT value FROM json_each(?)) ORDER BY p.checked_at, p.depth, u.key`,
      )
      .all(JSON.stringify(reasons));
  }

  /** Calls `visit` with the followed links of every page, or of those in `only`, and their labels. */
  links(
    lastId: number,
    visit: (page: number, links: Int32Array, labels: Int32Array) => void,
    only = { has: (_id: number): boolean => true },
  ): void {
    const select = this.#db
      .prepare<[number, number], [string, Buffer | null, Buffer | null]>(
        `SELECT json_group_array(json_array(p.url, length(c.links) / 4, c.followed)),
           CAST(group_concat(c.links, '') AS BLOB), CAST(group_concat(c.labels, '') AS BLOB)
         FROM page p CROSS JOIN content c ON c.id = p.content
         WHERE p.run = ${this.#run} AND p.url >= ? AND p.url < ? AND length(c.labels) = length(c.links)`,
      )
      .raw();
    for (let from = 0; from <= lastId; from += 256) {
      while (from <= lastId && !only.has(from)) from++;
      const [pages, ...blobs] = select.get(from, from + 256) as [string, Buffer | null, Buffer | null];
      if (!blobs[0] || !blobs[1]) continue;
      const [links, labels] = [fromBlob(blobs[0]), fromBlob(blobs[1])];
      let start = 0;
      for (const [id, length, followed] of JSON.parse(pages) as [number, number, number][]) {
        if (only.has(id)) visit(id, links.subarray(start, start + followed), labels.subarray(start, start + followed));
        start += length;
      }
    }
  }

  /** Lists again the pages that answered, and were left out for one of these reasons. */
  reopen(reasons: readonly Reason[]): void {
    this.#db
      .prepare(
        `UPDATE page SET reason = NULL, detail = NULL, target = NULL, served = nullif(json_remove(served, '$.differs'), '{}')
         WHERE run = ${this.#run} AND outcome = 'ok' AND reason IN (SELECT value FROM json_each(?))`,
      )
      .run(JSON.stringify(reasons));
  }
}
