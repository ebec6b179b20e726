import { MAX_REDIRECTS } from '../../limits.js';
import type { Fate, Fates } from '../../store/fates.js';
import type { Urls } from '../../store/urls.js';
import type { Sample } from '../../summary.js';

/** `carriers` are named for each link, and `spare` more among them all. */
export const MOST = { links: 5_000, carriers: 5, spare: 200_000 };

/** The key of a page that carries a broken link, and of the redirect that it links to if not the URL itself. */
export type Carrier = [page: string, through?: string];

export interface Broken {
  fate: Fate;
  carriers: Sample<Carrier>;
}

/** For each of `ids` and each redirect that leads to one of them, that one. */
function waysTo(fates: Fates, ids: number[], size: number): Map<number, number> {
  const ways = new Map(ids.map((id) => [id, id]));
  const targets = new Int32Array(size);
  for (const [id, target] of fates.targets('redirect', 'session id')) targets[id] = target;
  targets.forEach((target, id) => {
    if (target === 0) return;
    let at = target;
    for (let hops = 0; at !== 0 && !ways.has(at) && hops < MAX_REDIRECTS; hops++) at = targets[at] ?? 0;
    const end = ways.get(at);
    if (end !== undefined && !ways.has(id)) ways.set(id, end);
  });
  return ways;
}

/** Each of some URLs with the pages that lead to it, directly or through redirects. */
export function withCarriers(fates: Fates, urls: Urls, broken: Fate[]): Broken[] {
  if (broken.length === 0) return [];
  const ways = waysTo(
    fates,
    broken.map(({ id }) => id),
    urls.lastId() + 1,
  );
  const linkers = fates.linkers(ways, { keep: MOST.carriers, spare: MOST.spare });
  return broken.map((fate) => {
    const { count = 0, first = [] } = linkers.get(fate.id) ?? {};
    const named = first.map(
      ([page, link]): Carrier => (link === fate.id ? [urls.keyOf(page)] : [urls.keyOf(page), urls.keyOf(link)]),
    );
    // robots.txt names sitemaps, and is no page. An orphan's referrer no longer links it.
    if (count === 0 && fate.reason !== null && fate.referrer)
      return { fate, carriers: { count: 1, first: [[fate.referrer]] } };
    return { fate, carriers: { count, first: named } };
  });
}
