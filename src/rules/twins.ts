import type { Content } from '../model.js';
import { blocksMissingFrom, FURNITURE, LONG, listBlocks, shapeAt } from './blocks.js';
import { join53, mix } from './hash.js';
import { folderOf, isToken, pairsOf, pathOf, withPairs } from './url.js';

/** When two URLs are one page. */

export interface Named {
  id: number;
  key: string;
  content: Content;
}

const INDEX_FILE = /\/(?:index|default|home|welcome)\.\w{2,5}$/i;

export const isIndexFile = (key: string): boolean => INDEX_FILE.test(pathOf(key));

/** Equal for names that servers commonly take for one: in another case, with an index file, with a last slash. */
export const foldName = (key: string): string =>
  withPairs(pathOf(key).replace(INDEX_FILE, '/').replace(/\/$/, '').toLowerCase(), pairsOf(key));

/** A link that carries a page's own address or parameters along, without them. */
function withoutEcho(link: string, ownKeys: string[], ownPairs: Set<string>): string {
  const isEcho = (pair: string): boolean => {
    const value = pair.slice(pair.indexOf('=') + 1).replace(/%(2F|3F|3D|26|3A|3B|25)/g, decodeURIComponent);
    return ownPairs.has(pair) || (value.includes('/') && ownKeys.some((key) => value.endsWith(key)));
  };
  return withPairs(
    pathOf(link),
    pairsOf(link).filter((pair) => !isEcho(pair)),
  );
}

/** The same links: as they are written, or once each has lost what only repeats either page's own address. */
export function haveSameLinks(one: Named, other: Named, keyOf: (id: number) => string): boolean {
  if (one.content.linkHash === other.content.linkHash) return true;
  const ownKeys = [one.key, other.key];
  const ownPairs = new Set(ownKeys.flatMap(pairsOf));
  const selves = ownKeys.map((key) => withoutEcho(key, ownKeys, ownPairs));
  const [ones, others] = [new Set(one.content.links), new Set(other.content.links)];
  const spelt = (ids: Iterable<number>): Set<string> =>
    new Set([...ids].map((id) => withoutEcho(keyOf(id), ownKeys, ownPairs)));
  const isWithin = (ids: Set<number>, rest: Set<number>): boolean => {
    let keys: Set<string> | undefined;
    for (const id of ids) {
      if (rest.has(id)) continue;
      const link = withoutEcho(keyOf(id), ownKeys, ownPairs);
      if (selves.includes(link)) continue;
      keys ??= spelt(rest);
      if (!keys.has(link)) return false;
    }
    return true;
  };
  return isWithin(ones, others) && isWithin(others, ones);
}

/**
 * Whether a duplicate lies in a parallel folder, as /v2/guide/ does to /v1/guide/. Its relative links lead to pages
 * that may differ, and they cannot go on for ever, since the path is no deeper.
 */
export function isMirror(key: string, twin: string): boolean {
  const [segments, twins] = [folderOf(key).split('/'), folderOf(twin).split('/')];
  const own = segments.filter((segment, i) => segment !== twins[i]);
  return (
    segments.length === twins.length &&
    own.length === 1 &&
    !isToken(own[0] as string) &&
    new Set(segments).size === segments.length - 1
  );
}

/** Shapes that stand on at least a quarter of a sample of pages, and on three or more. */
export function templateOf(sample: Int32Array[]): Set<number> {
  const pages = new Map<number, number>();
  for (const blocks of sample) {
    for (const shape of new Set(listBlocks(blocks).map((block) => block.shape)))
      pages.set(shape, (pages.get(shape) ?? 0) + 1);
  }
  return new Set([...pages].flatMap(([shape, count]) => (count >= 3 && count * 4 >= sample.length ? [shape] : [])));
}

/** How many of a page's blocks are the template's, counting no further than `enough`. */
export function templateBlocks(blocks: Int32Array, template: Set<number>, enough = Number.POSITIVE_INFINITY): number {
  let count = 0;
  for (let i = 0; i < blocks.length && count < enough; i += 2) if (template.has(shapeAt(blocks, i))) count++;
  return count;
}

/** A hash of a page's own long blocks, which its print view shares. Zero if it has none. */
export function articleHash(blocks: Int32Array, template: Set<number>): number {
  let [low, high] = [0, 0];
  for (let i = 0; i < blocks.length; i += 2) {
    const shape = shapeAt(blocks, i);
    if (((blocks[i + 1] as number) & (LONG | FURNITURE)) !== LONG || template.has(shape)) continue;
    low = mix(low, shape);
    high = mix(high, low);
  }
  return join53(high, low);
}

/** A title, a date line and a way back. */
const MOST_ODD_BLOCKS = 3;

/** For two pages with one article: whether `bare` is `full` without the site's menus. */
export function isPrintView(bare: Named, full: Named, template: Set<number>): boolean {
  const shapes = new Set(listBlocks(full.content.blocks).map(({ shape }) => shape));
  const odd = listBlocks(bare.content.blocks).filter(({ shape }) => !shapes.has(shape) && !template.has(shape));
  const hasFewerLinks = bare.content.links.length < full.content.links.length;
  // Records that differ only in numbers share an article hash, so the addresses must not disagree about a number.
  const numbers = (key: string): string[] => key.match(/\d+/g) ?? [];
  const isSameRecord = numbers(full.key).every((number) => numbers(bare.key).includes(number));
  return hasFewerLinks && isSameRecord && odd.length <= MOST_ODD_BLOCKS;
}

/**
 * Whether `sorted` is `plain` in another order, or in an order that comes to the same. Only the heads of the columns
 * may differ, by their links; `ownLinks` counts the links of `sorted` to its own script that `plain` lacks.
 */
export function isSortOrder(sorted: Named, plain: Named, ownLinks: number): boolean {
  const [ones, others] = [listBlocks(sorted.content.blocks), listBlocks(plain.content.blocks)];
  const hasMoved = ones.some(
    ({ shape, hash }, i) => shape !== others[i]?.shape || (ownLinks === 0 && hash !== others[i]?.hash),
  );
  const pairs = pairsOf(sorted.key);
  return (
    pairs.length > pairsOf(plain.key).length &&
    pairsOf(plain.key).every((pair) => pairs.includes(pair)) &&
    (sorted.content.textHash === plain.content.textHash ||
      (hasMoved && blocksMissingFrom(plain.content.blocks, sorted.content.blocks).length <= ownLinks))
  );
}

/** A hash of a page's shapes that their order does not change. */
export function unorderedHash(blocks: Int32Array): number {
  let [low, high] = [0, 0];
  for (let i = 0; i < blocks.length; i += 2) {
    low = (low + shapeAt(blocks, i)) | 0;
    high = (high + mix(shapeAt(blocks, i), 1)) | 0;
  }
  return join53(high, low);
}

/** Whether `bare` has all the long texts of `full`, nothing of its own and no link: a print view on a site without menus. */
export function isBareText({ content: bare }: Named, { content: full }: Named): boolean {
  return (
    bare.links.length === 0 &&
    listBlocks(bare.blocks).some(({ flags }) => flags & LONG) &&
    blocksMissingFrom(full.blocks, bare.blocks).length === 0 &&
    !blocksMissingFrom(bare.blocks, full.blocks).some(({ flags }) => (flags & (LONG | FURNITURE)) === LONG)
  );
}
