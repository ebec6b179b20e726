import { TextDecoder } from '@exodus/bytes/encoding.js';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';

const DEFAULT_ENCODING = { html: 'windows-1252', xml: 'utf-8' };
const CHARSET = /charset\s*=[\s"']*([\w.:-]+)/i;
// Browsers also honour a meta element that comes after the 1,024 bytes of the standard's prescan.
const UP_TO_DECLARATION = { html: /^(?:.*<meta[\s/][^<]*charset|<\?xml)[^<]*/is, xml: /^<\?xml[^<]*/ };
const DECLARATION_WITHIN = 65_536;
const STEP = 96;

type Syntax = 'html' | 'xml';

/** The first bytes of a body, one character for each. */
export function leadingBytes(body: Uint8Array, count: number): string {
  return Buffer.from(body.buffer, body.byteOffset, Math.min(body.length, count)).toString('latin1');
}

/** Most pages of a site begin alike. What the first bytes of the last one have settled holds for the next that has them. */
let settled = { start: Buffer.alloc(0), contentType: undefined as string | undefined, syntax: '', encoding: '' };

/** The WHATWG name, in lower case. The sniffer steps through all that it is given, so it gets no more than can matter. */
function encodingOf(body: Uint8Array, contentType: string | undefined, syntax: Syntax): string {
  const { start } = settled;
  const isAlike = settled.syntax === syntax && settled.contentType === contentType && start.length <= body.length;
  if (isAlike && start.compare(body, 0, start.length) === 0) return settled.encoding;
  const transportLayerEncodingLabel = CHARSET.exec(contentType ?? '')?.[1];
  const sniffer = new Sniffer({
    transportLayerEncodingLabel,
    defaultEncoding: DEFAULT_ENCODING[syntax],
    maxBytes: DECLARATION_WITHIN,
  });
  let read = syntax === 'html' && !transportLayerEncodingLabel ? STEP : 6;
  sniffer.write(body.subarray(0, read));
  if (sniffer.resultType > ResultType.META_TAG) {
    const end = UP_TO_DECLARATION[syntax].exec(leadingBytes(body, DECLARATION_WITHIN))?.[0].length ?? 0;
    sniffer.write(body.subarray(read, end));
    read = Math.max(read, end);
  }
  // iso-2022-kr and its kin have no decoder, but their markup and links are ASCII.
  const encoding = sniffer.encoding === 'replacement' ? DEFAULT_ENCODING[syntax] : sniffer.encoding.toLowerCase();
  if (sniffer.resultType <= ResultType.META_TAG && read <= body.length)
    settled = { start: Buffer.from(body.subarray(0, read)), contentType, syntax, encoding };
  return encoding;
}

/** Decodes a body as a browser does. */
export function decodeText(
  body: Uint8Array,
  contentType: string | undefined,
  syntax: Syntax,
): { text: string; encoding: string } {
  const encoding = encodingOf(body, contentType, syntax);
  return { text: new TextDecoder(encoding).decode(body), encoding };
}

/** An HTML page as UTF-8 without a byte-order mark, which is what the page reader takes, and the encoding that it came in. */
export function pageAsUtf8(body: Buffer, contentType: string | undefined): { bytes: Buffer; encoding: string } {
  const encoding = encodingOf(body, contentType, 'html');
  return {
    bytes: encoding === 'utf-8' && body[0] !== 0xef ? body : Buffer.from(new TextDecoder(encoding).decode(body)),
    encoding,
  };
}
