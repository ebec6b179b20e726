import { compilePatterns } from './robots.js';

/** A *section* is a named part of a site, with shards of its own. The rest of the site is the section without a name. */

function split(rule: string): { name: string; pattern: string } {
  const sign = rule.indexOf('=');
  return { name: rule.slice(0, sign), pattern: rule.slice(sign + 1) };
}

/** The sections of rules such as `blog=/blog/`, in the order in which they are first named. */
export function sectionsOf(rules: readonly string[]): { name: string; patterns: string[] }[] {
  const patterns = new Map<string, string[]>();
  for (const { name, pattern } of rules.map(split)) patterns.set(name, [...(patterns.get(name) ?? []), pattern]);
  return [...patterns].map(([name, patterns]) => ({ name, patterns }));
}

/** Gives a key's section. The first rule that matches counts. */
export function sectionFinder(rules: readonly string[]): (key: string) => string {
  const compiled = rules.map(split).map(({ name, pattern }) => ({ name, matches: compilePatterns([pattern]) }));
  return (key) => compiled.find(({ matches }) => matches(key) !== undefined)?.name ?? '';
}

/** What stands between `sitemap-` and `.xml` in a shard's name, and is stored with each of its pages: 2, or `blog-2`. */
export const shardId = (section: string, number: number): number | string =>
  section === '' ? number : `${section}-${number}`;

/** The section and the number in a name that a shard could have. */
export function readShardName(name: string): { section: string; number: number } | undefined {
  const [, section = '', number] = /^sitemap-(?:([a-z][a-z\d-]*)-)?(\d+)\.xml(?:\.gz)?$/i.exec(name) ?? [];
  return number === undefined ? undefined : { section, number: Number(number) };
}
