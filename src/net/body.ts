import { MAX_BODY_BYTES } from '../limits.js';

/** A body up to this size is kept as its chunks, and never waits for its turn. */
export const SMALL_BODY_BYTES = 2 ** 20;

/** The bytes of a reply as they come. */
export class Body {
  size = 0;
  #chunks: Buffer[] = [];
  /** A large body is copied as it comes, so that it is not held twice at its end. Memory that is not written to costs nothing. */
  #room: Buffer | undefined;

  add(chunk: Buffer): void {
    const size = this.size + chunk.length;
    if (size > (this.#room?.length ?? SMALL_BODY_BYTES)) {
      const room = Buffer.allocUnsafeSlow(Math.max(size, Math.min(size * 8, MAX_BODY_BYTES)));
      this.bytes().copy(room);
      [this.#room, this.#chunks] = [room, []];
    }
    if (this.#room) chunk.copy(this.#room, this.size);
    else this.#chunks.push(chunk);
    this.size = size;
  }

  bytes(): Buffer {
    if (this.#room) return this.#room.subarray(0, this.size);
    return this.#chunks.length === 1 ? (this.#chunks[0] as Buffer) : Buffer.concat(this.#chunks, this.size);
  }

  drop(): void {
    this.#room = undefined;
    this.#chunks = [];
  }
}
