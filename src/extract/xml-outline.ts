import { decodeXML } from 'entities/decode';
import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';
import { MAX_BASE_CHARACTERS } from '../limits.js';
import { resolveUrl } from './resolve.js';

/** Elements nested deeper than this are not read. A feed needs four levels. */
export const MAX_NESTING = 64;
/** Links and dates read from one entry. */
export const MAX_FIELDS = 1000;
const USUAL_BASE_LENGTH = 128;

/** Local names, in lower case, of the repeated elements of a document and of their children that matter. */
export interface Wanted {
  records: ReadonlySet<string>;
  fields: ReadonlySet<string>;
}

/** One record cut down to its wanted fields, as well-formed markup, with the xml:base in force. */
export interface Outline {
  markup: string;
  base: string;
}

interface OpenElement {
  name: string;
  base: string;
  /** Offsets of "<" and of what follows the start tag. */
  start: number;
  contentStart: number;
  /** How many fields the record had before this element's content. */
  fieldsBefore: number;
}

export function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1).toLowerCase();
}

const ignore = () => {};

/**
 * Walks a document without building a tree. htmlparser2's Parser is not used: its stack makes deep nesting quadratic,
 * and it reports a cut-off element as closed.
 */
class Outliner implements TokenizerCallbacks {
  private readonly stack: OpenElement[] = [];
  private readonly names: string[] = [];
  private tag: OpenElement;
  private record: OpenElement | undefined;
  private fields: string[] = [];
  /** The field whose start tag was the latest tag. */
  private field: OpenElement | undefined;
  private attribute = '';
  private baseCharacters = 0;

  constructor(
    private readonly text: string,
    private readonly url: string,
    private readonly wanted: Wanted,
    private readonly emit: (outline: Outline) => void,
  ) {
    this.tag = { name: '', base: url, start: 0, contentStart: 0, fieldsBefore: 0 };
  }

  onopentagname(start: number, end: number): void {
    const name = this.text.slice(start, end).toLowerCase();
    // An entry that was never closed ends where the next begins.
    if (name === this.record?.name) this.closeFrom(this.stack.indexOf(this.record));
    this.tag = { name, base: this.stack.at(-1)?.base ?? this.url, start: start - 1, contentStart: 0, fieldsBefore: 0 };
    this.field = undefined;
  }

  onattribname(start: number, end: number): void {
    this.attribute = this.text.slice(start, end);
  }

  onattribdata(start: number, end: number): void {
    // A field's own xml:base stays in its markup.
    if (this.attribute !== 'xml:base' || this.wanted.fields.has(localName(this.tag.name))) return;
    if (!this.mayCopy(this.tag.base)) return;
    this.tag.base = resolveUrl(decodeXML(this.text.slice(start, end)), this.tag.base) ?? this.tag.base;
  }

  onopentagend(end: number): void {
    const { tag } = this;
    if (this.stack.length >= MAX_NESTING) return;
    tag.contentStart = end + 1;
    const local = localName(tag.name);
    if (!this.record && this.wanted.records.has(local)) this.record = tag;
    else if (this.wanted.fields.has(local)) this.openField(tag);
    tag.fieldsBefore = this.fields.length;
    this.stack.push(tag);
    this.names.push(tag.name);
  }

  onselfclosingtag(end: number): void {
    this.onopentagend(end);
    if (this.stack.at(-1) === this.tag) this.closeFrom(this.stack.length - 1);
    this.field = undefined;
  }

  onclosetag(start: number, end: number): void {
    const depth = this.names.lastIndexOf(this.text.slice(start, end).toLowerCase());
    const element = this.stack[depth];
    if (!element) return;
    // Text counts only once its own end tag has come, so a cut-off address is never read.
    if (element === this.field) this.fields[this.fields.length - 1] = this.markup(element, start - 2);
    // Fields inside <source> or <image> are not the record's. Those behind an unclosed <br> or <title> are.
    else if (element !== this.record && this.record && depth > this.stack.indexOf(this.record)) {
      this.fields.length = element.fieldsBefore;
    }
    this.field = undefined;
    this.closeFrom(depth);
  }

  onend(): void {
    this.closeFrom(0);
  }

  /** A base is copied into each address below it, so a long one could make a small file any size. */
  private mayCopy(base: string): boolean {
    this.baseCharacters += Math.max(base.length - USUAL_BASE_LENGTH, 0);
    return base.length <= USUAL_BASE_LENGTH || this.baseCharacters <= MAX_BASE_CHARACTERS;
  }

  private openField(tag: OpenElement): void {
    if (!this.mayCopy((this.record ?? tag).base)) return;
    if (!this.record) this.emit({ markup: `<outside>${this.markup(tag)}</outside>`, base: tag.base });
    else if (this.fields.length < MAX_FIELDS) {
      this.fields.push(this.markup(tag));
      this.field = tag;
    }
  }

  private markup({ name, start, contentStart }: OpenElement, end = contentStart, children = ''): string {
    const opened = this.text.slice(start, end);
    // The slash of an empty element would leave the children and the end tag to its parent.
    return `${end === contentStart && opened.endsWith('/>') ? `${opened.slice(0, -2)}>` : opened}${children}</${name}>`;
  }

  private closeFrom(depth: number): void {
    const { record } = this;
    while (this.stack.length > depth) {
      this.names.pop();
      if (this.stack.pop() !== record || !record) continue;
      this.emit({ markup: this.markup(record, record.contentStart, this.fields.join('')), base: record.base });
      this.record = undefined;
      this.fields = [];
    }
  }

  onattribentity = ignore;
  onattribend = ignore;
  oncdata = ignore;
  oncomment = ignore;
  ondeclaration = ignore;
  onprocessinginstruction = ignore;
  ontext = ignore;
  ontextentity = ignore;
}

/** Emits each record in turn. A field outside every record comes, without its text, in a record named "outside". */
export function outlineXml(text: string, url: string, wanted: Wanted, emit: (outline: Outline) => void): void {
  const tokenizer = new Tokenizer({ xmlMode: true, decodeEntities: false }, new Outliner(text, url, wanted, emit));
  tokenizer.write(text);
  tokenizer.end();
}
