import robotsParserModule from 'robots-parser';
import { MAX_PATTERN_LENGTH } from '../limits.js';
import { normalizeEscapes } from './escapes.js';

// The package's types describe a default export, but it assigns the function to module.exports.
const robotsParser = robotsParserModule as unknown as typeof robotsParserModule.default;

export interface Rule {
  pattern: string;
  allows: boolean;
  /** What to tell the user when this rule blocks a URL. */
  evidence: string;
}

interface SpelledRule extends Rule {
  /** The text between wildcards. The first is the prefix. */
  literals: string[];
  /** It ends in "$". */
  isAnchored: boolean;
  /** Its place among all rules: the longest first, and of equals the first in the file. */
  rank: number;
}

// robots-parser reads a URL, which drops a bare "?" and resolves dot segments. As a query, a key arrives unharmed.
const ORIGIN = 'http://site.invalid';
const CARRIER = '/?';
const GRAM_LENGTH = 4;
// Up to here, trying every rule is quicker than looking up each gram of a key.
const FEW_RULES = 32;

// A URL parser escapes "'" in a query, and RFC 9309 has a rule write a literal "*" or "$" as an escape.
const ESCAPES: Record<string, string> = { "'": '%27', '*': '%2A', $: '%24' };
const escapeAll = (text: string, which: RegExp) => text.replace(which, (character) => ESCAPES[character] ?? character);

function spellRule(rule: Rule): SpelledRule {
  const pattern = escapeAll(normalizeEscapes(rule.pattern), /'|\$(?!$)/g);
  const literals = pattern.replace(/\$$/, '').split(/\*+/);
  return {
    allows: rule.allows,
    evidence: rule.evidence,
    pattern,
    literals,
    isAnchored: pattern.endsWith('$'),
    rank: 0,
  };
}

function* gramsOf(text: string, length: number): Generator<string> {
  for (let at = 0; at + length <= text.length; at++) yield text.slice(at, at + length);
}

/** Files each rule under its rarest run of literal characters, which every key that it matches must contain. */
function indexRules(rules: SpelledRule[]): (key: string) => SpelledRule[][] {
  if (rules.length <= FEW_RULES) return () => [rules];
  const byGram = new Map<string, SpelledRule[]>();
  const lengths = new Set<number>();
  // A short run is in more keys than a long one.
  const cost = (gram: string) => ((byGram.get(gram)?.length ?? 0) + 1) * 16 ** (GRAM_LENGTH - gram.length);
  for (const rule of rules) {
    const grams = rule.literals.flatMap((text) => [...gramsOf(text, Math.min(text.length, GRAM_LENGTH))]);
    const rarest = grams.reduce((best, gram) => (cost(gram) <= cost(best) ? gram : best));
    lengths.add(rarest.length);
    if (!byGram.get(rarest)?.push(rule)) byGram.set(rarest, [rule]);
  }
  return (key) => {
    const near = new Set<SpelledRule[]>();
    for (const length of lengths) {
      for (const gram of gramsOf(key, length)) {
        const filed = byGram.get(gram);
        if (filed) near.add(filed);
      }
    }
    return [...near];
  };
}

/** Takes each literal at its first place, which leaves the most room for the rest: one pass over the key. */
function matches({ literals, isAnchored }: SpelledRule, key: string): boolean {
  let at = 0;
  for (let i = 0; i < literals.length; i++) {
    const literal = literals[i] as string;
    const from = isAnchored && i === literals.length - 1 ? Math.max(at, key.length - literal.length) : at;
    const found = i > 0 ? key.indexOf(literal, from) : from === 0 && key.startsWith(literal) ? 0 : -1;
    if (found < 0) return false;
    at = found + literal.length;
  }
  return true;
}

/** The longest rule of each kind that matches. Each list is in order of rank. */
function finalists(lists: SpelledRule[][], key: string): SpelledRule[] {
  const best: SpelledRule[] = [];
  for (const rules of lists) {
    for (const rule of rules) {
      const kind = Number(rule.allows);
      if (rule.rank < (best[kind]?.rank ?? Number.POSITIVE_INFINITY) && matches(rule, key)) best[kind] = rule;
    }
  }
  return best.filter(Boolean);
}

/**
 * Gives the evidence of the rule that blocks a key. robots-parser decides, but it tries every rule that it holds, and
 * each wildcard at every place, so it is shown only the two that can win.
 */
export function compileRules(rules: readonly Rule[]): (key: string) => string | undefined {
  if (rules.every((rule) => rule.allows)) return () => undefined;
  // Generated files repeat themselves; the first of each rule is the evidence.
  const distinct = new Map(rules.toReversed().map((rule) => [`${rule.allows}${rule.pattern}`, rule]));
  const ranked = [...distinct.values()]
    .reverse()
    .filter(({ pattern }) => pattern.length <= MAX_PATTERN_LENGTH)
    .map(spellRule)
    .sort((a, b) => b.pattern.length - a.pattern.length);
  for (const [rank, rule] of ranked.entries()) rule.rank = rank;
  const rulesNear = indexRules(ranked);
  return (rawKey) => {
    const key = escapeAll(normalizeEscapes(rawKey), /['*$]/g);
    const candidates = finalists(rulesNear(key), key);
    if (candidates.every((rule) => rule.allows)) return undefined;
    const lines = candidates.map(({ allows, pattern }) => `${allows ? 'Allow' : 'Disallow'}: ${CARRIER}${pattern}`);
    const parser = robotsParser(ORIGIN, `User-agent: *\n${lines.join('\n')}`);
    // Lines count from 1, and the first names the agent.
    const winner = candidates[parser.getMatchingLineNumber(ORIGIN + CARRIER + key) - 2];
    return winner?.allows === false ? winner.evidence : undefined;
  };
}
