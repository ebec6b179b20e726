import type { Db } from '../store/database.js';
import { StoredLinks } from '../store/links.js';
import { Urls } from '../store/urls.js';
import type { Crawl } from './crawls.js';

/** The rules under which a crawl's stored links are walked again. */
export interface Course {
  /** By id: the URL that links to it lead to instead, or 0. */
  leadsTo: Int32Array;
  /** By id: it is not fetched, so its links are unknown. */
  isClosed: Uint8Array;
  maxDepth?: number | undefined;
  /** Also the links that are marked nofollow. */
  followsAll?: boolean;
}

export const [UNREACHED, REACHED, BEYOND] = [0, 1, 2];

/** By id: whether a URL is reached from the homepage, a seed or a sitemap, and whether only past `maxDepth`. */
export function walkAgain(db: Db, { run, facts, fates }: Crawl, course: Course): Uint8Array {
  const { leadsTo, isClosed, maxDepth = Number.POSITIVE_INFINITY, followsAll } = course;
  const stored = new StoredLinks(db, run.id);
  const states = new Uint8Array(leadsTo.length);
  const redirects = new Int32Array(leadsTo.length);
  for (const [id, target] of fates.targets('redirect', 'session id')) redirects[id] = target;

  function reach(link: number, state: number, queue: number[]): void {
    for (let id = leadsTo[link] || link; id && states[id] === UNREACHED; ) {
      states[id] = state;
      if (isClosed[id]) return;
      queue.push(id);
      const target = redirects[id] as number;
      id = leadsTo[target] || target;
    }
  }

  function spread(starts: number[], deepest: number): void {
    let ids: number[] = [];
    for (const id of starts) reach(id, REACHED, ids);
    for (let depth = 0; ids.length > 0; depth++) {
      const next: number[] = [];
      const state = depth < deepest ? REACHED : BEYOND;
      stored.of(ids, (_, links, start, end, unfollowed) => {
        for (let i = start; i < (followsAll ? end : unfollowed); i++) reach(links[i] as number, state, next);
      });
      ids = next;
    }
  }

  spread([new Urls(db).find(facts.home) ?? 0], maxDepth);
  spread(fates.otherRoots(), Number.POSITIVE_INFINITY);
  return states;
}
