import type { Facts, Reason } from '../model.js';
import { URL_LENGTH } from '../protocol.js';
import { compilePatterns, parseRobots, type Robots } from '../rules/robots.js';
import { inScope, isOnHost } from '../rules/scope.js';
import { nameOf, pathOf } from '../rules/url.js';
import { actionIn } from './actions/address.js';
import { parametersOf } from './site/address.js';
import { maskNumbers } from './site/kinds.js';

const MOST_SHUNNED = 50_000;

/** A probe may put any value in a parameter, so only their names count. */
const formOf = (key: string): string =>
  [maskNumbers(pathOf(key)), ...new Set(parametersOf(key).map(nameOf).sort())].join('&');

export type Refusal = [reason: Reason, evidence: string | null];

type Rules = Pick<Facts, 'site' | 'home' | 'robots' | 'patterns'>;

/** The rules that judge a URL by its address alone. */
export class Admission {
  robots: Robots;
  readonly #rules: Rules & { isFolder: boolean };
  /** Each gives the user's pattern that a key matches. */
  readonly #match: Record<'exclude' | 'unlisted' | 'include' | 'allow', (key: string) => string | undefined>;
  /** The forms of the URLs that have turned out to be actions. */
  readonly #shunned = new Set<string>();

  constructor(rules: Rules, isFolder = false) {
    const of = (name: keyof Rules['patterns']) => compilePatterns(rules.patterns[name] ?? []);
    this.#rules = { ...rules, isFolder };
    this.robots = parseRobots(rules.robots);
    this.#match = { exclude: of('exclude'), unlisted: of('unlisted'), include: of('include'), allow: of('allow') };
  }

  /** The user has overruled crawlmap's guesses for this URL. */
  isAllowed = (key: string): boolean => this.#match.allow(key) !== undefined;
  /** No guess leaves out the homepage either. */
  isExempt = (key: string): boolean => key === this.#rules.home || this.isAllowed(key);
  mayProbe = (key: string): boolean => !this.refusal(key) && !this.#shunned.has(formOf(key));
  #lengthOf = (key: string): number => this.#rules.site.publicBase.length + key.length - this.#rules.site.folder.length;

  /** Why a URL is not to be requested. */
  refusal(key: string): Refusal | undefined {
    const { site, home, isFolder } = this.#rules;
    // The homepage is read even where a server strips its folder's last slash.
    if (!inScope(site, key) && key !== home && !this.#mayBeSitemap(key))
      return [isOnHost(key) ? 'out of scope' : 'off-site', null];
    if (this.#lengthOf(key) > URL_LENGTH.max) return ['too long', null];
    const pattern = this.#match.exclude(key);
    if (pattern !== undefined) return ['excluded', pattern];
    const line = this.robots.blockedBy(key);
    if (line !== undefined) return ['robots.txt', line];
    // Reading a file changes nothing, whatever its name.
    const action = isFolder && !key.includes('?') ? undefined : actionIn(key);
    return action === undefined || this.isAllowed(key) ? undefined : ['action', action.evidence];
  }

  /** From now on, no probe goes to a URL like this one. */
  shun(key: string): void {
    if (this.#shunned.size < MOST_SHUNNED) this.#shunned.add(formOf(key));
  }

  /** The sitemaps that robots.txt names, and their shards, are read even where they lie outside the site's folder. */
  #mayBeSitemap(key: string): boolean {
    const names = (address: string): boolean => address.endsWith(key) || /\.xml(?:\.gz)?$/.test(key);
    return isOnHost(key) && key !== '/' && this.robots.sitemaps.some(names);
  }

  /** Why a URL is not to be listed, whatever it answers. */
  unlisted(key: string): Refusal | undefined {
    if (!inScope(this.#rules.site, key)) return ['out of scope', null];
    if (this.#lengthOf(key) < URL_LENGTH.min) return ['too short', null];
    if (this.#rules.patterns.include?.length && this.#match.include(key) === undefined)
      return ['unlisted', 'not matched by --include'];
    const pattern = this.#match.unlisted(key);
    return pattern === undefined ? undefined : ['unlisted', pattern];
  }
}
