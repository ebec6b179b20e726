import { kindOf, wantedBytes } from '../extract/kind.js';
import type { Context } from '../judge/context.js';
import { header, isFailure, type Reply, redirectTarget } from '../net/reply.js';
import { locator } from '../rules/scope.js';
import { isHttp } from '../rules/url.js';
import { SIGNATURE } from '../version.js';
import type { Root } from './start.js';

const MOST_HOPS = 3;

/** The key of the sitemap at the usual address, if there is one. Whatever else answers there is no URL of the site. */
async function usualSitemap(context: Context, given: Map<string, Reply>): Promise<string | undefined> {
  const { site, admission, client, before, urls, hasPublished, budget } = context;
  const locate = locator(site);
  let key = `${site.folder}sitemap.xml`;
  if (admission.robots.sitemaps.some((address) => address.endsWith(key))) return undefined;
  for (let hops = 0; hops <= MOST_HOPS && !admission.refusal(key) && !budget.aborted; hops++) {
    const known = before?.get(urls.find(key) ?? 0);
    if (known?.reason === 'sitemap') return key;
    const path = key;
    const reply = await client.get(site.origin, path, {
      wanted: (status, headers, first) => wantedBytes(path, status, header({ headers }, 'content-type'), first, true),
    });
    if (isFailure(reply)) return undefined;
    const target = redirectTarget(reply, site.origin + key);
    if (target && isHttp(target)) {
      key = locate(target);
      // Where made-up addresses lead, such as to the homepage, is not worth a request.
      if (!/\.xml|sitemap/i.test(key)) return undefined;
      continue;
    }
    if (reply.status !== 200 || kindOf(key, header(reply, 'content-type'), reply.body) !== 'sitemap') return undefined;
    if (hasPublished && reply.body.subarray(0, 500).includes(SIGNATURE)) return undefined;
    given.set(key, reply);
    return key;
  }
  return undefined;
}

/** Sitemaps that nothing names: the one at the usual address, and the URLs of somebody else's in `--out`. */
export async function unnamedRoots(context: Context, inherited: number[], given: Map<string, Reply>): Promise<Root[]> {
  const key = await usualSitemap(context, given);
  return [...(key === undefined ? [] : [context.urls.idOf(key)]), ...inherited].map((id) => ({ id, referrer: null }));
}
