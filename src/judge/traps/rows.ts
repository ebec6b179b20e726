import type { Content, Reading } from '../../model.js';
import { shapesOf } from '../../rules/blocks.js';
import { HashIndex } from '../../rules/hash.js';
import { ECHO, LINKED, lettersOf } from '../../rules/phrases.js';
import type { Context } from '../context.js';
import type { Probe } from '../probe.js';
import { narrowPattern } from '../site/addresses.js';
import { type Row, rowOf } from './far-pages.js';

/** What a row shows far beyond its records. */
interface Beyond {
  /** Every shape that a far page has shown. */
  empty: Set<number>;
  /** Those that the first two far pages share. None for dates, whose months have names. */
  constant: number[];
  /** How many blocks, and how many letters that the site has nowhere else, a far page makes up. */
  madeUp: number;
  madeUpLetters: number;
  /** Shapes that a page had and its far twin had not. */
  proven: Set<number>;
  /** Twins that may still be asked for in vain. */
  tries: number;
  records: number;
  /** The one page that is shown for every far number, as the last record may be, and the texts met before it. */
  last: { textHash: number; shapeHash: number; texts: HashIndex } | undefined;
}

/**
 * `record`: the page stands in a row that ends, or has what the far pages lack. `filler`: it is one of endlessly many.
 * `unsure`: the server answers for any number, but nothing leads on.
 */
export type Sort = 'record' | 'filler' | 'unsure';

const MOST_ROWS = 2_000;
const MOST_TRIES = 6;
/** A row whose far pages fail this often is taken to have no end that could be shown. */
const MOST_UNKNOWNS = 2;
/** What passed for a record may be a tip of the day, so the proof is renewed. */
const RECORDS_FOR_EACH_PROOF = 25;

/** Tells a catalogue, whose pages differ only in numbers, from a trap, by asking for pages far along their row. */
export class Rows {
  readonly #context: Context;
  readonly #probe: Probe;
  readonly #unknowns = new Map<string, number>();
  readonly #beyonds = new Map<string, Promise<Beyond | 'ends' | 'open'>>();
  /** Patterns that far pages link with their own number, and how much text those pages make up. */
  readonly #endless = new Map<string, number>();

  readonly #ending = new Set<string>();

  constructor(context: Context, probe: Probe) {
    this.#context = context;
    this.#probe = probe;
  }

  /** For a page that has no new text. Undefined if it stands in no row. */
  async sortOf(from: string, key: string, content: Content): Promise<Sort | undefined> {
    const row = rowOf(from, key, Date.now(), (name) => this.#beyonds.has(name));
    // Ids that pass through 1900 are no years.
    if (row?.isDate && row.isChain && this.#ending.has(narrowPattern(key))) return 'record';
    const isEndless = (): boolean => this.#endless.has(narrowPattern(key));
    const beyond = row && (row.isChain || !isEndless()) ? await this.#beyond(row, content) : undefined;
    if (row && typeof beyond === 'object') return (await this.#hasRecords(row, beyond, content)) ? 'record' : 'filler';
    if (beyond === 'ends' && row?.isChain && !row.isDate) this.#ending.add(narrowPattern(key));
    // One number of an address may end, as months do, while another runs on.
    if (isEndless()) return 'filler';
    return beyond === 'ends' ? 'record' : beyond && (row?.isDate ? 'filler' : 'unsure');
  }

  /** Whether a page has no more new letters than the server makes up for any number at all. */
  async isMadeUp(from: string, key: string, content: Content, novel: number): Promise<boolean> {
    const row = rowOf(from, key, Date.now());
    if (!row?.isChain) return novel <= (this.#endless.get(narrowPattern(key)) ?? 0);
    const beyond = await this.#beyond(row, content);
    if (typeof beyond !== 'object' || novel > beyond.madeUpLetters * 1.5) return false;
    const shapes = shapesOf(content.blocks);
    return beyond.constant.every((shape) => shapes.has(shape));
  }

  #beyond(row: Row, content: Content): Promise<Beyond | 'ends' | 'open'> | undefined {
    if (!this.#beyonds.has(row.name) && this.#beyonds.size < MOST_ROWS && !this.#context.budget?.aborted)
      this.#beyonds.set(row.name, this.#lookAhead(row, content));
    return this.#beyonds.get(row.name);
  }

  async #lookAhead({ name, isDate, isChain, probes }: Row, content: Content): Promise<Beyond | 'ends' | 'open'> {
    const onward: Reading[] = [];
    let errorShape: number | undefined;
    const patterns = new Set<string>();
    for (const { key, leadsOn, isRepeatedIn } of probes) {
      const finding = await this.#probe.ask(key);
      if (finding.is === 'unknown') {
        this.#unknowns.set(name, (this.#unknowns.get(name) ?? 0) + 1);
        if ((this.#unknowns.get(name) as number) < MOST_UNKNOWNS) this.#beyonds.delete(name);
        return 'open';
      }
      const reading = finding.is === 'page' ? finding.reading : undefined;
      const links = reading?.links.split('\n').map(this.#context.sessions.strip) ?? [];
      if (reading && links.some(leadsOn)) {
        onward.push(reading);
        for (const link of links.filter(isRepeatedIn)) patterns.add(narrowPattern(link));
      } else if (
        reading &&
        isDate &&
        reading.links.split('\n').some((link) => narrowPattern(link) === narrowPattern(key))
      ) {
        // A calendar may show the present for a year that is out of its range.
        return 'open';
      } else if (!isChain && reading) {
        // An error page is unlike the records, and the same for every number.
        errorShape ??= reading.shapeHash;
        if (isDate || reading.shapeHash === content.shapeHash || reading.shapeHash !== errorShape) return 'open';
      } else if (!isDate) {
        break;
      }
    }
    const [one, other = one] = onward.map(({ blocks }) => shapesOf(blocks));
    if (!one || !other) return 'ends';
    const constant = [...one].filter((shape) => other.has(shape));
    const madeUpLetters = this.#novelLetters(onward.at(-1) as Reading, onward.length > 1 ? onward[0] : undefined);
    const madeUp = madeUpLetters === 0 || onward.length < 2 ? 0 : [...other].filter((shape) => !one.has(shape)).length;
    for (const pattern of patterns) this.#endless.set(pattern, madeUpLetters * 1.5);
    // Where names come and go with the number, as those of months do, only a date has a twin with the same ones.
    const { textHash, shapeHash } = onward[0] as Reading;
    const last =
      !isDate && textHash === onward[1]?.textHash ? { textHash, shapeHash, texts: new HashIndex() } : undefined;
    const tries = isDate || constant.length === one.size ? MOST_TRIES : 0;
    return {
      empty: new Set([...one, ...other]),
      constant: isDate ? [] : constant,
      madeUp,
      madeUpLetters,
      proven: new Set(),
      tries,
      records: 0,
      last,
    };
  }

  #novelLetters({ phrases }: Reading, other: Reading | undefined): number {
    const shared = new Set(other?.phrases);
    let letters = 0;
    for (let i = 0; i < phrases.length; i += 2) {
      const [hash, facts] = [phrases[i] as number, phrases[i + 1] as number];
      if (!(facts & (LINKED | ECHO)) && !shared.has(hash) && !this.#context.model.novelty.has(hash))
        letters += lettersOf(facts);
    }
    return letters;
  }

  async #read(key: string): Promise<Reading | undefined> {
    const finding = await this.#probe.again(key);
    return finding.is === 'page' ? finding.reading : undefined;
  }

  /** Whether a page is the last record, or like it but for its numbers. They may be a clock's, so the proof is renewed. */
  async #precedesLast(twin: string, beyond: Beyond, { textHash, shapeHash }: Content): Promise<boolean> {
    const { last } = beyond;
    if (last?.shapeHash !== shapeHash || last.texts.get(textHash) !== 0) return false;
    last.texts.set(textHash, 1);
    if (++beyond.records % RECORDS_FOR_EACH_PROOF !== 0) return true;
    const far = await this.#read(twin);
    if (far && far.textHash !== last.textHash) beyond.last = undefined;
    return beyond.last !== undefined;
  }

  async #hasRecords({ twin }: Row, beyond: Beyond, content: Content): Promise<boolean> {
    const { blocks } = content;
    if (twin !== undefined && (await this.#precedesLast(twin, beyond, content))) return true;
    const { empty, proven, madeUp } = beyond;
    const own = (): number[] => [...shapesOf(blocks)].filter((shape) => !empty.has(shape));
    if (twin === undefined || own().length <= madeUp) return false;
    if (own().some((shape) => proven.has(shape)) && ++beyond.records % RECORDS_FOR_EACH_PROOF !== 0) return true;
    if (beyond.tries <= 0) return false;
    const far = await this.#read(twin);
    for (const shape of far ? shapesOf(far.blocks) : []) empty.add(shape);
    const left = far && own().length > madeUp ? own() : [];
    for (const shape of left) proven.add(shape);
    if (left.length === 0) beyond.tries--;
    return left.length > 0;
  }
}
