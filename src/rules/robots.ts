import { decodeBuffer } from 'encoding-sniffer';
import { compileRules, type Rule } from './patterns.js';

export interface Robots {
  /** Evidence such as "line 4: Disallow: /admin/", or undefined when the key may be fetched. */
  blockedBy(key: string): string | undefined;
  /** The rules that apply. */
  rules: readonly Rule[];
  crawlDelaySeconds: number | undefined;
  /** As written, so possibly relative. */
  sitemaps: string[];
}

interface Group {
  isNamed: boolean;
  rules: Rule[];
  delay?: number;
}

// Like Google's parser, this forgives a missing colon and the common misspellings.
const LINE =
  /^[ \t\u00a0]*(?:(?<agent>user[-_ ]?agent)|(?<allow>allow)|(?<disallow>diss?all?[oa]w|diasllow)|(?<delay>crawl[-_ ]?delay)|site-?map)(?:\s*:|\s)(?<value>[^#]*)/i;
const DAMAGED_BOM = /^(?:[\ufeff\ufffd]|ï»¿)+/;

/** robots.txt is UTF-8 unless a byte-order mark says otherwise. */
export function decodeRobots(body: Uint8Array): string {
  return decodeBuffer(Buffer.from(body), { defaultEncoding: 'utf-8', maxBytes: 3 });
}

const linesOf = (text: string): string[] => text.replace(DAMAGED_BOM, '').split(/\r\n?|\n/);

/** Whether a text is a robots.txt, if only an empty one, and not a page that has taken its place. */
export function isRobotsFile(text: string): boolean {
  const lines = linesOf(text).filter((line) => !/^\s*(?:#|$)/.test(line));
  const fields = lines.map((line) => LINE.exec(line)?.groups).filter((field) => field !== undefined);
  if (fields.length === lines.length) return true;
  // A bot check may well say "Allow cookies", and quote the "User agent".
  return fields.some(({ agent, delay, value = '' }) =>
    agent ? value.trim() === '*' : delay || /^\s*(?:[/*]|https?:|$)/.test(value),
  );
}

/** "FooBot/2.1" and "FooBot (+http://...)" both name FooBot. */
function productToken(value: string): string | undefined {
  return /^(?:\*(?!\S)|[\w-]+)/.exec(value)?.[0].toLowerCase();
}

function delayIn(value: string): number | undefined {
  const seconds = Number.parseFloat(value.replace(',', '.'));
  return Number.isFinite(seconds) && seconds >= 0 ? seconds : undefined;
}

/**
 * Reads the rules for one product token, by RFC 9309. The groups are formed here because robots-parser ends a group at
 * any line between two User-agent lines, and misses a group that has no rules.
 */
export function parseRobots(text: string, agent = 'crawlmap'): Robots {
  const own: Group = { isNamed: false, rules: [] };
  const general: Group = { isNamed: false, rules: [] };
  const groups = new Map([
    ['*', general],
    [agent.toLowerCase(), own],
  ]);
  const sitemaps = new Set<string>();
  const addressed = new Set<Group>();
  let hasRules = false;

  for (const [index, line] of linesOf(text).entries()) {
    const field = LINE.exec(line)?.groups;
    if (!field) continue;
    const value = field.value?.trim() ?? '';
    if (field.agent) {
      if (hasRules) addressed.clear();
      hasRules = false;
      const group = groups.get(productToken(value) ?? '');
      if (!group) continue;
      group.isNamed = true;
      addressed.add(group);
    } else if (field.allow || field.disallow) {
      hasRules = true;
      const rule = { pattern: value, allows: !field.disallow, evidence: `line ${index + 1}: Disallow: ${value}` };
      if (value) for (const group of addressed) group.rules.push(rule);
    } else if (field.delay) {
      for (const group of addressed) group.delay ??= delayIn(value);
    } else if (value) sitemaps.add(value);
  }

  const { rules, delay } = own.isNamed ? own : general;
  const blockingRule = compileRules(rules);
  return {
    blockedBy: (key) => (key === '/robots.txt' ? undefined : blockingRule(key)),
    rules,
    crawlDelaySeconds: delay,
    sitemaps: [...sitemaps],
  };
}

const MOST_QUOTED_RULES = 20;

/** How to give crawlmap a group of its own that opens `key`. Such a group replaces the general one, so it keeps its other rules. */
export function adviceToAdmit({ rules }: Robots, key: string): string {
  const kept = rules.filter((rule) => rule.allows || compileRules([rule])(key) === undefined);
  const lines = kept.map(({ allows, pattern }) => `${allows ? 'Allow' : 'Disallow'}: ${pattern}`);
  const group = ['User-agent: crawlmap', ...(lines.length > 0 ? lines.slice(0, MOST_QUOTED_RULES) : ['Disallow:'])];
  const rest = lines.length > MOST_QUOTED_RULES ? `\n  … and the other ${lines.length - MOST_QUOTED_RULES} rules` : '';
  return (
    'A group for crawlmap takes the place of the group for "*", so it must repeat every Disallow line that is to hold:\n' +
    `${group.map((line) => `  ${line.replace(/\p{Cc}/gu, '').slice(0, 200)}`).join('\n')}${rest}`
  );
}

/** Matches keys against patterns in robots.txt syntax, and gives the longest that matches as the user wrote it. */
export function compilePatterns(patterns: readonly string[]): (key: string) => string | undefined {
  return compileRules(patterns.filter(Boolean).map((pattern) => ({ pattern, allows: false, evidence: pattern })));
}

/** A robots.txt without the rules that close `key` to crawlmap. Each line keeps its number and its group. */
export function openedFor(text: string, key: string): string {
  const closing = new Set(
    parseRobots(text)
      .rules.filter((rule) => compileRules([rule])(key) !== undefined)
      .map(({ evidence }) => Number(/\d+/.exec(evidence)?.[0]) - 1),
  );
  if (closing.size === 0) return text;
  return linesOf(text)
    .map((line, i) => (closing.has(i) ? 'Disallow:' : line))
    .join('\n');
}

export const withoutCrawlDelay = (text: string): string =>
  linesOf(text)
    .map((line) => (LINE.exec(line)?.groups?.delay ? '' : line))
    .join('\n');
