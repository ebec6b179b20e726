import { closeSync, existsSync, openSync, renameSync } from 'node:fs';
import { createRequire } from 'node:module';
import Database from 'better-sqlite3';
import { CrawlmapError } from '../errors.js';
import { MIGRATIONS } from './migrations.js';

export type Db = Database.Database;
export type Statement<Row = unknown> = Database.Statement<unknown[], Row>;

export const isDamage = (error: unknown): boolean =>
  /^SQLITE_(?:CORRUPT|NOTADB)/.test((error as { code?: string })?.code ?? '');

/** For damage that SQLite itself does not notice. */
export const damage = (problem: string): Error => new Database.SqliteError(problem, 'SQLITE_CORRUPT');

/** From release 13 on, better-sqlite3 needs this Node-API, and crashes the process without it. */
const NODE_API = 10;

function refuseOldNode(): void {
  if (Number(process.versions.napi) >= NODE_API) return;
  const { version } = createRequire(import.meta.url)('better-sqlite3/package.json');
  if (Number.parseInt(version, 10) < 13) return;
  throw new CrawlmapError(
    'failed',
    `This install of crawlmap needs Node.js 22.14 or later, and ${process.execPath} is ${process.version}. Run it with a later one, or install crawlmap again under Node.js 20.`,
  );
}

/** Every database is opened here. The first loads SQLite's compiled part, which fits one release of Node.js alone. */
export function openSqlite(file: string, options?: Database.Options): Db {
  refuseOldNode();
  try {
    return new Database(file, options);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== 'ERR_DLOPEN_FAILED' && !/NODE_MODULE_VERSION|locate the bindings file/.test(message)) throw error;
    throw new CrawlmapError(
      'failed',
      `better-sqlite3 is not built for this Node.js (${process.version}), as happens after an upgrade. Install crawlmap again, or run "npm rebuild better-sqlite3" where it is installed.`,
      { cause: error },
    );
  }
}

function versionOf(db: Db, migrations: readonly string[]): number {
  const version = db.pragma('user_version', { simple: true }) as number;
  if (version < 0 || (version === 0 && db.prepare('SELECT 1 FROM sqlite_schema').get()))
    throw damage('the format version is lost');
  if (version <= migrations.length) return version;
  throw new CrawlmapError(
    'failed',
    `${db.name} was written by a newer release of crawlmap (storage format ${version}; this one reads up to ${migrations.length}). Upgrade crawlmap, or give another --storage.`,
  );
}

function closingOnError(db: Db, prepare: () => void): Db {
  try {
    prepare();
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

const CACHE_KB = { usual: 20_000, whole: 64_000 };

/** Decisions and files each take a pass over all pages. A cache that holds only most of them would be of no use to the next pass. */
export function fitCache(db: Db): void {
  const kilobytes = db
    .prepare('SELECT page_count * page_size / 1024 FROM pragma_page_count, pragma_page_size')
    .pluck()
    .get() as number;
  db.pragma(
    `cache_size = -${kilobytes > CACHE_KB.usual && kilobytes <= CACHE_KB.whole ? CACHE_KB.whole : CACHE_KB.usual}`,
  );
}

/** Opens a site's database for a run, creating or migrating it. Only its owner can read it. */
export function openDatabase(file: string, migrations = MIGRATIONS): Db {
  // SQLite gives its side files the mode of the main one.
  if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600));
  const db = openSqlite(file, { timeout: 30_000 });
  return closingOnError(db, () => {
    const version = versionOf(db, migrations);
    // SQLite turns a cache's size into a number of pages at once, so their size comes first.
    if (version === 0) db.exec('PRAGMA page_size = 16384; PRAGMA auto_vacuum = INCREMENTAL');
    fitCache(db);
    // Damage that is left for a query to meet may cost a whole walk, or give wrong rows without an error.
    if (db.pragma('quick_check(1)', { simple: true }) !== 'ok') throw damage('it fails its check');
    // Each URL is stored twice, and where the copies differ it could be listed twice.
    if (migrations === MIGRATIONS && version > 0 && db.pragma('integrity_check(url)', { simple: true }) !== 'ok')
      throw damage('its URLs differ from their index');
    db.pragma('journal_mode = WAL');
    db.pragma('synchronous = NORMAL');
    db.pragma('temp.cache_size = -4000');
    db.pragma('wal_autocheckpoint = 8000');
    db.pragma('journal_size_limit = 134217728');
    if (version === migrations.length) return;
    db.transaction(() => {
      for (const migration of migrations.slice(version)) db.exec(migration);
      db.pragma(`user_version = ${migrations.length}`);
    })();
  });
}

/** Opens a site's database to look at it, also while a run is writing. Undefined if there is none. */
export function readDatabase(file: string): Db | undefined {
  if (!existsSync(file)) return undefined;
  try {
    const db = openSqlite(file, { fileMustExist: true, timeout: 30_000 });
    let version = 0;
    closingOnError(db, () => {
      version = versionOf(db, MIGRATIONS);
    });
    if (version === MIGRATIONS.length) return db;
    db.close();
    return version === 0 ? undefined : openDatabase(file);
  } catch (error) {
    if (!isDamage(error)) throw error;
    throw new CrawlmapError('failed', `${file} is damaged. The next crawl will set it aside and start a new one.`, {
      cause: error,
    });
  }
}

/** Moves a damaged database out of the way, and returns its new name. */
export function setAside(file: string): string {
  const aside = `${file}.damaged`;
  for (const suffix of ['-wal', '-shm', '']) if (existsSync(file + suffix)) renameSync(file + suffix, aside + suffix);
  return aside;
}

/** Commits so that a power cut cannot undo it. Other commits only survive the death of the process. */
export function durably(db: Db, work: () => void): void {
  db.pragma('synchronous = FULL');
  try {
    db.transaction(work)();
  } finally {
    db.pragma('synchronous = NORMAL');
  }
}

const COMMIT_EVERY_MS = 400;

/** Keeps a transaction open across awaits, and commits it a few times a second: a commit for each row is slow. */
export class Batch {
  readonly #db: Db;
  #timer: NodeJS.Timeout | undefined;
  #failure: { error: unknown } | undefined;

  constructor(db: Db) {
    this.#db = db;
    db.exec('BEGIN');
  }

  /** Call after each unit of work. It is committed soon, even if the next one never comes. */
  tick(): void {
    if (this.#failure) throw this.#failure.error;
    this.#timer ??= setTimeout(() => this.#commit(), COMMIT_EVERY_MS);
  }

  #commit(): void {
    this.#timer = undefined;
    try {
      if (this.#db.inTransaction) this.#db.exec('COMMIT');
    } catch (error) {
      this.#failure = { error };
    }
    // After a failure too: work that is under way refers to rows that are gone, and must not be kept.
    if (!this.#db.inTransaction) this.#db.exec('BEGIN');
  }

  end(): void {
    clearTimeout(this.#timer);
    if (this.#db.inTransaction) this.#db.exec(this.#failure ? 'ROLLBACK' : 'COMMIT');
    if (this.#failure) throw this.#failure.error;
  }
}

export const toBlob = (numbers: Int32Array): Buffer =>
  Buffer.from(numbers.buffer, numbers.byteOffset, numbers.byteLength);

export const fromBlob = (blob: Buffer): Int32Array => new Int32Array(blob.buffer, blob.byteOffset, blob.length >> 2);

/** An object as a JSON column that is NULL when there is nothing to say. */
export function toJson(value: object): string | null {
  const json = JSON.stringify(value);
  return json === '{}' ? null : json;
}

export function fromJson<Value extends object>(json: string | null): Value {
  try {
    return (json === null ? {} : JSON.parse(json)) as Value;
  } catch {
    throw damage('a stored value is not JSON');
  }
}

/**
 * Reads a query a slice at a time, so that memory stays flat and the caller may write in between. The query ends in
 * `> ? ORDER BY … LIMIT …`, on the column that `cursorOf` gives. A slice crosses as JSON, several times as fast as row by row.
 */
export function* sliced<Row extends unknown[]>(
  db: Db,
  query: string,
  values: unknown[],
  cursorOf: (row: Row) => unknown,
  start: unknown = 0,
): Generator<Row> {
  const columns = db
    .prepare(query)
    .columns()
    .map((_, i) => `c${i}`);
  const select = db
    .prepare<unknown[], string>(
      `WITH slice (${columns}) AS (${query}) SELECT json_group_array(json_array(${columns})) FROM slice`,
    )
    .pluck();
  const after = (cursor: unknown): Row[] => JSON.parse(select.get(...values, cursor) as string);
  for (let rows = after(start); rows.length > 0; rows = after(cursorOf(rows.at(-1) as Row))) yield* rows;
}
