import type { Content, Page } from '../../model.js';
import { type Block, CLOCK, HAS_LINKS, listBlocks } from '../../rules/blocks.js';
import { join53, mix } from '../../rules/hash.js';
import type { Context } from '../context.js';
import type { Probe } from '../probe.js';
import { differenceOf } from '../site/difference.js';
import { Table } from '../site/table.js';
import { changedFigures } from '../site/volatile.js';

/** Second requests, to see what changes by itself: so many for one kind, so many in all, and so many in a row in vain. */
const MOST_REREAD = { kind: 2, all: 40, inVain: 4 };

/** A hash of what a page shows, without its links and without what changes by itself. With `words`, without its numbers too. */
export function steadyHash({ model }: Context, key: string, content: Content, only?: 'words'): number {
  const { volatile } = model;
  if (volatile.isEmpty && !only && !content.blocks.some((number, i) => i & 1 && number & CLOCK))
    return content.textHash;
  const blocks = listBlocks(content);
  const kind = volatile.isEmpty ? 0 : model.kindOf(key);
  let [low, high, isWhole] = [0, 0, true];
  for (const block of blocks) {
    const isOut = volatile.excludes(kind, block);
    const figures = isOut ? 0 : volatile.steadyFigures(content, block);
    isWhole &&= !isOut && figures === block.figures;
    if (isOut) continue;
    const isExact = !only && figures === block.figures && !(block.flags & HAS_LINKS);
    low = mix(low, isExact ? block.hash : mix(block.shape, only ? 0 : figures));
    high = mix(high, low);
  }
  // Figures have seven bits each, so the page's own hash is better where it will do.
  return isWhole && !only ? content.textHash : join53(high, low);
}

/** Whether two pages have a line with the same words and other numbers, such as a price, that does not change by itself. */
export function differInFigures({ model }: Context, one: Page, other: Page): boolean {
  const [before, after] = [other.content as Content, one.content as Content];
  const kind = model.kindOf(one.key);
  const { altered } = differenceOf(before, after);
  // A thread marks the post that its address names, so two posts' lines may swap their words and keep their numbers.
  const had = new Set(altered.map(([old]) => mix(old.place, old.figures)));
  const hasMoved = (old: Block, block: Block): boolean =>
    block.flags & HAS_LINKS && old.figures !== block.figures ? had.has(mix(block.place, block.figures)) : false;
  return altered.some(
    ([old, block]) =>
      !model.volatile.excludes(kind, block) &&
      !hasMoved(old, block) &&
      (block.figures === old.figures
        ? !(block.flags & HAS_LINKS)
        : changedFigures(after, block, old).some((name) => !model.volatile.has(name))),
  );
}

/** The same, or a line with a number that the other page has not at all. */
export function addsFigures(context: Context, one: Page, other: Page): boolean {
  const kind = context.model.kindOf(one.key);
  const { added } = differenceOf(other.content as Content, one.content as Content);
  const isOwn = (block: Block): boolean =>
    block.figures !== 0 && !(block.flags & HAS_LINKS) && !context.model.volatile.excludes(kind, block);
  return added.some(isOwn) || differInFigures(context, one, other);
}

/** Asks again for a few pages whose counters or rotating boxes may be all that sets them apart from another. */
export async function findVolatile(context: Context, probe: Probe): Promise<void> {
  const { pages, model, urls, facts } = context;
  const times = new Map<number, number>();
  let [left, inVain] = [MOST_REREAD.all, 0];
  async function reread({ key, content }: Page): Promise<void> {
    const kind = model.kindOf(key);
    times.set(kind, (times.get(kind) ?? 0) + 1);
    if ((times.get(kind) as number) > MOST_REREAD.kind || left-- <= 0) return;
    const known = steadyHash(context, key, content as Content);
    await model.reread(probe, key, content as Content);
    inVain = steadyHash(context, key, content as Content) === known ? inVain + 1 : 0;
  }
  const home = pages.get(urls.idOf(facts.home));
  const firsts = new Table(1 << 18);
  let hasAskedHome = model.volatile.isEmpty
    ? home?.content?.kind !== 'page' || home.served.modifiedAt !== undefined
    : true;
  for (const page of pages.each('live')) {
    const content = page.content as Content;
    if (left <= 0 || inVain >= MOST_REREAD.inVain) return;
    if (!hasAskedHome && !page.yielded) {
      hasAskedHome = true;
      await reread(home as Page);
    }
    const kind = model.kindOf(page.key);
    if ((times.get(kind) ?? 0) >= MOST_REREAD.kind) continue;
    if (!page.yielded && listBlocks(content).some(({ place }) => model.volatile.mayRotate(kind, place)))
      await reread(page);
    const first = pages.get(firsts.get(content.shapeHash | 0));
    if (!first) firsts.set(content.shapeHash | 0, page.id);
    else if (first.content?.linkHash === content.linkHash || model.kindOf(first.key) !== kind) {
      if (steadyHash(context, first.key, first.content as Content) !== steadyHash(context, page.key, content))
        await reread(page);
    }
  }
}
