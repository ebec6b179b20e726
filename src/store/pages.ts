import type { Content, Kind, LastmodSource, Outcome, Page, Reason } from '../model.js';
import { type Db, fromBlob, fromJson, type Statement, sliced, toBlob, toJson } from './database.js';

const SELECT = `
  SELECT p.url, u.key, p.outcome, p.status, p.reason, p.detail, p.target, p.served, p.checked_at, p.referrer, p.depth,
    p.hops, p.label, 0, p.yielded, p.idle_since, p.lastmod, p.lastmod_source, p.shard,
    c.id, c.kind, c.stamp, c.title, c.text_hash, c.shape_hash, c.link_hash, c.followed, c.declared, c.links, c.blocks
  FROM page p JOIN url u ON u.id = p.url LEFT JOIN content c ON c.id = p.content`;

type Cell = number | string | Buffer | null;

function toPage(row: Cell[]): Page {
  const content: Content | null =
    row[19] === null
      ? null
      : {
          id: row[19] as number,
          kind: row[20] as Kind,
          stamp: row[21] as string,
          title: row[22] as string | null,
          textHash: row[23] as number,
          shapeHash: row[24] as number,
          linkHash: row[25] as number,
          followed: row[26] as number,
          declared: fromJson(row[27] as string | null),
          links: fromBlob(row[28] as Buffer),
          blocks: fromBlob(row[29] as Buffer),
        };
  return {
    id: row[0] as number,
    key: row[1] as string,
    outcome: row[2] as Outcome,
    status: row[3] as number | null,
    reason: row[4] as Reason | null,
    detail: row[5] as string | null,
    target: row[6] as number | null,
    served: fromJson(row[7] as string | null),
    checkedAt: row[8] as number | null,
    referrer: row[9] as number | null,
    depth: row[10] as number | null,
    hops: row[11] as number,
    credit: row[12] as number,
    afterDuplicate: row[13] === 1,
    fresh: row[14] === 1,
    idleSince: row[15] as number | null,
    lastmod: row[16] as number | null,
    lastmodSource: row[17] as LastmodSource | null,
    shard: row[18] as number | null,
    content,
  };
}

/** The sets of pages that are read whole. Each is a condition on `p`, the page, and `c`, its content. */
const SETS = {
  all: 'TRUE',
  listed: 'p.reason IS NULL',
  linking: 'length(c.links) > 0',
  withFeedDates: `c.kind = 'feed' AND c.declared IS NOT NULL`,
  withCanonical: `(p.reason IS NULL OR p.reason = 'canonical') AND instr(c.declared, '"canonical":')`,
  cut: `p.reason = 'trap' AND p.outcome = 'skipped'`,
  stale: `p.outcome = 'ok' AND p.reason IS NULL AND NOT p.yielded AND p.label = 0`,
};

/** The pages of one run. */
export class Pages {
  readonly run: number;
  readonly #db: Db;
  readonly #select: Statement<Cell[]>;
  readonly #insert: Statement;
  readonly #insertContent: Statement;
  readonly #judge: Statement;

  constructor(db: Db, run: number) {
    this.run = run;
    this.#db = db;
    this.#select = db.prepare<unknown[], Cell[]>(`${SELECT} WHERE p.run = ? AND p.url = ?`).raw();
    this.#insert = db.prepare(`INSERT OR REPLACE INTO page VALUES (${'?, '.repeat(18)}?)`);
    this.#insertContent = db.prepare(`INSERT INTO content VALUES (NULL${', ?'.repeat(10)}, x'', x'', x'')`);
    this.#judge = db.prepare('UPDATE page SET reason = ?, detail = ?, target = ? WHERE run = ? AND url = ?');
  }

  get(id: number): Page | undefined {
    const row = this.#select.get(this.run, id);
    return row && toPage(row);
  }

  /** In the order of their ids. The caller may write while it reads. */
  *each(set: keyof typeof SETS): Generator<Page> {
    const statement = this.#db.prepare<unknown[], Cell[]>(
      `${SELECT} WHERE p.run = ? AND ${SETS[set]} AND p.url > ? ORDER BY p.url LIMIT 200`,
    );
    for (const row of sliced(statement.raw(), [this.run], (last) => last[0])) yield toPage(row);
  }

  /** A content whose id is 0 is stored too, and given one. */
  put(page: Page): void {
    const { content } = page;
    if (content?.id === 0) {
      const { lastInsertRowid } = this.#insertContent.run(
        content.kind,
        content.textHash,
        content.shapeHash,
        content.linkHash,
        content.stamp,
        content.title,
        content.followed,
        toJson(content.declared),
        toBlob(content.links),
        toBlob(content.blocks),
      );
      content.id = Number(lastInsertRowid);
    }
    this.#insert.run(
      this.run,
      page.id,
      page.outcome,
      page.status,
      page.reason,
      page.detail,
      page.target,
      content?.id ?? null,
      toJson(page.served),
      page.checkedAt,
      page.referrer,
      page.depth,
      page.hops,
      page.credit,
      Number(page.fresh),
      page.idleSince,
      page.lastmod,
      page.lastmodSource,
      page.shard,
    );
  }

  /** Leaves a page out, for a reason. */
  judge(id: number, reason: Reason, detail: string | null = null, target: number | null = null): void {
    this.#judge.run(reason, detail, target, this.run, id);
  }
}
