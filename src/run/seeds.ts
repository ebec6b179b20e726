import { isLocalFile, SEED_IS_NO_FILE, seedKeys } from '../crawl/start.js';
import type { Context } from '../judge/context.js';
import { MAX_REDIRECTS } from '../limits.js';
import { publicUrl } from '../rules/scope.js';
import { plural } from '../wording.js';

const MOST_NAMED = 5;
const NEVER_READ = new Set<string | null>(['soft 404', 'robots.txt', 'excluded', 'action', 'off-site']);

/** Nothing links to a seed, so one that does not answer is no broken link and would pass in silence. */
export function warnOfDeadSeeds({ options, site, pages, urls, warn }: Context): void {
  const dead = seedKeys(options.seed, site).flatMap((key, i) => {
    let page = pages.get(urls.find(key) ?? 0);
    for (let hops = 0; page?.outcome === 'redirect' && page.target !== null && hops < MAX_REDIRECTS; hops++)
      page = pages.get(page.target);
    if (!page || !(page.outcome === 'gone' || page.outcome === 'failed' || NEVER_READ.has(page.reason))) return [];
    return { seed: options.seed[i] as string, shown: `${publicUrl(site, key)} (${page.reason ?? page.detail})` };
  });
  const named = dead.slice(0, MOST_NAMED);
  if (named.length === 0) return;
  const more = dead.length > named.length ? ' and more' : '';
  const wayOut = named.some(({ seed }) => isLocalFile(seed)) ? SEED_IS_NO_FILE : 'Check the addresses.';
  warn(`${plural(dead.length, 'seed')} gave nothing: ${named.map(({ shown }) => shown).join(', ')}${more}. ${wayOut}`);
}
