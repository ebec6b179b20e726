import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import { MAX_KEY_LENGTH } from '../limits.js';
import type { Site } from '../model.js';
import { locator } from '../rules/scope.js';
import { folderOf, isHttp } from '../rules/url.js';

const MOST_REMEMBERED = 20_000;
/** Most links need no URL parser: nothing to escape, no query, and dot segments only at the start. */
const PLAIN_HREF = /^(?:\/|(?:\.\.?\/)*)[\w~-][\w.~-]*(?:\/[\w~-][\w.~-]*)*\/?$/;

function within(folder: string, href: string): string {
  if (href[0] !== '.') return folder + href;
  let end = folder.length;
  let start = 0;
  while (href[start] === '.') {
    const isUp = href[start + 1] === '.';
    if (isUp && end > 1) end = folder.lastIndexOf('/', end - 2) + 1;
    start += isUp ? 3 : 2;
  }
  return folder.slice(0, end) + href.slice(start);
}

/** A slice of a page would keep the whole page in memory. */
const detached = (text: string): string => structuredClone(text);

/** A browser sends a link's query in the charset of the page. */
function withQueryIn(encoding: string, href: string): string {
  if (encoding.startsWith('utf-')) return href;
  return href.replace(/(?<=\?.*)[^\0-\x7f]+/gs, (text) => percentEncodeAfterEncoding(encoding, text, ' "#\'<>'));
}

/** What links are relative to. */
export interface Base {
  href: string;
  /** Its folder, if it is on the crawled origin. */
  folder: string | undefined;
  encoding: string;
}

/** Turns one site's hrefs into keys, and remembers the ones that needed the URL parser. */
export class Resolver {
  readonly #origin: string;
  readonly #locate: (url: URL) => string;
  readonly #known = new Map<string, string | null>();

  constructor(site: Site) {
    this.#origin = site.origin;
    this.#locate = locator(site);
  }

  baseAt(key: string, encoding = 'utf-8'): Base {
    const isOwn = key[0] === '/';
    return { href: isOwn ? this.#origin + key : key, folder: isOwn ? folderOf(key) : undefined, encoding };
  }

  /** Undefined for what is not an HTTP address. `href` has no fragment. */
  resolve(href: string, base: Base): string | undefined {
    const { folder } = base;
    if (folder !== undefined && href.length < 1024 && PLAIN_HREF.test(href))
      return href[0] === '/' ? href : within(folder, href);
    // These may depend on the page's own address or charset.
    if (/^(?:https?:)?(?:\?|$)|[^!-~]/i.test(href) || base.folder === undefined) return this.#parse(href, base);
    const name =
      href[0] === '/' || href.startsWith('https://') || href.startsWith('http://') ? href : `#${base.folder}#${href}`;
    let key = this.#known.get(name);
    if (key === undefined) {
      key = this.#parse(href, base) ?? null;
      if (this.#known.size >= MOST_REMEMBERED) this.#known.clear();
      this.#known.set(detached(name), key);
    }
    return key ?? undefined;
  }

  #parse(href: string, base: Base): string | undefined {
    const url = URL.parse(
      href.length > MAX_KEY_LENGTH ? href.slice(0, MAX_KEY_LENGTH) : withQueryIn(base.encoding, href),
      base.href,
    );
    return url && isHttp(url) ? this.#locate(url).slice(0, MAX_KEY_LENGTH) : undefined;
  }
}

export function withoutFragment(href: string): string {
  const mark = href.indexOf('#');
  return mark < 0 ? href : href.slice(0, mark);
}
