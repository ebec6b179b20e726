import { addressColumnOf, countIn, hitsColumnOf, hostColumnOf, isAddress, isHeader } from './columns.js';
import type { Part, Reader } from './part.js';

export interface Row {
  line: number;
  /** Trimmed. */
  cells: string[];
}

interface Columns {
  address: number;
  hits: number;
  host: number;
}

/** Above the first address, one word with a slash is rather an address gone wrong than a title. */
const MISTYPED = /^[a-z][^\s/]*\/\S*$/i;

/** Whether rows are mostly addresses. Search Console's table of queries may have a few too. */
export function isAboutAddresses(rows: Row[]): boolean {
  const named = rows.filter(({ cells }) => cells.some(isAddress)).length;
  const others = rows.filter(({ cells }) => cells.filter(Boolean).length > 1 && !cells.some(isAddress)).length;
  return named > 0 && named >= others;
}

/**
 * Takes the addresses of a list or an export. Titles and notes may stand above a table, totals below it, and other
 * tables after it.
 */
export function readTable(part: Part, hitsColumn: string | undefined): Reader<Row[]> {
  const { summary } = part;
  let header: string[] = [];
  let columns: Columns | undefined;
  let isList = false;
  let headerLine = -1;
  let lastAddress = 0;

  function findColumns(cells: string[], line: number): Columns | undefined {
    const address = addressColumnOf(header, cells);
    if (address < 0) return undefined;
    const width = cells.filter(Boolean).length;
    const isFirst = summary.format === 'empty';
    if (isFirst) isList = header.length === 0 && width === 1;
    // A further table, such as that of entry pages, counts the same visits in another way.
    let hits = hitsColumnOf(header, summary.hitsColumn ?? hitsColumn);
    if (isFirst && header.length === 0 && width === 2)
      hits = cells.findIndex((cell) => /\d/.test(cell) && countIn(cell));
    if (hits === address) hits = -1;
    if (hits >= 0) summary.hitsColumn ??= header[hits] ?? `column ${hits + 1}`;
    if (isFirst && hits < 0 && hitsColumn !== undefined && header.length > 0)
      throw part.refusal(line, `its table has no column "${hitsColumn}"`);
    part.lacksHits = summary.hitsColumn === null && cells.some((cell) => countIn(cell));
    summary.format = summary.hitsColumn === null ? 'list' : 'export';
    return { address, hits, host: hostColumnOf(header) };
  }

  function take(cells: string[], line: number, { address, hits, host }: Columns): void {
    const text = cells[address] as string;
    lastAddress = line;
    if (/[\ufffd\0]/.test(text))
      throw part.refusal(line, 'it is neither UTF-8 nor UTF-16 with a byte-order mark. Save the file as UTF-8');
    if (/\shttps?:\/\//i.test(text)) throw part.refusal(line, 'it holds more than one address');
    const found = hits < 0 ? 0 : countIn(cells[hits] ?? '');
    if (found === undefined)
      throw part.refusal(line, `"${summary.hitsColumn}" holds no whole number. Name another column with --hits-column`);
    const bare = text.includes('#') ? text.replace(/\s#.*/s, '').trimEnd() : text;
    part.take(bare, found, hits < 0 ? 'list' : 'export', cells[host] || undefined);
  }

  function readRow({ cells, line }: Row): void {
    columns ??= findColumns(cells, line);
    if (columns && isAddress(cells[columns.address] ?? '')) take(cells, line, columns);
    else passOver(cells, line);
  }

  function passOver(cells: string[], line: number): void {
    if (!cells.some(Boolean) || /^#./.test(cells[0] ?? '')) return;
    if (isList) throw part.refusal(line, 'it is neither a URL nor a path that begins with /');
    // Only a gap, or the same headings again, begins another table.
    const mayBegin = !columns || line > lastAddress + 1 || cells.join() === header.join();
    const isSubheading =
      line === headerLine + 1 && hitsColumnOf(header, hitsColumn) >= 0 && hitsColumnOf(cells, hitsColumn) < 0;
    if (mayBegin && !isSubheading && isHeader(cells)) [header, headerLine, columns] = [cells, line, undefined];
    else if (columns ? cells.filter(Boolean).length > 1 : MISTYPED.test(cells[0] ?? '')) part.skip(line);
  }

  return {
    write(rows) {
      for (const row of rows) readRow(row);
    },
    end() {},
  };
}
