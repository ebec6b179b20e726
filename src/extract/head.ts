import { MAX_JSON_LD_LENGTH } from '../limits.js';
import { parseDate } from '../rules/date.js';

/** What a page says about itself in meta elements, link elements, headers and JSON-LD. */

const MODIFIED_NAMES =
  /^(?:article:modified_time|og:updated_time|datemodified|last-modified|dcterms\.modified|dc\.(?:date\.)?modified|revised)$/;

export const namesModifiedDate = (lowerCaseName: string): boolean => MODIFIED_NAMES.test(lowerCaseName);

/** The content of a refresh meta element or header. */
export function readRefresh(content: string): { seconds: number; href: string } | undefined {
  const [, seconds, rest = ''] = /^\s*([\d.]+)\s*[;,]?\s*(?:url\s*=\s*)?(.*)$/is.exec(content) ?? [];
  const href = (/^(["'])(.*?)(?:\1|$)/s.exec(rest)?.[2] ?? rest).trim();
  return seconds !== undefined && href ? { seconds: Number.parseInt(seconds, 10) || 0, href } : undefined;
}

export interface HeaderLink {
  href: string;
  rel: string[];
  hreflang: string | undefined;
  type: string;
}

export function readLinkHeader(value: string): HeaderLink[] {
  return [...value.matchAll(/<([^<>]*)>((?:[^<"]|"[^"]*")*)/g)].map(([, href = '', parameters = '']) => {
    const parameter = (name: string): string | undefined =>
      new RegExp(`;\\s*${name}\\s*=\\s*(?:"([^"]*)"|([^\\s;,]*))`, 'i').exec(parameters)?.slice(1).join('');
    return {
      href,
      rel: parameter('rel')?.toLowerCase().split(/\s+/) ?? [],
      hreflang: parameter('hreflang'),
      type: parameter('type') ?? '',
    };
  });
}

/** Whether a link element or header names a page or a feed. WordPress gives every page two or three twins for programs. */
export const leadsToContent = (rel: string[], type: string, href: string): boolean =>
  rel.some((name) => /^(?:alternate|feed|next|prev|previous|sitemap)$/.test(name)) &&
  !type.includes('oembed') &&
  !/\/wp-json\/|rest_route=/.test(href);

export const isLanguageTag = (text: string): boolean => /^(?:[a-z]{2,3}(?:-[a-z\d]{2,8})*|x-default)$/i.test(text);

export type JsonLdNode = Record<string, unknown>;

/** The things that a JSON-LD script describes at its top: not the comments, reviews or related items within them. */
export function jsonLdNodes(source: string): JsonLdNode[] {
  if (source.length > MAX_JSON_LD_LENGTH) return [];
  let data: unknown;
  try {
    // What stands around the objects is a list's brackets, a comment's marks or those of a CDATA section.
    const objects = source.slice(source.indexOf('{'), source.lastIndexOf('}') + 1);
    // Raw line breaks in strings are the commonest fault in generated JSON-LD.
    data = JSON.parse(`[${objects}]`.replace(/\p{Cc}/gu, ' '));
  } catch {
    return [];
  }
  const nodes = (value: unknown): JsonLdNode[] =>
    [value].flat().filter((node): node is JsonLdNode => typeof node === 'object' && node !== null);
  return nodes(data)
    .flatMap((node) => [node, ...nodes(node['@graph'])])
    .flatMap((node) => [node, ...nodes(node.mainEntity)]);
}

export function jsonLdModified(source: string): number | undefined {
  if (!source.includes('dateModified')) return undefined;
  const date = jsonLdNodes(source).find((node) => typeof node.dateModified === 'string')?.dateModified;
  return date === undefined ? undefined : parseDate(date as string);
}
