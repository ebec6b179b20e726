import { BlockList, isIP } from 'node:net';
import type { PageRequest } from '../../net/browser/tab.js';
import { addressesOf, hostOf } from '../../net/dial.js';
import type { Http } from '../../net/http.js';

/** What a rendered page may ask for. */

/** A crawl is not to be counted as visits, nor to be shown adverts. */
const COUNTERS =
  /(?:^|\.)(?:(?:google-analytics|googletagmanager|googlesyndication|googleadservices|analytics\.google|hotjar|mixpanel|amplitude|cloudflareinsights|scorecardresearch|bat\.bing)\.com|(?:doubleclick|connect\.facebook)\.net|clarity\.ms|plausible\.io|mc\.yandex\.ru)$/;

const PRIVATE = new BlockList();
for (const range of '0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 ::/127 fc00::/7 fe80::/10'.split(
  ' ',
)) {
  const [address = '', bits] = range.split('/');
  PRIVATE.addSubnet(address, Number(bits), isIP(address) === 6 ? 'ipv6' : 'ipv4');
}

export const isCounter = ({ hostname }: URL): boolean => COUNTERS.test(hostname);

/** An IP address on this machine or on a private network. */
export const isPrivateAddress = (address: string): boolean =>
  PRIVATE.check(address.replace(/%.*/, ''), address.includes(':') ? 'ipv6' : 'ipv4');

/** The same, as far as a URL shows it. */
export function isPrivate(url: URL): boolean {
  const host = hostOf(url);
  return isIP(host) ? isPrivateAddress(host) : /(?:^|\.)localhost\.?$/.test(host);
}

/** Whether the site itself is at a private address. Where the crawl has reached it counts, not what its name says by now. */
export async function isIntranet(home: URL, http: Http): Promise<boolean> {
  if (isPrivate(home)) return true;
  const peers = http.peersOf(home.origin);
  const addresses = peers.length > 0 ? peers : await addressesOf(home).catch(() => []);
  return addresses.length > 0 && addresses.every(isPrivateAddress);
}

/** Scripts and their data. What a page fetches ahead for its links is no part of it. */
export const isNeeded = ({ type, headers }: PageRequest): boolean =>
  (type === 'Script' || type === 'XHR' || type === 'Fetch' || type === 'Other') &&
  !headers['next-router-prefetch'] &&
  !/prefetch/.test(headers['sec-purpose'] ?? headers.purpose ?? '') &&
  !/^(?:image\/|text\/event-stream)/.test(headers.accept ?? '');

/** GraphQL sends even its questions by POST, and marks those that change something. */
function isGraphqlQuery(body: string): boolean {
  let operations: unknown[];
  try {
    operations = [JSON.parse(body)].flat();
  } catch {
    return false;
  }
  const isQuery = (text: unknown): boolean =>
    typeof text === 'string' &&
    /^\s*(?:\{|(?:query|fragment)\b[^{]*\{)/.test(text) &&
    !/\b(?:mutation|subscription)\b/.test(text);
  return operations.length > 0 && operations.every((one) => isQuery((one as { query?: unknown } | null)?.query));
}

/** The request changes nothing on the server. */
export const onlyReads = ({ method, body }: PageRequest): boolean =>
  method === 'GET' || method === 'HEAD' || (method === 'POST' && isGraphqlQuery(body ?? ''));

/** The client sets these itself. */
const NOT_PASSED = /^(?:host|connection|content-length|accept-encoding|user-agent|range|if-.*|sec-ch-.*|proxy-.*)$/;

/** The headers of a page's request with the visitor's own, which stand where both have one. */
export function mergedHeaders(page: Record<string, string>, own: Record<string, string>): Record<string, string> {
  const headers = { ...Object.fromEntries(Object.entries(page).filter(([name]) => !NOT_PASSED.test(name))), ...own };
  if (!page.cookie || !own.cookie) return headers;
  const pairs = `${page.cookie}; ${own.cookie}`.split(/;\s*/);
  return { ...headers, cookie: [...new Map(pairs.map((pair) => [pair.split('=', 1)[0], pair])).values()].join('; ') };
}
