import { statSync } from 'node:fs';
import type { Options } from '../config/schema.js';
import { CrawlmapError } from '../errors.js';
import type { Context } from '../judge/context.js';
import type { Site } from '../model.js';
import { basicAuth } from '../net/transport.js';
import { refuseTornLogin, withoutLogin } from '../rules/login.js';
import { inScope, locator } from '../rules/scope.js';
import { isHttp, keyOf, parseAddress } from '../rules/url.js';

/** The start URL as the user gave it. */
export interface Start {
  /** Without credentials. */
  url: URL;
  /** No scheme was given, so http is tried if https does not answer. */
  mayFallBack: boolean;
  authorization: string | undefined;
}

export function parseStart(text: string): Start {
  refuseTornLogin(text, 'The start URL');
  const parsed = parseAddress(text);
  if (!parsed) {
    const shown = withoutLogin(text);
    throw new CrawlmapError(
      'usage',
      `"${shown}" is not a web address. Give the site's homepage, such as https://example.com/.`,
    );
  }
  const { url, hasScheme } = parsed;
  const authorization = basicAuth(url);
  url.username = url.password = url.hash = '';
  return { url, authorization, mayFallBack: !hasScheme && authorization === undefined };
}

/** Headers that the HTTP client must set itself. */
const RESERVED = /^(?:connection|content-length|expect|keep-alive|transfer-encoding|upgrade)$/;

/** The user's credentials and extra headers. */
export function userHeaders({ header }: Pick<Options, 'header'>, { authorization }: Start): Record<string, string> {
  const headers: Record<string, string> = authorization ? { authorization } : {};
  for (const line of header) {
    const name = line.slice(0, line.indexOf(':')).toLowerCase();
    if (RESERVED.test(name))
      throw new CrawlmapError('usage', `The header ${name} belongs to the connection and cannot be set. Leave it out.`);
    const value = line.slice(name.length + 1).trim();
    headers[name] = Object.hasOwn(headers, name) ? `${headers[name]}${name === 'cookie' ? ';' : ','} ${value}` : value;
  }
  return headers;
}

export const SEED_IS_NO_FILE =
  '--seed takes an address on the site, not a file on this machine. To start from the URLs in a file, give it with --seed-file.';

export function isLocalFile(path: string): boolean {
  try {
    return statSync(path.trim()).isFile();
  } catch {
    return false;
  }
}

/** The keys of `--seed`. A seed is a whole address or a path. */
export function seedKeys(seeds: string[], site: Site): string[] {
  const locate = locator(site);
  return seeds.map((seed) => {
    refuseTornLogin(seed, 'A seed');
    // A bare name may be both, where crawlmap runs in the web root.
    if (/^\s*(?:\.\.?|[a-z]:)[/\\]/i.test(seed) && isLocalFile(seed))
      throw new CrawlmapError('usage', `The seed ${seed} is a file. ${SEED_IS_NO_FILE}`);
    const readings = [parseAddress(seed)?.url, URL.parse(seed.trim(), site.origin + site.folder)];
    const key = readings.map((url) => url && isHttp(url) && locate(url)).find((found) => found && inScope(site, found));
    if (key) return key;
    throw new CrawlmapError(
      'usage',
      `The seed ${withoutLogin(seed)} is outside the site, which is ${site.origin}${site.folder}.`,
    );
  });
}

/** A URL that counts as found without a link. */
export interface Root {
  id: number;
  referrer: number | null;
}

/** The start URL, the seeds, and the sitemaps that robots.txt names. */
export function rootsOf({ options, site, admission, urls }: Context, start: Start): Root[] {
  const locate = locator(site);
  const given = [keyOf(start.url), ...seedKeys(options.seed, site)];
  const sitemaps = admission.robots.sitemaps
    .map((href) => URL.parse(href, `${site.origin}/`))
    .flatMap((url) => (url && isHttp(url) ? locate(url) : []));
  return [
    ...given.map((key) => ({ id: urls.idOf(key), referrer: null })),
    ...sitemaps.map((key) => ({ id: urls.idOf(key), referrer: urls.idOf('/robots.txt') })),
  ];
}
