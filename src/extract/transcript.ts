import { PASSAGE_LETTERS } from '../rules/phrases.js';

/** A phrase just short of a passage, in a script of three bytes a letter. */
const MOST_BYTES = 4 * PASSAGE_LETTERS;
const [SPACE, NEWLINE] = [32, 10];

/** Keeps the text of a page's phrases, one a line. The line of a passage or a picture is empty. */
export class Transcript {
  #bytes = Buffer.allocUnsafe(4_096);
  /** Where the open phrase begins and ends. */
  #start = 0;
  #end = 0;

  add(bytes: Uint8Array, from: number, to: number): void {
    for (let at = from; at < to && this.#end - this.#start < MOST_BYTES; at++) {
      if ((bytes[at] as number) > SPACE) this.#bytes[this.#end++] = bytes[at] as number;
      else this.space();
    }
  }

  space(): void {
    if (this.#end > this.#start && this.#bytes[this.#end - 1] !== SPACE) this.#bytes[this.#end++] = SPACE;
  }

  /** Forgets the open phrase's text. */
  drop(): void {
    this.#end = this.#start;
  }

  endLine(): void {
    if (this.#bytes[this.#end - 1] === SPACE) this.#end--;
    this.#bytes[this.#end++] = NEWLINE;
    this.#start = this.#end;
    if (this.#start + MOST_BYTES + 2 > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], this.#start * 2);
  }

  toString(): string {
    return this.#bytes.toString('utf8', 0, this.#start);
  }
}
