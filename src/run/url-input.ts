import { CrawlmapError } from '../errors.js';
import { URL_LENGTH } from '../protocol.js';
import { parseDate } from '../rules/date.js';
import { withoutLogin } from '../rules/login.js';
import { isHttp, keyOf, PLAIN_PATH } from '../rules/url.js';

/** A URL to list, with the time of its last change if that is known. */
export type UrlInput = string | { url: string; lastmod?: Date | number | string | null | undefined };

const shortened = (text: string): string => withoutLogin(text).replace(/(?<=^.{80}).+/s, '…');

/** Signs that a table was saved as the list. A bare comma or semicolon is none, since URLs have them. */
const MORE_COLUMNS = /[\t\r\n]|[\s,;]https?:\/\/|[,;][\s"]|"[,;]/i;

const fits = ({ length }: string): boolean => length >= URL_LENGTH.min && length <= URL_LENGTH.max;

/** Checks the URLs of a list as they come, and gives each as a line that sorts as the URL does: its key, then its date. */
export class UrlChecker {
  /** That of the first URL. */
  origin: string | undefined;
  #line = 0;

  /** Undefined for a blank line. */
  check(input: UrlInput): string | undefined {
    this.#line++;
    if (typeof input === 'string') return this.#keyOf(input);
    const key = this.#keyOf(String(input?.url));
    const { lastmod } = input;
    if (key === undefined || lastmod === undefined || lastmod === null) return key;
    const time = typeof lastmod === 'string' ? parseDate(lastmod) : Number(lastmod);
    if (time === undefined || !(time >= 0 && time < Date.UTC(10_000, 0)))
      throw this.#refusal(`has a lastmod that is no date: ${shortened(String(lastmod))}`);
    // Padded, so that of two dates for one URL the later sorts last.
    return `${key} ${String(Math.floor(time)).padStart(15, '0')}`;
  }

  #keyOf(text: string): string | undefined {
    const { origin } = this;
    const path = origin !== undefined && fits(text) && text.startsWith(origin) ? text.slice(origin.length) : '';
    if (path !== '' && PLAIN_PATH.test(path)) return path;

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

  #refusal(problem: string): CrawlmapError {
    return new CrawlmapError('usage', `The list is refused: line ${this.#line} ${problem}.`);
  }
}
