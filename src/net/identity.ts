import type { Cookie, CookieJar } from 'tough-cookie';
import { headerValues, type Reply } from './reply.js';

/** The cookies that a site needs back are among the first that it gives, and servers refuse a request with too many. */
const MOST_COOKIES = 50;

/** A cookie without a path is a new one in each folder that sets it. */
const MOST_PATHS = 20;

/** Of a `name=value` pair. */
export const cookieName = (pair: string): string => pair.split('=', 1)[0]?.trim() ?? '';

/** Pairs with one value for each name: the last. */
export const mergeCookies = (...pairs: string[]): string[] => [
  ...new Map(pairs.map((pair) => [cookieName(pair), pair])).values(),
];

/** Two applications on one host may each have a cookie of one name, so the path is part of it. */
const fullName = ({ key, path }: Cookie): string => `${key};${path}`;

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
  /** The name and path of each cookie that it was offered, with the path that offered it first. */
  readonly cookieNames = new Map<string, string>();
  /** Those of them that the way to the homepage gave, which no link has chosen. */
  readonly entranceCookies = new Set<string>();
  /** For each name, its number of paths. */
  readonly #paths = new Map<string, number>();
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

  /** The pairs that a browser would send to an address, oldest first. Of each name, that with the longest path. */
  offeredFor(url: string, accepts: (fullName: string) => boolean = () => true): string[] {
    const nearest = new Map<string, Cookie>();
    for (const cookie of this.#jar?.getCookiesSync(url, { sort: false }) ?? []) {
      const rival = nearest.get(cookie.key);
      if (accepts(fullName(cookie)) && (cookie.path?.length ?? 0) >= (rival?.path?.length ?? 0))
        nearest.set(cookie.key, cookie);
    }
    return [...nearest.values()].map((cookie) => cookie.cookieString());
  }

  /** Notes a reply's cookies. The first value stands, so that no link changes a preference, unless `replaces`. */
  async accept(lines: string[], url: string, replaces = false): Promise<void> {
    if (lines.length === 0) return;
    const { Cookie, CookieJar, defaultPath } = await import('tough-cookie');
    this.#jar ??= new CookieJar(undefined, { looseMode: true });
    const { pathname } = new URL(url);
    for (const line of lines) {
      const cookie = Cookie.parse(line, { loose: true });
      if (!cookie) continue;
      cookie.path ??= defaultPath(pathname);
      const paths = this.#paths.get(cookie.key) ?? 0;
      const isKnown = this.cookieNames.has(fullName(cookie));
      if (isKnown ? !replaces : paths >= MOST_PATHS || (paths === 0 && this.#paths.size >= MOST_COOKIES)) continue;
      if (!this.#jar.setCookieSync(cookie, url, { ignoreError: true }) || isKnown || cookie.TTL() <= 0) continue;
      this.cookieNames.set(fullName(cookie), pathname);
      this.#paths.set(cookie.key, paths + 1);
    }
  }
}
