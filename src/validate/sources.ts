import { createReadStream, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CrawlmapError, systemReason } from '../errors.js';
import { actionIn } from '../judge/actions/address.js';
import { refuseTornLogin, withoutLogin } from '../rules/login.js';
import type { Bytes } from './content.js';
import { identityOf, targetOf } from './loc.js';
import type { Settings } from './options.js';
import { isSameSite, Remote } from './remote.js';
import { below, findShard } from './shard-file.js';

/** A file that is ready to be read. */
export interface Source {
  /** Its path or URL, for findings. */
  name: string;
  /** Where it is published, if that is known. Its folder is what counts. */
  address: URL | undefined;
  bytes: Bytes;
}

const ADVICE: Record<string, string> = {
  ENOENT: '. Give the path of a file, or an address with http:// or https://',
  EISDIR: '. Name a file in it',
};

async function* readLocal(path: string): AsyncGenerator<Buffer> {
  try {
    yield* createReadStream(path, { highWaterMark: 2 ** 18 });
  } catch (cause) {
    const why = systemReason(cause) + (ADVICE[(cause as NodeJS.ErrnoException).code ?? ''] ?? '');
    throw new CrawlmapError('failed', `Cannot read ${withoutLogin(path)}: ${why}.`, { cause });
  }
}

const withoutCredentials = (url: URL): URL => new URL(url.origin + url.pathname + url.search);

/** Opens the file that the user named, and the shards that it names if it is an index. */
export class Sources {
  readonly remote: Remote;
  readonly #path: string;
  readonly #settings: Settings;
  /** The folder that the user says the files are published in. */
  readonly #home: URL | undefined;
  /** Where the first file came from, if over the network. */
  #url: URL | undefined;
  /** Paths and URLs that have been opened. */
  readonly #opened = new Set<string>();

  constructor(source: string, settings: Settings) {
    const index = join(source, 'sitemap.xml');
    this.#path = existsSync(index) ? index : source;
    this.#settings = settings;
    refuseTornLogin(settings.sitemapUrl, '--sitemap-url');
    this.#home = settings.sitemapUrl === undefined ? undefined : asFolder(settings.sitemapUrl);
    if (/^https?:\/\//i.test(source)) {
      refuseTornLogin(source, 'The address of the sitemap');
      this.#url = URL.parse(source) ?? undefined;
      if (!this.#url) throw new CrawlmapError('usage', 'The address of the sitemap is not a valid URL.');
    }
    this.remote = new Remote(settings, this.#url);
  }

  async first(): Promise<Source> {
    if (!this.#url) {
      this.#opened.add(resolve(this.#path));
      return { name: this.#path, address: this.#home, bytes: readLocal(this.#path) };
    }
    const asked = withoutCredentials(this.#url);
    const file = await this.remote.download(asked, (target) => isSameSite(target, asked));
    if ('problem' in file) throw new CrawlmapError('failed', `Cannot read ${asked.href}: ${file.problem}.`);
    this.#url = withoutCredentials(file.url);
    this.#opened.add(identityOf(this.#url));
    return { name: this.#url.href, address: this.#home ?? this.#url, bytes: [file.body] };
  }

  /** The shard published at `address`, or why it cannot be had. */
  async shard(address: URL, mayRequest = true): Promise<Source | string> {
    if (this.#url && mayRequest) {
      const relative = this.#home && below(address, this.#home);
      return this.#download(relative === undefined ? address : new URL(`./${relative}`, this.#url), address);
    }
    const path = this.#url ? undefined : await findShard(this.#path, address, this.#home);
    if (path && this.#isNew(resolve(path))) return { name: path, address, bytes: readLocal(path) };
    if (!mayRequest) return 'it is not found beside the index, and its host is not contacted';
    if (this.#settings.fetchShards) return this.#download(address, address);
    const why = path
      ? `the only file of that name is ${path}, which was read already`
      : 'it is not found beside the index';
    return `${why}. Pass --fetch-shards to request it`;
  }

  async #download(url: URL, address: URL): Promise<Source | string> {
    const mayRequest = (target: URL): boolean => target.origin === url.origin && !actionIn(targetOf(target));
    if (!mayRequest(url)) return 'it looks like an action, and was not requested';
    const file = await this.remote.download(url, mayRequest);
    if ('problem' in file) return file.problem;
    if (!this.#isNew(identityOf(file.url))) return `it leads to ${file.url.href}, which was read already`;
    return { name: url.href, address, bytes: [file.body] };
  }

  #isNew(name: string): boolean {
    return this.#opened.size < this.#opened.add(name).size;
  }
}

/** People give the folder with or without its last slash, or the sitemap's own address. */
function asFolder(text: string): URL {
  const url = new URL(text);
  return /\/$|\.(?:xml|txt|gz)$/i.test(url.pathname) ? new URL('.', url) : new URL(`${url.origin}${url.pathname}/`);
}
