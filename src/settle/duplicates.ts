import type { Context } from '../crawl/context.js';
import type { Content } from '../model.js';
import {
  articleHash,
  foldName,
  haveSameLinks,
  isPrintView,
  type Named,
  templateBlocks,
  templateOf,
} from '../rules/twins.js';
import { pathOf } from '../rules/url.js';
import type { Comparisons } from '../store/comparisons.js';
import type { Graph } from '../store/graph.js';

const TEMPLATE_SAMPLE = 300;
/** Bounds on memory, for sites whose pages all have one text, or that are half print views. */
const MOST_KEPT = 200_000;

function named({ pages }: Context, id: number): Named {
  const { key, content } = pages.get(id) as { key: string; content: Content };
  return { id, key, content };
}

function leaveOut({ pages, admission, facts }: Context, { id, key }: Named, evidence: string, twin: number): void {
  if (key !== facts.home && !admission.isAllowed(key)) pages.judge(id, 'duplicate', evidence, twin);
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
  settlePrintViews(context, graph);
}
