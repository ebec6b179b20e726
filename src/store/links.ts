import { type Db, fromBlob, type Statement } from './database.js';

/** A page's links are `links[start]` up to `links[end]`. Those from `unfollowed` on are marked nofollow. */
export type LinksVisitor = (page: number, links: Int32Array, start: number, end: number, unfollowed: number) => void;

type Slice = [ids: string, lengths: string, followed: string, links: Buffer | null];

/** Few enough that the longest lists of links still fit in one value. */
const PAGES_A_SLICE = 256;

/** Reads the links of many pages. Those of a whole slice come in one buffer, since making one for each takes most of the time. */
export class StoredLinks {
  readonly #inRange: Statement<Slice>;
  readonly #ofPages: Statement<Slice>;

  constructor(db: Db, run: number) {
    const select = (pages: string, condition: string): Statement<Slice> =>
      db
        .prepare<unknown[], Slice>(
          `SELECT json_group_array(p.url), json_group_array(length(c.links) / 4), json_group_array(c.followed),
             CAST(group_concat(c.links, '') AS BLOB)
           FROM ${pages} CROSS JOIN content c ON c.id = p.content WHERE p.run = ${run} AND ${condition}`,
        )
        .raw();
    this.#inRange = select('page p', 'p.url >= ? AND p.url < ?');
    this.#ofPages = select('json_each(?) j CROSS JOIN page p', 'p.url = j.value');
  }

  #visit([pages, lengths, followed, blob]: Slice, visit: LinksVisitor): void {
    if (!blob) return;
    const [ids, sizes, counts] = [pages, lengths, followed].map((json) => JSON.parse(json));
    const links = fromBlob(blob);
    for (let i = 0, start = 0; i < ids.length; start += sizes[i++])
      visit(ids[i], links, start, start + sizes[i], start + counts[i]);
  }

  /** Of every page whose id is below `end`, in the order of their ids. */
  below(end: number, visit: LinksVisitor): void {
    for (let from = 0; from < end; from += PAGES_A_SLICE)
      this.#visit(this.#inRange.get(from, Math.min(end, from + PAGES_A_SLICE)) as Slice, visit);
  }

  of(ids: number[], visit: LinksVisitor): void {
    const sorted = Int32Array.from(ids).sort();
    for (let at = 0; at < sorted.length; at += PAGES_A_SLICE)
      this.#visit(this.#ofPages.get(`[${sorted.subarray(at, at + PAGES_A_SLICE)}]`) as Slice, visit);
  }
}
