import type { Learnt, Page, Trail } from '../../model.js';
import { hash32, mix } from '../../rules/hash.js';
import { pathOf, withPairs } from '../../rules/url.js';
import type { Entry } from '../../store/frontier.js';
import type { Refusal } from '../admission.js';
import type { Context } from '../context.js';
import { ENDORSED, NAMED, WANTED, YIELDED } from '../marks.js';
import {
  growthOf,
  isAbout,
  keepsParameters,
  narrowPattern,
  nearestForms,
  parametersOf,
  scriptOf,
} from '../site/addresses.js';
import { Table } from '../site/table.js';
import { FEWEST_CARRIERS, type Score, Scores, type Traits } from './traits.js';

/** Misses in a row that a trait is given: at first, for each page that it has yielded, and at most. */
type Patience = readonly [first: number, each: number, most: number];

// DESIGN's sketch gave a kind 10 and 2. The wider a trait, the more kinds it has to wait for.
const KIND: Patience = [10, 2, 100];
const PART: Patience = [15, 2, 200];
const SCRIPT: Patience = [40, 2, 300];
const SITE: Patience = [1_000, 0, 1_000];
/** New names on pages that bring nothing are suggestions that a script makes up. */
const NAMES: Patience = [30, 2, 300];
/** A control that has led to nothing new from three pages does the same on the others. Five leaves room for chance. */
const CONTROL: Patience = [5, 2, 60];
/** A label may mislead in one kind and not in the next: the logs of old commits are views, and those of branches are not. Filters have kinds without end. */
const OWN_TRIES = { kind: 2, script: 50, parameter: 1 };
/** A calendar is followed this many sheets past its last event, both ways together: more than three years of months. */
const CHAIN_MISSES = 80;
const MOST_CHAINS = 200;
/** A real address may repeat a name, as /img/img/img/ does. One that relative links make grows for ever. */
export const MOST_REPEATS = 2;
/** Of a proven view, the 16th link is requested all the same, then the 32nd, the 64th and so on. */
const FIRST_SAMPLE = 16;
/** Where the links do not name the page that carries them, they may be a list's records, and each eighth is tried. */
const RECORD_SAMPLE = 8;
/** Where more links of a kind than a long list holds were passed over, the last is tried: records may begin late. */
const LONG_RUN = 50;

/** So many assets, and nothing else, show that a folder or a script hands out files under an extension. */
const FEWEST_ASSETS = 10;

/** A kind's first pages are new by their layout and by chance. So many are its records. */
const FEWEST_RECORDS = 5;

const isSampled = (passed: number): boolean => passed >= FIRST_SAMPLE && (passed & (passed - 1)) === 0;
const limitOf = ({ yields }: Score, [first, each, most]: Patience): number => Math.min(first + each * yields, most);
const isSpent = (score: Score, patience: Patience): boolean => score.misses >= limitOf(score, patience);
const isProven = (score: Score, patience: Patience): boolean =>
  score.carriers >= FEWEST_CARRIERS && isSpent(score, patience);
const isYielding = ({ yields, misses }: Score): boolean => yields > 1 && misses < FEWEST_CARRIERS;

/** Says what a link is likely to bring, by what the links like it have brought. docs/judgements.md explains it. */
export class Prospects {
  readonly #context: Context;
  readonly #scores: Scores;
  /** For each chain of sheets that has run dry: whether it is followed further. */
  readonly #chains = new Map<Score, boolean>();
  readonly #chained = new Set<string>();
  readonly #runs = new Map<Score, { length: number; last: number }>();
  readonly #plainer = new Table(1 << 18);
  /** The kinds that have reached the cap of last resort. */
  readonly capped = new Set<string>();

  constructor(context: Context) {
    this.#context = context;
    this.#scores = new Scores(context.site.folder, context.facts.model?.traits);
  }

  get learnt(): Learnt['traits'] {
    return this.#scores.stored;
  }

  traitsOf({ key, label }: Pick<Entry, 'key' | 'label'>): Traits {
    return this.#scores.traitsOf(this.#context.model.kinds.nameOf(key), key, label);
  }

  noteRequest(key: string): void {
    this.#scores.noteRequest(key);
  }

  /** A page has brought text. If it is a second address, the first is worth a request, though it will bring nothing. */
  noteText(key: string): void {
    for (const form of nearestForms(key)) this.#plainer.set(hash32(form), 1);
  }

  /** The score of the new names that lead to a kind from pages without content. */
  namesOf({ name }: Traits): Score {
    return this.#scores.of(mix(hash32(name), NAMED));
  }

  /** Whether a kind is one that yields with a constant parameter more, as `/post/*?raw` is. */
  isRewrite({ name }: Traits): boolean {
    const plain = name.replace(/[?&;][^&;*]*(?=[&;]|$)/g, '').replace(/^([^?&;]*)[&;]/, '$1?');
    return plain !== name && plain.includes('*') && this.#scores.of(hash32(plain)).yields > 1;
  }

  /** Whether better links should go first. */
  isDoubtful({ id }: Entry, { kind, control, parts }: Traits): boolean {
    if (this.#context.marks.has(id, NAMED | WANTED)) return false;
    // A view that comes before its page is taken for new, so long addresses wait until their kind has shown its worth.
    return (
      Math.max(kind.misses, control.misses) >= FEWEST_CARRIERS || (parts.length > 3 && kind.yields <= kind.misses + 3)
    );
  }

  /** Whether the requests that are under way may decide this one, so that it is worth waiting for them. */
  hangsOnOthers({ id }: Entry, { kind, control }: Traits): boolean {
    if (this.#context.marks.has(id, NAMED | WANTED) || control.pending === 0 || isYielding(kind)) return false;
    // A kind that is fetched whatever it brings must not go one request at a time.
    return control.misses < limitOf(control, CONTROL) && control.misses + control.pending >= limitOf(control, CONTROL);
  }

  /** Why a URL that was never fetched is not worth a request. `from` gives its referrer's key. */
  objection(
    entry: Trail & Pick<Entry, 'id' | 'key'>,
    traits: Traits,
    from: () => string,
    previous: Page | undefined,
  ): Refusal | undefined {
    const { marks, admission } = this.#context;
    const { id, key, referrer } = entry;
    const { name, kind, files } = traits;
    if (referrer === null || admission.isAllowed(key)) return undefined;
    if (this.capped.has(name)) return ['trap', name];
    if (
      (entry.depth ?? 3) > 2 &&
      entry.hops === 0 &&
      !marks.has(referrer, YIELDED) &&
      growthOf(from, key) > MOST_REPEATS
    )
      return ['trap', `${scriptOf(key, this.#context.site.folder)}*`];
    if (marks.has(id, WANTED) || this.#plainer.get(hash32(key)) !== 0) return undefined;
    if (files?.yields === 0 && files.misses >= FEWEST_ASSETS && (previous || !isSampled(++files.passed)))
      return ['asset', `the addresses like it (${name}) with its extension gave only files`];
    const wasCut = previous?.outcome === 'skipped' && (previous.reason === 'trap' || previous.reason === 'view');
    if (wasCut && !kind.hasYieldedTonight) return [previous.reason as 'trap' | 'view', previous.detail];
    const isEndorsed = marks.has(id, ENDORSED);
    if (marks.has(id, NAMED) && (isEndorsed || !isSpent(this.namesOf(traits), NAMES))) return undefined;
    if (traits.respelt && isProven(traits.respelt, KIND))
      return ['view', 'it was requested with another length of its hash, which brought nothing new on other pages'];
    // A shop links each product under many addresses. That those repeat says nothing of a product that none has shown.
    if (traits.newIds && traits.newIds.yields >= FEWEST_RECORDS && !isSpent(traits.newIds, KIND)) return undefined;
    if (traits.site.misses === 0 && kind.misses === 0 && traits.control.misses === 0) return undefined;
    return isEndorsed && !kind.isEndless ? this.#asView(key, traits, from) : this.#asTrap(entry, traits, from);
  }

  /** A link was not followed, for the first time. */
  pass({ id, key }: Entry, { kind }: Traits, from: string): void {
    if (kind.isChain || kind.isEndless || isAbout(from, key)) return;
    const run = this.#runs.get(kind);
    if (run || this.#runs.size < MOST_CHAINS) this.#runs.set(kind, { length: (run?.length ?? 0) + 1, last: id });
  }

  /** The URLs that end a long run of links that were not followed, each once. */
  *lastPassed(): Generator<number> {
    for (const run of this.#runs.values()) {
      if (run.length >= LONG_RUN && run.last !== 0) yield run.last;
      run.last = 0;
    }
  }

  /** A link from a page with content is followed, unless the same control has been tried on other pages. */
  #asView(key: string, traits: Traits, from: () => string): Refusal | undefined {
    const { name, kind, control, parts, script } = traits;
    const isUntried = (): boolean =>
      kind.misses < OWN_TRIES.kind && script.tries < OWN_TRIES.script && !keepsParameters(from(), key);
    const wider = (): Score | undefined => {
      if (isProven(kind, KIND)) return kind;
      const part = isYielding(kind) ? undefined : parts.find((one) => isProven(one, PART));
      if (!part || !isUntried()) return part;
      script.tries++;
      return undefined;
    };
    const proof = isProven(control, CONTROL) ? control : (wider() ?? this.#idleParameter(key, traits));
    if (!proof) return undefined;
    const passed = ++proof.passed;
    const mayBeRecord = !kind.repeats && !isAbout(from(), key);
    const isSample = mayBeRecord ? passed % RECORD_SAMPLE === 0 : isSampled(passed);
    return isSample
      ? undefined
      : ['view', `links like it (${name}) were tried on several pages, and brought nothing new`];
  }

  /** A parameter that every link carries along, such as a currency, makes a new kind of each script. */
  #idleParameter(key: string, { kind, parameters }: Traits): Score | undefined {
    if (kind.yields > 0 || kind.misses < OWN_TRIES.parameter) return undefined;
    const isAdded = (i: number): boolean =>
      this.#context.urls.find(withPairs(pathOf(key), parametersOf(key).toSpliced(i, 1))) !== undefined;
    return parameters.find((score, i) => isProven(score, SCRIPT) && isAdded(i));
  }

  #asTrap(entry: Trail & Pick<Entry, 'key'>, traits: Traits, from: () => string): Refusal | undefined {
    const { name, kind, parts, script, site } = traits;
    const isWiderSpent = (): boolean =>
      isSpent(script, SCRIPT) ||
      isSpent(site, SITE) ||
      parts.some((part) => isSpent(part, PART)) ||
      this.#idleParameter(entry.key, traits) !== undefined;
    if (!isSpent(kind, KIND) && (isYielding(kind) || !isWiderSpent())) return undefined;
    return kind.misses < CHAIN_MISSES && this.#isBestChain(entry, kind, from()) ? undefined : ['trap', name];
  }

  /** Empty months may lie between two events. Of the months, weeks and days that link each other, only the best are followed so far. */
  #isBestChain({ key, referrer }: Trail & Pick<Entry, 'key'>, kind: Score, from: string): boolean {
    const { model, pages, urls } = this.#context;
    if (narrowPattern(from) !== narrowPattern(key) && model.kindOf(from) !== model.kindOf(key)) return false;
    if (!this.#chains.has(kind) && this.#chains.size < MOST_CHAINS) {
      const links = pages.get(referrer ?? 0)?.content?.links.subarray(0, 1_000) ?? [];
      const others = new Set(Array.from(links, (id) => this.#scores.of(model.kindOf(urls.keyOf(id)))));
      const isBetter = (other: Score): boolean =>
        other !== kind && other.isChain && (this.#chains.get(other) || other.yields > kind.yields);
      const script = scriptOf(key, this.#context.site.folder);
      const isBest =
        ![...others].some(isBetter) &&
        !(kind.repeats && kind.yields <= 1) &&
        (kind.yields > 1 || !this.#chained.has(script));
      this.#chains.set(kind, isBest);
      if (isBest) this.#chained.add(script);
    }
    return this.#chains.get(kind) === true;
  }

  /** Runs `work` without using up any sample: for asking again about a link that was passed over. */
  unsampled<Result>(traits: Traits, work: () => Result): Result {
    const scores = [traits.kind, traits.control, ...traits.parts, ...traits.parameters];
    const counts = scores.map(({ passed }) => passed);
    for (const score of scores) score.passed = 0;
    const { tries } = traits.script;
    const result = work();
    traits.script.tries = tries;
    for (const [i, score] of scores.entries()) score.passed = counts[i] as number;
    return result;
  }
}
