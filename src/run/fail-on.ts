import type { Context } from '../judge/context.js';
import { INDEX_NAME } from '../output/indexes.js';
import { locator, publicUrl } from '../rules/scope.js';
import { failingPages } from '../store/failing.js';
import type { IndexLayout } from '../store/publications.js';
import type { Failing } from '../summary.js';
import { plural } from '../wording.js';

/** robots.txt and footers name the files that this run is about to publish, and their lack must not keep it from that. */
export function excuseOwnFiles({ site, pages, urls }: Context, { sitemapUrl }: IndexLayout): void {
  for (const name of [INDEX_NAME, 'urllist.txt']) {
    const page = pages.get(urls.find(locator(site)(new URL(sitemapUrl + name))) ?? 0);
    if (page && page.reason !== 'sitemap') pages.put({ ...page, referrer: null });
  }
}

/** What `--fail-on` names, in a run that has been counted. */
export function failingIn({ db, pages, before, site, options }: Context): Failing[] {
  return [...new Set(options.failOn)].sort().flatMap((cause) =>
    failingPages(db, pages.run, before?.run, cause).map(({ key, reason, referrer }) => ({
      cause,
      url: publicUrl(site, key),
      reason,
      referrer: referrer && publicUrl(site, referrer),
    })),
  );
}

export function failureText(found: Failing[]): string {
  const lost = found.filter(({ cause }) => cause === 'lost').length;
  const broken = found.length - lost;
  const counts = [broken > 0 && plural(broken, 'broken link'), lost > 0 && plural(lost, 'lost page')];
  return (
    `--fail-on found ${counts.filter(Boolean).join(' and ')}, such as ${found[0]?.url}.` +
    (broken > 0 ? ' Mend the links, or give --exclude for what another part of the server answers.' : '') +
    (lost > 0 ? ' Redirect each lost page or, if it is meant to go, publish once without "lost".' : '')
  );
}
