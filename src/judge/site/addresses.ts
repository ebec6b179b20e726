import { nameOf, pairsOf, pathOf, withPairs } from '../../rules/url.js';

/** What can be said of an address without knowing its site. */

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

/** How often an address repeats a folder's or a parameter's name, as one does that relative links make ever longer. */
export function repeatsIn(key: string): number {
  if (!MAY_REPEAT.test(key)) return 0;
  const folders = pathOf(key)
    .split('/')
    .filter((name) => /\D/.test(name));
  const names = [...folders, ...pairsOf(key).map((pair) => `=${nameOf(pair)}`)];
  return names.length - new Set(names).size + (key.match(/%(?:25)*3F/g)?.length ?? 0);
}
