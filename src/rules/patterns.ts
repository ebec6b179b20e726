import robotsParserModule from 'robots-parser';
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
  order: number;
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

function spellRule(rule: Rule, order: number): SpelledRule {
  const pattern = escapeAll(normalizeEscapes(rule.pattern), /'|\$(?!$)/g);
  return { ...rule, pattern, order, literals: pattern.replace(/\$$/, '').split(/\*+/) };
}

function* gramsOf(text: string): Generator<string> {
  for (let at = 0; at + GRAM_LENGTH <= text.length; at++) yield text.slice(at, at + GRAM_LENGTH);
}

/** Files each rule under its rarest run of literal characters, which every key that it matches must contain. */
function indexRules(rules: SpelledRule[]): (key: string) => SpelledRule[] {
  if (rules.length <= FEW_RULES) return () => rules;
  const byGram = new Map<string, SpelledRule[]>();
  const load = (gram: string) => byGram.get(gram)?.length ?? 0;
  for (const rule of rules) {
    const grams = rule.literals.flatMap((literal) => [...gramsOf(literal)]);
    const rarest = grams.reduce((best, gram) => (load(gram) <= load(best) ? gram : best), grams[0] ?? '');
    if (!byGram.get(rarest)?.push(rule)) byGram.set(rarest, [rule]);
  }
  return (key) => ['', ...new Set(gramsOf(key))].flatMap((gram) => byGram.get(gram) ?? []);
}

function canMatch({ literals }: SpelledRule, key: string): boolean {
  return literals.every((literal, index) => (index === 0 ? key.startsWith(literal) : key.includes(literal)));
}

/**
 * Gives the evidence of the rule that blocks a key. robots-parser decides, but it tries every rule that it holds, so it
 * is shown only those that can match.
 */
export function compileRules(rules: readonly Rule[]): (key: string) => string | undefined {
  if (rules.every((rule) => rule.allows)) return () => undefined;
  // Generated files repeat themselves; the first of each rule is the evidence.
  const distinct = new Map(rules.toReversed().map((rule) => [`${rule.allows}${rule.pattern}`, rule]));
  const rulesNear = indexRules([...distinct.values()].reverse().map(spellRule));
  return (rawKey) => {
    const key = escapeAll(normalizeEscapes(rawKey), /['*$]/g);
    const candidates = rulesNear(key).filter((rule) => canMatch(rule, key));
    if (candidates.every((rule) => rule.allows)) return undefined;
    candidates.sort((a, b) => a.order - b.order);
    const lines = candidates.map(({ allows, pattern }) => `${allows ? 'Allow' : 'Disallow'}: ${CARRIER}${pattern}`);
    const parser = robotsParser(ORIGIN, `User-agent: *\n${lines.join('\n')}`);
    // Lines count from 1, and the first names the agent.
    const winner = candidates[parser.getMatchingLineNumber(ORIGIN + CARRIER + key) - 2];
    return winner?.allows === false ? winner.evidence : undefined;
  };
}
