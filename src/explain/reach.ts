import type { Graph } from '../store/graph.js';
import type { Urls } from '../store/urls.js';

/** Walks a crawl's stored links again, under other rules. */

export interface Course {
  /** By id: the URL that links to it lead to instead, or 0. */
  leadsTo: Int32Array;
  /** By id: it is not fetched, so its links are unknown. */
  isClosed: Uint8Array;
  maxDepth?: number | undefined;
  /** Also the links that are marked nofollow. */
  followsAll?: boolean;
}

export interface Roots {
  home: number;
  /** Seeds and sitemaps. */
  others: number[];
}

export const [UNREACHED, REACHED, BEYOND] = [0, 1, 2];

export function rootsOf(graph: Graph, urls: Urls, home: string): Roots {
  const robots = urls.find('/robots.txt');
  const others: number[] = [];
  for (const { id, referrer, depth, idleSince } of graph.places())
    if (depth === null && idleSince === null && (referrer === null || referrer === robots)) others.push(id);
  return { home: urls.find(home) ?? 0, others };
}

/** By id: whether a URL is reached, and whether only past `maxDepth`. */
export function clicksTo(graph: Graph, { home, others }: Roots, course: Course): Uint8Array {
  const { leadsTo, isClosed, maxDepth = Number.POSITIVE_INFINITY, followsAll } = course;
  const states = new Uint8Array(leadsTo.length);

  function reach(link: number, state: number, queue: number[]): void {
    const id = leadsTo[link] || link;
    if (states[id] !== UNREACHED) return;
    states[id] = state;
    if (!isClosed[id]) queue.push(id);
  }

  function spread(starts: number[], deepest: number): void {
    let ids: number[] = [];
    for (const id of starts) reach(id, REACHED, ids);
    for (let depth = 0; ids.length > 0; depth++) {
      const next: number[] = [];
      const [here, there] = [depth > deepest ? BEYOND : REACHED, depth < deepest ? REACHED : BEYOND];
      for (const { target, links, followed } of graph.edgesOf(ids)) {
        if (target !== null) reach(target, here, ids);
        for (const link of followsAll ? links : links.subarray(0, followed)) reach(link, there, next);
      }
      ids = next;
    }
  }

  spread([home], maxDepth);
  spread(others, Number.POSITIVE_INFINITY);
  return states;
}
