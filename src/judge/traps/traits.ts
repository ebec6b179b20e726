import type { Learnt } from '../../model.js';
import { hash32, mix } from '../../rules/hash.js';
import { wordsOf } from '../../rules/phrases.js';
import { nameOf } from '../../rules/url.js';
import { parametersOf, repeatsIn, scriptOf, withShortHashes } from '../site/addresses.js';
import { Table } from '../site/table.js';

/** What the links with one trait have brought so far. */
export interface Score {
  yields: number;
  /** Since the last yield. */
  misses: number;
  /** How many different pages carried the links of those misses, as far as it matters, and the first two of them. */
  carriers: number;
  first: number;
  second: number;
  /** Requests that are under way, and links that were not followed. */
  pending: number;
  passed: number;
  /** The site answers for any number at all. */
  isEndless: boolean;
  /** For a script: how many kinds of URL it has shown. */
  kinds: number;
  /** And how many of its links were requested only because their kind had not been tried. */
  tries: number;
  /** Its pages lead to each other, as a calendar's sheets do. */
  isChain: boolean;
  /** For a kind: its pages that were as narrow a home for their text as another, and so no misses. */
  peers: number;
  /** Its pages show what other pages have. */
  repeats: boolean;
  hasYieldedTonight: boolean;
  wasReread: boolean;
}

/** The scores that speak for or against one link. */
export interface Traits {
  name: string;
  kind: Score;
  /** The kind under this label, and with these letters before its numbers. */
  control: Score;
  /** Its label within its script, if that has words. */
  label: Score | undefined;
  /** Within its script: its label, if that has words, and its parameters. Combinations of them may never repeat, but they do. */
  parts: Score[];
  /** Its parameters in their order, whatever the script. */
  parameters: Score[];
  /** Its kind's links with an id that no address has been requested with, if it is one. */
  newIds: Score | undefined;
  /** The links to an address that has been requested with a longer or shorter form of its hash, if it is one. */
  respelt: Score | undefined;
  script: Score;
  site: Score;
  /** The kind with this file name extension, if the address has one. Its misses are assets, and its yields all other answers. */
  files: Score | undefined;
}

/** A control on this many pages is part of the layout. */
export const FEWEST_CARRIERS = 3;
const MOST_SCORES = 50_000;
const MOST_STORED = 5_000;
const MOST_PARAMETERS = 12;
/** The trait of all paths that repeat a folder. One relative link in a template makes them under every folder of a site. */
const GROWN = 1;
/** The trait of all addresses that are another's with more or less of a hash. */
const RESPELT = 2;
/** A kind masks `msg303` as it does `15`, though one picks a post and the other a further page. */
const PREFIXES = /(?<![a-z\d%])[a-z]{1,12}(?=\d+(?![a-z\d]))/g;
const ID = /=\d+$/;
/** Of the last value in the query that has one, or of a path without a query. */
const EXTENSION = /\.(?!html?$)([a-z][a-z\d]{0,4})(?:$|[&;][^.]*$)/i;

/** Keeps the score of each trait of a site's links. */
export class Scores {
  readonly #scores = new Map<number, Score>();
  readonly #folder: string;
  readonly #ids = new Table(1 << 18);

  constructor(folder: string, stored: Learnt['traits'] = []) {
    this.#folder = folder;
    for (const [trait, yields, misses, carriers] of stored) Object.assign(this.of(trait), { yields, misses, carriers });
  }

  get stored(): Learnt['traits'] {
    return [...this.#scores]
      .filter(([, { misses }]) => misses >= FEWEST_CARRIERS)
      .sort(([, one], [, other]) => other.misses - one.misses)
      .slice(0, MOST_STORED)
      .map(([trait, { yields, misses, carriers }]) => [trait, yields, misses, carriers]);
  }

  of(trait: number): Score {
    let score = this.#scores.get(trait);
    if (score) return score;
    if (this.#scores.size >= MOST_SCORES) this.#forget();
    score = {
      yields: 0,
      misses: 0,
      carriers: 0,
      first: 0,
      second: 0,
      pending: 0,
      passed: 0,
      kinds: 0,
      tries: 0,
      peers: 0,
      isEndless: false,
      isChain: false,
      repeats: false,
      hasYieldedTonight: false,
      wasReread: false,
    };
    this.#scores.set(trait, score);
    return score;
  }

  /** Drops the half that says least. The script's and the site's scores still end a crawl. */
  #forget(): void {
    for (let least = 2; this.#scores.size > MOST_SCORES / 2; least *= 2)
      for (const [trait, { yields, misses }] of this.#scores) if (yields + misses < least) this.#scores.delete(trait);
  }

  noteRequest(key: string): void {
    for (const pair of parametersOf(key)) if (ID.test(pair)) this.#ids.set(hash32(pair), 1);
    const short = withShortHashes(key);
    if (short) this.#ids.claim(hash32(short), key.length);
  }

  traitsOf(name: string, key: string, written: number): Traits {
    const kind = hash32(name);
    const script = hash32(scriptOf(key, this.#folder));
    const words = wordsOf(written);
    const pairs = parametersOf(key).slice(0, MOST_PARAMETERS);
    const hasNewId = pairs.some((pair) => ID.test(pair) && this.#ids.get(hash32(pair)) === 0);
    const names = pairs.map((pair) => hash32(pair.includes('=') ? nameOf(pair) : pair.replace(/\d+/g, '')));
    const parts = names.map((one) => this.of(mix(script, one)));
    const label = words === 0 ? undefined : this.of(mix(script, words));
    if (label) parts.push(label);
    if (!key.includes('?') && repeatsIn(key) > 0) parts.push(this.of(GROWN));
    const extension = EXTENSION.exec(key)?.[1];
    const [prefixes, short] = [key.match(PREFIXES), withShortHashes(key)];
    // Ids of one length may well begin alike.
    const isRespelt = short && ![0, key.length].includes(this.#ids.get(hash32(short)));
    return {
      name,
      kind: this.of(kind),
      control: this.of(mix(kind, words + 1 + (prefixes ? hash32(prefixes.join()) : 0))),
      label,
      parts,
      parameters: names.map((one) => this.of(mix(GROWN, one))),
      newIds: hasNewId ? this.of(mix(kind, 0)) : undefined,
      respelt: isRespelt ? this.of(RESPELT) : undefined,
      script: this.of(mix(script, 0)),
      site: this.of(0),
      files: extension === undefined ? undefined : this.of(mix(kind, hash32(extension))),
    };
  }
}

export const scoresIn = ({ kind, control, parts, parameters, newIds, respelt, script, site }: Traits): Score[] => [
  kind,
  control,
  script,
  site,
  ...parts,
  ...parameters,
  ...(newIds ? [newIds] : []),
  ...(respelt ? [respelt] : []),
];

export function noteYield(score: Score): void {
  score.yields++;
  score.misses = score.carriers = score.first = score.second = score.passed = 0;
  score.hasYieldedTonight = true;
}

export function noteMiss(score: Score, carrier: number): void {
  score.misses++;
  if (score.carriers >= FEWEST_CARRIERS || carrier === score.first || carrier === score.second) return;
  score.carriers++;
  [score.first, score.second] = [carrier, score.first];
}
