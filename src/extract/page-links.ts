import { MAX_LINKS_PER_PAGE } from '../limits.js';
import { hash32 } from '../rules/hash.js';
import { isToken, withoutNoise } from '../rules/url.js';
import type { Fingerprinter } from './fingerprint.js';
import { withoutFragment } from './links.js';

const mayHoldNoise = (href: string): boolean => href.includes('?') || href.includes(';') || href.includes('/(');

const withoutTokens = (href: string): string =>
  href.replace(/(?<==)[^&;/?=]{8,}/g, (value) => (isToken(value) ? '' : value));

/** A move to https or to www respells a page's links without changing the page. */
const withoutScheme = (href: string): string =>
  href[0] === 'h' || href[1] === '/' ? href.replace(/^(?:https?:)?\/\/(?:www\.)?([^/:?]*)(?::\d+)?/, '//$1') : href;

/** Gathers a page's hrefs as written, and enters them and its media in the fingerprint. */
export class PageLinks {
  readonly followed: string[] = [];
  readonly nofollow: string[] = [];
  readonly #print: Fingerprinter;

  constructor(print: Fingerprinter) {
    this.#print = print;
  }

  /** A link that the reader sees. */
  shown(written: string, isNofollow = false): void {
    const href = withoutFragment(written);
    if (href === '') return;
    this.unshown(href, isNofollow);
    const isNoisy = mayHoldNoise(href);
    const clean = isNoisy ? withoutNoise(href) : href;
    const steady = withoutScheme(isNoisy ? withoutTokens(clean) : clean);
    const hash = hash32(clean);
    this.#print.link(hash, steady === clean ? hash : hash32(steady));
  }

  /** The same for a path that has nothing to clean, and whose `hash32` is at hand. */
  shownPath(path: string, hash: number, isNofollow: boolean): void {
    this.unshown(path, isNofollow);
    this.#print.link(hash, hash);
  }

  /** A link that is no part of the content, such as a canonical or a feed. */
  unshown(href: string, isNofollow = false): void {
    if (this.followed.length + this.nofollow.length < MAX_LINKS_PER_PAGE)
      (isNofollow ? this.nofollow : this.followed).push(href);
  }

  media(written: string | undefined): void {
    if (!written) return;
    // A version after a file's name changes with each deployment. A query elsewhere picks the picture.
    const address = written.replace(/(?<=\.(?:png|jpe?g|gif|svg|webp|avif|ico))\?(?:\w{1,9}=)?[\w.-]*$/i, '');
    this.#print.media(withoutScheme(mayHoldNoise(address) ? withoutNoise(address) : address));
  }
}
