import type { Content, Kind, LastmodSource, Outcome, Page, Reason } from '../model.js';
import { type Db, fromBlob, fromJson, type Statement, toBlob, toJson } from './database.js';

/** A row crosses from SQLite as JSON and one buffer for its six lists of numbers: each further value costs more than parsing it. */
const CELLS = `json_array(
  p.url, u.key, p.outcome, p.status, p.reason, p.detail, p.target, p.served, p.checked_at, p.referrer, p.depth,
  p.hops, p.label, f.texts, p.idle_since, p.lastmod, p.lastmod_source, p.shard,
  c.id, c.kind, c.stamp, c.title, c.text_hash, c.shape_hash, c.link_hash, c.followed, c.declared,
  length(c.links) / 4, length(f.blocks) / 4, length(f.places) / 4, length(c.labels) / 4, length(f.phrases) / 4,
  length(f.details) / 4)`;
const NUMBERS = 'c.links || f.blocks || f.places || c.labels || f.phrases || f.details';
/** The fingerprint is most of a reading, and stands apart so that a pass over titles or links need not read it from the disk. */
const FROM = `FROM page p LEFT JOIN content c ON c.id = p.content
  LEFT JOIN fingerprint f ON f.content = c.id CROSS JOIN url u ON u.id = p.url`;
const PAGES_A_SLICE = 100;

type Cell = number | string | null;
type Crossing = [cells: string, numbers: Buffer | null];

const NO_NUMBERS = new Int32Array(0);

/** Its lists begin at `start`. */
function toContent(row: Cell[], numbers: Int32Array, start: number): Content {
  const blocks = start + (row[27] as number);
  const places = blocks + (row[28] as number);
  const labels = places + (row[29] as number);
  const phrases = labels + (row[30] as number);
  const details = phrases + (row[31] as number);
  return {
    id: row[18] as number,
    stamp: row[20] as string,
    kind: row[19] as Kind,
    title: row[21] as string | null,
    declared: fromJson(row[26] as string | null),
    textHash: row[22] as number,
    shapeHash: row[23] as number,
    linkHash: row[24] as number,
    blocks: numbers.subarray(blocks, places),
    places: numbers.subarray(places, labels),
    phrases: numbers.subarray(phrases, details),
    details: numbers.subarray(details, details + (row[32] as number)),
    links: numbers.subarray(start, blocks),
    labels: numbers.subarray(labels, phrases),
    followed: row[25] as number,
    texts: row[13] as string,
  };
}

function toPage(row: Cell[], numbers: Int32Array, start: number): Page {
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
    label: row[12] as number,
    idleSince: row[14] as number | null,
    lastmod: row[15] as number | null,
    lastmodSource: row[16] as LastmodSource | null,
    shard: row[17] as number | null,
    content: row[18] === null ? null : toContent(row, numbers, start),
  };
}

function toPages(rows: Cell[][], blob: Buffer | null): Page[] {
  const numbers = blob ? fromBlob(blob) : NO_NUMBERS;
  let start = 0;
  return rows.map((row) => {
    const page = toPage(row, numbers, start);
    for (let i = 27; i < row.length; i++) start += (row[i] as number | null) ?? 0;
    return page;
  });
}

/** The sets of pages that are read whole. Each is a condition on `p`, the page, and `c`, its content. */
const SETS = {
  all: 'TRUE',
  listed: 'p.reason IS NULL',
  linking: 'length(c.links) > 0',
  withFeedDates: `c.kind = 'feed' AND c.declared IS NOT NULL`,
  withCanonical: `(p.reason IS NULL OR p.reason = 'canonical') AND instr(c.declared, '"canonical":')`,
  guessed: `instr(p.served, '"guessed":')`,
};

/** The pages of one run. */
export class Pages {
  readonly run: number;
  readonly #db: Db;
  readonly #select: Statement<Crossing>;
  readonly #insert: Statement;
  readonly #insertContent: Statement;
  readonly #insertFingerprint: Statement;
  readonly #judge: Statement;
  #selectFate: Statement | undefined;

  constructor(db: Db, run: number) {
    this.run = run;
    this.#db = db;
    this.#select = db
      .prepare<unknown[], Crossing>(`SELECT ${CELLS}, CAST(${NUMBERS} AS BLOB) ${FROM} WHERE p.run = ? AND p.url = ?`)
      .raw();
    this.#insert = db.prepare(`INSERT OR REPLACE INTO page VALUES (${'?, '.repeat(17)}?)`);
    this.#insertContent = db.prepare(`INSERT INTO content VALUES (NULL${', ?'.repeat(10)})`);
    this.#insertFingerprint = db.prepare('INSERT INTO fingerprint VALUES (?, ?, ?, ?, ?, ?)');
    this.#judge = db.prepare('UPDATE page SET reason = ?, detail = ?, target = ? WHERE run = ? AND url = ?');
  }

  get(id: number): Page | undefined {
    const row = this.#select.get(this.run, id);
    return row && toPages([JSON.parse(row[0])], row[1])[0];
  }

  /** In the order of their ids. The caller may write while it reads. */
  *each(set: keyof typeof SETS): Generator<Page> {
    const slice = this.#db
      .prepare<unknown[], Crossing>(
        `SELECT '[' || coalesce(group_concat(cells), '') || ']', CAST(group_concat(numbers, '') AS BLOB) FROM (
           SELECT ${CELLS} AS cells, ${NUMBERS} AS numbers ${FROM}
           WHERE p.run = ? AND ${SETS[set]} AND p.url > ? ORDER BY p.url LIMIT ${PAGES_A_SLICE})`,
      )
      .raw();
    for (let after: number | undefined = 0; after !== undefined; ) {
      const [cells, numbers] = slice.get(this.run, after) as Crossing;
      const pages = toPages(JSON.parse(cells), numbers);
      after = pages.at(-1)?.id;
      yield* pages;
    }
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
        toBlob(content.labels),
      );
      content.id = Number(lastInsertRowid);
      this.#insertFingerprint.run(
        content.id,
        toBlob(content.blocks),
        toBlob(content.places),
        toBlob(content.phrases),
        toBlob(content.details),
        content.texts,
      );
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
      page.label,
      page.idleSince,
      page.lastmod,
      page.lastmodSource,
      page.shard,
    );
  }

  /** Lighter than reading the whole page. */
  fateOf(id: number): { id: number; reason: Reason | null; isPage: 0 | 1; title: string | null } | undefined {
    this.#selectFate ??= this.#db.prepare(
      `SELECT url AS id, reason, outcome = 'ok' AND reason IS NOT 'soft 404' AS isPage,
         (SELECT title FROM content WHERE id = content) AS title FROM page WHERE run = ${this.run} AND url = ?`,
    );
    return this.#selectFate.get(id) as ReturnType<Pages['fateOf']>;
  }

  lastId(): number {
    return (
      this.#db.prepare<[number], number | null>('SELECT max(url) FROM page WHERE run = ?').pluck().get(this.run) ?? 0
    );
  }

  /** Leaves a page out for a reason, or lists it again. */
  judge(id: number, reason: Reason | null, detail: string | null = null, target: number | null = null): void {
    this.#judge.run(reason, detail, target, this.run, id);
  }
}
