import { folderOf, nameOf, pairsOf, pathOf, withPairs } from '../../rules/url.js';
import { maskNumbers } from './kinds.js';

/** How addresses relate to each other. In a pattern, `*` stands for a word with a digit in it. */

/** URLs that differ only in numbers and in the order of their parameters: `/cal?m=*&y=*`. */
export function narrowPattern(key: string): string {
  const pairs = parametersOf(key).map(
    (pair) => nameOf(pair) + maskNumbers(pair.slice(nameOf(pair).length)).replace('=-*', '=*'),
  );
  return withPairs(maskNumbers(pathOf(key)), [...new Set(pairs)].sort());
}

/** The folder right below `root` that holds a key, or `root` itself. */
export const topFolder = (key: string, root: string): string =>
  key.slice(0, pathOf(key).indexOf('/', root.length) + 1) || root;

/** Its first two folders, where a path goes on past them and ends in no script's name: `/repository/log/` of `/repository/log/src/main.c`. */
const ROUTE = /^(?:[^/]+\/){2}(?!(?:.*\/)?[^/]*\.(?:php\d?|aspx?|jsp|cfm|cgi|pl|py|do|action|s?html?)$)/i;

/** One script or route with any query, or else everything under one top folder: `/shop.php?`, `/shop/`. */
export function scriptOf(key: string, root: string): string {
  const path = pathOf(key);
  if (path === key) return maskNumbers(topFolder(key, root));
  const route = ROUTE.exec(path.slice(root.length))?.[0];
  return route === undefined ? `${maskNumbers(path)}?` : `${maskNumbers(root + route)}*?`;
}

/** Apache parts its parameters with semicolons. */
export const parametersOf = (key: string): string[] =>
  key.includes(';') ? pairsOf(key.replaceAll(';', '&')) : pairsOf(key);

/** Whether an address has a year and a month: `2023/11`, `20231104`. */
export const hasDate = (key: string): boolean => /(?<!\d)(?:19|20)\d\d\D?[01]\d/.test(key);

const HASH = /(?<![a-z\d%])(?=\d*[a-f])([a-f\d]{8})[a-f\d]*(?![a-z\d])/g;

/** An address with each hash cut to eight digits, since a site may write one in several lengths. Undefined if it has none. */
export const withShortHashes = (key: string): string | undefined =>
  /[a-f\d]{8}/.test(key) && key.search(HASH) >= 0 ? key.replace(HASH, '$1') : undefined;

const INDEX_FILE = /\/(?:index|default|home|welcome)\.\w{2,5}$/i;

export const isIndexFile = (key: string): boolean => INDEX_FILE.test(pathOf(key));

/** Equal for names that servers commonly take for one: in another case, with an index file, with a last slash. */
export const foldName = (key: string): string =>
  withPairs(pathOf(key).replace(INDEX_FILE, '/').replace(/\/$/, '').toLowerCase(), pairsOf(key));

/** The values that may pick a record: those of the parameters, and the last number or name of the path. */
function identifiersOf(key: string): string[] {
  const values = parametersOf(key).map((pair) => pair.slice(pair.indexOf('=') + 1));
  const path = pathOf(key);
  const last = /([^/.]+)[^/]*\/?$/.exec(path.slice(-200))?.[1];
  return (values.length > 0 ? values : [last, ...(path.slice(-200).match(/\d+/g)?.slice(-1) ?? [])]).filter(
    Boolean,
  ) as string[];
}

/** Whether a link names the record of the page that carries it, as `/print.php?tid=7` does on `/thread.php?tid=7`. */
export function isAbout(from: string, to: string): boolean {
  const words = new Set(to.split(/[/?&;=.]|%2F|%3F|%3D|%26/));
  return identifiersOf(from).some((value) => words.has(value));
}

/** Whether a link has all that its page's address has, as a sort order or one more filter does. */
export function keepsParameters(from: string, to: string): boolean {
  const pairs = parametersOf(to);
  return pathOf(from) === pathOf(to) && parametersOf(from).every((pair) => pairs.includes(pair));
}

/** More parameters than this are not tried in every combination. */
const MOST_COMBINED = 6;

/** A path without a folder that it repeats, and without its first folders, as relative links make them. */
function shorterPaths(path: string): string[] {
  const names = path.split('/');
  const repeated = names.findLastIndex((name, i) => /\D/.test(name) && names.indexOf(name) < i);
  const tails = names
    .slice(3, -1)
    .map((_, i) => `/${names.slice(i + 2).join('/')}`)
    .slice(-MOST_COMBINED);
  const file = names.length > 3 && names.at(-1) ? [`/${names.slice(-2).join('/')}`] : [];
  return [...(repeated > 0 ? [names.toSpliced(repeated, 1).join('/')] : []), ...(names.at(-1) ? tails : []), ...file];
}

/** The addresses of which this one may be a variant: without some of its parameters, plainest last. */
export function plainerForms(key: string): string[] {
  const [path, pairs] = [pathOf(key), parametersOf(key)];
  if (pairs.length === 0) return isIndexFile(path) && folderOf(path) === '/' ? ['/'] : shorterPaths(path);
  // Some scripts take a list, in which a number more may change nothing: `read.php?3,128,129,page=2`.
  const list = pairs.length === 1 ? (pairs[0] as string).split(',') : [];
  if (list.length > 1 && list.length <= MOST_COMBINED)
    return [
      ...list
        .map((_, i) => withPairs(path, [list.toSpliced(i, 1).join()]))
        .slice(1)
        .sort((one, other) => Number(other.includes('=')) - Number(one.includes('='))),
      path,
    ];
  if (pairs.length > MOST_COMBINED)
    return pairs.map((_, i) => withPairs(path, pairs.slice(0, -1 - i))).slice(-MOST_COMBINED);
  const joint = key.includes(';') && !key.includes('&') ? ';' : '&';
  const forms = Array.from({ length: 2 ** pairs.length - 1 }, (_, bits) => pairs.filter((_, i) => bits & (1 << i)));
  return forms.sort((one, other) => other.length - one.length).map((kept) => withPairs(path, [kept.join(joint)]));
}

/** Those that lack just one parameter, or one number of a list. */
export const nearestForms = (key: string): string[] =>
  /\?.*[&;,]/.test(key)
    ? plainerForms(key).slice(0, Math.max(parametersOf(key).length, key.split(',').length - 1))
    : [];

/** What a variant adds to its page's address, with the numbers masked: `pid=*`, or folders in front. */
export function rewriteOf(base: string, variant: string): string {
  if (pathOf(base) !== pathOf(variant)) return maskNumbers(variant.replace(base, ''));
  const known = parametersOf(base);
  return parametersOf(variant)
    .flatMap((pair) => (known.includes(pair) ? [] : maskNumbers(pair)))
    .sort()
    .join('&');
}

/** What searches call their term, and themselves. A form on the site names its own. */
const SEARCH_FIELD =
  /^(?:q|qs|kw|query|terms?|keywords?|phrase|find|.{0,20}(?:search|suche|recherche|busca|cerca|zoek|szukaj|poisk).*)$/i;
const SEARCH_SCRIPT =
  /[/=](?:[a-z]{1,20}[_-])?(?:search|suche|recherche|buscar?|cerca|zoeken|szukaj|poisk)(?:[_-]?results?)?(?:[/.?&]|$)/i;

/** Whether an address is a search's. With `term`, whether that is what it would search for. */
export function isSearch(key: string, fields: ReadonlySet<string>, term?: string): boolean {
  const isField = (name: string): boolean => SEARCH_FIELD.test(name) || (term !== undefined && fields.has(name));
  return SEARCH_SCRIPT.test(key) || pairsOf(key).some((pair) => pair.includes(term ?? '=') && isField(nameOf(pair)));
}

/** Whether a link may combine filters: it adds a part to its page's address, or has several parameters of the same script. */
export function isCombination(from: string, to: string): boolean {
  if (to.includes('?')) return pathOf(from) === pathOf(to) && parametersOf(to).length > 1;
  const [before, parts] = [from, to].map((key) => key.split('/').filter(Boolean)) as [string[], string[]];
  return before.length > 1 && parts.length > before.length && before.every((part) => parts.includes(part));
}

/** The folders above a path, the nearest first, without the root. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (
    let end = path.lastIndexOf('/', path.length - 2);
    end > 0 && folders.length < MOST_COMBINED;
    end = path.lastIndexOf('/', end - 1)
  )
    folders.push(path.slice(0, end + 1));
  return folders;
}

/** It takes two parameters, three names in the path, or two that are the same. */
const MAY_REPEAT = /&|^(?:\/[^/]*){3}|^\/([^/]+)\/\1/;

/** How often an address repeats a folder's or a parameter's name, as one does that relative links make ever longer. */
export function repeatsIn(key: string): number {
  if (!MAY_REPEAT.test(key)) return 0;
  const folders = pathOf(key)
    .split('/')
    .filter((name) => /\D/.test(name));
  const names = [...folders, ...pairsOf(key).map((pair) => `=${nameOf(pair)}`)];
  return names.length - new Set(names).size;
}

/** How many names an address repeats, if that is more than the address before it does. Else zero. */
export function growthOf(from: () => string, key: string): number {
  const repeats = repeatsIn(key);
  return repeats > 0 && repeats > repeatsIn(from()) && repeatsIn(from()) >= repeats - 2 ? repeats : 0;
}
