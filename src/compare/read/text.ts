import { TextDecoder } from '@exodus/bytes/encoding.js';
import { getEncoding } from 'encoding-sniffer';
import type { Located } from '../../validate/findings.js';
import { isAddress } from './columns.js';
import { delimiterOf, readCsv, rowsOf } from './csv.js';
import { isLogLine, readLog } from './log.js';
import type { Part, Reader } from './part.js';
import { readSitemap } from './sitemap.js';
import { isAboutAddresses, readTable } from './table.js';

/** Far over the longest URL, so that a file without line breaks is refused without being read whole. */
const LONGEST_LINE = 200_000;
const LINE_BREAK = /\r\n?|\n/;
const XML = /^\s*<(?!(?:!doctype\s+)?html\b)[?!a-z]/i;
/** A log that was split or rotated may begin with a torn line. */
const LINES_TO_TELL_LOG = 20;

/** UTF-8, unless a byte-order mark says otherwise. */
export async function* decoded(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(getEncoding(chunk.subarray(0, 3), { defaultEncoding: 'utf-8' }));
    yield decoder.decode(chunk, { stream: true });
  }
}

function byLines(part: Part, reader: Reader<string[]>): Reader<string> {
  let rest = '';
  let number = 1;
  return {
    write(piece) {
      const text = rest + piece;
      // A CR at the end of a piece may be half of a line break.
      const lines = text.split(text.includes('\r') ? /\r\n|\n|\r(?!$)/ : '\n');
      rest = lines.pop() as string;
      number += lines.length;
      if (rest.length > LONGEST_LINE) throw part.refusal(number, 'it is far too long for a line of a log or a list');
      reader.write(lines);
    },
    end() {
      reader.write([rest.trimEnd()]);
      reader.end();
    },
  };
}

export interface TextOptions {
  hitsColumn: string | undefined;
  /** It lies in a zip file, beside others that may be what the user means. */
  isMember: boolean;
  /** Takes the shards of an index. */
  shards: Located[];
}

/** Tells a file's format by its beginning. Undefined if it has none that names addresses. */
export function readerFor(part: Part, start: string, options: TextOptions): Reader<string> | undefined {
  if (XML.test(start))
    return options.isMember && !/<urlset/.test(start) ? undefined : readSitemap(part, options.shards);
  const lines = start.split(LINE_BREAK);
  if (lines.slice(0, LINES_TO_TELL_LOG).some(isLogLine)) return byLines(part, readLog(part));
  if (/^\s*[<{[]|\0/.test(start)) return undefined;
  // The last line may be cut short.
  if (lines.length > LINES_TO_TELL_LOG) lines.pop();
  const delimiter = delimiterOf(lines);
  const { rows } = rowsOf(lines, 1, delimiter);
  const isTable = options.isMember ? isAboutAddresses(rows) : rows.some(({ cells }) => cells.some(isAddress));
  return isTable ? byLines(part, readCsv(part, delimiter, readTable(part, options.hitsColumn))) : undefined;
}
