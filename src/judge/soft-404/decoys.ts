import { CLOCK, shapeAt } from '../../rules/blocks.js';
import { hash53 } from '../../rules/hash.js';
import { folderOf, nameOf, pairsOf, pathOf, withPairs } from '../../rules/url.js';
import type { Context } from '../context.js';
import { isSearch, topFolder } from '../site/addresses.js';

/** How to ask a server for a page that it cannot have, and how to know its answer again. */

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
    const top = topFolder(path, root);
    scopes.push({ kind: 'folder', name: top + ending });
    // Numbered folders are records, and one piece of code answers for them all.
    if (parent !== top && !/\/\d+\/$/.test(parent)) scopes.push({ kind: 'folder', name: parent + ending });
  }
  if (path !== key) scopes.push({ kind: 'id', name: withPairs(path, pairsOf(key).map(nameOf).sort()) });
  else if (PATH_NUMBER.test(path.slice(root.length)))
    scopes.push({ kind: 'id', name: path.replace(PATH_NUMBER, '#').replace(/\/\d+(?=\/)/g, '/#') });
  return scopes;
}

/** A made-up address. */
export interface Decoy {
  key: string;
  /** The part of it that no page holds by chance. */
  token: string;
  /** For a real URL of the scope: the ways in which a server may echo it, as replacements in the decoy's page. */
  echoes(real: string): [from: string, to: string][][];
}

export const HUGE_ID = '918273649';
const WORD_ENDING = 'qzxjv';

/** Whether an address is one that crawlmap made up, which a site may show among its latest visits. */
export const isMadeUp = (key: string): boolean => key.includes(WORD_ENDING) || key.includes(HUGE_ID);

/** `samples` are a few real URLs of the scope. The same site gets the same decoy every night. */
export function decoyFor({ kind, name }: Scope, samples: string[]): Decoy {
  const [one = ''] = samples;
  const letters = hash53(name)
    .toString(26)
    .replace(/\d/g, (digit) => 'qrstuvwxyz'[Number(digit)] as string);
  const word = letters.slice(0, 7) + WORD_ENDING;
  if (kind !== 'id') {
    const key = name.replace(/\*(?=[^*]*$)/, word);
    const file = word + extensionOf(key).replace('/', '');
    const lastSegment = (real: string): string => /([^/]*)\/?$/.exec(pathOf(real))?.[1] ?? '';
    const echoes: Decoy['echoes'] = (real) =>
      [...new Set([real, pathOf(real)])].map((address) => [
        [key, address],
        [key.slice(1), address.slice(1)],
        [encodeURIComponent(key), encodeURIComponent(address)],
        [file, lastSegment(real)],
        [word, lastSegment(real).replace(/\.\w+$/, '')],
      ]);
    return { key, token: word, echoes };
  }
  if (!one.includes('?')) {
    const echoes: Decoy['echoes'] = (real) => [[[HUGE_ID, PATH_NUMBER.exec(real)?.[0] ?? '']]];
    return { key: one.replace(PATH_NUMBER, HUGE_ID), token: HUGE_ID, echoes };
  }
  // The parameter that picks the record is the one with the most values, or else the last.
  const pairs = pairsOf(one);
  const counts = pairs.map(
    (own) => new Set(samples.map((sample) => pairsOf(sample).find((pair) => nameOf(pair) === nameOf(own)))).size,
  );
  const index = counts.lastIndexOf(Math.max(...counts));
  const parameter = `${nameOf(pairs[index] as string)}=`;
  const token = /=\d+$/.test(pairs[index] as string) ? HUGE_ID : word;
  const key = withPairs(pathOf(one), pairs.with(index, parameter + token));
  const valueIn = (real: string): string =>
    pairsOf(real)
      .find((pair) => pair.startsWith(parameter))
      ?.slice(parameter.length) ?? '';
  return {
    key,
    token,
    echoes: (real) => [
      [
        [key, real],
        [token, valueIn(real)],
      ],
    ],
  };
}

/** Two made-up addresses of a URL's kind. None if they would be searches, which sites count and show. */
export function decoysFor(key: string, { site, model }: Pick<Context, 'site' | 'model'>): string[] {
  const decoy = decoyFor(scopesOf(key, site.folder).at(-1) as Scope, [key]);
  const other = decoy.key.replace(decoy.token, decoy.token.slice(1));
  return isSearch(decoy.key, model.searchFields, decoy.token) ? [] : [decoy.key, other];
}

/** The places (indexes into the blocks) where two readings of equal length differ. */
export function differingPlaces(one: Int32Array, other: Int32Array): Set<number> {
  const places = new Set<number>();
  for (let i = 0; i < one.length; i += 2) if (one[i] !== other[i]) places.add(i);
  return places;
}

/** Whether a page has the expected blocks. At `counters` its numbers may differ, and at `skipped` anything may. */
export function hasBlocks(
  blocks: Int32Array,
  expected: Int32Array,
  counters: Set<number>,
  skipped?: Set<number>,
): boolean {
  if (blocks.length !== expected.length) return false;
  for (let i = 0; i < blocks.length; i += 2) {
    if (blocks[i] === expected[i] || skipped?.has(i)) continue;
    const mayTick = counters.has(i) || (expected[i + 1] as number) & CLOCK;
    if (!mayTick || shapeAt(blocks, i) !== shapeAt(expected, i)) return false;
  }
  return true;
}
