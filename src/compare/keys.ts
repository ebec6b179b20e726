import { Sessions } from '../judge/sessions/tokens.js';
import { MAX_KEY_LENGTH } from '../limits.js';
import type { Facts } from '../model.js';
import { normalizeEscapes } from '../rules/escapes.js';
import { bareHost, locator } from '../rules/scope.js';
import { withoutNoise } from '../rules/url.js';

/** What a URL parser would leave as it is: no dot segment, no fragment, nothing that it escapes or strips. */
const PARSED = /^(?:\/(?!\.)[\w~.,=&+!$*:@-]*)+(?:\?[\w~.,=&+!$()*:@/?%-]+)?$/;
const MOST_REMEMBERED = 1_000;

/** For the few hosts and parameters that come up in millions of lines. */
function remembered(test: (name: string) => boolean): (name: string) => boolean {
  const answers = new Map<string, boolean>();
  return (name) => {
    let answer = answers.get(name);
    if (answer !== undefined) return answer;
    if (answers.size > MOST_REMEMBERED) answers.clear();
    answer = test(name);
    answers.set(structuredClone(name), answer);
    return answer;
  };
}

/** Some names are noise only with a value that looks like a token. */
const isNeverNoise = remembered((name) => withoutNoise(`/?${name}=a1b2c3d4e5f6a7b8c9d0`) !== '/');

/** Whether a path that a parser would leave as it is has nothing to respell or to drop. */
function isKey(path: string): boolean {
  for (let start = path.indexOf('?') + 1; start > 0; start = path.indexOf('&', start) + 1) {
    const sign = path.indexOf('=', start);
    if (sign < 0 || !isNeverNoise(path.slice(start, sign))) return false;
  }
  return !path.includes('%');
}

/** Gives an address as a file has it the key that a crawl would have given it. A key on another host is a whole address. */
export function keyer(
  { site, sessions, patterns }: Facts,
  aliases: string[],
): (address: string, host?: string) => string {
  const otherHosts = [...(site.otherHosts ?? []), ...aliases];
  const locate = locator({ ...site, otherHosts });
  const { strip } = new Sessions(sessions, undefined, patterns.dropParam);
  const published = new URL(site.publicBase);
  const own = [published.href, site.origin, ...site.aliases, ...otherHosts.map((host) => `http://${host}`)];
  // A log names the port behind the proxy, so only the name counts.
  const names = new Set(own.map((origin) => bareHost(new URL(origin))));
  const isOwn = remembered((host) => {
    const url = URL.parse(`http://${host}`);
    return url === null || names.has(bareHost(url));
  });
  // Under --public-url the same path may be another key.
  const keepsPaths = published.pathname === site.folder;
  const root = `${published.origin}/`;

  function keyOf(address: string, host: string | undefined): string {
    const path = address[0] !== '/' && address.startsWith(root) ? address.slice(root.length - 1) : address;
    const isPath = path[0] === '/';
    if (address[0] === '/' && host !== undefined && !isOwn(host)) return `http://${host}/`;
    // Ten million URL objects would take longer than all the rest.
    if (keepsPaths && PARSED.test(path)) return isKey(path) ? path : withoutNoise(normalizeEscapes(path));
    const url = URL.parse(isPath ? published.origin + path : /^https?:/i.test(path) ? path : `http://${path}`);
    return url ? locate(url) : 'http://invalid/';
  }

  return (address, host) => strip(keyOf(address, host)).slice(0, MAX_KEY_LENGTH);
}
