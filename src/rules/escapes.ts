// Everything that RFC 3986 does not allow raw in a path or a query, and every escape.
const NEEDS_WORK = /%(?:[0-9a-fA-F]{2})?|[^\w\-.~!$&'()*+,;=:@/?%]+/g;
const UNRESERVED = /[\w\-.~]/;

function spell(text: string): string {
  if (text === '%') return '%25';
  if (text[0] !== '%') return encodeURIComponent(text.toWellFormed());
  const character = String.fromCharCode(Number.parseInt(text.slice(1), 16));
  return UNRESERVED.test(character) ? character : text.toUpperCase();
}

/**
 * One percent-encoding for a path and query: unreserved characters raw, escapes in upper case, and an escape for
 * whatever the sitemap schema rejects. Reserved characters keep their form, since servers tell the two apart.
 */
export function normalizeEscapes(pathAndQuery: string): string {
  return pathAndQuery.replace(NEEDS_WORK, spell);
}

/** Whether a path and query is valid as it stands, in whichever way its escapes are written. */
export const isWellEscaped = (pathAndQuery: string): boolean =>
  (pathAndQuery.match(NEEDS_WORK) ?? []).every((text) => text[0] === '%' && text.length === 3);

/** Escapes the bytes of a header that are not ASCII as they are, since their charset is unknown. */
export const escapeBytes = (text: string): string =>
  text.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`);
