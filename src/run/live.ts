import type { Context } from '../judge/context.js';
import { isFailure } from '../net/reply.js';
import { INDEX_NAME } from '../output/indexes.js';
import { minute } from '../output/report/wording.js';
import { digestOf } from '../output/staging.js';
import { parseRobots } from '../rules/robots.js';
import { isOnHost, isSpellingOf, locator } from '../rules/scope.js';
import type { PublicationRecord, PublishedFile } from '../store/publications.js';
import type { Summary } from '../summary.js';
import { SIGNATURE } from '../version.js';
import { alarm } from './cautions.js';
import type { Workspace } from './workspace.js';

/** Whether what was published has reached the site. */

/** A deployment and a CDN's cache get this long. Six hours is within any night, and above the usual lifetimes of a cached file. */
const GOES_LIVE_WITHIN_MS = 6 * 3_600_000;
/** An owner who tries crawlmap out gets this long before files that were never served need a look. */
const SETTING_UP_MS = 72 * 3_600_000;

/** An upload in FTP's text mode changes the line ends, and nothing that matters. */
export const isCopyOf = ({ digest }: PublishedFile, body: Buffer): boolean =>
  digestOf(body) === digest ||
  digestOf(Buffer.from(body.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')) === digest;

const OTHER_VERSION = "it is another version of crawlmap's file";

/** What the site serves in place of a published file. */
export function describeStranger({ name }: PublishedFile, body: Buffer): string {
  const start = body.toString('latin1', 0, 500);
  if (/<!doctype html|<html/i.test(start)) return 'it is an HTML page';
  if (!name.endsWith('.xml')) return 'it differs from the published file';
  return start.includes(SIGNATURE) ? OTHER_VERSION : "it is somebody else's file";
}

/** Those of the `Sitemap:` lines that a robots.txt lacks. */
export function linesMissingFrom(robots: string | undefined, lines: string[]): string[] {
  const { sitemaps } = parseRobots(robots ?? '');
  return lines.filter((line) => {
    const url = new URL(line.slice(line.indexOf(' ')));
    // The protocol wants a whole address, so a bare path does not count.
    return !sitemaps.some((text) => {
      const named = URL.parse(text);
      return named && isSpellingOf(named, url) && named.pathname === url.pathname;
    });
  });
}

/** Why the site does not serve this index; null if it does, and undefined if that cannot be told tonight. */
async function faultOf(context: Context, key: string, index: PublishedFile): Promise<string | null | undefined> {
  const { pages, urls, client, site, startedAt } = context;
  // The walk has asked for the usual address already.
  const walked = pages.get(urls.find(key) ?? 0);
  if (walked?.outcome === 'gone' && (walked.checkedAt ?? 0) >= startedAt) return `it answered ${walked.status}`;
  const reply = await client.get(site.origin, key);
  if (isFailure(reply)) return undefined;
  if (reply.status === 404 || reply.status === 410) return `it answered ${reply.status}`;
  if (reply.status !== 200) return undefined;
  return isCopyOf(index, reply.body) ? null : describeStranger(index, reply.body);
}

/** The time since which the index has had its bytes. */
const changedAt = ({ files }: PublicationRecord): number =>
  files.reduce((latest, file) => Math.max(latest, file.changedAt ?? 0), 0);

const hasHadTime = (since: number): boolean => Date.now() - since >= GOES_LIVE_WITHIN_MS;

/**
 * Whether the site serves the last publication, with an alarm if not. Call it before publishing. Null if it is too
 * early to tell, or the files are served from a host that the crawl does not contact.
 */
export async function askIfLive(
  context: Context,
  { publications, runs }: Workspace,
  last: Summary | undefined,
): Promise<boolean | null> {
  const { site, admission, budget } = context;
  const current = publications.get('current');
  const index = current?.files.find(({ name }) => name === INDEX_NAME);
  const first = runs.history().findLast(({ outcome }) => outcome === 'published');
  if (!current || !index || budget.aborted || !hasHadTime(first?.activeAt ?? 0)) return null;
  const url = new URL(current.layout.sitemapUrl + INDEX_NAME);
  const key = locator(site)(url);
  const [refusal] = admission.refusal(key) ?? [];
  const isForbidden = refusal === 'robots.txt' || refusal === 'excluded';
  if (!isOnHost(key) || !isSpellingOf(url, new URL(site.origin)) || isForbidden) {
    // No later crawl could end it.
    alarm(context, 'not live', undefined);
    return null;
  }
  const fault = await faultOf(context, key, index);
  // While the latest files may be on their way, earlier ones will do. None at all will not.
  if (fault === undefined || (fault === OTHER_VERSION && !hasHadTime(changedAt(current)))) return null;
  const message = `The files published on ${minute(changedAt(current))} never went live at ${url.href}: ${fault}. Serve or deploy ${current.out}, and test it with crawlmap check.`;
  const isAnnounced = linesMissingFrom(context.facts.robots, [`Sitemap: ${url.href}`]).length === 0;
  const isSetUp = isAnnounced || last?.wasLive || Date.now() - (first?.activeAt ?? 0) >= SETTING_UP_MS;
  if (fault === null || isSetUp) alarm(context, 'not live', fault === null ? undefined : message);
  else context.warn(message);
  return fault === null;
}
