import { decodeHTMLAttribute } from 'entities/decode';
import { HASH_SEED, mix, withByte } from '../rules/hash.js';
import { codeAt, type Listener, tokenize } from './tokenizer.js';

export const nameCode = (name: string): number => codeAt(Buffer.from(name), 0, name.length);

export function nameCodes<const Name extends string>(...names: Name[]): Record<Name, number> {
  return Object.fromEntries(names.map((name) => [name, nameCode(name)])) as Record<Name, number>;
}

/** Bits for each of some tags or attributes. It is asked about every tag of a page, and a Map takes several times as long. */
export class TagRoles {
  readonly #tags = new Int32Array(256);
  readonly #roles = new Int32Array(256);

  constructor(roles: [role: number, names: string][]) {
    for (const [role, names] of roles) {
      for (const tag of names.split(' ').map(nameCode)) {
        const slot = this.#slotOf(tag);
        this.#tags[slot] = tag;
        this.#roles[slot] = this.of(tag) | role;
      }
    }
  }

  #slotOf(tag: number): number {
    let slot = tag & 255;
    while (this.#tags[slot] !== tag && this.#tags[slot] !== 0) slot = (slot + 1) & 255;
    return slot;
  }

  of(tag: number): number {
    return this.#roles[this.#slotOf(tag)] as number;
  }
}

export interface TagHandler {
  /** The tag's attributes can be read from the scanner until this returns. */
  open(tag: number): void;
  close(tag: number): void;
  /** A range of the page's bytes. */
  text(start: number, end: number): void;
}

const [NUMBER_SIGN, SLASH, HYPHEN] = Buffer.from('#/-');
const IN_PLAIN_PATH = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[\w.~/-]/.test(String.fromCharCode(byte))));
const MOST_ATTRIBUTES = 40;
const COMMON = new TagRoles([[1, 'class href id style title']]);
const NEEDS_DECODING = /[&\x80-\xff]/;

const RAW = new TagRoles([[1, 'iframe noembed noframes plaintext script style textarea title xmp']]);
const FOREIGN = nameCodes('svg', 'math');

/** htmlparser2's tokenizer over one page, with attribute values read only on request. */
export class TagScanner implements Listener {
  /** The tag has an attribute whose name begins with "on". */
  hasHandler = false;
  /** It has one that begins with "data-" or "hx-". */
  hasExtension = false;
  pathHash = 0;
  /** Where the open tag's name begins. */
  tagStart = 0;
  readonly #page: Buffer;
  /** The same bytes, one character for each. Markup is ASCII, so decoding the page would only cost time. */
  readonly source: string;
  readonly #handler: TagHandler;
  readonly #isXhtml: boolean;
  /** For each attribute: its name's code, its value's start and end, and its name's. */
  readonly #attributes: number[] = [];
  #extensions: [name: string, value: string][] | undefined;
  #count = 0;
  #tag = 0;
  #foreign = 0;

  /** `page` is UTF-8. */
  constructor(page: Buffer, handler: TagHandler, isXhtml = false) {
    this.#page = page;
    this.source = page.toString('latin1');
    this.#handler = handler;
    this.#isXhtml = isXhtml;
  }

  scan(): void {
    tokenize(this.#page, this.source, this);
  }

  /** The open tag's name. */
  get tag(): number {
    return this.#tag;
  }

  get mayBeRaw(): boolean {
    return RAW.of(this.#tag) !== 0;
  }

  #placeOf(name: number): number {
    for (let i = 0; i < this.#count; i += 5) if (this.#attributes[i] === name) return i;
    return -1;
  }

  /** The value of the open tag's first attribute of this name. */
  attribute(name: number): string | undefined {
    const place = this.#placeOf(name);
    if (place < 0) return undefined;
    const start = this.#attributes[place + 1] as number;
    const end = this.#attributes[place + 2] as number;
    const value = this.source.slice(start, end);
    return NEEDS_DECODING.test(value) ? decodeHTMLAttribute(this.slice(start, end)) : value;
  }

  /**
   * The same up to its fragment, if that is a bare path, as most links are. One look at each byte then stands in for
   * all the tests that other links need, and leaves the path's `hash32` in `pathHash`.
   */
  plainPath(name: number): string | undefined {
    const place = this.#placeOf(name);
    if (place < 0) return undefined;
    const page = this.#page;
    const start = this.#attributes[place + 1] as number;
    const last = this.#attributes[place + 2] as number;
    let end = start;
    let hash = HASH_SEED;
    for (; end < last && IN_PLAIN_PATH[page[end] as number]; end++) hash = withByte(hash, page[end] as number);
    if ((end < last && page[end] !== NUMBER_SIGN) || (page[start] === SLASH && page[start + 1] === SLASH))
      return undefined;
    this.pathHash = mix(hash, end - start);
    return this.source.slice(start, end);
  }

  /** A hash of the first word of a value, without its digits. Zero if there is none. */
  firstWord(name: number): number {
    const place = this.#placeOf(name);
    if (place < 0) return 0;
    const end = this.#attributes[place + 2] as number;
    let hash = 0;
    for (let at = this.#attributes[place + 1] as number; at < end; at++) {
      const byte = this.#page[at] as number;
      if (byte <= 32 && hash !== 0) break;
      if (byte > 57) hash = (Math.imul(hash, 31) + byte) | 0;
    }
    return hash;
  }

  /** The open tag's attributes, with their names in lower case. */
  attributesBut(codes?: TagRoles): [name: string, value: string][] {
    const found: [string, string][] = [];
    for (let i = 0; i < Math.min(this.#count, MOST_ATTRIBUTES * 5); i += 5) {
      const code = this.#attributes[i] as number;
      if (codes?.of(code)) continue;
      const name = this.source.slice(this.#attributes[i + 3], this.#attributes[i + 4]).toLowerCase();
      found.push([name, this.attribute(code) ?? '']);
    }
    return found;
  }

  /** Those that scripts give a meaning. */
  extensions(): [name: string, value: string][] {
    this.#extensions ??= this.hasExtension ? this.attributesBut(COMMON).filter(([name]) => name.includes('-')) : [];
    return this.#extensions;
  }

  /** The text of a range, with its entities still in it. */
  slice(start: number, end: number): string {
    return this.#page.toString('utf8', start, end);
  }

  isInForeignContext(): boolean {
    return this.#foreign > 0;
  }

  onopentagname(start: number, end: number, tag = codeAt(this.#page, start, end)): void {
    this.#tag = tag;
    this.tagStart = start;
    this.#count = 0;
    this.#extensions = undefined;
    this.hasHandler = this.hasExtension = false;
  }

  onattribname(start: number, end: number, name = codeAt(this.#page, start, end)): void {
    const page = this.#page;
    if (((page[start] as number) | 32) === 111 && ((page[start + 1] as number) | 32) === 110) this.hasHandler = true;
    else if (
      (end - start > 5 && page[start + 4] === HYPHEN && ((page[start + 1] as number) | 32) === 97) ||
      (end - start > 3 && page[start + 2] === HYPHEN)
    )
      this.hasExtension = true;
    this.#attributes[this.#count] = name;
    this.#attributes[this.#count + 1] = 0;
    this.#attributes[this.#count + 2] = 0;
    this.#attributes[this.#count + 3] = start;
    this.#attributes[this.#count + 4] = end;
    this.#count += 5;
  }

  onattribdata(start: number, end: number): void {
    this.#attributes[this.#count - 4] = start;
    this.#attributes[this.#count - 3] = end;
  }

  onopentagend(): void {
    if (this.#tag === FOREIGN.svg || this.#tag === FOREIGN.math) this.#foreign++;
    this.#handler.open(this.#tag);
  }

  onselfclosingtag(): void {
    this.#handler.open(this.#tag);
    if (this.#isXhtml || this.#foreign > 0 || this.mayBeRaw) this.#handler.close(this.#tag);
  }

  onclosetag(start: number, end: number, tag = codeAt(this.#page, start, end)): void {
    if (this.#foreign > 0 && (tag === FOREIGN.svg || tag === FOREIGN.math)) this.#foreign--;
    this.#handler.close(tag);
  }

  ontext(start: number, end: number): void {
    // At the end of a page that stops inside a tag, the tokenizer reports a range that is none.
    if (start >= 0) this.#handler.text(start, end);
  }

  onattribend(): void {}
  onattribentity(): void {}
  oncdata(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onend(): void {}
  onprocessinginstruction(): void {}
  ontextentity(): void {}
}
