import { DOCUMENT_SAMPLE_BYTES, MAX_DOCUMENT_BYTES } from '../limits.js';
import type { Kind } from '../model.js';
import { decompress, isGzip } from '../rules/decompress.js';
import { pathOf } from '../rules/url.js';
import { sniffFormat } from './format.js';
import { DOCUMENT_NAME, hasDocumentBytes } from './office.js';

const DOCUMENT_TYPE =
  /^(?:application\/(?:(?:x-)?pdf|(?:x-)?rtf|msword|(?:x-)?msexcel|mspowerpoint|vnd\.(?:ms-(?:word|excel|powerpoint)|openxmlformats-officedocument|oasis\.opendocument|sun\.xml))|text\/rtf)/;
const MEDIA_TYPE = /^(?:image|audio|video|font)\/|^text\/css/;
const VAGUE_TYPE = /^$|octet-stream|unknown|download|^text\/plain|^\*/;

/** An unwanted body is read this far all the same, since stopping it costs the connection. */
const DRAIN_BYTES = 128 * 1024;

const mediaType = (contentType: string | undefined): string =>
  contentType?.split(';', 1)[0]?.trim().toLowerCase() ?? '';

/** Tells what a body is from its label, its name and its first bytes. Old servers' labels are often wrong. */
export function kindOf(key: string, contentType: string | undefined, head: Buffer, name = pathOf(key)): Kind {
  const type = mediaType(contentType);
  if (DOCUMENT_TYPE.test(type) || hasDocumentBytes(name, head)) return 'document';
  if (MEDIA_TYPE.test(type)) return 'asset';
  if (isGzip(head)) return packedKind(key, head);
  const format = sniffFormat(head, contentType);
  if (format === 'feed' || format === 'sitemap') return format;
  const isScript = /(?:java|ecma|j)script/.test(type) || (format !== 'html' && pathOf(key).endsWith('.js'));
  if (isScript) return 'script';
  if (type === 'text/html' || type === 'application/xhtml+xml') return 'page';
  if (!VAGUE_TYPE.test(type)) return format === 'html' && /^(?:text|application)\/xml$/.test(type) ? 'page' : 'asset';
  if (DOCUMENT_NAME.test(name) && format !== 'html') return 'document';
  const start = head.toString('latin1', 0, 512);
  if (/^(?:\xef\xbb\xbf)?\s*https?:\/\/\S+[ \t]*(?:[\r\n]|$)/.test(start)) return 'sitemap';
  // A browser guesses only where there is no label.
  return /^$|unknown|^\*/.test(type) && (format === 'html' || /^[^\0<]*<[a-z][^\0]*$/i.test(start)) ? 'page' : 'asset';
}

function packedKind(key: string, head: Buffer): Kind {
  try {
    // Deflate packs at most 1,032 bytes into one.
    const unpacked = decompress(head.subarray(0, 2048), 'gzip', 2048 * 1100);
    const kind = isGzip(unpacked) ? 'asset' : kindOf(key, 'text/plain', unpacked);
    return kind === 'sitemap' || kind === 'feed' ? kind : 'asset';
  } catch {
    return 'asset';
  }
}

/** A 203 is the page as a proxy has passed it on. */
export const isContent = (status: number): boolean => status === 200 || status === 203;

/** How much of a body is worth downloading. */
export function wantedBytes(
  key: string,
  status: number,
  contentType: string | undefined,
  first: Buffer,
  isEncoded: boolean,
  name = pathOf(key),
): number {
  if (!isContent(status)) return DRAIN_BYTES;
  if (contentType?.startsWith('text/html')) return Number.POSITIVE_INFINITY;
  // Compressed or short, the first chunk does not show what follows.
  const isTelling = !isEncoded && first.length >= 512;
  const kind = kindOf(key, contentType, isTelling ? first : Buffer.alloc(0), name);
  if (kind === 'document') return MAX_DOCUMENT_BYTES;
  const mayBeText =
    /xml|json/.test(mediaType(contentType)) ||
    (!isTelling && /^$|^text\/plain|gzip|octet|unknown/.test(mediaType(contentType)));
  if (kind !== 'asset' || mayBeText) return Number.POSITIVE_INFINITY;
  const mayBeDocument = isTelling
    ? hasDocumentBytes(name, first) === undefined
    : DOCUMENT_NAME.test(name) || !MEDIA_TYPE.test(mediaType(contentType));
  return mayBeDocument ? DOCUMENT_SAMPLE_BYTES : DRAIN_BYTES;
}
