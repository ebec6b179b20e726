import type { UrlInput } from '../config/entry.js';
import { CrawlmapError } from '../errors.js';
import { URL_LENGTH } from '../protocol.js';
import { isHttp, keyOf, PLAIN_PATH } from '../rules/url.js';
import { checkFields, shortened } from './entries.js';

/** Signs that a table was saved as the list. A bare comma or semicolon is none, since URLs have them. */
const MORE_COLUMNS = /[\t\r\n]|[\s,;|]https?:\/\/|[,;][\s"]|"[,;]/i;
/** In a file, a last cell that is empty or a date is one more. */
const LAST_CELL = /[,;|]$|[\s,;|]\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]+)?$/;
/** So is a separator on every line, since a spreadsheet fills up its short rows. `;name=` is a path's parameter. */
const SEPARATORS = [/,/, /;(?![\w-]+=)/, /\|/];
const WAY_OUT = 'Save the column of URLs alone, or put quotes around a URL that is meant so';

const fits = ({ length }: string): boolean => length >= URL_LENGTH.min && length <= URL_LENGTH.max;

/** Checks the URLs of a list as they come, and gives each as a line that sorts as the URL does: its key, date and other fields. */
export class UrlChecker {
  /** That of the first URL. */
  origin: string | undefined;
  /** The names of the further fields that some entry has. */
  readonly fields = new Set<string>();
  #line = 0;

  /** Those that every line so far has, with the first such line. Undefined if the list is no file. */
  #table: { separators: RegExp[]; line?: number; text?: string } | undefined;

  constructor(isFile: boolean) {
    if (isFile) this.#table = { separators: SEPARATORS };
  }

  /** Undefined for a blank line. */
  check(input: UrlInput): string | undefined {
    this.#line++;
    if (typeof input === 'string') return this.#keyOf(input);
    const { url, ...given } = input ?? {};
    const key = this.#keyOf(String(url));
    if (key === undefined) return key;
    const { lastmod, ...others } = checkFields(given, (problem) => this.#refusal(problem));
    for (const name of Object.keys(others)) this.fields.add(name);
    // Padded, so that of two dates for one URL the later sorts last.
    const date = typeof lastmod === 'number' ? String(lastmod).padStart(15, '0') : '-';
    return `${key} ${date} ${JSON.stringify(others)}`;
  }

  /** Refuses a list that has turned out to be a table. */
  end(): void {
    const { separators = [], line, text = '' } = this.#table ?? {};
    if (separators.length > 0 && line !== undefined)
      throw this.#refusal(`seems to hold more than one column, as every line does: ${text}. ${WAY_OUT}`, line);
  }

  /** `cell` is what a line has outside quotes. */
  #watchColumns(cell: string): void {
    const table = this.#table;
    if (!table) return;
    if (LAST_CELL.test(cell)) throw this.#refusal(`seems to hold more than one column: ${shortened(cell)}. ${WAY_OUT}`);
    if (table.separators.length === 0) return;
    table.separators = table.separators.filter((separator) => separator.test(cell));
    table.line ??= this.#line;
    table.text ??= shortened(cell);
  }

  #keyOf(text: string): string | undefined {
    const { origin } = this;
    const path = origin !== undefined && fits(text) && text.startsWith(origin) ? text.slice(origin.length) : '';
    if (path !== '' && PLAIN_PATH.test(path) && !this.#table?.separators.length) return path;

    // Spreadsheets put quotes around a cell with a comma in it.
    const address = text
      .replace(/^[\s\u200b]+|[\s\u200b]+$/g, '')
      .replace(/^"(.*)"$/, (_, cell) => cell.replaceAll('""', '"').trim());
    if (address === '') return undefined;
    if (/[\ufffd\0]/.test(address))
      throw this.#refusal('is neither UTF-8 nor UTF-16 with a byte-order mark. Save the file as UTF-8');
    if (/^https?:/i.test(address) && MORE_COLUMNS.test(address))
      throw this.#refusal(`holds more than one URL or column: ${shortened(address)}`);
    const url = /^https?:\/\//i.test(address) ? URL.parse(address) : null;
    if (!url || !isHttp(url))
      throw this.#refusal(`is not a URL that begins with http:// or https://: ${shortened(address)}`);
    if (url.username || url.password)
      throw this.#refusal('holds a user name or a password, which a sitemap would publish');
    this.#watchColumns(text.trim().startsWith('"') ? '' : address);
    this.origin ??= url.origin;
    if (url.origin !== this.origin)
      throw this.#refusal(
        `is on ${url.origin}, but the list began on ${this.origin}. A sitemap serves one scheme, host and port`,
      );
    const key = keyOf(url);
    const loc = url.origin + key;
    if (!fits(loc)) {
      throw this.#refusal(
        `has ${loc.length} characters, and the protocol allows ${URL_LENGTH.min} to ${URL_LENGTH.max}`,
      );
    }
    return key;
  }

  #refusal(problem: string, line = this.#line): CrawlmapError {
    return new CrawlmapError('usage', `The list is refused: line ${line} ${problem}.`);
  }
}
