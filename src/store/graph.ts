import { type Db, fromBlob, sliced } from './database.js';

export interface Edges {
  id: number;
  /** Where it redirects to. */
  target: number | null;
  links: Int32Array;
  followed: number;
}

export interface Place {
  id: number;
  isListed: boolean;
  referrer: number | null;
  depth: number | null;
  idleSince: number | null;
}

const NO_LINKS = new Int32Array(0);

/** One run's pages as a graph of links. */
export class Graph {
  readonly #db: Db;
  readonly #run: number;

  constructor(db: Db, run: number) {
    this.#db = db;
    this.#run = run;
  }

  /** Takes over the URLs that an earlier run saw but never fetched, unless they have been idle since before `forgetBefore`. */
  remember(base: number, forgetBefore: number): void {
    this.#db
      .prepare(
        `INSERT OR IGNORE INTO page SELECT ?, url, outcome, status, reason, detail, target, content, served, checked_at,
           referrer, depth, hops, label, idle_since, lastmod, lastmod_source, shard
         FROM page WHERE run = ? AND outcome = 'skipped' AND coalesce(idle_since >= ?, TRUE)`,
      )
      .run(this.#run, base, forgetBefore);
  }

  size(): number {
    return this.#db
      .prepare<[number], number>('SELECT count(*) FROM page WHERE run = ?')
      .pluck()
      .get(this.#run) as number;
  }

  /** In the order of `ids`, which may grow meanwhile. */
  *edgesOf(ids: number[]): Generator<Edges> {
    const select = this.#db
      .prepare<[string, number], [number, number | null, Buffer | null, number | null]>(
        `SELECT p.url, iif(p.reason IN ('redirect', 'session id'), p.target, NULL), c.links, c.followed
         FROM json_each(?) j CROSS JOIN page p ON p.run = ? AND p.url = j.value LEFT JOIN content c ON c.id = p.content`,
      )
      .raw();
    for (let read = 0; read < ids.length; ) {
      const slice = ids.slice(read, read + 200);
      read += slice.length;
      for (const [id, target, links, followed] of select.all(JSON.stringify(slice), this.#run)) {
        yield { id, target, links: links ? fromBlob(links) : NO_LINKS, followed: followed ?? 0 };
      }
    }
  }

  *places(): Generator<Place> {
    const rows = sliced<[number, number, number | null, number | null, number | null]>(
      this.#db,
      'SELECT url, reason IS NULL, referrer, depth, idle_since FROM page WHERE run = ? AND url > ? ORDER BY url LIMIT 2000',
      [this.#run],
      (row) => row[0],
    );
    for (const [id, isListed, referrer, depth, idleSince] of rows)
      yield { id, isListed: isListed === 1, referrer, depth, idleSince };
  }

  /** A function that stores a page's place. */
  placer(): (place: Place) => void {
    const update = this.#db.prepare(
      'UPDATE page SET referrer = ?, depth = ?, idle_since = ? WHERE run = ? AND url = ?',
    );
    return ({ id, referrer, depth, idleSince }) => void update.run(referrer, depth, idleSince, this.#run, id);
  }
}
