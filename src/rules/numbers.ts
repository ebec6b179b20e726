/** Room for a list of 32-bit numbers, with whatever it held before. A buffer of its own for each list costs more than filling it. */
export function roomForNumbers(length: number): Int32Array {
  const { buffer, byteOffset } = Buffer.allocUnsafe(length * 4);
  return new Int32Array(buffer, byteOffset, length);
}

/** A list of 32-bit numbers that is filled again and again. An array would be grown anew each time. */
export class Numbers {
  length = 0;
  values = new Int32Array(1_024);

  add(value: number): void {
    if (this.length === this.values.length) this.#grow();
    this.values[this.length++] = value;
  }

  #grow(): void {
    const values = new Int32Array(this.length * 2);
    values.set(this.values);
    this.values = values;
  }

  /** Copies the numbers into `all` at `start`, and gives that copy. */
  copyTo(all: Int32Array, start: number): Int32Array {
    const copy = all.subarray(start, start + this.length);
    copy.set(this.values.subarray(0, this.length));
    return copy;
  }

  emptied(): this {
    this.length = 0;
    return this;
  }
}
