import { CrawlmapError } from '../errors.js';
import { folderRule, SiteRule } from './address.js';
import { isGzipFault, unpack } from './content.js';
import { readDocument } from './document.js';
import { extensionChecker } from './extensions.js';
import { type FileSummary, type Finding, type Located, quote, type Report, type Severity } from './findings.js';
import { Listing, type Place } from './listing.js';
import { checkLoc } from './loc.js';
import type { Entry } from './schema.js';
import type { Source } from './sources.js';

/** What is left to do for a file that has been read. */
export interface Checked {
  summary: FileSummary;
  report: Report;
  /** Its pages or shards that are on the site and were not listed before. */
  listed: Located[];
}

/** Checks the files of one set, each by itself and against those before it. */
export class SitemapSet {
  readonly files: FileSummary[] = [];
  readonly #listing = new Listing();
  readonly #site: SiteRule;
  readonly #emit: (finding: Finding) => void;
  readonly #signal: AbortSignal | undefined;

  constructor(address: URL | undefined, emit: (finding: Finding) => void, signal: AbortSignal | undefined) {
    this.#site = new SiteRule(address);
    this.#emit = emit;
    this.#signal = signal;
  }

  async check({ name, address, bytes }: Source): Promise<Checked> {
    const summary: FileSummary = { file: name, gzip: false, entries: 0, bytes: 0, errors: 0, notes: 0 };
    const file = this.files.push(summary) - 1;
    const report = this.#reportFor(summary);
    const listed: Located[] = [];
    const checkFolder = folderRule(address, report);
    const checkExtensions = extensionChecker(report);

    const takePage = ({ loc, extensions }: Entry): void => {
      const url = loc && checkLoc(loc, report);
      const { hasMedia, alternates } = checkExtensions(extensions, url);
      if (!url) return;
      const isOnSite = this.#site.check(url, loc.line, report);
      if (isOnSite) checkFolder(url, loc.line);
      const isNew = this.#isNew(url, { file, line: loc.line }, hasMedia, report);
      if (isNew && isOnSite) listed.push({ text: url.href, line: loc.line });
      if (alternates.length > 0) this.#listing.addAlternates(url, file, alternates);
    };
    const takeShard = ({ loc }: Entry): void => {
      const url = loc && checkLoc(loc, report);
      if (!url || !this.#site.check(url, loc.line, report)) return;
      if (this.#isNew(url, { file, line: loc.line }, false, report)) listed.push({ text: url.href, line: loc.line });
    };

    try {
      const content = await unpack(bytes);
      summary.gzip = content.gzip;
      await readDocument(content, summary, {
        report,
        signal: this.#signal,
        begin(kind, line) {
          if (kind !== 'index') return takePage;
          if (file === 0) return takeShard;
          report.error(
            'nested-index',
            line,
            'this is an index, and an index may not name another; its shards were not read',
          );
          return () => {};
        },
      });
    } catch (error) {
      if (isGzipFault(error)) report.error('unreadable', 1, `the gzip data is damaged or cut short: ${error.message}`);
      else if (file > 0 && error instanceof CrawlmapError) report.error('unreadable', 1, error.message);
      else throw error;
    }
    return { summary, report, listed };
  }

  /** Makes the findings that need every file. */
  finish(): void {
    for (const { link, target } of this.#listing.oneWayLinks()) {
      const message = `the hreflang link is not mutual: its target's entry, at ${this.#describe(target, link)}, does not link back`;
      this.#reportFor(this.#fileOf(link)).error('hreflang', link.line, message);
    }
  }

  #isNew(url: URL, place: Place, hasMedia: boolean, report: Report): boolean {
    const earlier = this.#listing.add(url, place, hasMedia);
    if (!earlier) return true;
    const message = `${quote(url.href)} is a duplicate of the entry at ${this.#describe(earlier, place)}`;
    if (earlier.excused) report.note('duplicate', place.line, `${message}, as is usual for images, videos and news`);
    else report.error('duplicate', place.line, message);
    return false;
  }

  #fileOf(place: Place): FileSummary {
    return this.files[place.file] as FileSummary;
  }

  #describe(place: Place, seenFrom: Place): string {
    return place.file === seenFrom.file ? `line ${place.line}` : `${this.#fileOf(place).file}:${place.line}`;
  }

  #reportFor(summary: FileSummary): Report {
    const reporter =
      (severity: Severity): Report[Severity] =>
      (rule, line, message) => {
        summary[`${severity}s`]++;
        this.#emit({ file: summary.file, line, severity, rule, message });
      };
    return { error: reporter('error'), note: reporter('note') };
  }
}
