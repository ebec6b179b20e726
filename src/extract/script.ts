import { decodeHTMLAttribute } from 'entities/decode';
import { looksLikeEndpoint, Shape, shapeOf } from './script-address.js';
import { type Body, type Scope, type Value, walkScript } from './script-context.js';
import { isEndpointName, isLocation, isMenuName, isNavigation, isTextMethod, mayBeLocation } from './script-names.js';

export { looksLikeAddress } from './script-address.js';

// Code in a string in written markup is as deep as old pages go.
const MAX_QUOTING = 3;
const MAY_HOLD_A_LINK =
  /location|open|href|navigate|Dialog|url=|\.(?:[sx]?htm|pdf|ph[pt]|asp|jsp|cfm|cgi|pl\b|do|action|nsf|xls|ppt|rtf|od[tsp])|["'`](?:https?:|\.{0,2}\\?\/)|\/["'`]|\?\w+=/i;
const LINK_TAG = /<(a|area|i?frame|option|t[dr]|div|li|span|input|button)\s[^<>]*>?/gi;
const ATTRIBUTE = /\s(href|src|onclick)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+)(?=[\s>]))/gi;
const NOT_TO_FOLLOW = /\bnofollow\b|\sdata-(?:method|confirm|remote)\b/i;
const QUOTED_CODE = /^\s*javascript:|\blocation(?:\.href)?\s*=|\b(?:location\.\w+|window\.open)\(/i;
// Milonic writes "text=Home;url=index.htm;", and other menus "Home|index.htm".
const PACKED_ADDRESS = /(?:^|;)url=([^;]+)(?=;)|\|([^|]+)/g;
const LABEL = /^(?!(?:GET|POST|PUT|PATCH|DELETE|HEAD)$)(?:<[^>]*>)?[^\p{L}_/]{0,4}[\p{Lu}\p{Lo}]/u;
const LINK_KEY = /^(?:href|link|url|page|path|to)$/i;
const SENDS =
  /(?:^|\.)(?:ajax|fetch|post|getJSON|send|sendBeacon|submit|XMLHttpRequest|Request|confirm)$|^(?:\$|jQuery|axios)\.get$|\(\)\.load$/;

/** What a whole script shows about its own functions and variables. */
interface Usage {
  /** Functions that load a page, and variables that are loaded as one. */
  visiting: Set<string>;
  /** Functions that send a request, and variables that reach one or are only the start of an address. */
  sending: Set<string>;
  /** Code that asks "are you sure?" leads to an action. */
  confirming: Set<Body>;
}

const lastName = (name: string) => name.slice(name.lastIndexOf('.') + 1);

function isVisited({ target, scope, position }: Value): boolean {
  return target ? isLocation(target) : scope.kind === 'call' && position === 0 && isNavigation(scope.name);
}

/** The names of what a value is handed to, from the inside out, as far as its statement goes. */
function receivers({ target, scope }: Value): string[] {
  const names = [target];
  for (let at: Scope | undefined = scope; at && at.kind !== 'block' && names.length < 8; at = at.parent) {
    names.push(at.name);
  }
  return names.filter(Boolean);
}

function isSent(value: Value): boolean {
  const { scope, position } = value;
  // XMLHttpRequest's open takes the address second.
  if (scope.kind === 'call' && position === 1 && lastName(scope.name) === 'open') return true;
  return receivers(value).some(isEndpointName);
}

/** The least that a string must look like an address, given where it stands. */
function shapeNeeded(value: Value, usage: Usage): Shape | undefined {
  const { scope, target } = value;
  if (usage.confirming.has(scope.body)) return undefined;
  if (isVisited(value)) return Shape.Word;
  if (mayBeLocation(target) && scope.kind !== 'object') return Shape.Path;
  const names = receivers(value);
  if (isSent(value) || names.some((name) => usage.sending.has(lastName(name)) || isTextMethod(name))) return undefined;
  if (scope.kind === 'index' || looksLikeEndpoint(value.text)) return undefined;
  if (names.some((name) => usage.visiting.has(lastName(name)))) return Shape.Path;
  const isMenu = names.some(isMenuName);
  if (scope.kind === 'object') {
    if (!LINK_KEY.test(target)) return isMenu ? Shape.Static : undefined;
    return scope.hasLabel || names.slice(1).some(isMenuName) ? Shape.Path : Shape.Static;
  }
  if (scope.kind === 'block') return isMenu || /\.href$/.test(target) ? Shape.Script : undefined;
  if (isMenu) return Shape.Path;
  return scope.hasLabel && (scope.kind === 'array' || scope.name === 'Array' || /(?:^|\.)add$/.test(scope.name))
    ? Shape.Script
    : Shape.Static;
}

function markupLinks(markup: string, links: Set<string>, quoting: number): void {
  for (const [tag, element = ''] of markup.matchAll(LINK_TAG)) {
    if (NOT_TO_FOLLOW.test(tag)) continue;
    const linkAttribute = /^a(?:rea)?$/i.test(element) ? 'href' : /frame$/i.test(element) ? 'src' : undefined;
    for (const [, name = '', double, single, bare] of tag.matchAll(ATTRIBUTE)) {
      const value = decodeHTMLAttribute(double ?? single ?? bare ?? '').trim();
      if (/^onclick$/i.test(name) || /^javascript:/i.test(value)) collectLinks(value, links, quoting + 1);
      else if (name.toLowerCase() === linkAttribute && shapeOf(value) !== Shape.None) links.add(value);
    }
  }
}

function noteUse(usage: Usage, name: string, how: 'call' | 'assign' | 'append', { body }: Scope): void {
  if (how === 'append') usage.sending.add(lastName(name));
  else if (how === 'call' ? isNavigation(name) : mayBeLocation(name)) usage.visiting.add(lastName(body.name));
  else if (how === 'call' ? SENDS.test(name) : /\.action$/.test(name)) {
    usage.sending.add(lastName(body.name));
    if (/confirm$/.test(name)) usage.confirming.add(body);
  }
}

function collectLinks(code: string, links: Set<string>, quoting: number): void {
  if (quoting > MAX_QUOTING || !MAY_HOLD_A_LINK.test(code)) return;
  const usage: Usage = { visiting: new Set(), sending: new Set(), confirming: new Set() };
  const candidates: Value[] = [];
  const variables: Value[] = [];
  // Only names that were given an address are worth following, which spares most of a library.
  const holders = new Set<string>();

  function readString(value: Value): void {
    const text = value.text.trim();
    if (text.includes('<')) markupLinks(text, links, quoting);
    else if (QUOTED_CODE.test(text)) collectLinks(text, links, quoting + 1);
    const packed = /\||url=/.test(text) ? [...text.matchAll(PACKED_ADDRESS)].map((match) => match[1] ?? match[2]) : [];
    for (const address of value.isWhole ? (packed.length > 0 ? packed : [text]) : []) {
      const shape = shapeOf(address ?? '');
      if (shape <= Shape.Word) value.scope.hasLabel ||= LABEL.test(text.slice(0, 200));
      if (!address || shape === Shape.None || (shape === Shape.Word && !isVisited(value))) continue;
      const isMenuEntry = packed.length > 0 && text.includes(';url=');
      candidates.push({ ...value, text: address, target: isMenuEntry ? 'menu' : value.target });
      for (const name of receivers(value)) holders.add(lastName(name));
    }
  }

  walkScript(code, {
    string: readString,
    variable: (value) => holders.has(lastName(value.text)) && variables.push(value),
    use: (name, how, scope) => noteUse(usage, name, how, scope),
  });
  for (const value of variables) {
    if (isVisited(value) || mayBeLocation(value.target)) {
      usage[value.isWhole ? 'visiting' : 'sending'].add(lastName(value.text));
    } else if (isSent(value)) usage.sending.add(lastName(value.text));
  }
  for (const value of candidates) {
    const needed = shapeNeeded(value, usage);
    if (needed !== undefined && shapeOf(value.text) >= needed) links.add(value.text);
  }
}

/**
 * The addresses, as written, that a script, an event handler or a javascript: URL leads a visitor to. Nothing is run.
 * An address that the script would send a request to, or only builds upon, is left out.
 */
export function scriptLinks(code: string): string[] {
  const links = new Set<string>();
  collectLinks(code, links, 0);
  return [...links];
}

/** Whether the handler of a select, or of the button beside it, plausibly goes to the chosen option's value. */
export function navigatesByValue(handlerCode: string): boolean {
  let [navigates, sends] = [false, false];
  walkScript(handlerCode, {
    string: () => {},
    variable({ text, scope, isWhole, target }) {
      const isChoice = /(?:^|\.)(?:value|val\(\))$/.test(text);
      if (isChoice && mayBeLocation(target)) navigates ||= isWhole || text.endsWith('()');
      else if (scope.kind === 'call' && scope.name && /^(?:this|document)\b|\.value$/.test(text)) {
        navigates ||= isWhole && !/^(?:\$|jQuery|alert)$/.test(scope.name);
      }
    },
    use(name, how) {
      if (how !== 'call') return;
      sends ||= SENDS.test(name) || /postback/i.test(name) || isEndpointName(lastName(name));
      navigates ||= !isNavigation(name) && isMenuName(lastName(name));
    },
  });
  return navigates && !sends;
}
