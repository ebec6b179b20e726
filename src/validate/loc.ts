import { URL_LENGTH } from '../protocol.js';
import { normalizeEscapes } from '../rules/escapes.js';
import { withoutLogin } from '../rules/login.js';
import { folderOf } from '../rules/url.js';
import { count } from '../wording.js';
import { type Located, quote, type Report } from './findings.js';

// `URL` alone would also take "http:example.com" and "http:///example.com".
const SCHEME_AND_AUTHORITY = /^https?:\/\/[^/\\?#]+/i;
// Brackets belong around an IPv6 address and nowhere else.
const IPV6_HOST = /^https?:\/\/\[[\da-f:.]+\]/i;
const FORBIDDEN = /[^!-~]|["<>\\[\]]|%(?![\da-fA-F]{2})/u;
// RFC 3986 forbids these too, but the schema takes them and browsers send them raw.
const UNWISE = /[\^`{|}]/;

function describeRaw(character: string): string {
  const escaped = normalizeEscapes(character);
  if (character === '%') return `a % without two hex digits after it; escape it as ${escaped}`;
  const name = character === ' ' ? 'space' : /[!-~]/.test(character) ? character : `character ${quote(character)}`;
  return `an unescaped ${name}; percent-encode it as ${escaped}`;
}

function checkEscapes({ text, line }: Located, url: URL, report: Report): void {
  const forbidden = FORBIDDEN.exec(text.replace(IPV6_HOST, ''))?.[0];
  const raw = forbidden ?? (text.indexOf('#') < text.lastIndexOf('#') ? '#' : undefined);
  const unwise = UNWISE.exec(text)?.[0];
  if (raw && raw > '\x7f' && SCHEME_AND_AUTHORITY.exec(text)?.[0].includes(raw)) {
    report.error('escaping', line, `${quote(text)} has a host name that is not ASCII; write it as ${url.hostname}`);
  } else if (raw) report.error('escaping', line, `${quote(text)} has ${describeRaw(raw)}`);
  else if (unwise) report.note('escaping', line, `${quote(text)} has ${describeRaw(unwise)}`);
  if (text.includes('&amp;')) {
    report.note('escaping', line, `${quote(text)} holds a literal "&amp;": its & was escaped once too often`);
  }
}

/** Checks any URL in a sitemap, and returns it if it can be read. */
export function checkUrl(value: Located, report: Report): URL | undefined {
  const { text, line } = value;
  const shown = (): string => quote(withoutLogin(text));
  if (text.length > URL_LENGTH.max) {
    const length = `${count(text.length)} characters; the limit is ${count(URL_LENGTH.max)}`;
    return void report.error('url', line, `${shown()} is too long: ${length}`);
  }
  const url = SCHEME_AND_AUTHORITY.test(text) ? URL.parse(text) : null;
  if (!url) return void report.error('url', line, `${shown()} is not an absolute http or https URL`);
  if (url.username || url.password)
    return void report.error('url', line, `${shown()} is written with a user name or password; remove them`);
  checkEscapes(value, url, report);
  return url;
}

/** Checks the address of a page or a shard, and returns it without its fragment if it can be read. */
export function checkLoc(value: Located, report: Report): URL | undefined {
  const { text, line } = value;
  const url = checkUrl(value, report);
  if (!url) return undefined;
  if (text.length < URL_LENGTH.min) {
    report.error('url', line, `${quote(text)} is too short: the schema asks for ${URL_LENGTH.min} characters`);
  }
  if (text.includes('#')) {
    report.note('url', line, `${quote(text)} has a fragment, which search engines drop`);
    url.hash = '';
  }
  return url;
}

/** The path and query, in the one spelling. Unlike a crawl's key it keeps every parameter: the file is the judge. */
export const targetOf = (url: URL): string => normalizeEscapes(url.pathname + url.search);

/** The same for two spellings of one address. */
export const identityOf = (url: URL): string => url.origin + targetOf(url);

/** The path of the folder that holds `url`, with its last slash. */
export const folderPath = (url: URL): string => folderOf(targetOf(url));
