import { unescape as percentDecode } from 'node:querystring';
import type { Site } from '../../model.js';
import { cookieName, cookiesSetBy, type Identity, mergeCookies } from '../../net/identity.js';
import type { Failure } from '../../net/reply.js';
import { Attempts } from '../../rules/attempts.js';
import { isOnHost } from '../../rules/scope.js';
import { pathOf } from '../../rules/url.js';
import type { Answer } from '../probe.js';
import { WALLS } from '../thresholds.js';

type Result = Answer | Failure;
/** Asks for one key with these cookies. Those that it is given on a redirect to itself, and sends back, are added to them. */
export type Ask = (cookies: string[]) => Promise<Result>;

const isTemporary = (status: number): boolean => status === 302 || status === 303 || status === 307;

/** What a server may answer for want of a cookie. A script that misses its session fails with 500. */
function mayWantCookie({ reply: { status, headers } }: Answer): boolean {
  if (status === 503) return headers['set-cookie'] !== undefined;
  return isTemporary(status) || (status >= 400 && status <= 500 && ![404, 408, 410, 429].includes(status));
}

/** Finds out, for one visitor, which pages cannot be had without cookies, and which cookies those are. */
export class CookieNeeds {
  readonly #site: Site;
  readonly #as: Identity;
  /** The names that have opened a page. */
  readonly #needed = new Set<string>();
  readonly #notices: Set<number>;
  readonly #attempts: Attempts;
  #streak = 0;

  /** `notices`, which visitors share, has the shapes of pages that answer 200 in place of others where a cookie is missing. */
  constructor(site: Site, as: Identity, notices: Set<number>) {
    this.#notices = notices;
    this.#site = site;
    this.#as = as;
    this.#attempts = new Attempts(site.folder);
  }

  /** What a visitor without cookies gets for a key, unless that is a refusal which cookies overcome. */
  async fetch(key: string, ask: Ask, isRetry = false): Promise<Result> {
    if (this.#streak >= WALLS.closedStreak && ++this.#streak % WALLS.closedStreak !== 0) {
      const result = await ask(this.#offered(key).filter(this.#isNeeded));
      if (this.#isOpen(result)) return result;
    }
    const earned: string[] = [];
    const plain = await ask(earned);
    if ('fault' in plain) return plain;
    if (this.#isOpen(plain)) {
      if (earned.length === 0 && plain.reading?.kind === 'page') this.#streak = 0;
      // What so many pages hand out and want back is no link's preference.
      if (earned.length > 0 && ++this.#streak === WALLS.closedStreak)
        for (const pair of earned) this.#needed.add(cookieName(pair));
      return plain;
    }
    const cookies = this.#candidates(key, plain);
    const problem = `${plain.reply.status} ${isRetry ? cookies.length : ''}`;
    const isWorthIt = this.#attempts.allows(key, problem) || (plain.target === undefined && this.#needed.size > 0);
    if (cookies.length === 0 || !isWorthIt) return plain;
    const opened = await this.#open(cookies, ask);
    this.#attempts.note(key, problem, opened !== undefined);
    if (opened) this.#streak++;
    return opened ?? plain;
  }

  /** Whether a text that these keys share is a notice about cookies: with them, each shows a page of its own. */
  async isNotice(shapeHash: number, keys: string[], askFor: (key: string) => Ask): Promise<boolean> {
    const texts = new Set([shapeHash]);
    for (const key of keys) {
      const cookies = this.#offered(key);
      const result = cookies.length > 0 ? await askFor(key)(cookies) : undefined;
      const text = result && !('fault' in result) ? result.reading?.shapeHash : undefined;
      if (text === undefined || texts.size === texts.add(text).size) return false;
    }
    this.#notices.add(shapeHash);
    return true;
  }

  readonly #isNeeded = (pair: string): boolean => this.#needed.has(cookieName(pair));
  #offered = (key: string, test?: (name: string) => boolean): string[] =>
    this.#as.offeredFor(this.#site.origin + key, test);

  #isOpen(result: Result): boolean {
    if ('fault' in result) return false;
    return result.reading ? !this.#notices.has(result.reading.shapeHash) : result.reply.status === 304;
  }

  #candidates(key: string, answer: Answer): string[] {
    const { reply, target, reading } = answer;
    if (reading) return this.#offered(key);
    if (!mayWantCookie(answer)) return [];
    if (target === undefined) return mergeCookies(...this.#offered(key), ...cookiesSetBy(reply));
    if (!isOnHost(target)) return [];
    // A redirect may be right for everybody but those with some preference, so a cookie that a link chose is not tried.
    const { entranceCookies, cookieNames } = this.#as;
    const isHandedOut = (name: string): boolean =>
      entranceCookies.has(name) || cookieNames.get(name) === pathOf(target);
    const leadsBack = percentDecode(target.slice(pathOf(target).length)).includes(percentDecode(key));
    const known = [...this.#offered(key, isHandedOut), ...this.#offered(key).filter(this.#isNeeded)];
    return mergeCookies(...known, ...(leadsBack ? cookiesSetBy(reply) : []));
  }

  /** The page with as few of the cookies as halving finds. */
  async #open(all: string[], ask: Ask): Promise<Result | undefined> {
    const attempt = async (cookies: string[]): Promise<{ cookies: string[]; result: Result } | undefined> => {
      const result = await ask([...cookies]);
      return this.#isOpen(result) ? { cookies, result } : undefined;
    };
    const proven = all.filter(this.#isNeeded);
    const usual = proven.length > 0 ? await attempt(proven) : undefined;
    if (usual || proven.length === all.length) return usual?.result;
    let best = await attempt(all);
    while (best && best.cookies.length > 1) {
      const half = best.cookies.length >> 1;
      const fewer = (await attempt(best.cookies.slice(0, half))) ?? (await attempt(best.cookies.slice(half)));
      if (!fewer) break;
      best = fewer;
    }
    for (const pair of best?.cookies ?? []) this.#needed.add(cookieName(pair));
    return best?.result;
  }
}
