import type { LastmodSource, Outcome, Reason } from '../model.js';
import { type Db, fromBlob, type Statement } from './database.js';
import { CHANGES, isBroken } from './tally.js';

/** What became of a URL in one run: a page without its links and fingerprint, and with keys beside its ids. */
export interface Fate {
  id: number;
  key: string;
  outcome: Outcome;
  status: number | null;
  reason: Reason | null;
  detail: string | null;
  targetId: number | null;
  target: string | null;
  referrerId: number | null;
  referrer: string | null;
  depth: number | null;
  title: string | null;
  lastmod: number | null;
  lastmodSource: LastmodSource | null;
}

type Row = [
  id: number,
  key: string,
  outcome: Outcome,
  status: number | null,
  reason: Reason | null,
  detail: string | null,
  targetId: number | null,
  target: string | null,
  referrerId: number | null,
  referrer: string | null,
  depth: number | null,
  title: string | null,
  lastmod: number | null,
  lastmodSource: LastmodSource | null,
];

const COLUMNS = `p.url, u.key, p.outcome, p.status, p.reason, p.detail, p.target, (SELECT key FROM url WHERE id = p.target),
  p.referrer, (SELECT key FROM url WHERE id = p.referrer), p.depth, (SELECT title FROM content WHERE id = p.content),
  p.lastmod, p.lastmod_source`;

// Rows come as arrays because the driver takes twice as long to make an object.
function toFate(row: Row): Fate {
  const [id, key, outcome, status, reason, detail, targetId, target, referrerId, referrer, depth, title] = row;
  const seen = { id, key, outcome, status, reason, detail, targetId, target, referrerId, referrer, depth, title };
  return Object.assign(seen, { lastmod: row[12], lastmodSource: row[13] });
}

const redirectAt = (url: string, also = 'TRUE'): string =>
  `EXISTS (SELECT 1 FROM page r WHERE r.run = p.run AND r.url = ${url} AND r.reason = 'redirect' AND ${also})`;
const STARTS_REDIRECTS = `p.reason = 'redirect' AND (p.referrer = p.url OR NOT ${redirectAt('p.referrer', 'r.target = p.url')})`;

/** Each is a condition on the page `p`. */
const SETS = {
  all: 'TRUE',
  listed: 'p.reason IS NULL',
  'left-out': 'p.reason IS NOT NULL',
  broken: isBroken('p'),
  failing: `p.reason IS NULL AND p.outcome = 'failed'`,
  orphans: 'p.reason IS NULL AND p.depth IS NULL',
  lost: `EXISTS (SELECT 1 FROM page old WHERE old.run = @base AND old.url = p.url AND ${CHANGES.removed})`,
  chains: `${STARTS_REDIRECTS} AND ${redirectAt('p.target')}`,
  singleRedirects: `${STARTS_REDIRECTS} AND NOT ${redirectAt('p.target')}`,
  twins: `p.reason IN ('duplicate', 'canonical')`,
};

export type FateSet = keyof typeof SETS;

export interface Filter {
  set: FateSet;
  /** Names and statuses, in which `x` stands for any digit. Empty for all. */
  reasons: string[];
  /** The run that `lost` compares with. */
  base: number;
}

/** The pages that link to a URL. */
export interface Linkers {
  count: number;
  /** The ids of the first few. */
  first: number[];
}

/** From here until the database is closed, every query sees the same moment, whatever a run writes or deletes. */
export function holdStill(db: Db): void {
  db.exec('BEGIN');
}

/** The run that holds the URLs which were found in `--out`, while nothing is published from this storage. */
export function importedRun(db: Db): number | undefined {
  return db.prepare<[], number>(`SELECT id FROM run WHERE kind = 'import' ORDER BY id DESC`).pluck().get();
}

/** One run's URLs, read in order to explain them. */
export class Fates {
  readonly #db: Db;
  readonly #run: number;
  readonly #select: Statement<Row>;

  constructor(db: Db, run: number) {
    this.#db = db;
    this.#run = run;
    this.#select = this.#query('p.url = ?');
  }

  #query(rest: string): Statement<Row> {
    return this.#db
      .prepare<unknown[], Row>(
        `SELECT ${COLUMNS} FROM page p CROSS JOIN url u ON u.id = p.url WHERE p.run = ${this.#run} AND ${rest}`,
      )
      .raw();
  }

  /** The `url` table's own index gives this order, so nothing is sorted and the first row comes at once. */
  #byKey<Cells>(columns: string, condition: string): Statement<Cells> {
    return this.#db
      .prepare<unknown[], Cells>(
        `SELECT ${columns} FROM url u CROSS JOIN page p ON p.run = ${this.#run} AND p.url = u.id
         WHERE ${condition} ORDER BY u.key`,
      )
      .raw();
  }

  get(id: number | null | undefined): Fate | undefined {
    const row = this.#select.get(id ?? 0);
    return row && toFate(row);
  }

  count(set: Exclude<FateSet, 'lost'>): number {
    return this.#db
      .prepare<[], number>(`SELECT count(*) FROM page p WHERE p.run = ${this.#run} AND ${SETS[set]}`)
      .pluck()
      .get() as number;
  }

  /** The members that were found first, which are the ones nearest to the homepage. Sorted by key. */
  first(set: Exclude<FateSet, 'lost'>, most: number): Fate[] {
    const fates = this.#query(`${SETS[set]} ORDER BY p.url LIMIT ?`).all(most).map(toFate);
    return fates.sort((one, other) => (one.key < other.key ? -1 : 1));
  }

  /** By key. The database cannot be closed until the iteration has ended. */
  *each({ set, reasons, base }: Filter): Generator<Fate> {
    const globs = Object.fromEntries(
      [...new Set(reasons)].map((reason, i) => [`r${i}`, reason.replace(/^(\d)xx$/, '$1??')]),
    );
    const anyReason = Object.keys(globs).map((name) => `p.reason GLOB @${name}`);
    const select = this.#byKey<Row>(COLUMNS, `${SETS[set]} AND (${anyReason.join(' OR ') || 'TRUE'})`);
    for (const row of select.iterate({ ...globs, base })) yield toFate(row);
  }

  /** Every URL by key, with just enough to count it. */
  outline(): IterableIterator<[id: number, key: string, reason: Reason | null, depth: number | null]> {
    return this.#byKey<[number, string, Reason | null, number | null]>(
      'u.id, u.key, p.reason, p.depth',
      'TRUE',
    ).iterate();
  }

  /** For each pattern that was cut as a trap, its first key. */
  trapExamples(): Map<string, string> {
    const select = this.#db.prepare<[], [string, string]>(
      `SELECT p.detail, min(u.key) FROM page p CROSS JOIN url u ON u.id = p.url
       WHERE p.run = ${this.#run} AND p.reason = 'trap' GROUP BY 1`,
    );
    return new Map(select.raw().all());
  }

  /** The id of the page that comes after the first `pages`, unless there are no more. */
  idAfter(pages: number): number | undefined {
    return this.#db
      .prepare<[number], number>(`SELECT url FROM page WHERE run = ${this.#run} ORDER BY url LIMIT 1 OFFSET ?`)
      .pluck()
      .get(pages);
  }

  /**
   * The pages that link to each of `ids`. Links are stored with the page that carries them, so this reads the links of
   * every page whose id is below `before`, once for all of `ids`.
   */
  linkers(ids: number[], keep: number, before = Number.MAX_SAFE_INTEGER): Map<number, Linkers> {
    const found = new Map(ids.map((id): [number, Linkers] => [id, { count: 0, first: [] }]));
    if (found.size === 0) return found;
    const isWanted = new Uint8Array(Math.max(...ids) + 1);
    for (const id of ids) isWanted[id] = 1;
    // SQLite can rule out most pages by itself for one id. Its bytes may also match across two links.
    const bytes = found.size === 1 ? [new Int32Array(ids.slice(0, 1))] : [];
    const select = this.#db.prepare<unknown[], [number, Buffer]>(
      `SELECT p.url, c.links FROM page p CROSS JOIN content c ON c.id = p.content
       WHERE p.run = ${this.#run} AND p.url < ? AND ${bytes.length > 0 ? 'instr(c.links, ?)' : 'length(c.links)'} > 0
       ORDER BY p.url`,
    );
    for (const [page, links] of select.raw().iterate(before, ...bytes)) {
      for (const link of fromBlob(links)) {
        const linkers = link < isWanted.length && isWanted[link] && link !== page ? found.get(link) : undefined;
        if (linkers && linkers.count++ < keep) linkers.first.push(page);
      }
    }
    return found;
  }

  /** `start`, and what `next` leads to from there, until that ends or comes round. */
  *follow(start: Fate, next: (fate: Fate) => number | null): Generator<Fate> {
    const passed = new Set<number>();
    for (let fate: Fate | undefined = start; fate && !passed.has(fate.id); fate = this.get(next(fate))) {
      passed.add(fate.id);
      yield fate;
    }
  }

  /** `start`, and each URL that its redirects lead through. In a loop, the last one is a redirect too. */
  redirectsFrom(start: Fate): Fate[] {
    return [...this.follow(start, ({ reason, targetId }) => (reason === 'redirect' ? targetId : null))];
  }
}
