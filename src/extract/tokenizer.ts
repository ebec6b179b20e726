import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';

/**
 * htmlparser2's tokenizer takes a turn of its state machine for each character, which is a third of reading a page.
 * This one takes text and ordinary tags in one stride, and leaves all else to it. It stands in for private methods, and
 * relies on the page coming in one piece. A test holds it to the original.
 */

export interface Listener extends TokenizerCallbacks {
  /** The element that `onopentagname` has just named may hold text that is no markup, as a script does. */
  readonly mayBeRaw: boolean;
  /** These get the name's `codeAt`, where that is at hand. */
  onopentagname(start: number, end: number, code?: number): void;
  onattribname(start: number, end: number, code?: number): void;
  onclosetag(start: number, end: number, code?: number): void;
}

const withLetter = (code: number, byte: number): number => (Math.imul(code, 131) + (byte | 32)) & 0x3fffffff;

/** A tag or attribute name as a small integer, whatever its case: no string is made for the thousands in a page. */
export function codeAt(bytes: Uint8Array, start: number, end: number): number {
  let code = 0;
  for (let i = start; i < end; i++) code = withLetter(code, bytes[i] as number);
  return code;
}

interface Inside {
  page: Uint8Array;
  buffer: string;
  cbs: Listener;
  index: number;
  sectionStart: number;
  stateText(this: Inside, code: number): void;
}

const [OPENER, CLOSER, SLASH, EQUALS, QUOTE, APOSTROPHE] = Buffer.from('<>/="\'');
const [BLANK, ENDS_TAG_NAME, ENDS_NAME, LETTER] = [1, 2, 4, 8];
const SORTS = Uint8Array.from({ length: 256 }, (_, byte) =>
  [/[ \t\n\f\r]/, /[ \t\n\f\r/>]/, /[ \t\n\f\r/>=]/, /[a-zA-Z]/].reduce(
    (sort, signs, bit) => sort | (Number(signs.test(String.fromCharCode(byte))) << bit),
    0,
  ),
);

const is = (page: Uint8Array, at: number, sort: number): boolean =>
  ((SORTS[page[at] as number] as number) & sort) !== 0;

/** What is looked for is mostly near, and a search takes as long to start as so many bytes take to pass. */
const NEAR = 24;

function find(page: Uint8Array, source: string, byte: number, from: number): number {
  const near = Math.min(from + NEAR, source.length);
  for (let at = from; at < near; at++) if (page[at] === byte) return at;
  return source.indexOf(String.fromCharCode(byte), near);
}

/** Reports the tag whose name or slash is at `start`, and gives its end. Zero if it is no ordinary one, and is to be read anew. */
function takeTag(page: Uint8Array, source: string, start: number, listener: Listener): number {
  const last = source.length - 1;
  if (start >= last) return 0;
  const isClosing = page[start] === SLASH;
  const name = isClosing ? start + 1 : start;
  if (!is(page, name, LETTER)) return 0;
  let at = name;
  let code = 0;
  for (; at < last && !is(page, at, ENDS_TAG_NAME); at++) code = withLetter(code, page[at] as number);
  if (isClosing) {
    if (page[at] !== CLOSER) return 0;
    listener.onclosetag(name, at, code);
    return at + 1;
  }
  listener.onopentagname(name, at, code);
  if (listener.mayBeRaw) return 0;
  while (at < last && page[at] !== CLOSER && page[at] !== SLASH) {
    if (is(page, at, BLANK)) {
      at++;
      continue;
    }
    let end = at;
    for (code = 0; end < last && !is(page, end, ENDS_NAME); end++) code = withLetter(code, page[end] as number);
    if (end === at || end === last) return 0;
    listener.onattribname(at, end, code);
    at = end;
    if (page[at] !== EQUALS) continue;
    const quote = page[at + 1];
    if (quote !== QUOTE && quote !== APOSTROPHE) return 0;
    at = find(page, source, quote as number, at + 2) + 1;
    if (at === 0 || at > last) return 0;
    listener.onattribdata(end + 2, at - 1);
  }
  if (page[at] === CLOSER) listener.onopentagend(at);
  else if (at < last && page[++at] === CLOSER) listener.onselfclosingtag(at);
  else return 0;
  return at + 1;
}

class LeapingTokenizer extends Tokenizer {
  readonly page: Uint8Array;

  constructor(page: Uint8Array, listener: Listener) {
    // Left to decode entities, it would look at text one character at a time.
    // `<iframe/>` and `<script/>` end at their slash in any page, or all that follows them would go unread.
    super({ decodeEntities: false, recognizeSelfClosing: true }, listener);
    this.page = page;
  }
}

const { stateText } = Tokenizer.prototype as unknown as Inside;
Object.assign(LeapingTokenizer.prototype, {
  fastForwardTo(this: Inside, code: number): boolean {
    const found = this.buffer.indexOf(String.fromCharCode(code), this.index + 1);
    this.index = found < 0 ? this.buffer.length - 1 : found;
    return found >= 0;
  },

  stateText(this: Inside): void {
    const { page, buffer, cbs } = this;
    for (let at = this.index; at < buffer.length; at = this.sectionStart) {
      const opener = find(page, buffer, OPENER as number, at);
      if (opener < 0) break;
      if (opener > this.sectionStart) cbs.ontext(this.sectionStart, opener);
      const end = takeTag(page, buffer, opener + 1, cbs);
      this.sectionStart = this.index = end || opener;
      if (end === 0) {
        stateText.call(this, OPENER as number);
        return;
      }
    }
    this.index = buffer.length - 1;
  },
});

/** `source` has a character for each byte of `page`. */
export function tokenize(page: Uint8Array, source: string, listener: Listener): void {
  const tokenizer = new LeapingTokenizer(page, listener);
  tokenizer.write(source);
  tokenizer.end();
}
