import { hash53 } from '../rules/hash.js';
import { type Db, damage, durably, fromJson } from './database.js';
import { MIGRATIONS } from './migrations.js';
import { sealOf } from './seal.js';

export interface PublishedFile {
  name: string;
  role: 'shard' | 'list' | 'extra' | 'index';
  /** SHA-256 of the bytes, which is also the name of the copy in storage. */
  digest: string;
  /** When the bytes at this name last changed. Shards only. */
  changedAt?: number;
}

/** What the indexes are made from, besides the shards. */
export interface IndexLayout {
  /** The folder that the files are served from. */
  sitemapUrl: string;
  includeSitemap: string[];
  maxSitemaps: number;
  stylesheet: boolean;
}

export interface PublicationRecord {
  out: string;
  /** The run that published it. */
  run: number;
  /** The crawl whose pages the next one starts from. */
  pagesRun: number | null;
  listed: number;
  layout: IndexLayout;
  files: PublishedFile[];
  isRollback?: true;
  /** Of the pages of `pagesRun`, in the storage format of the time. */
  seal?: { format: number; sum: string } | undefined;
}

type State = 'intent' | 'current' | 'previous';

const digestsOf = ({ files }: PublicationRecord): string =>
  files.flatMap((file) => (file.role === 'index' ? [] : file.name + file.digest)).join();

/** What is published, what was before it, what is about to be, and which files in `--out` are ours. */
export class Publications {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  get(state: State): PublicationRecord | undefined {
    const json = this.#db.prepare<[State], string>('SELECT record FROM publication WHERE state = ?').pluck().get(state);
    if (json === undefined) return undefined;
    const { sum, ...record } = fromJson<PublicationRecord & { sum?: number }>(json);
    if (sum !== undefined && sum !== hash53(JSON.stringify(record))) throw damage('a publication fails its checksum');
    return record;
  }

  sealFor(pagesRun: number | null): PublicationRecord['seal'] {
    return pagesRun === null ? undefined : { format: MIGRATIONS.length, sum: sealOf(this.#db, pagesRun) };
  }

  /** Throws if the pages that the next run starts from are no longer those that were published. */
  verify(): void {
    const { seal, pagesRun = null } = this.get('intent') ?? this.get('current') ?? {};
    if (seal?.format === MIGRATIONS.length && seal.sum !== this.sealFor(pagesRun)?.sum)
      throw damage('the published pages fail their checksum');
  }

  #set(state: State, record: PublicationRecord | undefined): void {
    const json = record && JSON.stringify({ ...record, sum: hash53(JSON.stringify(record)) });
    if (json) this.#db.prepare('INSERT OR REPLACE INTO publication VALUES (?, ?)').run(state, json);
    else this.#db.prepare('DELETE FROM publication WHERE state = ?').run(state);
  }

  /** From here on the files count as ours, and whoever finds the intent finishes it. `also` is part of the commit. */
  intend(record: PublicationRecord, also?: () => void): void {
    durably(this.#db, () => {
      this.#set('intent', record);
      this.own(record.out, record.files);
      also?.();
    });
  }

  /** For an intent that has not touched `--out`. */
  abandon(): void {
    this.#set('intent', undefined);
  }

  /** A night that changed no file leaves the previous publication as it was, so that rollback still has an effect. */
  commit(record: PublicationRecord, also: () => void): void {
    durably(this.#db, () => {
      const current = this.get('current');
      if (record.isRollback) this.#set('previous', undefined);
      else if (current && digestsOf(current) !== digestsOf(record)) this.#set('previous', current);
      this.#set('current', record);
      this.#set('intent', undefined);
      also();
    });
  }

  own(out: string, files: { name: string; digest: string }[]): void {
    const insert = this.#db.prepare('INSERT OR IGNORE INTO owned_file VALUES (?, ?, ?)');
    for (const { name, digest } of files) insert.run(out, name, digest);
  }

  owned(out: string): { name: string; digest: string }[] {
    return this.#db
      .prepare<[string], { name: string; digest: string }>('SELECT name, digest FROM owned_file WHERE out = ?')
      .all(out);
  }

  /** Once the stale files are deleted, only the record's own are ours. */
  ownOnly({ out, files }: PublicationRecord): void {
    this.#db.transaction(() => {
      this.#db.prepare('DELETE FROM owned_file WHERE out = ?').run(out);
      this.own(out, files);
    })();
  }
}
