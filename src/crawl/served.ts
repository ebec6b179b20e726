import { isLanguageTag, leadsToContent, readLinkHeader, readRefresh } from '../extract/head.js';
import { type Resolver, withoutFragment } from '../extract/links.js';
import type { Page, Reading, Served } from '../model.js';
import { header, headerValues, type Reply } from '../net/reply.js';
import { parseDate } from '../rules/date.js';
import { readDirectives } from '../rules/directives.js';
import { believable } from '../rules/lastmod.js';

/** What a reply's headers say about its page. */

export const robotsHeader = (reply: Reply): string | undefined =>
  headerValues(reply, 'x-robots-tag').join(', ') || undefined;

export function servedBy(reply: Reply, now: number): Served {
  const served: Served = {};
  const [etag, lastModified, robots] = [header(reply, 'etag'), header(reply, 'last-modified'), robotsHeader(reply)];
  if (etag) served.etag = etag;
  if (robots) served.robots = robots;
  if (reply.headers['set-cookie']) served.setsCookie = true;
  const date = lastModified ? parseDate(lastModified) : undefined;
  if (lastModified && date !== undefined) {
    // The server's own clock shows best whether the date was made for this reply.
    const sent = header(reply, 'date') ?? '';
    const mayBeNow = date > now - 86_400_000 || sent.startsWith(lastModified.slice(0, 'Fri, 01 Jan 2027'.length));
    const serverNow = (mayBeNow && parseDate(sent)) || now;
    const modifiedAt = date <= now && believable(date, serverNow);
    if (modifiedAt) served.modifiedAt = modifiedAt;
    // As a validator, a date from the future would hide every change until that day.
    if (date <= Math.max(serverNow, now) + 1000) served.lastModified = lastModified;
  }
  return served;
}

const isSendable = (value: string | undefined): value is string =>
  value !== undefined && /^[\t\x20-\x7e\x80-\xff]{1,1000}$/.test(value);

/** The headers that make a request conditional, if the stored reading may stand in for the body. */
export function validators(previous: Page | undefined, stamp: string): Record<string, string> | undefined {
  if (previous?.content?.stamp !== stamp) return undefined;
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

/** Adds what X-Robots-Tag, Link and Refresh declare to a reading. */
export function addHeaders(reading: Reading, reply: Reply, key: string, resolver: Resolver): void {
  const { declared } = reading;
  const { headers } = reply;
  if (!headers['x-robots-tag'] && !headers.link && !headers.refresh) return;
  const resolve = (href: string): string | undefined => resolver.resolve(withoutFragment(href), resolver.baseAt(key));
  const follow = (to: string | undefined): void => {
    if (to !== undefined) reading.links += reading.links ? `\n${to}` : to;
  };

  const { noindex, nofollow } = readDirectives(headerValues(reply, 'x-robots-tag'));
  if (noindex) declared.noindex ??= `X-Robots-Tag: ${robotsHeader(reply)?.slice(0, 100)}`;
  if (nofollow) declared.nofollow = true;

  for (const { href, rel, hreflang, type } of headerValues(reply, 'link').flatMap(readLinkHeader)) {
    const to = resolve(href);
    if (rel.includes('canonical')) declared.canonical ??= to ?? href.slice(0, 200);
    else if (rel.includes('alternate') && to !== undefined && hreflang && isLanguageTag(hreflang)) {
      declared.alternates = [...(declared.alternates ?? []), [hreflang, to]];
    } else if (leadsToContent(rel, type, href)) follow(to);
  }
  const refresh = readRefresh(header(reply, 'refresh') ?? '');
  const target = refresh && resolve(refresh.href);
  if (refresh?.seconds !== 0) follow(target);
  else if (target !== undefined && target !== key) declared.refresh ??= target;
}
