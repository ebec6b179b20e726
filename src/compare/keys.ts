import { Sessions } from '../judge/sessions/tokens.js';
import { MAX_KEY_LENGTH } from '../limits.js';
import type { Facts } from '../model.js';
import { normalizeEscapes } from '../rules/escapes.js';
import { bareHost, locator } from '../rules/scope.js';
import { withoutNoise } from '../rules/url.js';

/** What a URL parser would leave as it is: no dot segment, no fragment, nothing that it escapes or strips. */
const PARSED = /^(?:\/(?!\.)[\w~.,=&+!$()*:@-]*)+(?:\?[\w~.,=&+!$()*:@/?%-]+)?$/;
const MOST_HOSTS = 1_000;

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
  const isOwnName = new Map<string, boolean>();
  // Under --public-url the same path may be another key.
  const keepsPaths = published.pathname === site.folder;
  const root = `${published.origin}/`;

  function isOwn(host: string): boolean {
    if (isOwnName.size > MOST_HOSTS) isOwnName.clear();
    if (!isOwnName.has(host)) {
      const url = URL.parse(`http://${host}`);
      isOwnName.set(host, url === null || names.has(bareHost(url)));
    }
    return isOwnName.get(host) as boolean;
  }

  function keyOf(address: string, host: string | undefined): string {
    const path = address.startsWith(root) ? address.slice(root.length - 1) : address;
    const isPath = path[0] === '/';
    if (address[0] === '/' && host !== undefined && !isOwn(host)) return `http://${host}/`;
    // Ten million URL objects would take longer than all the rest.
    if (keepsPaths && PARSED.test(path)) return path.includes('?') ? withoutNoise(normalizeEscapes(path)) : path;
    const url = URL.parse(isPath ? published.origin + path : /^https?:/i.test(path) ? path : `http://${path}`);
    return url ? locate(url) : 'http://invalid/';
  }

  return (address, host) => strip(keyOf(address, host)).slice(0, MAX_KEY_LENGTH);
}
