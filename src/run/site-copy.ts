import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { CrawlmapError } from '../errors.js';
import { BucketFolder } from '../net/bucket.js';
import { contentType } from '../output/content-type.js';
import type { Db } from '../store/database.js';
import { type SiteFolder, shownPath, siteFolder } from '../store/folder.js';
import { Publications, type PublishedFile } from '../store/publications.js';
import { foldLog } from '../store/snapshot.js';
import { temporaryFolder } from '../store/temporary.js';

const digestsInUse = (publications: Publications): Set<string> =>
  new Set(
    (['intent', 'current', 'previous'] as const).flatMap(
      (state) => publications.get(state)?.files.map(({ digest }) => digest) ?? [],
    ),
  );

/** A site's storage in a bucket, worked on as a temporary folder. */
export class SiteCopy {
  readonly folder: SiteFolder;
  readonly #bucket: BucketFolder;
  readonly #remove: () => void;
  readonly #sent = new Set<string>();
  /** Of the database as this run last saw it in the bucket; null if there was none. */
  #etag: string | null = null;
  #isOvertaken = false;

  /** Fetches the database. The other files are fetched only when they are needed. */
  static async open(storage: string, name: string, proxy?: string): Promise<SiteCopy> {
    const copy = new SiteCopy(await BucketFolder.open(`${storage}/${name}`, proxy), name);
    const { path, database } = copy.folder;
    try {
      mkdirSync(path, { mode: 0o700 });
      // A listing is the quickest to say that the bucket is out of reach.
      if ((await copy.#bucket.list('', basename(database))).length > 0)
        copy.#etag = (await copy.#bucket.download(basename(database), database)) ?? null;
      return copy;
    } catch (error) {
      copy.close();
      throw error;
    }
  }

  private constructor(bucket: BucketFolder, name: string) {
    const { path, remove } = temporaryFolder();
    this.#bucket = bucket;
    this.#remove = remove;
    this.folder = siteFolder(path, name, bucket.address);
  }

  /** Brings the stored bytes of these files into the folder, as far as the bucket has them. */
  async fetch(files: PublishedFile[]): Promise<void> {
    mkdirSync(this.folder.files, { recursive: true, mode: 0o700 });
    for (const { digest } of files) await this.#bucket.download(`files/${digest}`, join(this.folder.files, digest));
  }

  async #send(name: string): Promise<void> {
    const path = join(this.folder.path, name);
    if (this.#sent.has(name) || !existsSync(path)) return;
    await this.#bucket.put(name, path, { type: contentType(name) });
    this.#sent.add(name);
  }

  /**
   * Puts the database back, after all that it refers to, unless another run has written it in the meantime.
   * Gives the stored files that it no longer refers to.
   */
  async save(db: Db): Promise<string[]> {
    const { database, replaced, address } = this.folder;
    const inUse = digestsInUse(new Publications(db));
    const stored = new Set(await this.#bucket.list('files/'));
    for (const digest of inUse) if (!stored.has(digest)) await this.#send(`files/${digest}`);
    for (const name of existsSync(replaced) ? readdirSync(replaced) : []) await this.#send(`replaced/${name}`);
    await this.#send(`${basename(database)}.damaged`);
    foldLog(db);
    const etag = await this.#bucket.put(basename(database), database, { over: this.#etag });
    if (etag === undefined) {
      this.#isOvertaken = true;
      throw new CrawlmapError(
        'failed',
        `Another run has changed ${address} since this one began, so this one gives way. Run one crawl of a site at a time.`,
      );
    }
    this.#etag = etag;
    return [...stored].filter((digest) => !inUse.has(digest));
  }

  /** The last save of a run. */
  async finish(db: Db): Promise<void> {
    if (this.#isOvertaken) return;
    const unused = await this.save(db);
    await this.#send(basename(this.folder.report));
    for (const digest of unused) await this.#bucket.remove(`files/${digest}`);
  }

  /** A result, which is plain data, with the paths in the temporary folder given as addresses in the bucket. */
  shown<Result>(result: Result): Result {
    const show = (_: string, value: unknown): unknown =>
      typeof value === 'string' ? shownPath(this.folder, value) : value;
    return result && JSON.parse(JSON.stringify(result), show);
  }

  /** The same for an error. */
  shownError(error: unknown): unknown {
    if (error instanceof CrawlmapError) error.message = shownPath(this.folder, error.message);
    return error;
  }

  close(): void {
    this.#bucket.close();
    this.#remove();
  }
}
