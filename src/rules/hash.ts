/** Hashes that tell texts apart. They are quick and well spread, and no defence against a forger. */

/** Folds a value into a 32-bit hash. */
export function mix(hash: number, value: number): number {
  const spread = Math.imul(hash ^ value, 0x9e3779b1);
  return spread ^ (spread >>> 15);
}

/** `hash32` starts from this, takes in each byte, and ends by mixing in their number. */
export const HASH_SEED = 0x811c9dc5 | 0;
export const withByte = (hash: number, byte: number): number => Math.imul(hash ^ byte, 0x01000193);

export function hash32(text: string, start = 0, end = text.length): number {
  let hash = HASH_SEED;
  for (let i = start; i < end; i++) hash = withByte(hash, text.charCodeAt(i));
  return mix(hash, end - start);
}

/** The `hash32` of ASCII text, from its bytes. */
export function hashBytes(bytes: Uint8Array, start: number, end: number): number {
  let hash = HASH_SEED;
  for (let i = start; i < end; i++) hash = withByte(hash, bytes[i] as number);
  return mix(hash, end - start);
}

/** Two 32-bit hashes as one number that JavaScript and SQLite both hold exactly. */
export const join53 = (high: number, low: number): number => (high >>> 11) * 2 ** 32 + (low >>> 0);

/** Wide enough to stand for the text: among a million texts, two share a hash once in 18,000 sites. */
export function hash53(text: string): number {
  let low = 0x811c9dc5 | 0;
  let high = 0x2545f491;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul((high << 5) + (high >>> 27) + code, 0x85ebca6b);
  }
  return join53(mix(high, low), mix(low, text.length));
}

/** As wide as `hash53`, for a range of bytes. It takes four at a time, so it reads up to three past the end. */
export function hashWords(view: DataView, start: number, end: number): number {
  let low = end - start;
  let high = 0x2545f491;
  for (let i = start; i < end; i += 4) {
    const spare = i + 4 - end;
    const word = spare > 0 ? view.getInt32(i, true) << (spare * 8) : view.getInt32(i, true);
    low = mix(low, word);
    high = Math.imul(((high << 13) | (high >>> 19)) + word, 0x85ebca6b);
  }
  return join53(mix(high, low), mix(low, 0));
}

/**
 * A map from 53-bit hashes to positive integers, outside the JavaScript heap at 12 bytes a slot.
 * It stops growing at `mostSlots`, a power of two, and then starts empty again, so it serves only where forgetting costs time, not truth.
 */
export class HashIndex {
  #hashes = new Float64Array(2048);
  #values = new Int32Array(2048);
  #size = 0;
  readonly #mostSlots: number;

  constructor(mostSlots = 1 << 22) {
    this.#mostSlots = mostSlots;
  }

  #slotOf(hash: number): number {
    const mask = this.#values.length - 1;
    let slot = hash & mask;
    while (this.#values[slot] !== 0 && this.#hashes[slot] !== hash) slot = (slot + 1) & mask;
    return slot;
  }

  /** Zero if absent. */
  get(hash: number): number {
    return this.#values[this.#slotOf(hash)] as number;
  }

  set(hash: number, value: number): void {
    if (this.#size * 4 > this.#values.length * 3) this.#grow();
    const slot = this.#slotOf(hash);
    if (this.#values[slot] === 0) this.#size++;
    this.#hashes[slot] = hash;
    this.#values[slot] = value;
  }

  #grow(): void {
    const [hashes, values] = [this.#hashes, this.#values];
    this.#size = 0;
    if (values.length >= this.#mostSlots) {
      values.fill(0);
      return;
    }
    // In long strides, since the allocator keeps what the smaller tables had.
    const slots = Math.min(values.length * 4, this.#mostSlots);
    this.#hashes = new Float64Array(slots);
    this.#values = new Int32Array(slots);
    for (let slot = 0; slot < values.length; slot++) {
      if (values[slot] !== 0) this.set(hashes[slot] as number, values[slot] as number);
    }
  }
}
