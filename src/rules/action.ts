import { unescape as percentDecode } from 'node:querystring';
import {
  COMMANDS,
  FORGERY_TOKEN,
  OBJECTS,
  OPERATIONS,
  READING,
  ROUTERS,
  SELECTORS,
  SUBJECT_FOLDERS,
  VERBS,
  WEAK_VERBS,
} from './action-words.js';

// No command has a longer name; slugs do, and are spared the splitting.
const MAX_NAME_LENGTH = 64;
const MAX_NAME_WORDS = 4;
const SCRIPT_EXTENSION = /\.(?:php\d?|phtml|aspx?|ashx|jspx?|cfm|cgi|pl|py|do|action)$/i;
const RECORD_ID = /^(?:\d+|[\da-f-]{16,})$/i;
const DATED_FOLDER = /\/(?:19|20)\d\d(?:\/\d\d?){0,2}\/[^/]+\/?$/;
const CART = /^(?:cart|basket|bag|wishlist|compare|warenkorb|panier|carrito|carrinho|carrello|winkelwagen|koszyk)$/;
const SWITCHED_OFF = /^(?:0|false|no|off)$/i;

function wordsIn(name: string): string[] {
  if (name.length > MAX_NAME_LENGTH * 3) return [];
  const plain = name.includes('%')
    ? percentDecode(name)
        .normalize('NFD')
        .replace(/(?<=[a-z])\p{M}/giu, '')
    : name;
  const spaced = plain.normalize().replace(/([a-z])([A-Z])/g, '$1 $2');
  return spaced.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}

const isVerb = (word: string) => VERBS.has(word) || WEAK_VERBS.has(word);
const isOperation = (word: string) => COMMANDS.has(word) || isVerb(word) || OPERATIONS.has(word);

/** A verb with what it acts on, in either order, and with or without a separator: deletePost, cart_add, delitem. */
function actsOnObject(name: string, isAction: (word: string) => boolean): boolean {
  for (let cut = 3; cut < name.length - 1 && name.length <= MAX_NAME_LENGTH; cut++) {
    const [first, second] = [name.slice(0, cut), name.slice(cut)];
    if (OBJECTS.has(second) ? isAction(first) : OBJECTS.has(first) && isAction(second)) return true;
  }
  return false;
}

/** A short name of which some run of words is an action, unless another word says that it only shows something. */
function hasWord(words: string[], isAction: (word: string) => boolean): boolean {
  if (isAction(words.join(''))) return true;
  if (words.length > MAX_NAME_WORDS || words.some((word) => READING.has(word))) return false;
  return words.some((_, from) => words.some((_, to) => to >= from && isAction(words.slice(from, to + 1).join(''))));
}

const isCommand = (word: string) => COMMANDS.has(word);
const changesData = (word: string) => COMMANDS.has(word) || VERBS.has(word);
const isWholly = (name: string, isAction: (word: string) => boolean) => isAction(name) || actsOnObject(name, isAction);

function isActionScript(stem: string, hasArguments: boolean): boolean {
  const words = wordsIn(stem);
  // Dots and hyphens make the names of articles and manual pages: function.delete.php, delete-your-account.php.
  if (isWholly(words.join(''), changesData)) return true;
  if (/[.-]/.test(stem) && !hasArguments) return words.length === 2 && words.some(isCommand);
  return hasWord(words, hasArguments ? changesData : isCommand) || (hasArguments && isWholly(words.join(''), isVerb));
}

function isActionSegment(segments: string[], index: number, hasQuery: boolean): boolean {
  const [parent = '', segment = '', next] = [segments[index - 1], segments[index], segments[index + 1]];
  if (segment.length > MAX_NAME_LENGTH || RECORD_ID.test(segment)) return false;
  const stem = segment.replace(SCRIPT_EXTENSION, '');
  if (stem !== segment) return isActionScript(stem, hasQuery || next !== undefined);
  const name = wordsIn(segment.replace(/\.html?$/i, '')).join('');
  if (isCommand(name)) return true;
  if (segment.includes('.')) return hasQuery && VERBS.has(name);
  if (CART.test(parent.toLowerCase())) return isWholly(name, isVerb);
  if (next !== undefined) return RECORD_ID.test(next) && !isSectionName(name, next) && isWholly(name, isVerb);
  if (RECORD_ID.test(parent)) return isVerb(name) || actsOnObject(name, changesData);
  return hasQuery ? isWholly(name, changesData) : VERBS.has(name) && OBJECTS.has(parent.toLowerCase());
}

/** /watch/123 shows a video, /buy/123 a listing and /vote/2024 an election. */
function isSectionName(name: string, id: string): boolean {
  return (
    /^(?:watch|buy|block|update|rate|flag|move|kaufen|acheter|comprar|kopen|kupit)$/.test(name) ||
    (/^vot/.test(name) && /^(?:19|20)\d\d$/.test(id))
  );
}

function actionInPath(path: string, hasQuery: boolean): string | undefined {
  const segments = path.split('/').flatMap((segment) => segment.split(';', 1)[0] || []);
  if (!hasQuery && DATED_FOLDER.test(path) && !SCRIPT_EXTENSION.test(path)) return undefined;
  for (const [index, segment] of segments.entries()) {
    // Below such a folder a word is a subject, unless it is a script that is given something to act on.
    if (SUBJECT_FOLDERS.has(segments[index - 1]?.toLowerCase() ?? '') && !RECORD_ID.test(segment)) {
      return segments.slice(index).find((name) => isScriptBelowSubjects(name, hasQuery));
    }
    if (isActionSegment(segments, index, hasQuery)) return segment;
  }
  return undefined;
}

function isScriptBelowSubjects(segment: string, hasQuery: boolean): boolean {
  const stem = segment.replace(SCRIPT_EXTENSION, '');
  return stem !== segment && (hasQuery ? isActionScript(stem, true) : isCommand(wordsIn(stem).join('')));
}

function isActionParameter(rawName: string, value: string): boolean {
  const words = wordsIn(rawName);
  const name = words.join('');
  if (FORGERY_TOKEN.test(name)) return true;
  if (SELECTORS.has(name) || words.at(-1) === 'action') {
    return hasWord(wordsIn(value), (word) => isWholly(word, isOperation));
  }
  if (ROUTERS.has(name)) {
    const route = wordsIn(value);
    const last = route.at(-1) ?? '';
    if (name === 'mode') return hasWord(route, (word) => isWholly(word, isOperation));
    return isWholly(route.join(''), changesData) || isCommand(last) || (/\/|%2F|\./.test(value) && isVerb(last));
  }
  if (name === 'page' || name === 'p') return isCommand(value);
  if (SWITCHED_OFF.test(value)) return false;
  // DokuWiki and Struts put the operation in the name: do[save], action:delete.
  if (words.length === 2 && SELECTORS.has(words[0] ?? '')) return isOperation(words[1] ?? '');
  return hasWord(words, isCommand) || isWholly(name, changesData) || /^(?:add|edit|buy|subscribe|like)$/.test(name);
}

/**
 * The part of a key that makes it look like an action, such as "logout.php" or "action=buy_now". Such a link is never
 * requested. A word counts only where a program would read it as a command, never in a slug, a title or a search term.
 */
export function actionIn(key: string): string | undefined {
  const mark = key.indexOf('?');
  if (mark < 0) return actionInPath(key, false);
  const parameters = key.slice(mark + 1).split(/[&;]/);
  const action = parameters.find((parameter) => {
    const [name = '', value = ''] = parameter.split('=', 2);
    // Without URL rewriting, a framework's route is the query itself: ?/cart/add/7, or Drupal's ?q=node/3/delete.
    const route = name.startsWith('/') ? name : name === 'q' && value.includes('/') ? value : undefined;
    return route ? actionInPath(route, false) : isActionParameter(name, value);
  });
  // A token is a secret of the crawl's session, and changes every night.
  const name = action?.split('=', 1)[0];
  if (name && FORGERY_TOKEN.test(wordsIn(name).join(''))) return name;
  return action ?? actionInPath(key.slice(0, mark), mark < key.length - 1);
}
