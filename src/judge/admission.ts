import type { Facts, Reason, Site } from '../model.js';
import { URL_LENGTH } from '../protocol.js';
import { compilePatterns, parseRobots, type Robots } from '../rules/robots.js';
import { inScope, isOnHost } from '../rules/scope.js';
import { actionIn } from './actions/address.js';
import { narrowPattern } from './site/addresses.js';

const MOST_SHUNNED = 50_000;

/** A probe may put any value in a parameter, so only their names count. */
const formOf = (key: string): string => narrowPattern(key).replace(/=[^&]*/g, '');

export type Refusal = [reason: Reason, evidence: string | null];

/** The rules that judge a URL by its address alone. */
export class Admission {
  robots: Robots;
  readonly #site: Site;
  /** It is read even where a server strips its folder's last slash. */
  readonly #home: string;
  readonly #excluded: (key: string) => string | undefined;
  readonly #unlisted: (key: string) => string | undefined;
  readonly #included: ((key: string) => string | undefined) | undefined;
  /** The patterns of the URLs that have turned out to be actions. */
  readonly #shunned = new Set<string>();
  readonly #allowed: (key: string) => string | undefined;
  readonly #isFolder: boolean;

  constructor(
    { site, home, robots, patterns }: Pick<Facts, 'site' | 'home' | 'robots' | 'patterns'>,
    isFolder = false,
  ) {
    this.#isFolder = isFolder;
    this.robots = parseRobots(robots);
    this.#site = site;
    this.#home = home;
    this.#excluded = compilePatterns(patterns.exclude);
    this.#unlisted = compilePatterns(patterns.unlisted);
    this.#included = patterns.include?.length ? compilePatterns(patterns.include) : undefined;
    this.#allowed = compilePatterns(patterns.allow);
  }

  /** The user has overruled crawlmap's guesses for this URL. */
  isAllowed(key: string): boolean {
    return this.#allowed(key) !== undefined;
  }

  /** Why a URL is not to be requested. */
  refusal(key: string): Refusal | undefined {
    const site = this.#site;
    if (!inScope(site, key) && key !== this.#home && !this.#mayBeSitemap(key))
      return [isOnHost(key) ? 'out of scope' : 'off-site', null];
    if (this.#lengthOf(key) > URL_LENGTH.max) return ['too long', null];
    const pattern = this.#excluded(key);
    if (pattern !== undefined) return ['excluded', pattern];
    const line = this.robots.blockedBy(key);
    if (line !== undefined) return ['robots.txt', line];
    // Reading a file changes nothing, whatever its name.
    const action = this.#isFolder && !key.includes('?') ? undefined : actionIn(key);
    return action === undefined || this.isAllowed(key) ? undefined : ['action', action.evidence];
  }

  /** From now on, no probe goes to a URL like this one. */
  shun(key: string): void {
    if (this.#shunned.size < MOST_SHUNNED) this.#shunned.add(formOf(key));
  }

  mayProbe(key: string): boolean {
    return !this.refusal(key) && !this.#shunned.has(formOf(key));
  }

  #lengthOf(key: string): number {
    return this.#site.publicBase.length + key.length - this.#site.folder.length;
  }

  /** The sitemaps that robots.txt names, and their shards, are read even where they lie outside the site's folder. */
  #mayBeSitemap(key: string): boolean {
    const { sitemaps } = this.robots;
    return (
      isOnHost(key) && sitemaps.some((address) => address.endsWith(key) || /\.xml(?:\.gz)?$/.test(key)) && key !== '/'
    );
  }

  /** Why a URL is not to be listed, whatever it answers. */
  unlisted(key: string): Refusal | undefined {
    if (!inScope(this.#site, key)) return ['out of scope', null];
    if (this.#lengthOf(key) < URL_LENGTH.min) return ['too short', null];
    if (this.#included && this.#included(key) === undefined) return ['unlisted', 'not matched by --include'];
    const pattern = this.#unlisted(key);
    return pattern === undefined ? undefined : ['unlisted', pattern];
  }
}
