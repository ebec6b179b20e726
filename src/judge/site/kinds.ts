import { HashIndex, hash32, join53, mix } from '../../rules/hash.js';
import { pathOf } from '../../rules/url.js';
import { MODEL } from '../thresholds.js';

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

/** 1.5 MB of slots, and 12 MB of values. */
const [MOST_SLOTS, MOST_VALUES] = [1 << 17, 1 << 20];

const ESCAPES = /(?:%[\dA-F]{2})+/g;
const NUMBERED_WORD = /(?<![a-zA-Z])[a-zA-Z]*\d[a-zA-Z\d]*/g;
const ESCAPE_OR_NUMBERED_WORD = /%[\dA-F]{2}|[a-zA-Z]*\d[a-zA-Z\d]*/g;
/** An address to return to, as a login link carries: `?back=thread.php%3Fid%3D7`. */
const INNER_QUERY = /%3F.*%3D/;
/** Where a parameter's name would stand: `?3,128,page=2`, `?colour[7]=1`. */
const NUMBERS_IN_NAME = /(?<=^.|[,[]|%5B)\d+(?:,\d+)*(?=[,\]]|%5D)/;
/** Twelve names recur too often to pass for a variable by their count. */
const MONTH_AFTER_YEAR = /\/[12]\d{3}\/[a-z]{3,10}\/?$/;
const EXTENSION = /(?<!\/)\.[a-z][a-z\d]{1,4}$/i;
const ESCAPED_NUMBER = /^[\p{Nd}\p{P}]*\p{Nd}[\p{Nd}\p{P}]*$/u;

const asDigit = (escapes: string): string =>
  ESCAPED_NUMBER.test(`${Buffer.from(escapes.replaceAll('%', ''), 'hex')}`) ? '0' : escapes;

/** Puts `*` for each word that holds a digit of any script, and for a run of them such as a date. */
export function maskNumbers(text: string): string {
  if (!/\d/.test(text)) return text;
  const masked = text.includes('%')
    ? text.replace(ESCAPES, asDigit).replace(ESCAPE_OR_NUMBERED_WORD, (word) => (word[0] === '%' ? word : '*'))
    : text.replace(NUMBERED_WORD, '*');
  const unsigned = masked.startsWith('-*') ? masked.slice(1) : masked;
  const hasSeveral = unsigned.includes('*', unsigned.indexOf('*') + 1);
  return hasSeveral ? unsigned.replace(/\*(?:(?:[-_.,:+]|%20|%3A)*\*)+/g, '*') : unsigned;
}

const numberedWords = (text: string): string[] =>
  text.match(ESCAPE_OR_NUMBERED_WORD)?.filter((word) => word[0] !== '%') ?? [];

const partOf = (lead: string, written: string, tail = '') => ({ lead, value: maskNumbers(written), written, tail });

function partsOf(key: string): Part[] {
  const path = pathOf(key);
  const tail = EXTENSION.exec(path)?.[0] ?? '';
  const names = path.slice(1, path.length - tail.length).split('/');
  const parts: Part[] = names.map((name, i) => partOf('/', name, i === names.length - 1 ? tail : ''));
  const month = MONTH_AFTER_YEAR.test(path) ? parts.at(path.endsWith('/') ? -2 : -1) : undefined;
  if (month) month.value = '*';
  if (path === key) return parts;
  for (const pair of key.slice(path.length).match(/[?&;][^&;]*/g) ?? []) {
    let lead = pair.slice(0, pair.indexOf('=') + 1 || 1);
    const written = pair.slice(lead.length);
    const numbers = NUMBERS_IN_NAME.exec(lead);
    if (numbers) {
      parts.push({ lead: lead.slice(0, numbers.index), value: '*', written: numbers[0], tail: '' });
      lead = lead.slice(numbers.index + numbers[0].length);
    }
    parts.push(INNER_QUERY.test(written) ? { lead, value: '*', written, tail: '' } : partOf(lead, written));
  }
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
  readonly #counters = new HashIndex(MOST_SLOTS);

  /** Call it once for each URL. */
  learn = (key: string): void => void this.#name(key, true);
  /** URLs on other hosts are named by their origin. */
  nameOf = (key: string): string => this.#name(key, false);

  /** A URL's kind, and what it has where that has a `*`. */
  read(key: string): [kind: string, values: string[]] {
    const values: string[] = [];
    return [this.#name(key, false, values), values];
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
      const isFlag = lead.endsWith('=') && this.#isFlag(lead.slice(1), written, learns);
      if (!learns) name += lead + (isFlag ? written : shown) + tail;
      if (values && !isFlag && shown.includes('*'))
        values.push(...(shown === '*' ? [written] : numberedWords(written)));
      place = mix(place, hash32(shown));
    }
    return name;
  }

  /** `print=1` is a constant, unless the parameter has had other values too. */
  #isFlag(name: string, written: string, learns: boolean): boolean {
    const isBit = written === '1' || written === '0';
    if (learns && !isBit) this.#counters.set(hash32(name) >>> 0, 1);
    return isBit && this.#counters.get(hash32(name) >>> 0) === 0;
  }

  #isConstant(place: number, value: string, learns: boolean): boolean {
    const slot = place >>> 0;
    const entry = join53(place, mix(place, hash32(value)));
    let values = this.#values.get(slot);
    let urls = this.#urls.get(entry);
    if (learns) {
      if (urls === 0) this.#values.set(slot, ++values);
      // Among a thousand names, one that has not come yet will not be a common one.
      if (urls > 0 || values < 1_000) this.#urls.set(entry, ++urls);
    }
    return values <= MODEL.fewValues || urls * 2 >= values;
  }
}
