import { isDated, withoutDates } from '../../rules/dated.js';
import { without } from '../../rules/groups.js';
import { nameOf, pairsOf, pathOf, withPairs } from '../../rules/url.js';
import { FETCH, MODEL } from '../thresholds.js';
import type { UrlKinds } from './kinds.js';

/** What an address says about its page, and how it relates to another's. */

/** Apache parts its parameters with semicolons. */
export const parametersOf = (key: string): string[] =>
  key.includes(';') ? pairsOf(key.replaceAll(';', '&')) : pairsOf(key);

const INDEX_FILE = /\/(?:index|default|home|welcome)\.\w{2,5}$/i;

export const isIndexFile = (key: string): boolean => INDEX_FILE.test(pathOf(key));

/** Equal for names that servers commonly take for one: in another case, with an index file, with a last slash. */
export const foldName = (key: string): string =>
  withPairs(pathOf(key).replace(INDEX_FILE, '/').replace(/\/$/, '').toLowerCase(), pairsOf(key));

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

/** It takes two parameters, an address within it, three names in the path, or two that are the same. */
const MAY_REPEAT = /&|3F|^(?:\/[^/]*){3}|^\/([^/]+)\/\1/;

/** How often an address repeats a folder, a parameter or its question mark, as one does that links make ever longer. */
export function repeatsIn(key: string): number {
  if (!MAY_REPEAT.test(key)) return 0;
  // A date or an id takes a few numbered folders. Deeper ones count as one name.
  const named = (name: string, i: number): string | [] =>
    /\D/.test(name) ? name : name && i > FETCH.repeats ? '*' : [];
  const folders = pathOf(key).split('/').flatMap(named);
  const names = [...folders, ...pairsOf(key).map((pair) => `=${nameOf(pair)}`)];
  return names.length - new Set(names).size + (key.match(/\?|%(?:25)*3F/g)?.length ?? 1) - 1;
}

/** A site may write one hash in several lengths. */
export const withShortHashes = (text: string): string =>
  text.replace(/(?<![a-z\d%])(?=\d*[a-f])([a-f\d]{8})[a-f\d]+(?![a-z\d])/g, '$1');

/** A list has as many sort orders as a shop has products, and none picks a record. */
const ORDER = /[?&;](?:sort\w*|\w*order_?by)=([^&;]*)/i;

const CURSOR = /=(?:\d{14}|\d{4}-\d\d-\d\d(?:[+T]|%20)\d\d|[a-f\d]{10,}$)/;

const tokensOf = (text: string): string[] =>
  withShortHashes(text.replace(/%2F|%3F|%3D|%26|%20/g, '/').replace(/\.html?$/, '')).match(/[a-z\d%]+/gi) ?? [];

export interface Address {
  key: string;
  /** Its URL pattern, such as `/thread.php?tid=*`. */
  kind: string;
  /** The values that vary within its kind. A date is none. */
  ids: string[];
  /** Its words and numbers, without its dates. */
  tokens: string[];
  isDated: boolean;
}

export function addressOf(key: string, kinds: UrlKinds): Address {
  const dated = isDated(key);
  const tokens = tokensOf(dated ? withoutDates(key) : key);
  const [kind, values] = kinds.read(key);
  const order = ORDER.exec(key)?.[1];
  const isUndated = (token: string): boolean => !dated || tokens.includes(token);
  const ids = values.map((value) => (value === order ? '' : tokensOf(value).filter(isUndated).join('-')));
  return { key, kind, ids: ids.filter(Boolean), tokens, isDated: dated };
}

/** Pages that differ only in the value of an id or a slug. */
export const areRecords = (one: Address, other: Address): boolean => one.kind === other.kind && !rewriteOf(other, one);

/** How a variant's address is made from its base's. */
export interface Rewrite {
  /** The names of the parameters, or the words, that it adds. */
  added: string[];
  /** It has all that the base has, and so many parameters more. Zero if it differs in another way. */
  parameters: number;
  addsId: boolean;
  /** It adds a small number, as a pager does. */
  isNumbered: boolean;
  /** What it adds is a time of day or a hash, where a list may begin. */
  isCursor: boolean;
  /** It has another constant in place of one of the base's. */
  isSwap: boolean;
}

/**
 * Undefined unless the variant is the base with something added, with another date, or with a constant swapped. A
 * parameter is a constant only if it `recurs` with its value: `?print=yes` does, and `?town=leeds` picks a record.
 */
export function rewriteOf(base: Address, variant: Address, recurs = (_pair: string) => true): Rewrite | undefined {
  const [had, has] = [parametersOf(base.key), parametersOf(variant.key)];
  const idTokens = ({ ids }: Address): string[] => ids.flatMap((id) => id.split('-'));
  if (pathOf(base.key) === pathOf(variant.key) && has.length > had.length && had.every((pair) => has.includes(pair))) {
    const added = has.filter((pair) => !had.includes(pair));
    const isId = (pair: string): boolean =>
      tokensOf(pair.slice(pair.indexOf('=') + 1)).some((token) => idTokens(variant).includes(token));
    const addsId =
      added.some((pair) => isId(pair) || !(recurs(pair) || ORDER.test(`?${pair}`))) || variant.isDated !== base.isDated;
    const isCursor = added.some((pair) => CURSOR.test(pair)) && added.every((pair) => CURSOR.test(pair) || !isId(pair));
    const isNumbered = isCursor || added.some((pair) => /=\d{1,6}$/.test(pair));
    const names = added.flatMap((pair) => tokensOf(nameOf(pair)));
    return { added: names, parameters: added.length, addsId, isNumbered, isCursor, isSwap: false };
  }
  const [added, removed] = [without(variant.tokens, base.tokens), without(base.tokens, variant.tokens)];
  const areDated = base.isDated && variant.isDated && variant.key.includes('?');
  if (removed.length > MODEL.mostSwapped || (base.isDated && !areDated && !variant.key.startsWith(pathOf(base.key))))
    return undefined;
  if (removed.some((token) => idTokens(base).includes(token))) return undefined;
  if (base.ids.length === 0 && (base.kind === variant.kind || (removed.length > 0 && !areDated))) return undefined;
  const isNumbered = added.some((token) => /\d/.test(token.replace(/%../g, '')));
  if (base.kind === variant.kind && (isNumbered || removed.length > 0 || (added.length === 0 && !areDated)))
    return undefined;
  const addsId =
    added.some((token) => idTokens(variant).includes(token) && base.kind !== variant.kind) ||
    (variant.isDated && !base.isDated);
  const constants = added.filter((token) => !addsId || !idTokens(variant).includes(token));
  return { added: constants, parameters: 0, addsId, isNumbered, isCursor: false, isSwap: removed.length > 0 };
}

/** The largest first. */
export function subsetsOf(all: string[]): string[][] {
  const subsets = Array.from({ length: 2 ** all.length }, (_, bits) => all.filter((_, i) => bits & (1 << i)));
  return subsets.sort((one, other) => other.length - one.length);
}

/** More parameters than this are not tried in every combination. */
const MOST_COMBINED = 6;

/** The addresses of which this one may be a variant, the nearest first: without some parameters, its last word or its first folders. */
export function plainerForms(key: string): string[] {
  const [path, pairs] = [pathOf(key), parametersOf(key)];
  const stems = [
    key.replace(/[-_.,/][^-_.,/?&;=]+(?=(?:\.\w+|\/)?$)/, ''),
    key.replace(/[-_.,/][a-z]+(?=\.\w+$)/i, ''),
    key.replace(/\.\w+$/, '.html'),
  ];
  const folders = path.split('/');
  const inner = pairs.length > 0 ? [] : folders.slice(2, path.endsWith('/') ? -2 : -1);
  const tails = inner.map((_, i) => `/${folders.slice(i + 2).join('/')}`).slice(-MOST_COMBINED);
  const few = (): string[][] => [
    ...pairs.map((_, i) => pairs.toSpliced(i, 1)),
    ...pairs.map((_, i) => pairs.slice(0, i)).reverse(),
  ];
  const joint = key.includes(';') && !key.includes('&') ? ';' : '&';
  const forms = (pairs.length > MOST_COMBINED ? few() : subsetsOf(pairs)).map((some) =>
    withPairs(path, [some.join(joint)]),
  );
  return [...new Set([...forms, ...stems, ...tails])].filter((form) => form !== key && form[0] === '/');
}
