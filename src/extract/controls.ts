import { nameCodes, type TagScanner } from './tags.js';

/** What an element's attributes say that it does. */

const ATTR = nameCodes('class', 'id', 'onclick', 'onmousedown');

/** A call of confirm or prompt, of anything named after them, or of anything that is handed a question. */
const ASKS = /confirm|\bprompt\s*\(|[?？؟]\s*\\?["']\s*[,)]/i;
const CALL = /([\w$]{1,60})\s*\(/g;
const FUNCTION = /function\s+([\w$]{1,60})|([\w$]{1,60})\s*[=:]\s*(?:function\b|\([^()]{0,100}\)\s*=>)/g;

/** The functions of a script that ask the visitor first. Each is taken to reach to the next. */
export function askingFunctions(code: string): string[] {
  if (!code.includes('confirm')) return [];
  const starts = [...code.matchAll(FUNCTION)];
  return starts.flatMap(({ 1: declared, 2: assigned, index }, i) =>
    /\bconfirm\s*\(/.test(code.slice(index, starts[i + 1]?.index)) ? ((declared ?? assigned) as string) : [],
  );
}

const clickCode = (scanner: TagScanner): string =>
  scanner.hasHandler ? `${scanner.attribute(ATTR.onclick) ?? ''} ${scanner.attribute(ATTR.onmousedown) ?? ''}` : '';

/** The functions that a click on the open tag calls. */
export const calledOnClick = (scanner: TagScanner): string[] =>
  Array.from(clickCode(scanner).matchAll(CALL), ([, name]) => name as string);

/** Whether the open tag asks for confirmation, names a method other than GET, or carries a token against forgery. */
export function isAction(scanner: TagScanner): boolean {
  if (ASKS.test(clickCode(scanner))) return true;
  return scanner
    .extensions()
    .some(
      ([name, value]) =>
        /confirm|csrf|xsrf|nonce|(?:hx|ic)-(?:post|put|patch|delete)/.test(name) ||
        (name.endsWith('-method') && /^\s*(?:post|put|patch|delete)/i.test(value)),
    );
}

const HOLDS_ADDRESS = /^(?:(?:data-)?hx-get|data-(?:[\w-]*-)?(?:url|href|next))$/;
const PAGING = /\b(?:paged?|offset|start|skip|cursor|after|before)[=/-]\w/i;
const MORE = /more|next|pagina|pager|infinite/i;

/** The address that a load-more control fetches. Other controls hold addresses too, and those may be actions. */
export function nextPart(scanner: TagScanner): string | undefined {
  const [name = '', address = ''] = scanner.extensions().find(([own]) => HOLDS_ADDRESS.test(own)) ?? [];
  if (!/[/?]/.test(address) || /[{<\s]/.test(address)) return undefined;
  const isMore = MORE.test(`${name} ${scanner.attribute(ATTR.class)} ${scanner.attribute(ATTR.id)}`);
  return (PAGING.test(address) || isMore) && !isAction(scanner) ? address : undefined;
}
