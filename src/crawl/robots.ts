import { CrawlmapError } from '../errors.js';
import { MAX_ROBOTS_BYTES } from '../limits.js';
import type { Client } from '../net/client.js';
import { type Failure, isFailure, redirectTarget } from '../net/reply.js';
import { decodeRobots, isRobotsFile } from '../rules/robots.js';
import { isHttp } from '../rules/url.js';

/** RFC 9309 asks for five. */
const MOST_REDIRECTS = 5;

export const IF_CLOSED_STAGING =
  'If this is your own staging site, closed until its launch, give --public-url and --closed-staging.';

/** With `amendRobots`, a run leaves out of robots.txt what does not hold for it. */
export type RobotsClient = Client & { amendRobots?(text: string): string };

/**
 * The text of an origin's robots.txt, or why the server cannot be reached. `stored` is what it said last time, and
 * stands if a refusal or a page, such as a bot check, has taken its place.
 */
export async function fetchRobots(client: RobotsClient, origin: string, stored: string): Promise<string | Failure> {
  let url = new URL('/robots.txt', origin);
  for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
    const reply = await client.insist(url.origin, url.pathname + url.search, { wanted: () => MAX_ROBOTS_BYTES });
    if (isFailure(reply))
      return hops === 0
        ? reply
        : { ...reply, message: `robots.txt redirects to ${url.origin}, where ${reply.message}` };
    const target = redirectTarget(reply, url.href);
    if (target && isHttp(target)) url = target;
    else if (reply.status === 404 || reply.status === 410) return '';
    else if (reply.status < 300 && reply.status !== 202) {
      const text = decodeRobots(reply.body.subarray(0, MAX_ROBOTS_BYTES));
      return isRobotsFile(text) ? (client.amendRobots?.(text) ?? text) : stored;
    } else if (reply.status < 500 && reply.status !== 429) return stored;
    else {
      throw new CrawlmapError(
        'failed',
        `${origin}/robots.txt answered ${reply.status}, and a robots.txt that cannot be read forbids all crawling. Try again when it answers 200 or 404.`,
      );
    }
  }
  return stored;
}
