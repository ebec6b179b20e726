import { scanTokens, type TokenKind, UNKNOWN } from './script-tokens.js';

// Brackets nested deeper share one scope, which bounds memory and every walk up the scopes.
const MAX_DEPTH = 200;
// Only the end of a long chain of properties says what it is. Every name is cut, since each is read again and again.
const MAX_NAME_LENGTH = 80;
const shortened = (name: string): string => name.slice(-MAX_NAME_LENGTH);
const OPENERS: Partial<Record<string, Scope['kind']>> = { '(': 'call', '[': 'array', '{': 'object' };
const BEFORE_A_VALUE = new Set(['', '=', '(', '[', ',', ':', '?', '||', '??']);
const AFTER_A_VALUE = new Set(['', ')', ']', '}', ',', ';', ':', '||', '??']);
const KEYWORDS = new Set('if for while switch catch with return else do var let const new void typeof case'.split(' '));

/** The inside of a pair of brackets. */
export interface Scope {
  kind: 'call' | 'array' | 'object' | 'index' | 'block';
  parent: Scope | undefined;
  /** The nearest function body, or the whole script. */
  body: Body;
  /** The function called. */
  name: string;
  /** The variable or property that is given the array, the object or the call's result. */
  holder: string;
  /** The variable or property that the current expression is assigned to. */
  target: string;
  /** How many commas have passed. */
  position: number;
  /** It is an operand of "+", so whatever it yields is only a piece. */
  isPiece: boolean;
  /** One of its strings or keys is a caption. */
  hasLabel: boolean;
}

/** A function. An anonymous one takes the name of the function around it, for which it does its work. */
export interface Body {
  /** The same in every walk of one script. */
  id: number;
  name: string;
}

/** A string, joined with the strings that "+" ties it to; or a variable that is read. */
export interface Value {
  text: string;
  scope: Scope;
  target: string;
  position: number;
  /** Nothing is joined to it, compared with it or called on it. */
  isWhole: boolean;
}

export type Use = 'call' | 'assign' | 'append';

export interface Listener {
  string?(value: Value): void;
  variable?(value: Value): void;
  /** A function is called, or a variable or property assigned. */
  use?(name: string, how: Use, scope: Scope): void;
}

/** Follows just enough syntax to tell where each value of a script goes. Names are dotted, as in "top.location.href". */
class Walker {
  private scope: Scope = newScope('block', '', undefined, { id: 0, name: '' });
  private readonly outer: { name: string; beforeValue: string; declared: string | undefined }[] = [];
  private excessDepth = 0;
  private bodies = 0;
  private closed: Scope | undefined;
  /** The latest mark, or "" at the start, or the kind of the latest token. */
  private previous = '';
  private name = '';
  private beforeValue = '';
  private text: string | undefined;
  /** The name of the function whose body is about to open. */
  private declared: string | undefined;

  constructor(private readonly listener: Listener) {}

  token(kind: TokenKind, value: string): void {
    if (kind === 'string' && this.text !== undefined && this.previous === '+') this.text += value;
    else if (kind === 'mark' && value === '+' && this.previous === 'string') this.previous = value;
    else if (kind === 'mark') this.mark(value === '?.' ? '.' : value);
    else if (kind === 'word' && this.previous === '.') this.name = shortened(`${this.name}.${value}`);
    else this.startValue(kind, value);
    this.previous = kind === 'mark' ? (value === '?.' ? '.' : value) : kind;
  }

  /** `next` is the mark that follows, or "" where a new statement begins. */
  endValue(next: string): void {
    const { scope, text, name } = this;
    const isKey = next === ':' && scope.kind === 'object' && !scope.target;
    const follower = this.previous === '+' ? '+' : next;
    this.text = undefined;
    if (isKey) {
      scope.target = shortened(text ?? name);
      scope.hasLabel ||= /^(?:text|title|label|caption|name)$/i.test(scope.target);
    } else if (text !== undefined || (name && follower !== '=' && follower !== '(' && follower !== '.')) {
      const isWhole = !scope.isPiece && BEFORE_A_VALUE.has(this.beforeValue) && AFTER_A_VALUE.has(follower);
      const value = { text: text ?? name, scope, target: scope.target, position: scope.position, isWhole };
      if (text === undefined) this.listener.variable?.(value);
      else this.listener.string?.(follower === '+' ? { ...value, text: text + UNKNOWN } : value);
    }
  }

  private startValue(kind: TokenKind, value: string): void {
    if (this.name === 'function' && kind === 'word') this.declared = shortened(value);
    else if (value === 'function' && kind === 'word') this.declared = this.scope.target;
    const followsValue = this.previous === 'word' || this.previous === 'string' || this.previous === ')';
    const isKeyword = kind === 'word' && KEYWORDS.has(value);
    if (this.text !== undefined || this.name) this.endValue('');
    // Two values in a row are two statements with no semicolon between them.
    if (followsValue && this.beforeValue !== 'new') this.scope.target = '';
    this.beforeValue = isKeyword ? value : this.previous;
    this.name = kind === 'word' && !isKeyword ? shortened(value) : '';
    if (kind === 'string') this.text = value;
  }

  private mark(mark: string): void {
    const { name, scope } = this;
    const opened = OPENERS[mark];
    if (mark === '+' && this.previous === ')' && this.closed?.name === '') this.closed.isPiece = true;
    // "menu[1]" is still the name "menu", so it is not yet read.
    if (!(mark === '[' && name)) this.endValue(mark);
    if (mark !== '.') this.name = '';
    if (opened) this.open(opened, name);
    else if (mark === ')' || mark === ']' || mark === '}') this.close();
    else if (mark === '=' || mark === '+=') {
      scope.target = name;
      this.listener.use?.(name, mark === '=' ? 'assign' : 'append', scope);
    } else if (mark === '=>') this.declared = scope.target;
    else if (mark === ',' || mark === ';') {
      scope.target = '';
      scope.position++;
      this.declared = undefined;
    }
  }

  private open(bracket: Scope['kind'], name: string): void {
    const { scope: parent, previous, declared } = this;
    if (this.outer.length >= MAX_DEPTH) {
      this.excessDepth++;
      return;
    }
    let kind = bracket;
    if (bracket === 'array' && name) kind = 'index';
    if (bracket === 'object' && (previous === '' || !BEFORE_A_VALUE.has(previous))) kind = 'block';
    const isBody = kind === 'block' && declared !== undefined;
    const body = isBody ? { id: ++this.bodies, name: declared || parent.body.name } : parent.body;
    this.scope = newScope(kind, kind === 'call' ? name : '', parent, body);
    const isGrouping = kind === 'call' && !name;
    if (isGrouping) this.scope.target = BEFORE_A_VALUE.has(previous) ? parent.target : '';
    this.scope.isPiece = isGrouping && (previous === '+' || previous === '+=' || parent.isPiece);
    if (kind === 'call' && name && declared === undefined) this.listener.use?.(name, 'call', this.scope);
    this.outer.push({
      name: kind === 'index' || kind === 'call' ? name : '',
      beforeValue: this.beforeValue,
      declared: isBody ? undefined : declared,
    });
    this.declared = undefined;
  }

  private close(): void {
    if (this.excessDepth > 0) {
      this.excessDepth--;
      return;
    }
    const { kind, parent } = this.scope;
    const outer = this.outer.pop();
    if (!parent || !outer) return;
    this.closed = this.scope;
    this.scope = parent;
    this.name = kind === 'call' && outer.name ? shortened(`${outer.name}()`) : outer.name;
    this.declared = outer.declared;
    this.beforeValue = outer.beforeValue;
    if (kind === 'block') parent.target = '';
  }
}

function newScope(kind: Scope['kind'], name: string, parent: Scope | undefined, body: Body): Scope {
  return {
    kind,
    name,
    holder: parent?.target ?? '',
    parent,
    body,
    target: '',
    position: 0,
    isPiece: false,
    hasLabel: false,
  };
}

export function walkScript(code: string, listener: Listener): void {
  const walker = new Walker(listener);
  scanTokens(code, (kind, value) => walker.token(kind, value));
  walker.endValue('');
}
