// Common servers refuse longer addresses, and the bound keeps the patterns below cheap.
const MAX_LENGTH = 2048;
const STATIC_PAGE = /[^/.]\.(?:[sx]?html?|pdf)$/i;
const SCRIPT_PAGE = /[^/.]\.(?:php\d?|phtml|aspx?|jspx?|cfml?|cgi|pl|do|action|nsf|docx?|xlsx?|pptx?|rtf|od[tsp])$/i;
export const ASSET =
  /\.(?:[cm]?jsx?|tsx?|json|css|map|xml|txt|gif|jpe?g|png|webp|avif|svg|ico|bmp|cur|swf|woff2?|ttf|eot|mp[34]|wav|ogg|webm|zip|gz|exe|wasm|ashx|asmx|axd|svc)$/i;
// Markup, code, a template's placeholder, or a piece that waits for a value.
const NO_ADDRESS = /[\p{Cc}<>"{}\\^*`]|\$\d|%[sd]\b|\[\[|__\w+__|\/:\w|[=?&]$|^[#&]|^\.\w/u;
const OTHER_SCHEME = /^(?!https?:\/\/[^/])[a-z][\w+.-]*:/i;
const ROOTED = /^(?:https?:\/\/|\.{0,2}\/)[\w~%\u0080-\uffff]/i;
const MIME_TYPE = /^(?:text|image|audio|video|application|font|multipart)\/[\w.+-]+$/i;
const ENDPOINT =
  /(?:^|[/_.-])(?:api|ajax|xhr|rpc|xmlrpc|rest|json|graphql|beacon|pixel|track(?:er|ing)?|counter|collect|callback|handler|piwik|matomo|templates?|tpl|partials?|blank)(?:$|[/_.-])/i;

/** How much a text looks like a page's address, from "not at all" to "a file that no server runs". */
export enum Shape {
  None,
  /** Valid, but so is any word. */
  Word,
  Path,
  Script,
  Static,
}

const pathOf = (address: string) => address.split(/[?#]/, 1)[0] ?? '';

export function shapeOf(text: string): Shape {
  if (!text || text.length > MAX_LENGTH || NO_ADDRESS.test(text) || OTHER_SCHEME.test(text)) return Shape.None;
  const path = pathOf(text);
  if (ASSET.test(path) || MIME_TYPE.test(path)) return Shape.None;
  // File names do have spaces, but so does a sentence that ends in one.
  if (/\s/.test(path) && !ROOTED.test(path))
    return STATIC_PAGE.test(path) && /^\S+(?: \S+){1,2}$/.test(path) ? Shape.Path : Shape.None;
  if (STATIC_PAGE.test(path)) return Shape.Static;
  if (SCRIPT_PAGE.test(path)) return Shape.Script;
  return ROOTED.test(path) || /(?:^|[\w.])\/$/.test(path) || /^[\w./-]*\?\w+=/.test(text) ? Shape.Path : Shape.Word;
}

/** Whether a text, such as the value of a jump menu's option, is an address rather than a word or a number. */
export function looksLikeAddress(value: string): boolean {
  return shapeOf(value.trim()) > Shape.Word;
}

/** Whether an address is named like something that only scripts call. */
export function looksLikeEndpoint(address: string): boolean {
  return ENDPOINT.test(pathOf(address));
}
