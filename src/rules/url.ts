import { normalizeEscapes } from './escapes.js';
import { hasTornLogin } from './login.js';

export const TRACKING =
  /^(?:utm_\w+|gclid|gclsrc|gbraid|wbraid|gad_source|gad_campaignid|dclid|fbclid|msclkid|yclid|twclid|ttclid|igshid|srsltid|li_fat_id|mc_[ce]id|mkt_tok|_ga|_gl|_hsenc|_hsmi|__hs(?:tc|sc|fp)|(?:pk|mtm|piwik)_(?:campaign|kwd|keyword|source|medium|content)|wt[._]mc(?:_id)?|_openstat)=/i;

/** Names that mean a session, or a test for its cookie, whatever their value. */
const SESSION =
  /^(?:phpsessid|jsessionid|aspsessionid\w*|cfid|cftoken|oscsid|zenid|xtcsid|cgisessid|force_sid|aspxautodetectcookiesupport)=/i;

/** Names that may also pick a session of a conference, so the value has to be a token. */
const SESSION_IF_TOKEN = /^(?:sess_?id|session[_-]?id)=(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16,}$/i;

// Java's ";jsessionid=…", and the "/(S(…))/" of ASP.NET without cookies.
const PATH_SESSION = /;(?:jsessionid|phpsessid)=[^/;]*|\/\((?:[A-Z]\([\w-]+\))+\)(?=\/)|\/\([a-z0-5]{24}\)(?=\/)/gi;

const isNoise = (pair: string): boolean => TRACKING.test(pair) || SESSION.test(pair) || SESSION_IF_TOKEN.test(pair);

export function pathOf(key: string): string {
  const mark = key.indexOf('?');
  return mark < 0 ? key : key.slice(0, mark);
}

/** The `name=value` parts of the query, as written. */
export function pairsOf(key: string): string[] {
  const mark = key.indexOf('?');
  return mark < 0 ? [] : key.slice(mark + 1).split('&');
}

export function nameOf(pair: string): string {
  const sign = pair.indexOf('=');
  return sign < 0 ? pair : pair.slice(0, sign);
}

export function withPairs(path: string, pairs: string[]): string {
  const query = pairs.join('&');
  return query ? `${path}?${query}` : path;
}

export function folderOf(key: string): string {
  const path = pathOf(key);
  return path.slice(0, path.lastIndexOf('/') + 1);
}

/** Drops tracking parameters and well-known session ids from a key or from an href as it is written. */
export function withoutNoise(address: string): string {
  const path = pathOf(address).replace(PATH_SESSION, '');
  return withPairs(
    path,
    pairsOf(address).filter((pair) => !isNoise(pair)),
  );
}

/** Takes the parameters of these names out of a key. */
export function dropParams(key: string, names: readonly string[]): string {
  const pairs = names.length > 0 && key[0] === '/' ? pairsOf(key) : [];
  const kept = pairs.filter((pair) => !names.some((name) => normalizeEscapes(name) === nameOf(pair)));
  return kept.length < pairs.length ? withPairs(pathOf(key), kept) : key;
}

/** Most links need no parser: nothing to escape, no dot segment, no query. */
export const PLAIN_PATH = /^(?:\/[\w~-][\w.~-]*)*\/?$/;

/** A URL's path and query in the one spelling that crawlmap stores, requests and lists. */
export function keyOf(url: URL): string {
  const spelt = normalizeEscapes(url.pathname + url.search);
  const key = withoutNoise(spelt);
  // What is left may hold a dot segment, or one more session id.
  return key === spelt ? key : keyOf(new URL(url.origin + key));
}

export const isHttp = (url: URL): boolean => url.protocol === 'http:' || url.protocol === 'https:';

/** A random-looking value: long, with letters and digits mixed and no words in it. */
export function isToken(value: string): boolean {
  if (value.length < 8 || !/^[\w.,-]+$/.test(value)) return false;
  if (/^\d+$/.test(value)) return value.length >= 12;
  const switches = value.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0;
  if (switches >= 2 && switches * 12 >= value.length) return true;
  return value.length >= 20 && /^[a-z\d]+$/i.test(value);
}

/** Reads an address as people type or paste it. Without a scheme it is taken as https. */
export function parseAddress(text: string): { url: URL; hasScheme: boolean } | undefined {
  const trimmed = text.trim().replace(/^[<"'](.*)[>"']$/, '$1');
  const hasScheme = /^[a-z][a-z\d+.-]*:(?:\/|\\)/i.test(trimmed);
  const url = URL.parse(hasScheme ? trimmed : `https://${trimmed.replace(/^\/\//, '')}`);
  const isSomethingElse = !hasScheme && /^(?:\.|\/(?!\/)|https?[:/;]|mailto:)/i.test(trimmed);
  if (!url || !isHttp(url) || isSomethingElse || hasTornLogin(trimmed)) return undefined;
  return { url, hasScheme };
}
