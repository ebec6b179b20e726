import type { Db, Statement } from './database.js';

/** A link from one listed page to another of its languages. */
export interface Pair {
  page: string;
  target: string;
}

export interface Flawed {
  count: number;
  first: Pair | undefined;
}

/** The hreflang links of one run's listed pages, while they are checked against each other. */
export class Alternates {
  readonly #db: Db;
  readonly #insert: Statement;
  readonly #select: Statement<[language: string, key: string]>;
  readonly #selectName: Statement<string>;
  readonly #selectFate: Statement<[reason: string | null, target: number | null]>;
  readonly #run: number;

  constructor(db: Db, run: number) {
    this.#db = db;
    this.#run = run;
    db.exec(`
      DROP TABLE IF EXISTS temp.alternate;
      CREATE TEMP TABLE alternate (
        page INTEGER, language TEXT COLLATE NOCASE, target INTEGER, is_listed INTEGER,
        PRIMARY KEY (page, language)) WITHOUT ROWID;
      CREATE INDEX temp.alternate_pair ON alternate (page, target)`);
    this.#insert = db.prepare('INSERT OR IGNORE INTO alternate VALUES (?, ?, ?, ?)');
    this.#select = db
      .prepare<unknown[], [string, string]>(
        `SELECT language, key FROM alternate JOIN url ON id = target WHERE page = ? ORDER BY target != page, language`,
      )
      .raw();
    this.#selectName = db
      .prepare<unknown[], string>(
        `SELECT back.language FROM alternate out JOIN alternate back ON back.page = out.target AND back.target = out.page
         WHERE out.page = ? ORDER BY back.language = 'x-default', back.language`,
      )
      .pluck();
    this.#selectFate = db
      .prepare<unknown[], [string | null, number | null]>('SELECT reason, target FROM page WHERE run = ? AND url = ?')
      .raw();
  }

  /** Why a URL is not listed, and what stands in its place. Lighter than reading its whole page. */
  fateOf(id: number): [reason: string | null, target: number | null] | undefined {
    return this.#selectFate.get(this.#run, id);
  }

  /** False if the page has already given this language to a URL. `isListed` is false for a target on another site. */
  add(page: number, language: string, target: number, isListed: boolean): boolean {
    return this.#insert.run(page, language, target, Number(isListed)).changes > 0;
  }

  /** The languages under which the pages that this one names name it in turn. */
  namesOf(page: number): string[] {
    return this.#selectName.all(page);
  }

  /** Drops every link of the pages that do not name themselves. */
  dropNameless(): Flawed {
    return this.#drop(
      'NOT EXISTS (SELECT 1 FROM alternate own WHERE own.page = a.page AND own.target = a.page)',
      'DISTINCT page',
    );
  }

  /** Drops the links to listed pages that do not link back. */
  dropOneSided(): Flawed {
    return this.#drop(
      'is_listed AND NOT EXISTS (SELECT 1 FROM alternate back WHERE back.page = a.target AND back.target = a.page)',
      '*',
    );
  }

  #drop(condition: string, counted: string): Flawed {
    const db = this.#db;
    const count = db.prepare<[], number>(`SELECT count(${counted}) FROM alternate a WHERE ${condition}`).pluck().get();
    if (!count) return { count: 0, first: undefined };
    const first = db
      .prepare<[], Pair>(
        `SELECT p.key AS page, t.key AS target FROM alternate a JOIN url p ON p.id = a.page JOIN url t ON t.id = a.target
         WHERE ${condition} ORDER BY 1, 2 LIMIT 1`,
      )
      .get();
    db.exec(`DELETE FROM alternate AS a WHERE ${condition}`);
    return { count, first };
  }

  /** A page's links, its own first. */
  of(page: number): [language: string, key: string][] {
    return this.#select.all(page);
  }
}
