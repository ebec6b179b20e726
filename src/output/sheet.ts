const PIECE_LENGTH = 16_384;

/**
 * Gathers the lines of one file as bytes, and is used again for the next. Kept as strings, a shard's worth of lines
 * would outlive the young heap, and the garbage of twenty shards would double the process's memory.
 */
export class Sheet {
  #buffer = Buffer.alloc(0);
  #length = 0;
  #pending = '';

  append(text: string): void {
    this.#pending += text;
    if (this.#pending.length >= PIECE_LENGTH) this.#flush();
  }

  #flush(): void {
    // A UTF-16 code unit is at most three bytes.
    const most = this.#length + this.#pending.length * 3;
    if (most > this.#buffer.length) {
      const buffer = Buffer.allocUnsafeSlow(most * 2);
      this.#buffer.copy(buffer, 0, 0, this.#length);
      this.#buffer = buffer;
    }
    this.#length += this.#buffer.write(this.#pending, this.#length);
    this.#pending = '';
  }

  /** All that was appended since the last call. The bytes hold until the next `append`. */
  take(): Buffer {
    this.#flush();
    const bytes = this.#buffer.subarray(0, this.#length);
    this.#length = 0;
    return bytes;
  }
}
