import { HashIndex, hashWords } from '../rules/hash.js';
import type { Db, Statement } from './database.js';

/** Keys are ASCII, and are hashed several times as fast from bytes as from a string. */
class Scratch {
  #bytes = Buffer.alloc(0);
  #view = new DataView(this.#bytes.buffer);

  holding(text: string): DataView {
    if (text.length + 4 > this.#bytes.length) {
      this.#bytes = Buffer.alloc(text.length + 16_384);
      this.#view = new DataView(this.#bytes.buffer);
    }
    this.#bytes.write(text, 'latin1');
    return this.#view;
  }
}

/** Gives each key a small integer that lasts from run to run. Links are stored as these. */
export class Urls {
  #cache = new HashIndex();
  readonly #oneKey = new Scratch();
  readonly #manyKeys = new Scratch();
  #watcher: ((key: string) => void) | undefined;
  readonly #db: Db;
  readonly #insert: Statement;
  readonly #selectId: Statement<number>;
  readonly #selectKey: Statement<string>;
  readonly #selectLast: Statement<number>;

  constructor(db: Db) {
    this.#db = db;
    this.#insert = db.prepare('INSERT OR IGNORE INTO url (key) VALUES (?)');
    this.#selectId = db.prepare<unknown[], number>('SELECT id FROM url WHERE key = ?').pluck();
    this.#selectKey = db.prepare<unknown[], string>('SELECT key FROM url WHERE id = ?').pluck();
    this.#selectLast = db.prepare<unknown[], number>('SELECT coalesce(max(id), 0) FROM url').pluck();
  }

  /** The key's id, which is made if need be. */
  idOf(key: string): number {
    const hash = hashWords(this.#oneKey.holding(key), 0, key.length);
    return this.#cache.get(hash) || this.#enter(key, hash);
  }

  /** The ids of keys given one a line. `respell` may replace a key that has not been met yet. */
  idsOf(lines: string, respell: (key: string) => string, ids: number[] = []): number[] {
    const view = this.#manyKeys.holding(lines);
    for (let start = 0; start < lines.length; ) {
      let end = lines.indexOf('\n', start);
      if (end < 0) end = lines.length;
      const hash = hashWords(view, start, end);
      let id = this.#cache.get(hash);
      if (id === 0) {
        const written = lines.slice(start, end);
        const key = respell(written);
        id = key === written ? this.#enter(key, hash) : this.idOf(key);
      }
      ids.push(id);
      start = end + 1;
    }
    return ids;
  }

  #enter(key: string, hash: number): number {
    const { changes, lastInsertRowid } = this.#insert.run(key);
    const id = changes > 0 ? Number(lastInsertRowid) : (this.#selectId.get(key) as number);
    if (changes > 0) this.#watcher?.(key);
    this.#cache.set(hash, id);
    return id;
  }

  /** Shows `watcher` every key that there is, and from now on each new one. */
  watch(watcher: (key: string) => void): void {
    for (const key of this.#db.prepare<[], string>('SELECT key FROM url ORDER BY id').pluck().iterate()) watcher(key);
    this.#watcher = watcher;
  }

  find(key: string): number | undefined {
    return this.#selectId.get(key);
  }

  keyOf(id: number): string {
    return this.#selectKey.get(id) as string;
  }

  lastId(): number {
    return this.#selectLast.get() as number;
  }

  /** Frees the cache. Also needed after rows were deleted. */
  forget(): void {
    this.#cache = new HashIndex();
  }
}
