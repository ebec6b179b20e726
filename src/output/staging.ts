import { createHash } from 'node:crypto';
import {
  closeSync,
  createReadStream,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip, gzipSync } from 'node:zlib';
import type { PublishedFile } from '../store/publications.js';

export const digestOf = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

/** Undefined if there is no such file. */
export async function digestOfFile(path: string): Promise<string | undefined> {
  if (!existsSync(path)) return undefined;
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk);
  return hash.digest('hex');
}

/** A file that is being written to staging. */
export interface Draft {
  write(bytes: Uint8Array): void;
  finish(): PublishedFile;
}

/**
 * The bytes of each publication, kept in storage under their digests. A run writes here first, so `--out` is touched
 * only once the whole set exists, and a rollback finds the earlier set still here.
 */
export class Staging {
  readonly #folder: string;
  /** The digests of the files that this run wrote. */
  readonly #written = new Set<string>();
  #drafts = 0;

  constructor(folder: string) {
    this.#folder = folder;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  pathOf({ digest }: PublishedFile): string {
    return join(this.#folder, digest);
  }

  /** Whether these files are all here and undamaged. */
  async holds(files: PublishedFile[]): Promise<boolean> {
    for (const file of files)
      if (!this.#written.has(file.digest) && (await digestOfFile(this.pathOf(file))) !== file.digest) return false;
    return true;
  }

  draft(name: string, role: PublishedFile['role']): Draft {
    const path = join(this.#folder, `draft-${++this.#drafts}`);
    const hash = createHash('sha256');
    // Opened for each write, so that a run which fails leaves no descriptor behind.
    writeFileSync(path, '', { mode: 0o600 });
    return {
      write(bytes) {
        hash.update(bytes);
        writeFileSync(path, bytes, { flag: 'a' });
      },
      finish: () => {
        const file = { name, role, digest: hash.digest('hex') };
        renameSync(flushed(path), this.pathOf(file));
        this.#written.add(file.digest);
        return file;
      },
    };
  }

  add(name: string, role: PublishedFile['role'], content: string | Buffer[], gzip = false): PublishedFile {
    const draft = this.draft(gzip ? `${name}.gz` : name, role);
    const pieces = typeof content === 'string' ? [Buffer.from(content)] : content;
    for (const piece of gzip ? [gzipSync(Buffer.concat(pieces))] : pieces) draft.write(piece);
    return draft.finish();
  }

  async gzipped(file: PublishedFile): Promise<PublishedFile> {
    const draft = this.draft(`${file.name}.gz`, file.role);
    await pipeline(createReadStream(this.pathOf(file)), createGzip({ chunkSize: 1 << 20 }), async (chunks) => {
      for await (const chunk of chunks) draft.write(chunk as Buffer);
    });
    return draft.finish();
  }

  keepOnly(files: PublishedFile[]): void {
    const digests = new Set(files.map(({ digest }) => digest));
    for (const name of readdirSync(this.#folder))
      if (!digests.has(name)) rmSync(join(this.#folder, name), { force: true });
  }
}

/** Waits until a file is on the disk, so that a power cut cannot leave it empty under its final name. */
export function flushed(path: string): string {
  const descriptor = openSync(path, 'r+');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  return path;
}
