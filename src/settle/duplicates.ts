import type { Fetcher } from '../crawl/fetcher.js';
import type { Context } from '../judge/context.js';
import type { Content } from '../model.js';
import { differingPlaces, hasBlocks } from '../rules/error-page.js';
import { narrowPattern } from '../rules/families.js';
import {
  articleHash,
  foldName,
  haveSameLinks,
  isBareText,
  isPrintView,
  isSortOrder,
  type Named,
  templateBlocks,
  templateOf,
  unorderedHash,
} from '../rules/twins.js';
import { nameOf, pairsOf, pathOf, withPairs } from '../rules/url.js';
import type { Comparisons } from '../store/comparisons.js';
import type { Graph } from '../store/graph.js';

const TEMPLATE_SAMPLE = 300;
/** Bounds on memory, for sites whose pages all have one text, or that are half print views. */
const MOST_KEPT = 200_000;
/** Pages that are asked for a second time, to see their counters move. */
const MOST_REREAD = 200;
/** A counter, a clock and the time that the page took. */
const MOST_COUNTERS = 3;

function named({ pages }: Context, id: number): Named {
  const { key, content } = pages.get(id) as { key: string; content: Content };
  return { id, key, content };
}

/** The site says that both are versions of one page for different languages or regions, as en-GB and en-US are. */
function areVersions({ urls }: Context, { key, content }: Named, twin: number): boolean {
  const keys = content.declared.alternates?.map(([language, to]) => (language === 'x-default' ? '' : to)) ?? [];
  return keys.includes(key) && keys.includes(urls.keyOf(twin));
}

function leaveOut(context: Context, page: Named, evidence: string, twin: number): void {
  const { pages, admission, facts } = context;
  const stays = page.key === facts.home || admission.isAllowed(page.key) || areVersions(context, page, twin);
  if (!stays) pages.judge(page.id, 'duplicate', evidence, twin);
}

/** The same text, media and links. */
function settleCopies(context: Context, comparisons: Comparisons, home: number): void {
  const keyOf = (id: number): string => context.sessions.strip(context.urls.keyOf(id));
  // Within one text: the first page that stays, and those that stay by their links as written and by their path.
  let first: { group: unknown; page: Named } | undefined;
  const kept = new Map<number | string, number>();
  for (const [id, group] of comparisons.twins(home)) {
    const page = named(context, id);
    if (first?.group !== group) {
      first = { group, page };
      kept.clear();
    }
    const isTwin = (other: number | undefined): boolean =>
      other !== undefined &&
      other !== id &&
      haveSameLinks(page, other === first?.page.id ? first.page : named(context, other), keyOf);
    const twin = kept.get(page.content.linkHash) ?? [kept.get(pathOf(page.key)), first.page.id].find(isTwin);
    if (twin !== undefined) leaveOut(context, page, 'the same text, links and media', twin);
    if (kept.size < MOST_KEPT) {
      kept.set(page.content.linkHash, twin ?? id);
      if (!kept.has(pathOf(page.key))) kept.set(pathOf(page.key), twin ?? id);
    }
  }
}

/** One name in two spellings, where the pages differ only in numbers: a counter or a clock. */
function settleSpellings(context: Context, comparisons: Comparisons, home: number): void {
  let first: { group: unknown; page: Named } | undefined;
  for (const [id, group] of comparisons.twins(home, foldName)) {
    const page = named(context, id);
    if (first?.group !== group) first = { group, page };
    else if (page.content.linkHash === first.page.content.linkHash) {
      leaveOut(context, page, 'another spelling of its name, and the same text but for a counter', first.page.id);
    }
  }
}

function linksMissingFrom(other: Named, page: Named): Int32Array {
  const known = new Set(other.content.links);
  return page.content.links.filter((link) => !known.has(link));
}

/** Sort orders and bare texts, under a page's own address with one or two more parameters at its end. */
function settleViews(context: Context, comparisons: Comparisons): void {
  const { pages, urls } = context;
  // The same address is often the plain form of many, as /item is for /item?id=1 and /item?id=2.
  let last: { key: string; page: Named | undefined; hash: number } | undefined;
  for (const [id, key] of comparisons.withQuery()) {
    const [path, pairs] = [pathOf(key), pairsOf(key)];
    for (const plainKey of new Set([-1, -2].map((end) => withPairs(path, pairs.slice(0, end))))) {
      if (last?.key !== plainKey) {
        const { id: plainId = 0, reason, content } = pages.get(urls.find(plainKey) ?? 0) ?? {};
        const page = reason === null && content?.kind === 'page' ? { id: plainId, key: plainKey, content } : undefined;
        last = { key: plainKey, page, hash: page ? unorderedHash(page.content.blocks) : 0 };
      }
      const plain = last.page;
      if (!plain) continue;
      const view = named(context, id);
      if (isBareText(view, plain)) leaveOut(context, view, 'the same text without its links', plain.id);
      if (unorderedHash(view.content.blocks) !== last.hash) continue;
      const own = linksMissingFrom(plain, view);
      const odd = [...own, ...linksMissingFrom(view, plain)].map((link) => urls.keyOf(link));
      // Links to other records of the script are content. Those to other orders set the parameter that this one has.
      const names = pairs.slice(pairsOf(plainKey).length).map(nameOf);
      const isOrder = (link: string): boolean =>
        link === plainKey || (pathOf(link) === path && pairsOf(link).some((pair) => names.includes(nameOf(pair))));
      if (odd.every(isOrder) && isSortOrder(view, plain, own.length))
        leaveOut(context, view, 'the same entries in another order', plain.id);
    }
  }
}

/** A page's own text without the site's template around it. */
function settlePrintViews(context: Context, graph: Graph): void {
  const sample = [...graph.blocks(TEMPLATE_SAMPLE)].map(([, blocks]) => blocks);
  const template = templateOf(sample);
  const counts = sample.map((blocks) => templateBlocks(blocks, template)).sort((one, other) => one - other);
  // Up to half of a site may be print views, so a full page is measured above the middle.
  const half = (counts[Math.floor(counts.length * 0.75)] ?? 0) / 2;
  if (half === 0) return;

  const isFull = (blocks: Int32Array): boolean => templateBlocks(blocks, template, half + 1) > half;
  const bare = new Map<number, number[]>();
  for (const [id, blocks] of graph.blocks()) {
    const hash = isFull(blocks) || bare.size >= MOST_KEPT ? 0 : articleHash(blocks, template);
    const ids = hash === 0 ? undefined : (bare.get(hash) ?? bare.set(hash, []).get(hash));
    if (ids && ids.length < 10) ids.push(id);
  }
  if (bare.size === 0) return;
  for (const [id, blocks] of graph.blocks()) {
    const views = bare.get(articleHash(blocks, template));
    if (!views || !isFull(blocks)) continue;
    const full = named(context, id);
    for (const view of views.map((viewId) => named(context, viewId))) {
      if (isPrintView(view, full, template)) leaveOut(context, view, "the same article without the site's menus", id);
    }
  }
}

/** Lists each page under one of its names. */
export function settleDuplicates(context: Context, comparisons: Comparisons, graph: Graph): void {
  const home = context.urls.idOf(context.facts.home);
  settleCopies(context, comparisons, home);
  settleSpellings(context, comparisons, home);
  settleViews(context, comparisons);
  settlePrintViews(context, graph);
}

/** Leaves out the copies of a page that differ from it only where it differs from itself when it is asked for again. */
export async function settleCounters(context: Context, comparisons: Comparisons, fetcher: Fetcher): Promise<void> {
  const { urls, facts, before, budget } = context;
  const isAsListed = ({ id, content }: Named): boolean => {
    const old = before?.get(id);
    return old?.reason === null && old.content?.id === content.id;
  };
  let rereadings = 0;
  let first: { group: unknown; page: Named; counters?: Set<number> } | undefined;
  for (const [id, group] of comparisons.lookalikes(urls.idOf(facts.home))) {
    if (first?.group !== group) {
      first = { group, page: named(context, id) };
      continue;
    }
    const { key, content } = first.page;
    // A record's number may stand in the very line of the counter.
    const [own, pattern] = [urls.keyOf(id), narrowPattern(key)];
    if (
      narrowPattern(own) === pattern &&
      pairsOf(own).sort().join() + pathOf(own) !== pairsOf(key).sort().join() + pathOf(key)
    )
      continue;
    const page = named(context, id);
    if (isAsListed(page) || differingPlaces(content.blocks, page.content.blocks).size > MOST_COUNTERS) continue;
    if (!first.counters) {
      const again = rereadings++ < MOST_REREAD && !budget?.aborted ? await fetcher.peek(key) : undefined;
      first.counters =
        again?.shapeHash === content.shapeHash ? differingPlaces(content.blocks, again.blocks) : new Set();
    }
    if (page.content.textHash !== content.textHash && hasBlocks(page.content.blocks, content.blocks, first.counters))
      leaveOut(context, page, 'the same text but for a counter or a clock', first.page.id);
  }
}
