import type { Differs, LastmodSource, Outcome, Reason } from '../model.js';
import { type Db, fromJson, type Statement } from './database.js';
import { StoredLinks } from './links.js';
import { findMoves } from './moves.js';
import { CHANGES, HAS_HAD_TURN, redirectAt, startsRedirects, TROUBLES } from './tally.js';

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

/** Each is a condition on the page `p`. */
const SETS = {
  all: 'TRUE',
  listed: 'p.reason IS NULL',
  'left-out': 'p.reason IS NOT NULL',
  ...TROUBLES,
  chains: `${startsRedirects('p')} AND ${redirectAt('p', 'p.target')}`,
  singleRedirects: `${startsRedirects('p')} AND NOT ${redirectAt('p', 'p.target')}`,
  twins: `p.reason IN ('duplicate', 'canonical')`,
};

/** Each is a condition on the page `p` and on `old`, its state in another run. */
export const DIFFERENCES = {
  added: CHANGES.added,
  removed: CHANGES.removed,
  moved: CHANGES.moved,
  lost: `${CHANGES.removed} AND NOT (${CHANGES.moved})`,
  changed: CHANGES.changed,
  'newly-broken': CHANGES.newlyBroken,
};

export type ChangeName = keyof typeof DIFFERENCES;

export const isDifference = (set: string): set is ChangeName => Object.hasOwn(DIFFERENCES, set);

export type FateSet = keyof typeof SETS;

export interface Filter {
  set: FateSet | ChangeName;
  /** Names and statuses, in which `x` stands for any digit. Empty for all. */
  reasons: string[];
  /** The run that a difference is taken from. */
  base: number;
}

/** A condition on the row `p` for a filter's reasons, and its values. */
export const reasonFilter = (reasons: string[]): [condition: string, values: string[]] => [
  `(${reasons.map(() => 'p.reason GLOB ?').join(' OR ') || 'TRUE'})`,
  reasons.map((reason) => reason.replace(/^(\d)xx$/, '$1??')),
];

export interface Guessed {
  id: number;
  key: string;
  reason: Reason;
  /** Of its kind, if the whole kind was passed over. */
  pattern: string | null;
  differs: Differs | undefined;
}

/** The pages that link to a URL. */
export interface Linkers {
  count: number;
  /** The ids of the first few, and of the URL that each links to. */
  first: [page: number, link: number][];
}

interface LinkSearch {
  /** How many are named for each URL. */
  keep: number;
  /** How many more may be named, for all URLs together. */
  spare?: number;
  /** Only pages with a lower id are read. */
  before?: number | undefined;
}

/** From here until the database is closed, every query sees the same moment, whatever a run writes or deletes. */
export function holdStill(db: Db): void {
  db.exec('BEGIN');
}

/** The run that holds the URLs which were found in `--out`, while nothing is published from this storage. */
export function importedRun(db: Db): number | undefined {
  return db.prepare<[], number>(`SELECT id FROM run WHERE kind = 'import' ORDER BY id DESC`).pluck().get();
}

export const hasPages = (db: Db, run: number): boolean =>
  db.prepare('SELECT 1 FROM page WHERE run = ? LIMIT 1').get(run) !== undefined;

export const isQueued = (db: Db, id: number): boolean =>
  db.prepare('SELECT 1 FROM frontier WHERE url = ? LIMIT 1').get(id) !== undefined;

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
        `SELECT ${COLUMNS} FROM page p CROSS JOIN url u ON u.id = p.url WHERE p.run = ${this.#run} AND ${HAS_HAD_TURN} AND ${rest}`,
      )
      .raw();
  }

  get(id: number | null | undefined): Fate | undefined {
    const row = this.#select.get(id ?? 0);
    return row && toFate(row);
  }

  count(set: FateSet): number {
    return this.#db
      .prepare<[], number>(`SELECT count(*) FROM page p WHERE p.run = ${this.#run} AND ${SETS[set]}`)
      .pluck()
      .get() as number;
  }

  /** The members that were found first, which are the ones nearest to the homepage. Sorted by key. */
  first(set: FateSet, most: number): Fate[] {
    const fates = this.#query(`${SETS[set]} ORDER BY p.url LIMIT ?`).all(most).map(toFate);
    return fates.sort((one, other) => (one.key < other.key ? -1 : 1));
  }

  /**
   * By key. The `url` table's own index gives that order, so nothing is sorted and the first row comes at once. The
   * database cannot be closed until the iteration has ended.
   */
  *each({ set, reasons, base }: Filter): Generator<Fate> {
    const [hasReason, globs] = reasonFilter(reasons);
    if (isDifference(set)) findMoves(this.#db, this.#run, base);
    const select = this.#db.prepare<string[], Row>(
      `SELECT ${COLUMNS} FROM url u CROSS JOIN page p ON p.run = ${this.#run} AND p.url = u.id
         LEFT JOIN page old ON old.run = ${base} AND old.url = p.url
       WHERE ${isDifference(set) ? DIFFERENCES[set] : SETS[set]} AND ${HAS_HAD_TURN} AND ${hasReason}
       ORDER BY u.key`,
    );
    for (const row of select.raw().iterate(...globs)) yield toFate(row);
  }

  /** JSON for the report: `[key, title, detail, target, depth, lastmod, referrer]` for each id, in their order. */
  asJson(ids: number[], longestText: number): string {
    return this.#db
      .prepare<[string], string>(
        `SELECT json_group_array(json_array(u.key, (SELECT substr(title, 1, ${longestText}) FROM content WHERE id = p.content),
           p.detail, (SELECT key FROM url WHERE id = p.target), p.depth, p.lastmod, (SELECT key FROM url WHERE id = p.referrer)))
         FROM json_each(?) j CROSS JOIN url u ON u.id = j.value LEFT JOIN page p ON p.run = ${this.#run} AND p.url = u.id`,
      )
      .pluck()
      .get(JSON.stringify(ids)) as string;
  }

  /** Each URL that is left out for one of these reasons and has another in its place, with that one. */
  targets(...reasons: Reason[]): IterableIterator<[id: number, target: number]> {
    return this.#db
      .prepare<Reason[], [number, number]>(
        `SELECT url, target FROM page WHERE run = ${this.#run} AND reason IN (${reasons.map(() => '?')}) AND target IS NOT NULL`,
      )
      .raw()
      .iterate(...reasons);
  }

  /** The URLs that were found without a link from the homepage's side: the seeds, and the sitemaps that robots.txt names. */
  otherRoots(): number[] {
    return this.#db
      .prepare<[], number>(
        `SELECT url FROM page WHERE run = ${this.#run} AND depth IS NULL AND idle_since IS NULL
           AND (referrer IS NULL OR referrer = (SELECT id FROM url WHERE key = '/robots.txt'))`,
      )
      .pluck()
      .all();
  }

  /** For each pattern that was cut as a trap, its first key. */
  trapExamples(): Map<string, string> {
    const select = this.#db.prepare<[], [string, string]>(
      `SELECT p.detail, min(u.key) FROM page p CROSS JOIN url u ON u.id = p.url
       WHERE p.run = ${this.#run} AND p.reason = 'trap' GROUP BY 1`,
    );
    return new Map(select.raw().all());
  }

  /** The URLs that are left out on a guess, but for actions that no link gives a name. The database is busy until the last is read. */
  *guessed(): Generator<Guessed> {
    const select = this.#db.prepare<[], [number, string, Reason, string | null, string | null]>(
      `SELECT p.url, u.key, p.reason, iif(p.reason IN ('trap', 'not read'), p.detail, NULL), p.served -> 'differs'
       FROM page p CROSS JOIN url u ON u.id = p.url WHERE p.run = ${this.#run} AND p.idle_since IS NULL AND ${HAS_HAD_TURN}
         AND (p.reason IN ('view', 'duplicate', 'blank', 'soft 404', 'trap', 'not read') OR (p.reason = 'action' AND p.served ->> 'isNamed'))`,
    );
    for (const [id, key, reason, pattern, differs] of select.raw().iterate())
      yield { id, key, reason, pattern, differs: differs === null ? undefined : fromJson<Differs>(differs) };
  }

  /** The id of the page that comes after the first `pages`, unless there are no more. */
  idAfter(pages: number): number | undefined {
    return this.#db
      .prepare<[number], number>(`SELECT url FROM page WHERE run = ${this.#run} ORDER BY url LIMIT 1 OFFSET ?`)
      .pluck()
      .get(pages);
  }

  /**
   * The pages that lead to each of some URLs. `ways` gives, for each link that counts, the URL that it leads to. Links
   * are stored with the page that carries them, so this reads the links of every page, once for all of `ways`.
   */
  linkers(
    ways: Map<number, number>,
    { keep, spare = 0, before = Number.MAX_SAFE_INTEGER }: LinkSearch,
  ): Map<number, Linkers> {
    const found = new Map([...ways.values()].map((id) => [id, { count: 0, first: [] as Linkers['first'], last: 0 }]));
    if (found.size === 0) return found;
    const last = this.#db.prepare<[], number>('SELECT max(id) FROM url').pluck().get() as number;
    // A bit for each URL fits the processor's cache, and this is asked for every link of the site.
    const wanted = new Uint8Array((last >> 3) + 1);
    for (const link of ways.keys()) wanted[link >> 3] = (wanted[link >> 3] as number) | (1 << (link & 7));
    let room = spare;
    new StoredLinks(this.#db, this.#run).below(Math.min(before, last + 1), (page, links, start, end) => {
      for (let i = start; i < end; i++) {
        const link = links[i] as number;
        if (((wanted[link >> 3] as number) & (1 << (link & 7))) === 0 || link === page) continue;
        const linkers = found.get(ways.get(link) as number);
        if (!linkers || linkers.last === page) continue;
        linkers.last = page;
        if (linkers.count++ < keep || room-- > 0) linkers.first.push([page, link]);
      }
    });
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
