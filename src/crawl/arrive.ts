import type { Options } from '../config/schema.js';
import { CrawlmapError } from '../errors.js';
import { readRefresh } from '../extract/head.js';
import { readHtml } from '../extract/html.js';
import { isContent } from '../extract/kind.js';
import { pageAsUtf8 } from '../extract/text.js';
import { blames } from '../judge/walls/error-redirects.js';
import { asksBeforeEntry, PAST_A_FORM } from '../judge/walls/forms.js';
import { MAX_CRAWL_DELAY_SECONDS, MAX_REDIRECTS } from '../limits.js';
import type { Facts, Site } from '../model.js';
import type { Client } from '../net/client.js';
import { Identity } from '../net/identity.js';
import { type Failure, header, headerValues, isFailure, type Reply, redirectTarget } from '../net/reply.js';
import { parseDate } from '../rules/date.js';
import { adviceToAdmit, compilePatterns, parseRobots } from '../rules/robots.js';
import { bareHost, inScope, locator, siteAt } from '../rules/scope.js';
import { folderOf, isHttp, keyOf } from '../rules/url.js';
import { insistedSpelling } from './fetcher.js';
import { fetchRobots, IF_CLOSED_STAGING } from './robots.js';
import type { Start } from './start.js';

/** Where the start URL's redirects end. */
export interface Arrival {
  site: Site;
  home: string;
  robots: string;
  /** The replies on the way, by key, so that the walk need not ask again. */
  replies: Map<string, Reply>;
}

export interface ArrivalContext {
  client: Client;
  options: Pick<Options, 'publicUrl' | 'allow' | 'seed'>;
  /** From the last published run. */
  facts: Facts | undefined;
  /** The headers that make a request for this key conditional. */
  validatorsFor(key: string): Record<string, string> | undefined;
}

const fail = (message: string): CrawlmapError => new CrawlmapError('failed', message);
const unreachable = (address: string, { message }: Failure): CrawlmapError =>
  fail(`Cannot read ${address}: ${message}.`);

/** Old homepages often send the visitor on with a refresh. */
function refreshTarget(reply: Reply, url: URL): URL | undefined {
  if (
    !isContent(reply.status) ||
    (!reply.headers.refresh && !/refresh/i.test(reply.body.toString('latin1', 0, 65_536)))
  )
    return undefined;
  const html = readHtml(pageAsUtf8(reply.body, header(reply, 'content-type')).bytes, Date.now());
  const refresh = readRefresh(header(reply, 'refresh') ?? '') ?? html.refresh;
  const target = refresh?.seconds === 0 ? URL.parse(refresh.href, URL.parse(html.base ?? '', url.href)?.href) : null;
  return target && isHttp(target) && target.origin + keyOf(target) !== url.origin + keyOf(url) ? target : undefined;
}

function refusal(url: URL, status: number): CrawlmapError {
  const advice: Record<number, string> = {
    401: 'Give the credentials as https://user:password@host/ or with --header, or check the ones that you gave.',
    403: 'The server turns crawlmap away. Let its User-Agent in, or give credentials with --header.',
    404: 'Check the address.',
  };
  return fail(`The start URL ${url.href} answered ${status}. ${advice[status] ?? 'Try again when the site is up.'}`);
}

async function firstOrigin(start: Start, { client, facts }: ArrivalContext): Promise<{ url: URL; robots: string }> {
  const plain = new URL(start.url.href.replace(/^https:/, 'http:'));
  // A site that has been on https does not slip back to http on a bad night.
  const urls = start.mayFallBack && !facts?.site.origin.startsWith('https:') ? [start.url, plain] : [start.url];
  let failure: Failure | undefined;
  for (const url of urls) {
    client.startAt(url.origin);
    const robots = await fetchRobots(client, url.origin, facts?.robots ?? '');
    if (typeof robots === 'string') return { url, robots };
    if (!failure || failure.fault === 'tls') failure = robots;
    if (robots.fault === 'certificate' || robots.fault === 'dns') break;
  }
  // A server that can be reached may be failing for this one file.
  const isReached = ['timeout', 'reset', 'malformed', 'too large'].includes(failure?.fault ?? '');
  throw unreachable(isReached ? `${start.url.origin}/robots.txt` : start.url.href, failure as Failure);
}

/** Asks with the cookies in `jar`, and adds to them. A refusal that sets a cookie is asked again with it. */
async function enter(
  client: Client,
  origin: string,
  path: string,
  jar: Identity,
  headers: Record<string, string> | undefined,
): Promise<Reply | Failure> {
  const ask = async (): Promise<Reply | Failure> => {
    const reply = await client.insist(origin, path, { headers, cookies: jar.offeredFor(origin + path) });
    if (!isFailure(reply)) await jar.accept(headerValues(reply, 'set-cookie'), origin + path, true);
    return reply;
  };
  const reply = await ask();
  return isFailure(reply) || reply.status < 400 || !reply.headers['set-cookie'] ? reply : ask();
}

/** A test for cookies sets one, and sends the visitor to the same address with a mark: /?cookietest=1. */
const mayTestCookies = (reply: Reply, from: URL, to: URL): boolean =>
  reply.status !== 301 &&
  reply.status !== 308 &&
  reply.headers['set-cookie'] !== undefined &&
  to.href.startsWith(from.href + (from.search ? '&' : '?'));

/** Follows the start URL to the homepage, reading the robots.txt of each origin before anything else on it. */
export async function arrive(start: Start, context: ArrivalContext): Promise<Arrival> {
  const { client, options, facts } = context;
  const folder = folderOf(keyOf(start.url));
  let { url, robots } = await firstOrigin(start, context);
  let site = siteAt(url.origin, folder, [], options.publicUrl);
  let path = keyOf(url);
  // No link has chosen a preference yet, so the way to the homepage is gone as a browser goes it.
  const jar = new Identity();
  let beforeTest: URL | undefined;
  let hasTested = false;
  const replies = new Map<string, Reply>();

  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const key = (hops > 0 && insistedSpelling(url, keyOf(url), site)) || keyOf(url);
    const rules = parseRobots(robots);
    const line = rules.blockedBy(key);
    if (line !== undefined) {
      throw fail(
        `${url.origin}/robots.txt forbids ${key} (${line}). ${IF_CLOSED_STAGING} Else take that line out, or give crawlmap a group of its own. ${adviceToAdmit(rules, key)}`,
      );
    }
    if ((rules.crawlDelaySeconds ?? 0) > MAX_CRAWL_DELAY_SECONDS) {
      throw fail(
        `${url.origin}/robots.txt has a Crawl-delay of ${rules.crawlDelaySeconds} seconds, at which no crawl would end. Lower it, or give crawlmap a group of its own. ${adviceToAdmit(rules, key)}`,
      );
    }
    client.throttle.setCrawlDelay(rules.crawlDelaySeconds);
    const reply = await enter(client, url.origin, path, jar, context.validatorsFor(key));
    if (isFailure(reply)) throw unreachable(url.origin + key, reply);
    for (const name of jar.cookieNames.keys()) client.user.entranceCookies.add(name);
    client.siteTime = parseDate(header(reply, 'date') ?? '');
    replies.set(key, reply);

    let target = redirectTarget(reply, url.href) ?? refreshTarget(reply, url);
    if (target && blames(target.search, key))
      throw fail(
        `The start URL ${url.origin}${key} redirects to the site's error page. Try again when the site is up.`,
      );
    if (target && !hasTested && mayTestCookies(reply, url, target)) beforeTest ??= url;
    // With the cookie the plain address may answer. If it does not, the way leads here again.
    if (!target && beforeTest && keyOf(beforeTest) !== key)
      [target, beforeTest, hasTested] = [beforeTest, undefined, true];
    if (!target) {
      if (!isContent(reply.status) && reply.status !== 304) throw refusal(new URL(url.origin + key), reply.status);
      const hasOtherWayIn = options.seed.length > 0 || compilePatterns(options.allow)(key) !== undefined;
      if (hops > 0 && !hasOtherWayIn && asksBeforeEntry(reply, url, start.url)) {
        throw fail(
          `${start.url.href} redirects to a form, ${url.origin}${url.pathname}, that stands before the site: a consent, age or login page. ${PAST_A_FORM}`,
        );
      }
      // A server may strip the last slash from the folder's own address.
      if (inScope(site, key) || `${key}/` === folder) return { site, home: key, robots, replies };
      throw fail(
        `${start.url.href} redirects out of its folder, to ${url.origin}${key}. If that is the site, start from there.`,
      );
    }
    if (!isHttp(target) || bareHost(target) !== bareHost(start.url)) {
      const own = isHttp(target) ? locator(site)(target) : '';
      // A staging site may send its visitors on to a page under its public address.
      if (!inScope(site, own) || replies.has(own)) {
        throw fail(
          `${start.url.href} redirects to another host, ${target.host || target.protocol}. If that is the site, start from ${target.origin}${target.pathname}.`,
        );
      }
      target = new URL(site.origin + own);
    }
    if (target.origin !== url.origin) {
      client.trust(target.origin);
      const text = await fetchRobots(client, target.origin, facts?.robots ?? '');
      if (typeof text !== 'string') throw unreachable(`${target.origin}/, where ${start.url.href} redirects`, text);
      robots = text;
      site = siteAt(target.origin, folder, [...new Set([...site.aliases, url.origin])], options.publicUrl);
      replies.clear();
    }
    url = target;
    path = target.pathname + target.search;
  }
  throw fail(
    `${start.url.href} redirects more than ${MAX_REDIRECTS} times, probably in a loop. Check the server's redirects.`,
  );
}
