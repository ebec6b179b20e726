import type { Trail } from '../model.js';
import type { Db, Statement } from './database.js';

/** The queues. crawl/queue.ts says in which order they are served. */
export const LANE = {
  wanted: 0,
  found: 1,
  known: 2,
  retry: 3,
  nofollow: 4,
} as const;
export type Lane = (typeof LANE)[keyof typeof LANE];

export interface Entry extends Trail {
  id: number;
  key: string;
  lane: Lane;
  /** Tries so far. */
  attempt: number;
}

type Row = [
  id: number,
  key: string,
  referrer: number | null,
  depth: number | null,
  hops: number,
  label: number,
  attempt: number,
  turn: number,
];

interface Cursor {
  /** The last turn that was given out, and the last that was read. */
  added: number;
  read: number;
  /** Read but not yet taken, last first. */
  ready: Row[];
}

const SLICE = 256;

/**
 * The URLs that wait for a visit. It is rebuilt for each walk: a resumed one passes over the pages that it has
 * recorded without a request, so the rows of `page` are all that has to survive a crash.
 */
export class Frontier {
  readonly #db: Db;
  readonly #cursors: Cursor[] = Object.values(LANE).map(() => ({ added: 0, read: 0, ready: [] }));
  readonly #insert: Statement;
  readonly #select: Statement<string>;

  constructor(db: Db) {
    this.#db = db;
    this.clear();
    this.#insert = db.prepare('INSERT INTO frontier VALUES (?, ?, ?, ?, ?, ?, ?, ?)');
    this.#select = db
      .prepare<unknown[], string>(
        `SELECT json_group_array(json_array(url, key, referrer, depth, hops, label, attempt, turn)) FROM (
           SELECT * FROM frontier JOIN url u ON u.id = url WHERE lane = ? AND turn > ? ORDER BY turn LIMIT ${SLICE})`,
      )
      .pluck();
  }

  add(lane: Lane, id: number, { referrer, depth, hops, label }: Trail, attempt = 0): void {
    this.#insert.run(lane, ++this.#cursor(lane).added, id, referrer, depth, hops, label, attempt);
  }

  /**
   * Queues the URLs that an earlier run fetched or would have fetched, those unchecked for longest first, but for the
   * ones idle since before `forgetBefore`. The homepage, feeds and sitemaps, where new URLs turn up, go ahead of them all.
   */
  addKnown(run: number, forgetBefore: number): IterableIterator<number> {
    this.#cursor(LANE.known).added = this.#db
      .prepare(
        `INSERT INTO frontier
         SELECT ${LANE.known}, row_number() OVER (ORDER BY NOT (depth IS 0 OR reason IS 'feed' OR reason IS 'sitemap'), checked_at, url),
           url, referrer, depth, hops, label, 0
         FROM page WHERE run = ? AND coalesce(idle_since >= ?, TRUE)
           AND (outcome != 'skipped' OR reason IN ('robots.txt', 'excluded', 'action', 'not reached'))`,
      )
      .run(run, forgetBefore).changes;
    return this.#db.prepare<[], number>(`SELECT url FROM frontier WHERE lane = ${LANE.known}`).pluck().iterate();
  }

  /** Queues URLs again, in this order, by the ways that a run has recorded for them. */
  addRecorded(lane: Lane, run: number, ids: number[]): void {
    this.#db
      .prepare(
        `INSERT INTO frontier SELECT ${lane}, ? + j.key + 1, url, referrer, depth, hops, label, 0
         FROM json_each(?) j CROSS JOIN page ON run = ? AND url = j.value`,
      )
      .run(BigInt(this.#cursor(lane).added), JSON.stringify(ids), run);
    this.#cursor(lane).added += ids.length;
  }

  take(lane: Lane): Entry | undefined {
    const cursor = this.#cursor(lane);
    if (cursor.ready.length === 0 && cursor.read < cursor.added) {
      cursor.ready = JSON.parse(this.#select.get(lane, cursor.read) as string).reverse();
      cursor.read = cursor.ready[0]?.[7] ?? cursor.added;
    }
    const row = cursor.ready.pop();
    return (
      row && {
        id: row[0],
        key: row[1],
        lane,
        referrer: row[2],
        depth: row[3],
        hops: row[4],
        label: row[5],
        attempt: row[6],
      }
    );
  }

  waiting(...lanes: Lane[]): number {
    let count = 0;
    for (const lane of lanes) {
      const { added, read, ready } = this.#cursor(lane);
      count += added - read + ready.length;
    }
    return count;
  }

  clear(): void {
    this.#db.exec('DELETE FROM frontier');
  }

  #cursor(lane: Lane): Cursor {
    return this.#cursors[lane] as Cursor;
  }
}
