import { decompress } from '../rules/decompress.js';

/** The content of a document, without what its maker writes afresh each time: dates, ids, and offsets that follow them. */

const PDF_STAMPS = new RegExp(
  [
    String.raw`/(?:CreationDate|ModDate|LastModified|M) ?(?:\([^()]{0,80}\)|<\w{0,160}>)`,
    // A date that stands in an object of its own.
    String.raw`\(D:\d[^()]{0,40}\)`,
    String.raw`/ID\s{0,4}\[[^\]]{0,300}\]`,
    String.raw`/DocChecksum ?/\w+`,
    // The random name of a font's subset.
    String.raw`/[A-Z]{6}(?:\+|#2B)`,
    String.raw`/(?:Length\d?|Prev|XRefStm) \d+`,
    String.raw`obj\s+\d+\s+endobj`,
    String.raw`\d{10} \d{5} [nf]`,
    String.raw`startxref\s+\d+`,
  ].join('|'),
  'g',
);
/** Streams that hold dates or offsets, and fonts, which hold their subset's name. The text shows in other streams. */
const PDF_OVERHEAD = /\/Type\s*\/(?:Metadata|XRef)|\/Length1 |\/Subtype\s*\/(?:Type1C|CIDFontType0C|OpenType)/;
/** A stream's dictionary lies within so many bytes before it. */
const DICTIONARY_BYTES = 1_000;
/** What a document's packed objects may unpack to, all together. */
const MOST_UNPACKED_BYTES = 32 * 2 ** 20;

const withoutStamps = (bytes: Buffer): string => bytes.toString('latin1').replace(PDF_STAMPS, '');

function unpacked(stream: Buffer, mostBytes: number): Buffer | undefined {
  try {
    return decompress(stream, 'deflate', mostBytes);
  } catch {
    return undefined;
  }
}

function* pdfPieces(body: Buffer): Generator<Buffer | string> {
  let room = MOST_UNPACKED_BYTES;
  for (let at = 0; at < body.length; ) {
    const word = body.indexOf('stream', at);
    const end = word < 0 ? -1 : body.indexOf('endstream', word);
    yield withoutStamps(body.subarray(at, end < 0 ? undefined : word));
    if (end < 0) return;
    const before = body.toString('latin1', Math.max(at, word - DICTIONARY_BYTES), word);
    const dictionary = before.slice(before.lastIndexOf('endobj') + 1);
    const stream = body.subarray(word + (body[word + 6] === 13 ? 8 : 7), end);
    if (room > 0 && /\/Type\s*\/ObjStm/.test(dictionary)) {
      const objects = unpacked(stream, room);
      room -= objects?.length ?? room;
      yield withoutStamps(objects ?? stream);
    } else if (!PDF_OVERHEAD.test(dictionary)) yield stream;
    at = end + 'endstream'.length;
  }
}

/** The parts in which Office and OpenDocument files keep their dates and editing times. */
const ZIP_OVERHEAD = /^(?:docProps\/(?:core|app)\.xml|meta\.xml)$/;
const ZIP_ENTRY = 0x02014b50;
export const ZIP_END = 'PK\x05\x06';

/** The name and the checksum of each part, from the directory at the file's end. Empty if there is none. */
function zipPieces(body: Buffer): string[] {
  const end = body.lastIndexOf(ZIP_END);
  const pieces: string[] = [];
  let at = end < 0 || end + 20 > body.length ? end : body.readUInt32LE(end + 16);
  while (at + 46 <= end && body.readUInt32LE(at) === ZIP_ENTRY) {
    const afterName = at + 46 + body.readUInt16LE(at + 28);
    const name = body.toString('latin1', at + 46, afterName);
    if (!ZIP_OVERHEAD.test(name)) pieces.push(`${name} ${body.readUInt32LE(at + 16)} ${body.readUInt32LE(at + 24)}\n`);
    at = afterName + body.readUInt16LE(at + 30) + body.readUInt16LE(at + 32);
  }
  return pieces;
}

export function steadyPieces(body: Buffer): Iterable<Buffer | string> {
  if (body.subarray(0, 1024).includes('%PDF-')) return pdfPieces(body);
  const parts = body.toString('latin1', 0, 2) === 'PK' ? zipPieces(body) : [];
  return parts.length > 0 ? parts : [body];
}
