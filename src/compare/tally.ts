import type { Reason } from '../model.js';
import { hash32 } from '../rules/hash.js';
import { PARCEL_BYTES, Parcels } from '../store/parcels.js';
import type { Witness } from './read/part.js';

/** All that is known of one key. */
export interface Tallied {
  key: string;
  hits: number;
  /** The witness that says most for it being a page. Undefined if no file names it. */
  witness: Witness | undefined;
  /** Null if it is listed, and undefined if the crawl never saw it. */
  reason: Reason | null | undefined;
}

/** The weakest first. A line of the tally is a key, a space, and a witness's number with the hits or a mark. */
const WITNESSES: (Witness | undefined)[] = ['log', 'export', 'list'];
const [LEFT_OUT, LISTED] = ['-', '+'];
const LOGGED_ONCE = ' 01\n';

/** One bucket's keys are in memory at a time: 5,000 of ten million. */
const BUCKETS = 2_048;

/** Enters the lines of a parcel. */
function enter(entries: Map<string, Tallied>, lines: string): void {
  for (let start = 0, end = 0; start < lines.length; start = end + 1) {
    const gap = lines.indexOf(' ', start);
    end = lines.indexOf('\n', gap);
    const key = lines.slice(start, gap);
    const mark = lines[gap + 1];
    const value = lines.slice(gap + 2, end);
    let entry = entries.get(key);
    if (!entry) {
      entry = { key, hits: 0, witness: undefined, reason: undefined };
      entries.set(key, entry);
    }
    if (mark === LISTED) entry.reason = null;
    else if (mark === LEFT_OUT) entry.reason = entry.reason === null ? null : (value as Reason);
    else {
      entry.hits += Number(value);
      entry.witness = WITNESSES[Math.max(Number(mark), entry.witness ? WITNESSES.indexOf(entry.witness) : 0)];
    }
  }
}

/**
 * Adds up hits for more keys than memory should hold, and joins them with the sitemap's. Lines are dealt into buckets
 * on disk by their key's hash, which is much quicker than sorting them.
 */
export class Tally {
  readonly #full = new Parcels();
  /** Each bucket's next parcel. Keys are ASCII, and as strings they would burden the garbage collector. */
  readonly #open = Buffer.alloc(BUCKETS * PARCEL_BYTES);
  readonly #lengths = new Int32Array(BUCKETS);

  add(key: string, hits: number, witness: Witness): void {
    this.#deal(key, witness === 'log' && hits === 1 ? LOGGED_ONCE : ` ${WITNESSES.indexOf(witness)}${hits}\n`);
  }

  addFate(key: string, reason: Reason | null): void {
    this.#deal(key, ` ${reason === null ? LISTED : LEFT_OUT + reason}\n`);
  }

  #deal(key: string, rest: string): void {
    const bucket = hash32(key) & (BUCKETS - 1);
    const size = key.length + rest.length;
    if (size > PARCEL_BYTES) {
      this.#full.add(bucket, Buffer.from(key + rest));
      return;
    }
    if ((this.#lengths[bucket] as number) + size > PARCEL_BYTES) {
      this.#full.add(bucket, this.#openParcel(bucket));
      this.#lengths[bucket] = 0;
    }
    const open = this.#open;
    let at = bucket * PARCEL_BYTES + (this.#lengths[bucket] as number);
    for (let i = 0; i < key.length; i++) open[at++] = key.charCodeAt(i);
    for (let i = 0; i < rest.length; i++) open[at++] = rest.charCodeAt(i);
    this.#lengths[bucket] = at - bucket * PARCEL_BYTES;
  }

  #openParcel(bucket: number): Buffer {
    return this.#open.subarray(bucket * PARCEL_BYTES, bucket * PARCEL_BYTES + (this.#lengths[bucket] as number));
  }

  /** Every key once, a bucket at a time. */
  *buckets(): Generator<Iterable<Tallied>> {
    for (let bucket = 0; bucket < BUCKETS; bucket++) {
      const entries = new Map<string, Tallied>();
      for (const parcel of this.#full.of(bucket)) enter(entries, parcel.toString('latin1'));
      enter(entries, this.#openParcel(bucket).toString('latin1'));
      if (entries.size > 0) yield entries.values();
    }
  }

  close(): void {
    this.#full.close();
  }
}
