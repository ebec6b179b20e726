import { unescape as percentDecode } from 'node:querystring';
import { decodeHTMLAttribute } from 'entities/decode';
import { MAX_SCRIPT_LENGTH } from '../limits.js';
import { looksLikeEndpoint, Shape, shapeOf } from './script-address.js';
import { type Value, walkScript } from './script-context.js';
import {
  isEndpointName,
  isListName,
  isMenuName,
  isNavigation,
  isRequest,
  isTextMethod,
  mayBeLocation,
} from './script-names.js';
import { UNKNOWN } from './script-tokens.js';
import { isSent, isVisited, lastName, readUsage, receivers, type Usage } from './script-usage.js';

export { looksLikeAddress } from './script-address.js';

// Code in a string in written markup is as deep as old pages go.
const MAX_QUOTING = 3;
const MAY_HOLD_A_LINK =
  /location|open|href|navigate|Dialog|url=|\.(?:[sx]?htm|pdf|ph[pt]|asp|jsp|cfm|cgi|pl\b|do|action|nsf|xls|ppt|rtf|od[tsp])|["'`](?:https?:|\.{0,2}\\?\/)|\/["'`]|\?\w+=/i;
const LINK_TAG = /<(a|area|i?frame|option|t[dr]|div|li|span|input|button)\s[^<>]*>?/gi;
const ATTRIBUTE = /\s(href|src|value|onclick)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+)(?=[\s>]))/gi;
// The least that each attribute must look like an address. An option may also be a form's value.
const LINK_ATTRIBUTES = new Map([
  ['a href', Shape.Word],
  ['area href', Shape.Word],
  ['frame src', Shape.Word],
  ['iframe src', Shape.Word],
  ['option value', Shape.Static],
]);
const NOT_TO_FOLLOW = /\bnofollow\b|\sdata-(?:method|confirm|remote)\b/i;
const QUOTED_CODE = /^\s*javascript:|\blocation(?:\.href)?\s*=|\b(?:location\.\w+|window\.open)\(/i;
// Milonic writes "text=Home;url=index.htm;", and other menus "Home|index.htm".
const PACKED_ADDRESS = /(?:^|;)url=([^;]+)|\|([^|]+)/g;
const LABEL = /^(?!(?:GET|POST|PUT|PATCH|DELETE|HEAD)$)(?:<[^>]{0,200}>)?[^\p{L}_/]{0,4}[\p{Lu}\p{Lo}]/u;
const LINK_KEY = /^(?:href|link|url|page|path|to)$/i;
const MAX_OPEN_TAG_LENGTH = 1000;
// Far above the largest menu; it bounds the memory that a script full of data can take.
const MAX_CANDIDATES = 50_000;

// A site repeats its inline scripts on every page.
const remembered = new Map<string, string[]>();
const MAX_REMEMBERED = 256;
const MAX_REMEMBERED_LENGTH = 16_000;

/** The reading of one script. */
interface Search {
  links: Set<string>;
  /** How many more characters may be read. Quoted code and a tag in pieces are read more than once. */
  budget: number;
}

const budgetFor = (code: string): number => 8 * code.length + 20 * MAX_OPEN_TAG_LENGTH;

/** The least that a string must look like an address, given where it stands. */
function shapeNeeded(value: Value, usage: Usage): Shape | undefined {
  const { scope, target } = value;
  if (usage.confirming.has(scope.body.id) || scope.isPiece) return undefined;
  if (isVisited(value)) return Shape.Word;
  if (mayBeLocation(target) && scope.kind !== 'object') return Shape.Path;
  const names = receivers(value);
  const isStatic = shapeOf(value.text) === Shape.Static;
  if (isSent(value, isStatic) || names.some((name) => usage.sending.has(lastName(name)) || isTextMethod(name))) {
    return undefined;
  }
  if (scope.kind === 'index' || (looksLikeEndpoint(value.text) && !(isStatic && scope.hasLabel))) return undefined;
  return names.some((name) => usage.visiting.has(lastName(name))) ? Shape.Path : shapeNeededInMenu(value, names);
}

/** The same, for a string that only the names and captions around it speak for. */
function shapeNeededInMenu({ scope, target }: Value, names: string[]): Shape | undefined {
  const isMenu = names.some(isMenuName);
  const isList = names.some(isListName);
  if (scope.kind === 'block')
    return isMenu || target.endsWith('.href') ? Shape.Script : isList ? Shape.Static : undefined;
  if (scope.kind !== 'object') {
    if (isMenu || (isList && scope.hasLabel)) return Shape.Path;
    return scope.hasLabel && scope.kind === 'array' ? Shape.Script : Shape.Static;
  }
  if (!LINK_KEY.test(target)) return isMenu ? Shape.Static : undefined;
  // A lone object with a name and a url is more often a widget's settings than an entry of a menu.
  const isEntry = scope.hasLabel && scope.parent?.kind === 'array';
  return isEntry || names.slice(1).some(isMenuName) ? Shape.Path : Shape.Static;
}

function markupLinks(markup: string, search: Search, quoting: number): void {
  for (const [tag, element = ''] of markup.matchAll(LINK_TAG)) {
    if (NOT_TO_FOLLOW.test(tag)) continue;
    for (const [, name = '', double, single, bare] of tag.matchAll(ATTRIBUTE)) {
      const value = decodeHTMLAttribute(double ?? single ?? bare ?? '').trim();
      if (/^onclick$/i.test(name) || /^javascript:/i.test(value)) collectLinks(value, search, quoting + 1);
      else if (shapeOf(value) >= (LINK_ATTRIBUTES.get(`${element} ${name}`.toLowerCase()) ?? Infinity))
        search.links.add(value);
    }
  }
}

/** The start of a tag that goes on in the next piece of a concatenation. */
function openTagIn(markup: string): string {
  const tail = markup.slice(Math.max(markup.lastIndexOf('<'), 0));
  return tail[0] === '<' && tail.endsWith(UNKNOWN) && !tail.includes('>') && tail.length < MAX_OPEN_TAG_LENGTH
    ? tail
    : '';
}

/** The strings in a value that are addresses by their shape. Where they go is judged later. */
function candidatesIn(value: Value): Value[] {
  const text = value.text.trim();
  const packed = /\||url=/.test(text) ? [...text.matchAll(PACKED_ADDRESS)].map((match) => match[1] ?? match[2]) : [];
  const target = text.includes(';url=') ? 'menu' : value.target;
  const found = (packed.length > 0 && !isVisited(value) ? packed : [text]).flatMap((address = '') => {
    const shape = shapeOf(address);
    return shape > Shape.Word || (shape === Shape.Word && isVisited(value)) ? { ...value, text: address, target } : [];
  });
  if (found.length === 0 || packed.length > 0) value.scope.hasLabel ||= LABEL.test(text);
  return found;
}

function collectLinks(code: string, search: Search, quoting: number): void {
  if (quoting > MAX_QUOTING) return;
  const candidates: Value[] = [];
  let openTag = '';
  walkScript(code, {
    string(value) {
      const text = value.isWhole || search.budget < 0 ? value.text : openTag + value.text;
      search.budget -= text.length;
      openTag = openTagIn(text);
      if (text.includes('<')) markupLinks(text, search, quoting);
      else if (QUOTED_CODE.test(text)) collectLinks(text, search, quoting + 1);
      if (!value.isWhole || candidates.length >= MAX_CANDIDATES) return;
      for (const candidate of candidatesIn(value)) candidates.push(candidate);
    },
  });
  if (candidates.length === 0) return;
  // A second walk, because a variable may be used above the line that sets it.
  const usage = readUsage(code, new Set(candidates.flatMap(receivers).map(lastName)));
  for (const value of candidates) {
    const needed = shapeNeeded(value, usage);
    if (needed !== undefined && shapeOf(value.text) >= needed) search.links.add(value.text);
  }
}

function readScript(code: string): string[] {
  const search: Search = { links: new Set(), budget: budgetFor(code) };
  // A browser undoes the escapes of a javascript: URL before it runs it.
  collectLinks(/^\s*javascript:/i.test(code) ? percentDecode(code) : code, search, 0);
  return [...search.links];
}

/**
 * The addresses, as written, that a script, an event handler or a javascript: URL leads a visitor to. Nothing is run.
 * An address that the script would send a request to, or only builds upon, is left out.
 */
export function scriptLinks(code: string): string[] {
  if (code.length > MAX_SCRIPT_LENGTH || !MAY_HOLD_A_LINK.test(code)) return [];
  if (code.length > MAX_REMEMBERED_LENGTH) return readScript(code);
  let links = remembered.get(code);
  if (!links) {
    // A slice of a page would keep the whole page in memory.
    const copy = structuredClone(code);
    links = readScript(copy);
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    remembered.set(copy, links);
  }
  return [...links];
}

/** Whether the handler of a select, or of the button beside it, plausibly goes to the chosen option's value. */
export function navigatesByValue(handlerCode: string): boolean {
  if (handlerCode.length > MAX_SCRIPT_LENGTH) return false;
  let [navigates, sends] = [false, false];
  walkScript(handlerCode, {
    variable({ text, scope, isWhole, target }) {
      const isChoice = /(?:^|\.)(?:value|val\(\))$/.test(text);
      if (isChoice && mayBeLocation(target)) navigates ||= isWhole;
      else if (scope.kind === 'call' && scope.name && /^(?:this|document)\b|\.value$/.test(text)) {
        navigates ||= isWhole && !/^(?:\$|jQuery|alert)$/.test(scope.name);
      }
    },
    use(name, how) {
      if (how !== 'call') return;
      sends ||= isRequest(name) || (!/getElement/.test(name) && isEndpointName(lastName(name), true));
      navigates ||= !isNavigation(name) && isMenuName(lastName(name));
    },
  });
  return navigates && !sends;
}
