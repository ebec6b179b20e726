import { type HeaderLink, isLanguageTag, leadsToContent, readLinkHeader, readRefresh } from '../extract/head.js';
import { type Resolver, withoutFragment } from '../extract/links.js';
import { believable } from '../judge/lastmod/dates.js';
import type { Page, Reading, Served } from '../model.js';
import { header, headerValues, type Reply } from '../net/reply.js';
import { isMomentOf } from '../rules/clock.js';
import { parseDate } from '../rules/date.js';
import { declareCanonical } from '../rules/deeper.js';
import { declareDirectives } from '../rules/directives.js';
import { escapeBytes } from '../rules/escapes.js';
import { hash32 } from '../rules/hash.js';

/** What a reply's headers say about its page. */

const robotsHeader = (reply: Reply): string | undefined => headerValues(reply, 'x-robots-tag').join(', ') || undefined;

/** Raw bytes in an address are escaped as they are, whatever their charset. */
const linksIn = (reply: Reply): HeaderLink[] =>
  headerValues(reply, 'link').flatMap((value) => readLinkHeader(escapeBytes(value)));

/** Of the links that say something about the page. Hints to preload change with each deployment. */
function linkHash(reply: Reply): number | undefined {
  if (!reply.headers.link) return undefined;
  const telling = linksIn(reply).filter(
    ({ rel, type, href }) => rel.includes('canonical') || leadsToContent(rel, type, href),
  );
  return telling.length > 0 ? hash32(JSON.stringify(telling)) : undefined;
}

/** Whether a 304's headers say what the page's did. Servers leave out Link, but send one that is new. */
export const repeatsHeaders = (reply: Reply, { robots, link }: Served): boolean =>
  robotsHeader(reply) === robots && (linkHash(reply) ?? link) === link;

/** Build tools date every file 1970 or 1980, and servers make the ETag from that date and the size. */
const FIRST_TRUE_DATE = Date.UTC(1981, 0, 1);

export function servedBy(reply: Reply, now: number): Served {
  const served: Served = {};
  const etag = header(reply, 'etag');
  const lastModified = header(reply, 'last-modified');
  const robots = robotsHeader(reply);
  const link = linkHash(reply);
  if (link !== undefined) served.link = link;
  if (robots) served.robots = robots;
  if (reply.headers['set-cookie']) served.setsCookie = true;
  const date = lastModified ? parseDate(lastModified) : undefined;
  if (date !== undefined && date < FIRST_TRUE_DATE) return served;
  if (etag) served.etag = etag;
  if (lastModified && date !== undefined) {
    // The server's own clock shows best whether the date was made for this reply.
    const sent = header(reply, 'date') ?? '';
    const mayBeNow =
      date > now - 86_400_000 || sent.includes(lastModified.slice('Fri, 01 '.length, 'Fri, 01 Jan 2027'.length));
    const serverNow = (mayBeNow && parseDate(sent)) || now;
    const modifiedAt =
      date <= now && !isMomentOf(date, serverNow) && !isMomentOf(date, now) && believable(date, serverNow);
    if (modifiedAt) served.modifiedAt = modifiedAt;
    // As a validator, a date from the future would hide every change until that day.
    if (date <= Math.max(serverNow, now) + 1000) served.lastModified = lastModified;
  }
  return served;
}

const isSendable = (value: string | undefined): value is string =>
  value !== undefined && /^[\t\x20-\x7e\x80-\xff]{1,1000}$/.test(value);

/** A validator can lie, so a page is fetched in full after 10 to 29 replies of 304: each page on a night of its own. */
const FEWEST_CONFIRMATIONS = 10;
const isDueInFull = ({ key, served: { confirmed = 0 } }: Page): boolean =>
  confirmed >= FEWEST_CONFIRMATIONS && confirmed >= FEWEST_CONFIRMATIONS + ((hash32(key) >>> 0) % 20);

/** The headers that make a request conditional, if the stored reading may stand in for the body. */
export function validators(previous: Page | undefined, stamp: string): Record<string, string> | undefined {
  if (previous?.content?.stamp !== stamp || isDueInFull(previous)) return undefined;
  const { etag, lastModified } = previous.served;
  const headers: Record<string, string> = {};
  if (isSendable(etag)) {
    // Apache adds "-gzip" to a tag, and then does not know it again.
    const plain = etag.replace(/-(?:gzip|br|deflate)"$/, '"');
    headers['if-none-match'] = plain === etag ? etag : `${etag}, ${plain}`;
  }
  if (isSendable(lastModified)) headers['if-modified-since'] = lastModified;
  return Object.keys(headers).length > 0 ? headers : undefined;
}

/** By the server's clock or by ours. */
const isTimeOfReply = (date: number, reply: Reply): boolean =>
  isMomentOf(date, Date.now()) || isMomentOf(date, parseDate(header(reply, 'date') ?? '') ?? 0);

/** Adds what X-Robots-Tag, Link and Refresh declare to a reading. A modified date that is the reply's becomes zero. */
export function addHeaders(reading: Reading, reply: Reply, key: string, resolver: Resolver): void {
  const { declared } = reading;
  const { headers } = reply;
  if (declared.modified && isTimeOfReply(declared.modified, reply)) declared.modified = 0;
  if (!headers['x-robots-tag'] && !headers.link && !headers.refresh) return;
  const resolve = (href: string): string | undefined => resolver.resolve(withoutFragment(href), resolver.baseAt(key));
  const follow = (to: string | undefined): void => {
    if (to !== undefined) reading.links += reading.links ? `\n${to}` : to;
  };

  declareDirectives(declared, headerValues(reply, 'x-robots-tag'), 'X-Robots-Tag');

  for (const { href, rel, hreflang, type } of linksIn(reply)) {
    const to = resolve(href);
    if (rel.includes('canonical')) declareCanonical(declared, key, href, to);
    else if (rel.includes('alternate') && to !== undefined && hreflang && isLanguageTag(hreflang)) {
      declared.alternates = [...(declared.alternates ?? []), [hreflang, to]];
    } else if (leadsToContent(rel, type, href)) follow(to);
  }
  const refresh = readRefresh(escapeBytes(header(reply, 'refresh') ?? ''));
  const target = refresh && resolve(refresh.href);
  if (refresh?.seconds !== 0) follow(target);
  else if (target !== undefined && target !== key) declared.refresh ??= target;
}
