import { identityOf } from './loc.js';
import { Rows, UrlNumbers } from './url-table.js';

/** A line of one of the set's files, which are numbered from 0. */
export interface Place {
  file: number;
  line: number;
}

export interface Alternate {
  url: URL;
  line: number;
}

export interface Repeat extends Place {
  /** One of the two entries is in a separate image, video or news sitemap, whose job is to list pages again. */
  excused: boolean;
}

/** What spans the files of a set: where each URL is listed, and which others it names as its alternates. */
export class Listing {
  readonly #numbers = new UrlNumbers();
  // A row for each URL, by its number. Line 0 means that it was named as an alternate, but not listed.
  readonly #pages = new Rows(['file', 'line', 'hasMedia', 'firstLink', 'links']);
  // The links of one page are neighbours.
  readonly #links = new Rows(['from', 'to', 'file', 'line']);

  /** Records an entry, and returns where its URL was listed before. */
  add(url: URL, place: Place, hasMedia: boolean): Repeat | undefined {
    const page = this.#rowOf(url);
    const earlier = this.#placeOf(page);
    const excused = earlier.file !== place.file && (hasMedia || this.#pages.get(page, 'hasMedia') === 1);
    if (earlier.line === 0 || excused) {
      this.#pages.set(page, 'file', place.file);
      this.#pages.set(page, 'line', place.line);
      this.#pages.set(page, 'hasMedia', Number(hasMedia));
    }
    return earlier.line === 0 ? undefined : { ...earlier, excused };
  }

  addAlternates(url: URL, file: number, alternates: Alternate[]): void {
    const page = this.#rowOf(url);
    if (this.#pages.get(page, 'links') > 0) return;
    this.#pages.set(page, 'firstLink', this.#links.length);
    this.#pages.set(page, 'links', alternates.length);
    for (const alternate of alternates) {
      const link = this.#links.add();
      this.#links.set(link, 'from', page);
      this.#links.set(link, 'to', this.#rowOf(alternate.url));
      this.#links.set(link, 'file', file);
      this.#links.set(link, 'line', alternate.line);
    }
  }

  /** Each hreflang link to a listed page that does not link back. Of a page that is not listed, nothing is known. */
  *oneWayLinks(): Generator<{ link: Place; target: Place }> {
    for (let link = 0; link < this.#links.length; link++) {
      const to = this.#links.get(link, 'to');
      const target = this.#placeOf(to);
      if (target.line === 0 || this.#names(to, this.#links.get(link, 'from'))) continue;
      yield { link: { file: this.#links.get(link, 'file'), line: this.#links.get(link, 'line') }, target };
    }
  }

  #names(page: number, other: number): boolean {
    const first = this.#pages.get(page, 'firstLink');
    const end = first + this.#pages.get(page, 'links');
    for (let link = first; link < end; link++) if (this.#links.get(link, 'to') === other) return true;
    return false;
  }

  #rowOf(url: URL): number {
    const row = this.#numbers.numberOf(identityOf(url));
    return row < this.#pages.length ? row : this.#pages.add();
  }

  #placeOf(page: number): Place {
    return { file: this.#pages.get(page, 'file'), line: this.#pages.get(page, 'line') };
  }
}
