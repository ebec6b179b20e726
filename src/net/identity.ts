import type { CookieJar } from 'tough-cookie';
import { headerValues, type Reply } from './reply.js';

/** The cookies that a site needs back are among the first that it gives, and servers refuse a request with too many. */
const MOST_COOKIES = 50;

/** Of a `name=value` pair. */
export const cookieName = (pair: string): string => pair.split('=', 1)[0]?.trim() ?? '';

/** Pairs with one value for each name: the last. */
export const mergeCookies = (...pairs: string[]): string[] => [
  ...new Map(pairs.map((pair) => [cookieName(pair), pair])).values(),
];

/** The `name=value` pairs that a reply sets. */
export const cookiesSetBy = (reply: Reply): string[] =>
  headerValues(reply, 'set-cookie')
    .slice(0, MOST_COOKIES)
    .map((line) => line.split(';', 1)[0]?.trim() ?? '')
    .filter((pair) => /^[\x20-\x7e\x80-\xff]+$/.test(pair));

/**
 * One visitor as the site sees it: the user's headers, and the cookies that the site has offered in this run. No
 * request carries one of those unless it is asked to.
 */
export class Identity {
  readonly headers: Record<string, string>;
  /** The name of each cookie that it was offered, with the path that offered it first. */
  readonly cookieNames = new Map<string, string>();
  /** The names of those that the way to the homepage gave, which no link has chosen. */
  readonly entranceCookies = new Set<string>();
  #jar: CookieJar | undefined;

  constructor(headers: Record<string, string> = {}) {
    this.headers = headers;
  }

  headersWith(cookies: string[] = []): Record<string, string> {
    if (cookies.length === 0) return this.headers;
    // What the user gave stands, though the site may have tried to replace it.
    const given = this.headers.cookie?.split(/;\s*/) ?? [];
    return { ...this.headers, cookie: mergeCookies(...given, ...cookies, ...given).join('; ') };
  }

  /** The pairs that a browser would send to an address, oldest first. */
  offeredFor(url: string): string[] {
    return this.#jar?.getCookiesSync(url, { sort: false }).map((cookie) => cookie.cookieString()) ?? [];
  }

  /** Notes a reply's cookies. The first value stands, so that no link changes a preference, unless `replaces`. */
  async accept(lines: string[], url: string, replaces = false): Promise<void> {
    for (const line of lines) {
      const name = cookieName(line);
      const isKnown = this.cookieNames.has(name);
      if (isKnown ? !replaces : this.cookieNames.size >= MOST_COOKIES) continue;
      const { CookieJar } = await import('tough-cookie');
      this.#jar ??= new CookieJar(undefined, { looseMode: true });
      const cookie = this.#jar.setCookieSync(line, url, { ignoreError: true });
      if (!isKnown && cookie && cookie.TTL() > 0) this.cookieNames.set(name, new URL(url).pathname);
    }
  }
}
