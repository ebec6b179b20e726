import { normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { getEncoding } from 'encoding-sniffer/sniffer';

// Enough for a byte-order mark, or for "<?x" in UTF-16.
const SIGNATURE_BYTES = 6;
// Browsers also honour a declaration that comes after the 1,024 bytes of the standard's prescan.
const DECLARATION_BYTES = { html: 65_536, xml: 1024 };
const DECLARATION = {
  html: /<(?:meta[\s/](?=[^<]*charset)|\?xml)[^<]*/gi,
  xml: /^<\?xml[^<]*/g,
};
const DEFAULT_ENCODING = { html: 'windows-1252', xml: 'utf-8' };
const CHARSET = /charset\s*=[\s"']*([\w.:-]+)/i;

/** The first bytes of a body, one character for each. */
export function leadingBytes(body: Uint8Array, count: number): string {
  return Buffer.from(body.buffer, body.byteOffset, Math.min(body.length, count)).toString('latin1');
}

/** The sniffer steps through every byte that it is given, even once it knows, so it gets no more than can matter. */
function bytesToSniff(body: Uint8Array, kind: 'html' | 'xml'): number {
  let end = SIGNATURE_BYTES;
  for (const match of leadingBytes(body, DECLARATION_BYTES[kind]).matchAll(DECLARATION[kind])) {
    end = match.index + match[0].length;
  }
  return end;
}

/** Decodes a body as a browser does. `encoding` is the WHATWG name in lower case. */
export function decodeText(
  body: Uint8Array,
  contentType: string | undefined,
  kind: 'html' | 'xml',
): { text: string; encoding: string } {
  const label = normalizeEncoding(CHARSET.exec(contentType ?? '')?.[1] ?? '') ?? undefined;
  const sniffed = getEncoding(body, {
    transportLayerEncodingLabel: label,
    defaultEncoding: DEFAULT_ENCODING[kind],
    maxBytes: label ? SIGNATURE_BYTES : bytesToSniff(body, kind),
  });
  // iso-2022-kr and its kin have no decoder, but their markup and links are ASCII.
  const decoder = new TextDecoder(sniffed === 'replacement' ? DEFAULT_ENCODING[kind] : sniffed);
  return { text: decoder.decode(body), encoding: decoder.encoding };
}
