import type { TextReader } from './content.js';
import type { Located, Report } from './findings.js';
import { trimSpace } from './xml.js';

/** Hands over each line of a text sitemap that is not blank. Lines end in LF, CRLF or CR. */
export function readTextList(entry: (line: Located) => void, report: Report): TextReader {
  let line = 1;
  let unfinished = '';
  let afterCr = false;
  let sawBlank = false;

  function finishLine(raw: string): void {
    const text = raw && trimSpace(raw);
    if (text) entry({ text, line });
    if (text !== raw && text) report.note('url', line, 'white space around the URL; not every consumer removes it');
    if (!text && !sawBlank) {
      sawBlank = true;
      report.note('url', line, 'blank line; a text sitemap should hold nothing but URLs');
    }
    line++;
  }

  return {
    write(chunk) {
      if (!chunk) return;
      const pieces = (afterCr && chunk[0] === '\n' ? chunk.slice(1) : chunk).split(/\r\n?|\n/);
      afterCr = chunk.endsWith('\r');
      pieces[0] = unfinished + pieces[0];
      unfinished = pieces.pop() ?? '';
      for (const piece of pieces) finishLine(piece);
    },
    flush: () => line,
    end() {
      if (unfinished) finishLine(unfinished);
    },
  };
}
