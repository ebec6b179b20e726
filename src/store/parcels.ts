import { openSqlite, type Statement } from './database.js';

/** With its row's head, a parcel of this size fills one page of the database. */
export const PARCEL_BYTES = 4_000;

/** Keeps more bytes than memory should hold in numbered buckets, in a temporary database that has no name on disk. */
export class Parcels {
  readonly #db = openSqlite('');
  readonly #insert: Statement;
  readonly #select: Statement<Buffer>;

  constructor() {
    this.#db.exec(
      `PRAGMA journal_mode = OFF; CREATE TABLE parcel (bucket INTEGER, bytes BLOB);
       CREATE INDEX by_bucket ON parcel (bucket); BEGIN`,
    );
    this.#insert = this.#db.prepare('INSERT INTO parcel VALUES (?, ?)');
    this.#select = this.#db.prepare<unknown[], Buffer>('SELECT bytes FROM parcel WHERE bucket = ?').pluck();
  }

  add(bucket: number, bytes: Buffer): void {
    this.#insert.run(bucket, bytes);
  }

  /** Read it to the end before adding more. */
  of(bucket: number): IterableIterator<Buffer> {
    return this.#select.iterate(bucket);
  }

  close(): void {
    this.#db.close();
  }
}
