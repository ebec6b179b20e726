import Papa from 'papaparse';
import { isAddress, isHeader } from './columns.js';
import type { Part, Reader } from './part.js';
import type { Row } from './table.js';

const DELIMITERS = ['\t', ';', ',', '|'];
/** Far more than a title with line breaks has. */
const MOST_LINES_IN_CELL = 100;
/** What a further column holds, and the rest of an address hardly does: nothing, a number, a date, words, an address. */
const OWN_CELL = /^(?:[\d.,:%/+TZ-]*$|https?:\/\/)|\s/;

/** Without the padding, and the quotes or brackets, that come with typing and pasting. */
const trimmed = (cell: string): string =>
  cell
    .replaceAll('\u200b', '')
    .trim()
    .replace(/^["'<“](.*)["'>”]$/, '$1');

/** The rows of some lines, the first of which has the number `first`. `open` is the line of a quote that is not closed. */
export function rowsOf(lines: string[], first: number, delimiter: string): { rows: Row[]; open: number | undefined } {
  const { data, errors } = Papa.parse<string[]>(lines.join('\n'), { delimiter, newline: '\n' });
  let next = first;
  const rows = data.map((cells) => {
    const line = next++;
    if (data.length < lines.length) next += cells.join('').split('\n').length - 1;
    return { line, cells: cells.map(trimmed) };
  });
  return { rows, open: errors.some(({ code }) => code === 'MissingQuotes') ? rows.pop()?.line : undefined };
}

/**
 * URLs have commas and semicolons of their own, so one of these parts columns only below a header that has it too, or
 * if every address has something else beside it. A plain list is a table without a tab.
 */
export function delimiterOf(lines: string[]): string {
  const fits = (delimiter: string): boolean => {
    const rows = rowsOf(lines, 1, delimiter).rows.map(({ cells }) => cells);
    const first = rows.findIndex((cells) => cells.some(isAddress));
    if ((rows[first]?.length ?? 0) < 2) return false;
    if (delimiter === '\t' || rows.slice(0, first).some((cells) => isHeader(cells) && cells[0]?.[0] !== '#'))
      return true;
    const isRow = (cells: string[]): boolean =>
      cells.length > 1 && cells.slice(cells.findIndex(isAddress) + 1).every((cell) => OWN_CELL.test(cell));
    return rows.filter((cells) => cells.some(isAddress)).every(isRow);
  };
  return DELIMITERS.find(fits) ?? '\t';
}

/** Hands the rows of delimited text to `table`. */
export function readCsv(part: Part, delimiter: string, table: Reader<Row[]>): Reader<string[]> {
  let held: string[] = [];
  let first = 1;
  const unclosed = (): Error => part.refusal(first, 'a quote is not closed');
  return {
    write(more) {
      const lines = held.concat(more);
      const { rows, open = first + lines.length } = rowsOf(lines, first, delimiter);
      table.write(rows);
      held = lines.slice(open - first);
      first = open;
      if (held.length > MOST_LINES_IN_CELL) throw unclosed();
    },
    end() {
      if (held.length > 0) throw unclosed();
      table.end();
    },
  };
}
