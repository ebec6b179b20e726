/** A `string` comes with its escapes decoded. `other` is a regular expression or an unfinished string. */
export type TokenKind = 'word' | 'string' | 'mark' | 'other';

/** Stands in a template string for each `${...}`, and for a string that is too long to read. */
export const UNKNOWN = '\0';

// A longer string is data, such as an image or an article, and decoding it would take many times its size.
const MAX_STRING_LENGTH = 250_000;
const WORD = /[\w$\u0080-\uffff]+/y;
const OPERATOR = /[=!]==?|[<>+-]=|=>|\+\+|--|&&|\|\||\?\?|\?\./y;
const LINE_END = /[\r\n]|$/g;
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|u\{([\da-f]{1,5})\}|(\r\n|.))/gis;
const CONTROLS: Partial<Record<string, string>> = { n: '\n', r: '\r', t: '\t', '\n': '', '\r': '', '\r\n': '' };
const BEFORE_A_VALUE = new Set('return typeof case in of void delete do else throw yield await'.split(' '));
const AFTER_A_VALUE = new Set([')', ']', '++', '--', '<']);

function decodeEscapes(raw: string): string {
  if (raw.length > MAX_STRING_LENGTH) return UNKNOWN;
  if (!raw.includes('\\')) return raw;
  return raw.replace(ESCAPE, (_, byte, unit, point, character) =>
    character ? (CONTROLS[character] ?? character) : String.fromCodePoint(Number.parseInt(byte ?? unit ?? point, 16)),
  );
}

function matchEnd(pattern: RegExp, code: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(code) ? pattern.lastIndex : from + 1;
}

/** Where a string or a regular expression closes, or else where its line ends. */
function closingIndex(code: string, start: number): number {
  const delimiter = code[start];
  let inClass = false;
  for (let at = start + 1; at < code.length; at++) {
    const character = code[at];
    if (character === '\\') at += code.startsWith('\r\n', at + 1) ? 2 : 1;
    else if (character === '\n' || character === '\r' || (character === delimiter && !inClass)) return at;
    else if (delimiter === '/' && (character === '[' || character === ']')) inClass = character === '[';
  }
  return code.length;
}

function readTemplate(code: string, start: number): { raw: string; end: number } {
  let raw = '';
  let from = start + 1;
  let braces = 0;
  for (let at = from; at < code.length; at++) {
    const character = code[at];
    if (character === '\\') at++;
    else if (braces > 0) {
      if (character === '{') braces++;
      else if (character === '}' && --braces === 0) from = at + 1;
    } else if (character === '`') return { raw: raw + code.slice(from, at), end: at + 1 };
    else if (character === '$' && code[at + 1] === '{') {
      raw += code.slice(from, at++) + UNKNOWN;
      braces = 1;
    }
  }
  return { raw: UNKNOWN, end: code.length };
}

function commentEnd(code: string, at: number): number | undefined {
  // Old pages hide a script from older browsers behind "<!--", which JavaScript reads as a line comment.
  if (code.startsWith('//', at) || code.startsWith('<!--', at)) return matchEnd(LINE_END, code, at);
  if (!code.startsWith('/*', at)) return undefined;
  const end = code.indexOf('*/', at + 2);
  return end < 0 ? code.length : end + 2;
}

/** Splits JavaScript or JSON into tokens, in one pass and without comments. It accepts any text. */
export function scanTokens(code: string, visit: (kind: TokenKind, value: string) => void): void {
  // A slash starts a regular expression where a value is due, and divides elsewhere.
  let valueIsDue = true;
  let at = 0;

  function emit(kind: TokenKind, value: string, end: number): void {
    valueIsDue = kind === 'mark' ? !AFTER_A_VALUE.has(value) : kind === 'word' && BEFORE_A_VALUE.has(value);
    at = end;
    visit(kind, value);
  }

  while (at < code.length) {
    const character = code.charAt(at);
    const afterComment = character === '/' || character === '<' ? commentEnd(code, at) : undefined;
    if (character <= ' ' || character === '\u00a0' || character === '\ufeff') at++;
    else if (afterComment) at = afterComment;
    else if (character === '"' || character === "'" || (character === '/' && valueIsDue)) {
      const end = closingIndex(code, at);
      if (character === '/' || code[end] !== character) emit('other', '', end + 1);
      else emit('string', decodeEscapes(code.slice(at + 1, end)), end + 1);
    } else if (character === '`') {
      const { raw, end } = readTemplate(code, at);
      emit('string', decodeEscapes(raw), end);
    } else if ('(){}[],;.:'.includes(character)) emit('mark', character, at + 1);
    else {
      WORD.lastIndex = at;
      const isWord = WORD.test(code);
      const end = isWord ? WORD.lastIndex : matchEnd(OPERATOR, code, at);
      emit(isWord ? 'word' : 'mark', code.slice(at, end), end);
    }
  }
}
