import { unescape as percentDecode } from 'node:querystring';
import {
  CARTS,
  COMMANDS,
  ERASING,
  ERASING_SHORT,
  FORGERY_TOKEN,
  NAMING,
  OBJECTS,
  OPERATIONS,
  plainWords,
  READING,
  RECORDS,
  ROUTERS,
  SECTIONS,
  SELECTORS,
  SUBJECT_FOLDERS,
  VERBS,
  WEAK_VERBS,
  WORD_ENDINGS,
} from '../../rules/action-words.js';
import { isToken } from '../../rules/url.js';

// No command has a longer name, even percent-encoded.
const MAX_NAME_LENGTH = 80;
const MAX_NAME_WORDS = 4;
const SCRIPT_EXTENSION = /\.(?:php\d?|phtml|aspx?|ashx|jspx?|cfm|cgi|pl|py|do|action)$/i;
const RECORD_ID = /^(?:\d+|[\da-f-]{16,})$/i;
const ID_PARAMETER = /id=|=\d+(?:&|$)/i;
// A query that only pages, sorts or translates gives a verb nothing to act on.
const ONLY_A_VIEW = /^(?:(?:page|lang|sort|order|ref|highlight)=[^&]*(?:&|$))+$/;
const YEAR = /^(?:19|20)\d\d$/;
const DATED_ARTICLE = /\/(?:19|20)\d\d(?:\/\d\d){1,2}\/[^/.]+(?:\.html?|\/)?$/;
const ERASING_FIRST = new RegExp(`^(?:${[...ERASING].sort((a, b) => b.length - a.length).join('|')})([a-z]{1,20})$`);
const ERASING_LAST = /^[a-z]{2,20}(?:delete|remove|loeschen)$/;
// Parameters whose value is text that somebody wrote, or the name of a subject.
const FREE_TEXT =
  /^(?:[qsk]|query|search\w*|such\w*|terms?|keywords?|words?|text|title|name|tags?|label|topic|highlight|hl|slug|id|cat|category|sort|order|filter|status|type|man|doc|help|lookup|define|symbol|file|f|path)$/;
const ANY_OBJECT = [...OBJECTS].sort((a, b) => b.length - a.length).join('|');
const OBJECT_FIRST = new RegExp(`^(?:${ANY_OBJECT})(.+)$`);
const OBJECT_LAST = new RegExp(`^(.{3,12}?)(?:${ANY_OBJECT})$`);
/** Three consonants are an abbreviation, as in msgedit. Two may begin a word: credit. */
const ANY_RECORD = [...RECORDS, ...OBJECTS, '[b-df-hj-np-tv-xz]{3}'].join('|');
const ANY_CHANGE = [...ERASING, 'del', 'rm', 'edit'].join('|');
const COINED = new RegExp(`^(?:(?:${ANY_CHANGE})(?:${ANY_RECORD})|(?:${ANY_RECORD})(?:${ANY_CHANGE}))$`);
// A switch that is off, or Spanish "del" before a date.
const NO_OPERAND = /^(?:0|false|no|off|\d+[-/]\d+[-/]\d+)$/i;

/** Why an address looks like an action. */
export interface Action {
  /** The part of the key that shows it, such as "logout.php" or "action=buy_now". */
  evidence: string;
  /** Its only verbs also name things (watch, lock, buy), so a link that is labelled with a name of its own overrules it. */
  mayBeName: boolean;
}

type Test = (word: string) => boolean;

const isCommand: Test = (word) => COMMANDS.has(word);
const erases: Test = (word) => isCommand(word) || ERASING.has(word);
const changesData: Test = (word) => isCommand(word) || VERBS.has(word);
const isVerb: Test = (word) => changesData(word) || WEAK_VERBS.has(word);
const isOnlyVerb: Test = (word) => isVerb(word) && !NAMING.has(word);
const isOperation: Test = (word) => isVerb(word) || OPERATIONS.has(word);

function wordsIn(name: string): string[] {
  if (name.length > MAX_NAME_LENGTH) return [];
  if (/^[a-z\d]+$/.test(name)) return [name];
  const utf8 = percentDecode(name);
  // Old sites encode a query in Latin-1.
  return plainWords(utf8.includes('\ufffd') ? unescape(name) : utf8);
}

const nameOf = (text: string) => wordsIn(text).join('');

/** The verb alone, or with what it acts on, in either order: delete, deletepost, cartadd. */
function isWholly(name: string, isAction: Test): boolean {
  return isAction(name) || isAction(OBJECT_LAST.exec(name)?.[1] ?? '') || isAction(OBJECT_FIRST.exec(name)?.[1] ?? '');
}

/** A verb that is run together with its object, as home-made scripts are named: deletewidget, gbdelete, msgedit. */
function isCoined(name: string): boolean {
  const rest = ERASING_FIRST.exec(name)?.[1];
  return (rest !== undefined && !WORD_ENDINGS.test(rest)) || ERASING_LAST.test(name) || COINED.test(name);
}

/** A value that orders a deletion: delete, delete_post and, in a parameter that chooses a script's job, rm or delnews. */
function ordersDeletion(value: string, isChoice: boolean): boolean {
  const words = wordsIn(value);
  const [first = ''] = words;
  // Hyphens make a slug.
  if (/[-+]|%20/.test(value) || words.length > 2 || words.some((word) => READING.has(word))) return false;
  if (words.some((word) => ERASING.has(word))) return true;
  return isChoice && words.length === 1 && (ERASING_SHORT.has(first) || isCoined(first));
}

/** A short compound that starts or ends with an action, unless another of its words says that it only shows something. */
function isCompound(words: string[], isAction: Test): boolean {
  if (isWholly(words.join(''), isAction)) return true;
  const [first = ''] = words;
  const onlyShows = words.some((word) => READING.has(word)) && !erases(first) && first !== 'add' && first !== 'clear';
  if (onlyShows || words.length > MAX_NAME_WORDS) return false;
  const isPart = (part: string[]) => isWholly(part.join(''), isAction);
  return words.some((_, cut) => isPart(words.slice(0, cut)) || isPart(words.slice(cut)));
}

/** Whether all that speaks for an action in this name is a verb that also names things. */
function onlyNames(text: string): boolean {
  const words = wordsIn(text);
  return words.some((word) => NAMING.has(word)) && !isCompound(words, (word) => isOperation(word) && !NAMING.has(word));
}

/** Of several signs, one that no label overrules. */
const strongest = (signs: (Action | undefined)[]): Action | undefined =>
  signs.find((sign) => sign?.mayBeName === false) ?? signs.find(Boolean);

function isActionScript(stem: string, hasArguments: boolean): boolean {
  const words = wordsIn(stem);
  const name = words.join('');
  if (hasArguments)
    return (words.length === 1 && isCoined(name)) || isCompound(words, changesData) || isWholly(name, isVerb);
  // Dots and hyphens make the names of articles and manual pages: function.delete.php, how-to-logout.php.
  const isProse = /[.-]/.test(stem) && words.length > 2;
  return isWholly(name, changesData) || (!isProse && isCompound(words, isCommand));
}

/** One segment of a path, with what stands around it. */
interface Place {
  segment: string;
  parent: string;
  next: string | undefined;
  query: string;
  /** It is below a folder such as /docs/ or /tag/, where a word is a subject until it is given something to act on. */
  isSubject: boolean;
}

/** Whether this name and value are a token against forgery. Its name may be the token itself: `&3f9a…c2=1`. */
const isForgeryToken = (name: string, value: string): boolean =>
  FORGERY_TOKEN.test(nameOf(name)) || (value === '1' && /^[\da-f]{32,}$/i.test(name));

function isActionSegment({ segment, parent, next, query, isSubject }: Place): boolean {
  if (next !== undefined && next.length >= 16 && isToken(next) && FORGERY_TOKEN.test(nameOf(segment)) && !isSubject)
    return true;
  const stem = segment.replace(SCRIPT_EXTENSION, '');
  const hasArguments = query !== '' || next !== undefined;
  if (stem !== segment)
    return isSubject && !hasArguments ? isCommand(nameOf(stem)) : isActionScript(stem, hasArguments);
  const name = nameOf(segment.replace(/\.html?$/i, ''));
  const [hasId, isWord] = [RECORD_ID.test(next ?? '') || ID_PARAMETER.test(query), !/[-.]/.test(segment)];
  if (!isSubject && isWord && isCoined(name) && (COINED.test(name) ? hasArguments : hasId)) return true;
  if (!isWholly(name, isVerb)) return false;
  if (isCommand(name) && !isSubject) return true;
  if (segment.includes('.')) return changesData(name) && ID_PARAMETER.test(query);
  if (CARTS.has(parent) || (!isSubject && isCommand(name + (next ?? '')))) return true;
  if (next !== undefined) {
    // /vote/2024 is an election, and /tag/vote/2 the second page of a tag.
    const mayBePage = SECTIONS.has(name) || ((isSubject || YEAR.test(next)) && !isWholly(name, erases));
    return RECORD_ID.test(next) && !mayBePage;
  }
  if (YEAR.test(parent) && SECTIONS.has(name)) return false;
  if (RECORD_ID.test(parent)) return isVerb(name) || isWholly(name, changesData);
  if (ID_PARAMETER.test(query) && !isSubject) return !SECTIONS.has(name);
  return !isSubject && (erases(name) || (changesData(name) && (query !== '' || OBJECTS.has(parent))));
}

function actionInPath(path: string, query = ''): Action | undefined {
  if (DATED_ARTICLE.test(path)) return undefined;
  const segments = (path.includes(';') ? path.replace(/;[^/]*/g, '') : path).split('/').filter(Boolean);
  let [parent, isSubject] = ['', false];
  const signs = segments.map((segment, index) => {
    const isAction = isActionSegment({ segment, parent, next: segments[index + 1], query, isSubject });
    const mayBeName = isAction && !CARTS.has(parent) && onlyNames(segment.replace(/\.\w+$/, ''));
    parent = segment.toLowerCase();
    isSubject ||= SUBJECT_FOLDERS.has(parent);
    return isAction ? { evidence: segment, mayBeName } : undefined;
  });
  return strongest(signs);
}

/** The short way for most of a site's URLs: small letters alone, and no name that is a verb or that of a token. */
function isPlainPage(path: string): boolean {
  const isSign = (name: string): boolean => isWholly(name, isVerb) || isCoined(name) || FORGERY_TOKEN.test(name);
  const names = /^([a-z\d/-]*)(?:\.html?)?$/.exec(path)?.[1]?.replaceAll('-', '').split('/');
  return names?.every((name) => !/\D/.test(name) || !isSign(name)) === true;
}

function isActionRoute(value: string): boolean {
  const words = wordsIn(value);
  const last = words.at(-1) ?? '';
  const name = words.join('');
  const isPath = /\/|%2F|\./.test(value);
  return erases(name) || (!isVerb(name) && isWholly(name, changesData)) || (isPath ? isVerb(last) : isCommand(last));
}

/** `hasOperand`: another parameter gives a verb something to act on. */
function isActionParameter(words: string[], value: string, hasOperand = false): boolean {
  const name = words.join('');
  if (SELECTORS.has(name) || name === 'mode' || words.at(-1) === 'action')
    return isCompound(wordsIn(value), isOperation) || ordersDeletion(value, true);
  const isChoice = ROUTERS.has(name) || name === 'page' || name.length === 1;
  if (hasOperand && !FREE_TEXT.test(name) && ordersDeletion(value, isChoice)) return true;
  if (ROUTERS.has(name)) return isActionRoute(value);
  if (name === 'page' || name === 'p') return isCommand(value);
  if (NO_OPERAND.test(value)) return false;
  // Some frameworks put the operation in the name: do[save], action:delete.
  if (words.length === 2 && SELECTORS.has(words[0] ?? '')) return isOperation(words[1] ?? '');
  if (isCompound(words, isCommand) || isWholly(name, changesData)) return true;
  return (/^\d+$/.test(value) && isCoined(name)) || /^(?:add|edit|buy|subscribe|like)$/.test(name);
}

/** A query that is one word: ?DeleteDocument. Old wikis name their pages so too, and ?ChangeLog is one. */
function isBareCommand([verb = '', ...rest]: string[]): boolean {
  const object = rest.join('');
  return COINED.test(verb + object) || (isOnlyVerb(verb) && (OBJECTS.has(object) || RECORDS.has(object)));
}

/** Sessions and downloads have a `token` too, so it takes a verb beside it: ?hide=3&token=…. */
function signedVerb(path: string, parameters: string[]): Action | undefined {
  if (!parameters.some((parameter) => isToken(/^_?token=(.*)/i.exec(parameter)?.[1] ?? ''))) return undefined;
  const script = /([^/.]*)[^/]*$/.exec(path.slice(-MAX_NAME_LENGTH))?.[1] ?? '';
  const evidence = [script, ...parameters.map((pair) => pair.replace(/=.*/, ''))].find((one) =>
    isOnlyVerb(nameOf(one)),
  );
  return evidence === undefined ? undefined : { evidence, mayBeName: false };
}

function actionInParameter(parameter: string, path: string, hasOperand: boolean): Action | undefined {
  const [name = '', value = ''] = parameter.split('=', 2);
  // Without URL rewriting, a framework's route is the query: ?/cart/add/7, or Drupal's /?q=node/3/delete.
  if (name.startsWith('/')) return actionInPath(name);
  if (name === 'q' && /^\/(?:index\.php)?$/.test(path)) {
    if (isCommand(value)) return { evidence: parameter, mayBeName: false };
    const action = value.includes('/') ? actionInPath(value) : undefined;
    return action && { ...action, evidence: parameter };
  }
  const words = wordsIn(name);
  // The token itself is a secret, and no evidence.
  if (isForgeryToken(name, value)) return { evidence: isToken(name) ? 'a token' : name, mayBeName: false };
  if (!parameter.includes('=') && isBareCommand(words)) return { evidence: name, mayBeName: false };
  if (!isActionParameter(words, value, hasOperand)) return undefined;
  return { evidence: parameter, mayBeName: onlyNames(isActionParameter(words, '1') ? name : value) };
}

/**
 * What makes a key look like an action. Such a link is never requested. A word counts only where a program would read
 * it as a command, never in a slug, a title or a search term.
 */
export function actionIn(key: string): Action | undefined {
  const mark = key.indexOf('?');
  if (mark < 0) return isPlainPage(key) ? undefined : actionInPath(key);
  const [path, query] = [key.slice(0, mark), key.slice(mark + 1)];
  const parameters = query.split(/[&;]/);
  const hasOperand = parameters.filter((pair) => !ONLY_A_VIEW.test(pair) || /^page=\D/.test(pair)).length > 1;
  const signs = parameters.map((parameter) => actionInParameter(parameter, path, hasOperand));
  return strongest([...signs, signedVerb(path, parameters), actionInPath(path, ONLY_A_VIEW.test(query) ? '' : query)]);
}
