import { decodeHTMLAttribute } from 'entities/decode';
import { type QuoteType, Tokenizer, type TokenizerCallbacks } from 'htmlparser2';

/** A tag or attribute name as a small integer, whatever its case: no string is made for the thousands in a page. */
export function nameCode(text: string, start = 0, end = text.length): number {
  let code = 0;
  for (let i = start; i < end; i++) code = (Math.imul(code, 131) + (text.charCodeAt(i) | 32)) & 0x3fffffff;
  return code;
}

export function nameCodes<const Name extends string>(...names: Name[]): Record<Name, number> {
  return Object.fromEntries(names.map((name) => [name, nameCode(name)])) as Record<Name, number>;
}

export interface TagHandler {
  /** The tag's attributes can be read from the scanner until this returns. */
  open(tag: number): void;
  close(tag: number): void;
  /** A range of the source, with its entities still in it. */
  text(start: number, end: number): void;
}

const FOREIGN = nameCodes('svg', 'math');

/** htmlparser2's tokenizer over one page, with attribute values read only on request. */
export class TagScanner implements TokenizerCallbacks {
  /** The tag has an attribute whose name begins with "on". */
  hasHandler = false;
  readonly #source: string;
  readonly #handler: TagHandler;
  readonly #isXhtml: boolean;
  /** Name, start and end of each attribute. */
  readonly #attributes: number[] = [];
  #count = 0;
  #tag = 0;
  #foreign = 0;

  constructor(source: string, handler: TagHandler, isXhtml = false) {
    this.#source = source;
    this.#handler = handler;
    this.#isXhtml = isXhtml;
  }

  scan(): void {
    // Left to decode entities, the tokenizer would look at text one character at a time.
    const tokenizer = new Tokenizer({ decodeEntities: false, recognizeSelfClosing: this.#isXhtml }, this);
    tokenizer.write(this.#source);
    tokenizer.end();
  }

  /** The value of the open tag's first attribute of this name. */
  attribute(name: number): string | undefined {
    const attributes = this.#attributes;
    for (let i = 0; i < this.#count; i += 3) {
      if (attributes[i] !== name) continue;
      const value = this.#source.slice(attributes[i + 1], attributes[i + 2]);
      return value.includes('&') ? decodeHTMLAttribute(value) : value;
    }
    return undefined;
  }

  isInForeignContext(): boolean {
    return this.#foreign > 0;
  }

  onopentagname(start: number, end: number): void {
    this.#tag = nameCode(this.#source, start, end);
    this.#count = 0;
    this.hasHandler = false;
  }

  onattribname(start: number, end: number): void {
    const source = this.#source;
    if ((source.charCodeAt(start) | 32) === 111 && (source.charCodeAt(start + 1) | 32) === 110) this.hasHandler = true;
    this.#attributes[this.#count] = nameCode(source, start, end);
    this.#attributes[this.#count + 1] = 0;
    this.#attributes[this.#count + 2] = 0;
    this.#count += 3;
  }

  onattribdata(start: number, end: number): void {
    this.#attributes[this.#count - 2] = start;
    this.#attributes[this.#count - 1] = end;
  }

  onopentagend(): void {
    if (this.#tag === FOREIGN.svg || this.#tag === FOREIGN.math) this.#foreign++;
    this.#handler.open(this.#tag);
  }

  onselfclosingtag(): void {
    this.#handler.open(this.#tag);
    if (this.#isXhtml || this.#foreign > 0) this.#handler.close(this.#tag);
  }

  onclosetag(start: number, end: number): void {
    const tag = nameCode(this.#source, start, end);
    if (this.#foreign > 0 && (tag === FOREIGN.svg || tag === FOREIGN.math)) this.#foreign--;
    this.#handler.close(tag);
  }

  ontext(start: number, end: number): void {
    // At the end of a page that stops inside a tag, the tokenizer reports a range that is none.
    if (start >= 0) this.#handler.text(start, end);
  }

  onattribend(_quote: QuoteType): void {}
  onattribentity(): void {}
  oncdata(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onend(): void {}
  onprocessinginstruction(): void {}
  ontextentity(): void {}
}
