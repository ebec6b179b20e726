import { type Db, durably, fromJson } from './database.js';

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
    return json === undefined ? undefined : fromJson<PublicationRecord>(json);
  }

  #set(state: State, record: PublicationRecord | undefined): void {
    if (record) this.#db.prepare('INSERT OR REPLACE INTO publication VALUES (?, ?)').run(state, JSON.stringify(record));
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
