import type { WriterOptions } from '../config/schema.js';
import type { PublishedFile } from '../store/publications.js';
import { Sheet } from './sheet.js';
import type { Draft, Staging } from './staging.js';

/** Writes urllist.txt, and its parts if it is over the limits of one text sitemap. */
export class UrlList {
  readonly #options: WriterOptions;
  readonly #staging: Staging;
  readonly #whole: Draft;
  readonly #parts: PublishedFile[] = [];
  readonly #sheet = new Sheet();
  #lines = 0;
  #bytes = 0;

  constructor(options: WriterOptions, staging: Staging) {
    this.#options = options;
    this.#staging = staging;
    this.#whole = staging.draft('urllist.txt', 'list');
  }

  /** In sorted order. */
  add(url: string): void {
    if (this.#lines === this.#options.maxUrls || this.#bytes + url.length + 1 > this.#options.maxBytes)
      this.#flush(true);
    this.#sheet.append(`${url}\n`);
    this.#lines++;
    this.#bytes += url.length + 1;
  }

  #flush(isPart: boolean): void {
    const bytes = this.#sheet.take();
    this.#whole.write(bytes);
    if (isPart) this.#parts.push(this.#staging.add(`urllist-${this.#parts.length + 1}.txt`, 'list', [bytes]));
    this.#lines = this.#bytes = 0;
  }

  async finish(): Promise<PublishedFile[]> {
    this.#flush(this.#parts.length > 0);
    const files = [this.#whole.finish(), ...this.#parts];
    for (const file of this.#options.gzip ? [...files] : []) files.push(await this.#staging.gzipped(file));
    return files;
  }
}
