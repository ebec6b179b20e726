import { quote, type Report } from './findings.js';
import { folderPath } from './loc.js';

/** Holds the URLs of a set to one origin: that of the sitemap's own address if it is known, else of the first URL. */
export class SiteRule {
  #origin: string | undefined;
  readonly #owner: string;

  constructor(address: URL | undefined) {
    this.#origin = address?.origin;
    this.#owner = address ? 'the sitemap' : 'the first URL';
  }

  /** Returns whether `url` is on the site. */
  check(url: URL, line: number, report: Report): boolean {
    this.#origin ??= url.origin;
    if (url.origin === this.#origin) return true;
    const site = new URL(this.#origin);
    const part = site.hostname !== url.hostname ? 'host' : site.protocol !== url.protocol ? 'scheme' : 'port';
    report.error('host', line, `${quote(url.href)} has another ${part} than ${this.#owner}, ${site.origin}`);
    return false;
  }
}

/** Returns the check that a page lies in or below the folder of the sitemap at `address`. */
export function folderRule(address: URL | undefined, report: Report): (url: URL, line: number) => void {
  const folder = address ? folderPath(address) : '/';
  return (url, line) => {
    if (folder === '/' || folderPath(url).startsWith(folder)) return;
    report.error('folder', line, `${quote(url.href)} is outside the sitemap's own folder, ${quote(folder)}`);
  };
}
