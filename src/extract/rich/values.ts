import { decodeHTMLStrict } from 'entities/decode';
import { parseDate } from '../../rules/date.js';
import type { JsonLdNode } from '../head.js';

/** JSON-LD lets any value be a list, an object that holds it, or a reference to such an object. */

/** Far above any address or description. Many videos may share one text, and each reads it anew. */
const bounded = (text: string): string => text.slice(0, 16_384);

export const nodesIn = (value: unknown): JsonLdNode[] =>
  [value].flat().filter((node): node is JsonLdNode => typeof node === 'object' && node !== null);

export const hasType = (node: JsonLdNode, pattern: RegExp): boolean =>
  [node['@type']].flat().some((type) => typeof type === 'string' && pattern.test(type));

/** Gives a value's first string, looking into an object by the first of `fields` that it has. */
export type StringOf = (value: unknown, ...fields: string[]) => string | undefined;

export function stringsAmong(nodes: JsonLdNode[]): StringOf {
  const byId = new Map(nodes.map((node) => [node['@id'], node]));
  byId.delete(undefined);
  return (value, ...fields) => {
    const first = Array.isArray(value) ? value[0] : value;
    const [node] = nodesIn(first);
    const holders = node ? [node, byId.get(node['@id']) ?? {}] : [];
    const inner = holders.flatMap((holder) => [...fields, '@value'].map((field) => holder[field]));
    return [first, ...inner].map((text) => (typeof text === 'string' ? bounded(text).trim() : '')).find(Boolean);
  };
}

/** One line of at most `most` characters, all of which XML can hold. Undefined if nothing is left. */
export function line(text: string | undefined, most: number): string | undefined {
  const plain = bounded(text ?? '')
    .replace(/[\s\p{Cc}\p{Cs}\ufffe\uffff]+/gu, ' ')
    .trim()
    .slice(0, 2 * most + 2);
  const characters = [...plain];
  if (characters.length === 0) return undefined;
  // Joined afresh, since a slice of a page would keep the whole page in memory.
  return (characters.length > most ? [...characters.slice(0, most - 1), '…'] : characters).join('');
}

/** Content systems escape the texts in JSON-LD for HTML, although nothing there unescapes them. */
export const unescaped = (text: string | undefined): string | undefined => text && decodeHTMLStrict(text);

export const dateOf = (text: string | undefined): number | undefined => (text ? parseDate(text) : undefined);
