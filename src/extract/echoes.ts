import { unescape as percentDecode } from 'node:querystring';
import { pairsOf, pathOf } from '../rules/url.js';

/** A search page repeats its terms a few times. A page that has its name more often than this is about it. */
const MOST_ECHOES = 40;
const MOST_WORDS = 8;
const LAST_NUMBER = /(?<!%[\dA-F]?)(\d+)(?:\D|%[\dA-F]{2})*$/;
/** The last digits of a hash are no record's number. */
const ENDS_IN_HASH = /(?<![a-z\d%])(?=\d*[a-f]+\d+[a-f])[a-f\d]{8,}(?![a-z\d])\D*$/;
const IN_WORD = /[a-z\d]/i;

/** Where a page repeats its own address, as an error page, a search and a filter do. */
export class Echoes {
  /** The address's last number. */
  readonly number: string | undefined;
  /** The start and the end of each echo. */
  readonly #ranges: [number, number][] = [];
  #next = 0;

  /** `source` has a character for each byte of the page's UTF-8. */
  constructor(key: string, source: string) {
    this.number = ENDS_IN_HASH.test(key.slice(-200)) ? undefined : LAST_NUMBER.exec(key.slice(-200))?.[1];
    const name = /(?<![^/])([^/.]*)(?:\.[^/]*)?\/?$/.exec(pathOf(key).slice(-200))?.[1] ?? '';
    const values = pairsOf(key).map((pair) => pair.slice(pair.indexOf('=') + 1).replaceAll('+', ' '));
    for (const written of [name, ...values.slice(-MOST_WORDS)]) {
      if (written.length < 3 || !/[a-z%]/i.test(written)) continue;
      const word = written.includes('%') ? Buffer.from(percentDecode(written)).toString('latin1') : written;
      for (let at = source.indexOf(word), n = 0; at >= 0 && n < MOST_ECHOES; at = source.indexOf(word, at + 1), n++) {
        if (!IN_WORD.test((source[at - 1] ?? '') + (source[at + word.length] ?? '')))
          this.#ranges.push([at, at + word.length]);
      }
    }
    this.#ranges.sort(([one], [other]) => one - other).push([source.length, source.length]);
  }

  /** The first echo at or after a position, else an empty one at the page's end. Positions must not fall from call to call. */
  from(position: number): [start: number, end: number] {
    while (this.#next < this.#ranges.length - 1 && (this.#ranges[this.#next]?.[0] as number) < position) this.#next++;
    return this.#ranges[this.#next] as [number, number];
  }
}
