import { HashIndex, hash32, join53, mix } from '../../rules/hash.js';
import { pathOf } from '../../rules/url.js';

/** A place in an address, and what one URL has there. */
interface Part {
  /** What stands before the value, and is never masked: `/` or `&name=`. */
  lead: string;
  /** With its numbers masked, and as it is. */
  value: string;
  written: string;
  /** A file's extension. */
  tail: string;
}

/** A menu has about this many entries. A place with more values than that holds the names of records. */
const FEW_VALUES = 8;
/** 1.5 MB of slots, and 12 MB of values. */
const [MOST_SLOTS, MOST_VALUES] = [1 << 17, 1 << 20];

const ESCAPES = /(?:%[\dA-F]{2})+/g;
const NUMBERED_WORD = /%[\dA-F]{2}|[a-zA-Z]*\d[a-zA-Z\d]*/g;
const ESCAPED_NUMBER = /^[\p{Nd}\p{P}]*\p{Nd}[\p{Nd}\p{P}]*$/u;

/** Puts `*` for each word that holds a digit of any script, and for a run of them such as a date. */
export function maskNumbers(text: string): string {
  if (!/\d/.test(text)) return text;
  const ascii = text.includes('%')
    ? text.replace(ESCAPES, (run) =>
        ESCAPED_NUMBER.test(`${Buffer.from(run.replaceAll('%', ''), 'hex')}`) ? '0' : run,
      )
    : text;
  const masked = ascii.replace(NUMBERED_WORD, (word) => (word[0] === '%' ? word : '*'));
  return masked.length > 1 ? masked.replace(/^-\*/, '*').replace(/\*(?:(?:[-_.,:+]|%20|%3A)*\*)+/g, '*') : masked;
}

function partsOf(key: string): Part[] {
  const parts = pathOf(key)
    .split('/')
    .slice(1)
    .map((value): Part => ({ lead: '/', value, written: '', tail: '' }));
  const file = parts.at(-1) as Part;
  const dot = file.value.search(/\.[a-z][a-z\d]{1,4}$/i);
  if (dot > 0) [file.value, file.tail] = [file.value.slice(0, dot), file.value.slice(dot)];
  for (const pair of key.slice(pathOf(key).length).match(/[?&;][^&;]*/g) ?? []) {
    const lead = pair.slice(0, pair.indexOf('=') + 1 || 1);
    parts.push({ lead, value: pair.slice(lead.length), written: '', tail: '' });
  }
  for (const part of parts) [part.written, part.value] = [part.value, maskNumbers(part.value)];
  return parts;
}

/**
 * The kinds of URL of one site: addresses with their variable parts masked, as in `/stories/*` or
 * `/index.php?show=member&id=*`. Numbers are always variable. A word is, where its place has many values and it is not
 * one of the common ones: `show=member` picks a script, and a story's name picks a record.
 */
export class UrlKinds {
  /** How many values each place has had, and how many URLs each value. */
  readonly #values = new HashIndex(MOST_SLOTS);
  readonly #urls = new HashIndex(MOST_VALUES);

  /** Call it once for each URL. */
  learn(key: string): void {
    this.#name(key, true);
  }

  /** URLs on other hosts are named by their origin. */
  nameOf(key: string): string {
    return this.#name(key, false);
  }

  /** What a URL has where its kind has a `*`. */
  valuesOf(key: string): string[] {
    const values: string[] = [];
    this.#name(key, false, values);
    return values;
  }

  #name(key: string, learns: boolean, values?: string[]): string {
    if (key[0] !== '/') return `${/^[^/]*\/\/[^/]*/.exec(key)?.[0] ?? key}/*`;
    const parts = partsOf(key);
    // A place is known by the form of the whole address, and by the constants before it.
    let place = 0;
    for (const { lead, value, tail } of parts) place = mix(place, hash32(lead + tail) + Number(value === ''));
    let name = '';
    for (const { lead, value, tail, written } of parts) {
      const shown = value === '*' || value === '' || this.#isConstant(place, value, learns) ? value : '*';
      if (!learns) name += lead + shown + tail;
      if (values && shown.includes('*')) values.push(written);
      place = mix(place, hash32(shown));
    }
    return name;
  }

  #isConstant(place: number, value: string, learns: boolean): boolean {
    const [slot, entry] = [place >>> 0, join53(place, mix(place, hash32(value)))];
    let [values, urls] = [this.#values.get(slot), this.#urls.get(entry)];
    if (learns) {
      if (urls === 0) this.#values.set(slot, ++values);
      // Among a thousand names, one that has not come yet will not be a common one.
      if (urls > 0 || values < 1_000) this.#urls.set(entry, ++urls);
    }
    return values <= FEW_VALUES || urls * 2 >= values;
  }
}
