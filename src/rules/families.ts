import { folderOf, nameOf, pairsOf, pathOf } from './url.js';

/** The families that a URL belongs to, for the trap rules. In a pattern, `*` stands for a word with a digit in it. */

const masked = (text: string): string =>
  text.replace(/%[\dA-F]{2}|[a-zA-Z\d]+/g, (word) => (word[0] !== '%' && /\d/.test(word) ? '*' : word));

/** URLs that differ only in numbers and in the order of their parameters: `/cal?m=*&y=*`. */
export function narrowPattern(key: string): string {
  const pairs = pairsOf(key).map((pair) => nameOf(pair) + masked(pair.slice(nameOf(pair).length)).replace('=-*', '=*'));
  return masked(pathOf(key)) + (pairs.length > 0 ? `?${[...new Set(pairs)].sort().join('&')}` : '');
}

/** One script with any query, or else everything under one top folder: `/shop.php?…`, `/shop/…`. */
export function widePattern(key: string, folder: string): string {
  const path = pathOf(key);
  if (path !== key) return `${masked(path)}?…`;
  const slash = path.indexOf('/', folder.length);
  return slash < 0 ? `${folder}…` : `${masked(path.slice(0, slash))}/…`;
}

export const WHOLE_SITE = 'any URL';

const partsOf = (key: string): string[] => key.split(/[/?&;]/).filter(Boolean);

const hasMore = (parts: string[], before: string[]): boolean =>
  parts.length > before.length && before.every((part) => parts.includes(part));

/** Whether a link only varies its page: another number, one more parameter, or one more folder. */
export function isVariation(from: string, to: string): boolean {
  const [fromPath, toPath] = [pathOf(from), pathOf(to)];
  if (masked(fromPath) !== masked(toPath)) return fromPath.length > 1 && hasMore(partsOf(toPath), partsOf(fromPath));
  const names = pairsOf(from).map(nameOf);
  return names.length === 0 || pairsOf(to).some((pair) => names.includes(nameOf(pair)));
}

/**
 * How a link may combine filters: it `adds` one to an address that has some, or `swaps` one among several.
 * Such URLs multiply, and their pages echo the combination in a heading.
 */
export function combination(from: string, to: string): 'adds' | 'swaps' | undefined {
  const [before, parts] = [partsOf(from), partsOf(to)];
  if (before.length >= 2 && hasMore(parts, before)) return 'adds';
  const isOneOfMany = pairsOf(to).length >= 3 ? isVariation(from, to) : parts.length >= 4 && !to.includes('?');
  return isOneOfMany && parts.length >= before.length && before.filter((part) => !parts.includes(part)).length === 1
    ? 'swaps'
    : undefined;
}

/** What links add to a page's address, of those that keep most of it. */
export function optionsOf(key: string, links: string[]): Set<string> {
  const own = partsOf(key);
  const options = new Set<string>();
  for (const link of links) {
    const parts = partsOf(link);
    const added = parts.filter((part) => !own.includes(part));
    const kept = parts.length - added.length;
    // A language in front of the path is no filter.
    if (parts[0] === own[0] && added.length > 0 && added.length <= 2 && kept >= Math.max(1, own.length - 2))
      options.add(added.join('/'));
  }
  return options;
}

/** How many filters with a choice of values are among some options. In a path, where they have no names, three values count as one. */
export function countFilters(options: string[]): number {
  const names = options.filter((option) => option.includes('=')).map(nameOf);
  const repeated = new Set(names.filter((name, i) => names.indexOf(name) !== i));
  const segments = options.filter((option) => !/=|^\d+$/.test(option));
  return repeated.size + Math.floor(segments.length / 3);
}

/** If a link has made an address longer by a parameter, a folder or a prefix: the address after the same step again. */
export function grownAgain(from: string, to: string): string | undefined {
  if (to.startsWith(from) && /[?&;]/.test(to[from.length] ?? '')) return to + to.slice(from.length).replace(/^\?/, '&');
  if (from.length > 1 && to.length > from.length && to.endsWith(from)) return to.slice(0, -from.length) + to;
  const [before, folder] = [folderOf(from), folderOf(to)];
  if (folder.length <= before.length || !folder.startsWith(before)) return undefined;
  return folder + to.slice(before.length);
}
