import { decodeHTMLAttribute } from 'entities/decode';
import { looksLikeEndpoint, Shape, shapeOf } from './script-address.js';
import { type Value, walkScript } from './script-context.js';
import { isEndpointName, isMenuName, isNavigation, isRequest, isTextMethod, mayBeLocation } from './script-names.js';
import { UNKNOWN } from './script-tokens.js';
import { isSent, isVisited, lastName, readUsage, receivers, type Usage } from './script-usage.js';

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
const LABEL = /^(?!(?:GET|POST|PUT|PATCH|DELETE|HEAD)$)(?:<[^>]{0,200}>)?[^\p{L}_/]{0,4}[\p{Lu}\p{Lo}]/u;
const LINK_KEY = /^(?:href|link|url|page|path|to)$/i;
const MAX_OPEN_TAG_LENGTH = 1000;

/** The least that a string must look like an address, given where it stands. */
function shapeNeeded(value: Value, usage: Usage): Shape | undefined {
  const { scope, target } = value;
  if (usage.confirming.has(scope.body.id) || scope.isPiece) return undefined;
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

function collectLinks(code: string, links: Set<string>, quoting: number): void {
  if (quoting > MAX_QUOTING || !MAY_HOLD_A_LINK.test(code)) return;
  const candidates: Value[] = [];
  let openTag = '';
  walkScript(code, {
    string(value) {
      const text = value.isWhole ? value.text : openTag + value.text;
      openTag = openTagIn(text);
      if (text.includes('<')) markupLinks(text, links, quoting);
      else if (QUOTED_CODE.test(text)) collectLinks(text, links, quoting + 1);
      if (value.isWhole) for (const candidate of candidatesIn(value)) candidates.push(candidate);
    },
  });
  if (candidates.length === 0) return;
  // A second walk, because a variable may be used above the line that sets it.
  const usage = readUsage(code, new Set(candidates.flatMap(receivers).map(lastName)));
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
    variable({ text, scope, isWhole, target }) {
      const isChoice = /(?:^|\.)(?:value|val\(\))$/.test(text);
      if (isChoice && mayBeLocation(target)) navigates ||= isWhole;
      else if (scope.kind === 'call' && scope.name && /^(?:this|document)\b|\.value$/.test(text)) {
        navigates ||= isWhole && !/^(?:\$|jQuery|alert)$/.test(scope.name);
      }
    },
    use(name, how) {
      if (how !== 'call') return;
      sends ||= isRequest(name) || isEndpointName(lastName(name));
      navigates ||= !isNavigation(name) && isMenuName(lastName(name));
    },
  });
  return navigates && !sends;
}
