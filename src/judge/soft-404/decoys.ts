import { hash53 } from '../../rules/hash.js';
import { folderOf, nameOf, pairsOf, pathOf, withPairs } from '../../rules/url.js';
import type { Known } from '../context.js';
import { isSearch } from '../site/address.js';

/** How to ask a server for a page that it cannot have. */

/** URLs that one piece of server code answers for. */
export interface Scope {
  /** `root` is the site's own folder. An `id` scope is a script with its parameters, or a path with a number. */
  kind: 'root' | 'folder' | 'id';
  name: string;
}

/** The error page of one kind of file may be that of the whole folder. */
export const reachOf = ({ kind, name }: Scope): string => (kind === 'id' ? name : name.slice(0, name.lastIndexOf('*')));

const extensionOf = (path: string): string => /\.[a-z]\w{0,4}$|\/$/i.exec(path)?.[0].toLowerCase() ?? '';
const PATH_NUMBER = /(?<!%[\dA-F]?)\d+(?=\D*$)/;

export function scopesOf(key: string, root: string): Scope[] {
  const path = pathOf(key);
  const ending = `*${path === root ? '' : extensionOf(path)}`;
  const parent = folderOf(path.slice(0, -1));
  const scopes: Scope[] = [{ kind: 'root', name: root + ending }];
  if (parent.length > root.length) {
    const top = path.slice(0, path.indexOf('/', root.length) + 1);
    scopes.push({ kind: 'folder', name: top + ending });
    // Numbered folders are records, and one piece of code answers for them all.
    if (parent !== top && !/\/\d+\/$/.test(parent)) scopes.push({ kind: 'folder', name: parent + ending });
  }
  if (path !== key) scopes.push({ kind: 'id', name: withPairs(path, pairsOf(key).map(nameOf).sort()) });
  else if (PATH_NUMBER.test(path.slice(root.length)))
    scopes.push({ kind: 'id', name: path.replace(PATH_NUMBER, '#').replace(/\/\d+(?=\/)/g, '/#') });
  return scopes;
}

/** A made-up address, and the part of it that no page holds by chance. */
export type Decoy = { key: string; token: string };

export const HUGE_ID = '918273649';
const WORD_ENDING = 'qzxjv';

/** Whether an address is one that crawlmap made up, which a site may show among its latest visits. */
export const isMadeUp = (key: string): boolean => key.includes(WORD_ENDING) || key.includes(HUGE_ID);

const valueIn = (key: string, like: string): string | undefined =>
  pairsOf(key).flatMap((pair) => (nameOf(pair) === nameOf(like) ? pair.replace(/^[^=]*=/, '') : []))[0];

/** `samples` are a few real URLs of the scope. The same site gets the same decoy every night. */
export function decoyFor({ kind, name }: Scope, samples: string[]): Decoy {
  const [one = ''] = samples;
  const digits = hash53(name).toString(26).slice(0, 7);
  const word = digits.replace(/\d/g, (digit) => 'qrstuvwxyz'[Number(digit)] as string) + WORD_ENDING;
  if (kind !== 'id') return { key: name.replace(/\*(?=[^*]*$)/, word), token: word };
  if (!one.includes('?')) return { key: one.replace(PATH_NUMBER, HUGE_ID), token: HUGE_ID };
  // The parameter that picks the record is the one with the most values, or else the last.
  const pairs = pairsOf(one);
  const counts = pairs.map((pair) => new Set(samples.map((sample) => valueIn(sample, pair))).size);
  const index = counts.lastIndexOf(Math.max(...counts));
  const token = /=\d+$/.test(pairs[index] as string) ? HUGE_ID : word;
  return { key: withPairs(pathOf(one), pairs.with(index, `${nameOf(pairs[index] as string)}=${token}`)), token };
}

/** The ways in which a server may echo a real URL, as replacements in the page that it gave for a decoy. */
export function echoesOf({ key, token }: Decoy, real: string): [from: string, to: string][][] {
  const fileOf = (address: string): string => /([^/]*)\/?$/.exec(pathOf(address))?.[1] ?? '';
  const parameter = pairsOf(key).find((pair) => pair.endsWith(token));
  const inPath = token === HUGE_ID ? PATH_NUMBER.exec(real)?.[0] : fileOf(real).replace(/\.\w+$/, '');
  const value = (parameter ? valueIn(real, parameter) : inPath) ?? '';
  return [...new Set([real, pathOf(real)])].map((address) => [
    [key, address],
    [key.slice(1), address.slice(1)],
    [encodeURIComponent(key), encodeURIComponent(address)],
    parameter ? [parameter, `${nameOf(parameter)}=${value}`] : [fileOf(key), fileOf(real)],
    [token, value],
  ]);
}

/** Two made-up addresses of a URL's kind. None if they would be searches, which sites count and show. */
export function decoysFor(key: string, { site, model }: Known): string[] {
  const decoy = decoyFor(scopesOf(key, site.folder).at(-1) as Scope, [key]);
  const other = decoy.key.replace(decoy.token, decoy.token.slice(1));
  return isSearch(decoy.key, model.searchFields, decoy.token) ? [] : [decoy.key, other];
}
