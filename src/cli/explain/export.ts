import { once } from 'node:events';
import type { UrlRecord } from '../../explain/export.js';
import { printable } from '../terminal.js';

const COLUMNS = [
  'url',
  'listed',
  'reason',
  'status',
  'referrer',
  'depth',
  'title',
  'lastmod',
  'target',
  'evidence',
] as const satisfies (keyof UrlRecord)[];

const CHUNK_LENGTH = 65_536;

/**
 * Where a spreadsheet would start a formula: at the start of a cell, and after a semicolon, at which Excel splits a
 * line in many countries whatever the quotes say. East Asian editions take the full-width signs too.
 */
const FORMULA = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

export function cell(value: UrlRecord[keyof UrlRecord]): string {
  if (typeof value !== 'string') return String(value ?? '');
  const text = value.replaceAll('\n', ' ').replace(FORMULA, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Streams CSV or JSON lines to stdout, no faster than they are read. Nothing is written before the first record. */
export async function printRecords(
  records: AsyncIterable<UrlRecord>,
  json: boolean,
  areChanges: boolean,
): Promise<void> {
  const columns = areChanges ? ([...COLUMNS, 'change', 'changedAt'] as const) : COLUMNS;
  const csvLine = (record: UrlRecord): string => columns.map((name) => cell(record[name])).join(',');
  let chunk = json ? '' : `${columns.join(',')}\n`;
  for await (const record of records) {
    chunk += `${json ? JSON.stringify(record) : csvLine(record)}\n`;
    if (chunk.length < CHUNK_LENGTH) continue;
    if (!process.stdout.write(printable(chunk))) await once(process.stdout, 'drain');
    chunk = '';
  }
  process.stdout.write(printable(chunk));
}
