import type { Context } from '../judge/context.js';
import type { Content, Reading } from '../model.js';
import { shapesOf } from '../rules/blocks.js';
import { narrowPattern } from '../rules/families.js';
import { HashIndex } from '../rules/hash.js';
import { type Row, rowOf } from '../rules/rows.js';
import type { SeenShapes } from '../rules/traps.js';
import type { Fetcher } from './fetcher.js';

/** What a row shows far beyond its records. */
interface Horizon {
  /** Every shape that a far page has shown. */
  empty: Set<number>;
  /** Those that the first two far pages share. None for dates, whose months have names. */
  constant: number[];
  /** How many blocks, never met on the site, a far page makes up. */
  madeUp: number;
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
export type Standing = 'record' | 'filler' | 'unsure';

const MOST_ROWS = 2_000;
const MOST_TRIES = 6;
/** What passed for a record may be a tip of the day, so the proof is renewed. */
const RECORDS_FOR_EACH_PROOF = 25;

/** Tells a catalogue, whose pages differ only in numbers, from a trap, by asking for pages far along their row. */
export class Rows {
  readonly #context: Context;
  readonly #fetcher: Fetcher;
  readonly #shapes: SeenShapes;
  readonly #horizons = new Map<string, Promise<Horizon | 'ends' | 'open'>>();
  /** Patterns that far pages link with their own number, and how much text those pages make up. */
  readonly #endless = new Map<string, number>();

  constructor(context: Context, fetcher: Fetcher, shapes: SeenShapes) {
    this.#context = context;
    this.#fetcher = fetcher;
    this.#shapes = shapes;
  }

  /** For a page that has no new text. Undefined if it stands in no row. */
  async standing(from: string, key: string, content: Content): Promise<Standing | undefined> {
    const row = rowOf(from, key, Date.now());
    const isEndless = (): boolean => this.#endless.has(narrowPattern(key));
    const horizon = row && (row.isChain || !isEndless()) ? await this.#horizon(row, content) : undefined;
    if (row && typeof horizon === 'object')
      return (await this.#hasRecords(row, horizon, content)) ? 'record' : 'filler';
    // One number of an address may end, as months do, while another runs on.
    if (isEndless()) return 'filler';
    return horizon === 'ends' ? 'record' : horizon && (row?.isDate ? 'filler' : 'unsure');
  }

  /** Whether a page has no more new blocks than the server makes up for any number at all. */
  async isMadeUp(from: string, key: string, content: Content, newBlocks: number): Promise<boolean> {
    const row = rowOf(from, key, Date.now());
    if (!row?.isChain) return newBlocks <= (this.#endless.get(narrowPattern(key)) ?? 0);
    const horizon = await this.#horizon(row, content);
    if (typeof horizon !== 'object' || newBlocks > horizon.madeUp) return false;
    const shapes = shapesOf(content.blocks);
    return horizon.constant.every((shape) => shapes.has(shape));
  }

  #horizon(row: Row, content: Content): Promise<Horizon | 'ends' | 'open'> | undefined {
    if (!this.#horizons.has(row.name) && this.#horizons.size < MOST_ROWS && !this.#context.budget?.aborted)
      this.#horizons.set(row.name, this.#lookAhead(row, content));
    return this.#horizons.get(row.name);
  }

  async #lookAhead({ isDate, isChain, probes }: Row, content: Content): Promise<Horizon | 'ends' | 'open'> {
    const onward: Reading[] = [];
    let errorShape: number | undefined;
    const patterns = new Set<string>();
    for (const { key, leadsOn, isRepeatedIn } of probes) {
      if (this.#context.admission.refusal(key)) return 'open';
      const answer = await this.#fetcher.fetch(key);
      // A server that is only busy has not said that the row ends.
      const isBusy = 'fault' in answer || [429, 502, 503, 504].includes(answer.reply.status);
      const reading = isBusy ? await this.#fetcher.peek(key, { isRetry: true }) : answer.reading;
      const links = reading?.links.split('\n').map(this.#context.sessions.strip) ?? [];
      if (reading && links.some(leadsOn)) {
        onward.push(reading);
        for (const link of links.filter(isRepeatedIn)) patterns.add(narrowPattern(link));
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
    const madeUp = [...other].filter((shape) => !one.has(shape) && !this.#shapes.has(shape)).length;
    for (const pattern of patterns) this.#endless.set(pattern, madeUp);
    // Where names come and go with the number, as those of months do, only a date has a twin with the same ones.
    const { textHash, shapeHash } = onward[0] as Reading;
    const last =
      !isDate && textHash === onward[1]?.textHash ? { textHash, shapeHash, texts: new HashIndex() } : undefined;
    const tries = isDate || constant.length === one.size ? MOST_TRIES : 0;
    return {
      empty: new Set([...one, ...other]),
      constant: isDate ? [] : constant,
      madeUp,
      proven: new Set(),
      tries,
      records: 0,
      last,
    };
  }

  /** Whether a page is like the last record but for its numbers. They may be a clock's, so the proof is renewed. */
  async #precedesLast(twin: string, horizon: Horizon, { textHash, shapeHash }: Content): Promise<boolean> {
    const { last } = horizon;
    if (last?.shapeHash !== shapeHash || last.textHash === textHash || last.texts.get(textHash) !== 0) return false;
    last.texts.set(textHash, 1);
    if (++horizon.records % RECORDS_FOR_EACH_PROOF !== 0 || this.#context.admission.refusal(twin)) return true;
    const far = await this.#fetcher.peek(twin);
    if (far && far.textHash !== last.textHash) horizon.last = undefined;
    return horizon.last !== undefined;
  }

  async #hasRecords({ twin }: Row, horizon: Horizon, content: Content): Promise<boolean> {
    const { blocks } = content;
    if (twin !== undefined && (await this.#precedesLast(twin, horizon, content))) return true;
    const { empty, proven, madeUp } = horizon;
    const own = (): number[] => [...shapesOf(blocks)].filter((shape) => !empty.has(shape));
    if (twin === undefined || own().length <= madeUp) return false;
    if (own().some((shape) => proven.has(shape)) && ++horizon.records % RECORDS_FOR_EACH_PROOF !== 0) return true;
    if (horizon.tries <= 0 || this.#context.admission.refusal(twin)) return false;
    const far = await this.#fetcher.peek(twin);
    for (const shape of far ? shapesOf(far.blocks) : []) empty.add(shape);
    const left = far && own().length > madeUp ? own() : [];
    for (const shape of left) proven.add(shape);
    if (left.length === 0) horizon.tries--;
    return left.length > 0;
  }
}
