import type { Context } from '../judge/context.js';
import type { Page } from '../model.js';
import { FORGET_AFTER_MS } from '../rules/page-state.js';
import { Graph } from '../store/graph.js';
import type { Root } from './start.js';

const UNSEEN = 0;
/** Only links that are not followed lead to it. */
const MENTIONED = -1;
/** It is reached, but not by links from the homepage. */
const ASIDE = -2;

/** Replies come in any order, so a URL may have been taken for deeper than it is. Gives those within `--max-depth`. */
export function* withinDepth(context: Context): Generator<Page> {
  const { db, pages, options } = context;
  const graph = new Graph(db, pages.run);
  const seen = new Set([context.urls.idOf(context.facts.home)]);
  for (let [ids, depth] = [[...seen], 0]; ids.length > 0 && depth <= (options.maxDepth as number); depth++) {
    const next: number[] = [];
    for (const { id, target, links, followed } of graph.edgesOf(ids)) {
      const page = links.length === 0 && target === null ? pages.get(id) : undefined;
      if (page?.detail === '--max-depth') yield { ...page, depth };
      if (target !== null && seen.size < seen.add(target).size) ids.push(target);
      for (const link of links.subarray(0, followed)) if (seen.size < seen.add(link).size) next.push(link);
    }
    ids = next;
  }
}

/**
 * Gives each URL its shortest way from the homepage, whatever the order of replies was, and notes which are orphans
 * and which nothing leads to any more.
 */
export function settlePlaces({ urls, facts, before, startedAt }: Context, graph: Graph, roots: Root[]): void {
  if (before) graph.remember(before.run, startedAt - FORGET_AFTER_MS);
  const size = urls.lastId() + 1;
  /** The depth plus one, or one of the marks above. */
  const levels = new Int32Array(size);
  const referrers = new Int32Array(size);
  let unreached = graph.size();

  function reach(id: number, referrer: number, level: number, queue: number[]): void {
    if (levels[id] !== UNSEEN && levels[id] !== MENTIONED) return;
    levels[id] = level;
    referrers[id] = referrer;
    queue.push(id);
    unreached--;
  }

  function spread(from: number[], firstLevel: number): void {
    for (let [ids, level] = [from, firstLevel]; ids.length > 0; ) {
      const next: number[] = [];
      const nextLevel = level === ASIDE ? ASIDE : level + 1;
      for (const { id, target, links, followed } of graph.edgesOf(ids)) {
        if (unreached <= 0) return;
        if (target !== null) reach(target, id, level, ids);
        for (let i = 0; i < links.length; i++) {
          const link = links[i] as number;
          if (i < followed) reach(link, id, nextLevel, next);
          else if (levels[link] === UNSEEN) [levels[link], referrers[link]] = [MENTIONED, id];
        }
      }
      [ids, level] = [next, nextLevel];
    }
  }

  function spreadFrom(starts: Iterable<Root>, level: number): void {
    const ids: number[] = [];
    for (const { id, referrer } of starts) reach(id, referrer ?? 0, level, ids);
    spread(ids, level);
  }

  function* listedOrphans(): Generator<Root> {
    for (const place of unreached > 0 ? graph.places() : []) if (place.isListed) yield place;
  }

  spreadFrom([{ id: urls.idOf(facts.home), referrer: null }], 1);
  spreadFrom(roots, ASIDE);
  spreadFrom(listedOrphans(), ASIDE);

  const store = graph.placer();
  for (const place of graph.places()) {
    const level = levels[place.id] as number;
    const referrer = level === UNSEEN ? place.referrer : referrers[place.id] || null;
    const depth = level > 0 ? level - 1 : null;
    const idleSince = level === UNSEEN ? (place.idleSince ?? startedAt) : null;
    if (referrer !== place.referrer || depth !== place.depth || idleSince !== place.idleSince)
      store({ ...place, referrer, depth, idleSince });
  }
}
