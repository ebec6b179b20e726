import { LIMITS, STRICT_LIMITS } from '../protocol.js';
import { count } from '../wording.js';
import { type Content, decodeInto, type TextReader } from './content.js';
import { Fatal, type FileKind, type FileSummary, type Report } from './findings.js';
import { checkEntry, checkRoot, type Entry, OTHER_ROOTS, reportLooseText, type Schema } from './schema.js';
import { readTextList } from './text-list.js';
import { readXml } from './xml.js';

export interface DocumentHandlers {
  /** Called once the kind of the file is known. Returns the function that takes its entries. */
  begin(kind: FileKind, line: number): (entry: Entry) => void;
  report: Report;
  signal: AbortSignal | undefined;
}

// Ten for each URL of a full file. A small gzip file can hold twenty million faults, and reporting them takes minutes.
const MAX_FINDINGS = 500_000;

// A server's warning may stand before the XML, and a text list has no reason to hold markup.
const XML = /^\s*(?:<|$)|<\?xml|<urlset|<sitemapindex/;
const HTML = /^\s*<(?:!doctype\s+)?html\b/i;

/** Reads one file, checks its form and its limits, and keeps `summary` up to date. */
export async function readDocument(content: Content, summary: FileSummary, handlers: DocumentHandlers): Promise<void> {
  const { report, signal } = handlers;
  let take: (entry: Entry) => void;
  let startLine = 1;

  function begin(kind: FileKind, line: number): void {
    summary.kind = kind;
    startLine = line;
    take = handlers.begin(kind, line);
  }

  function add(entry: Entry, line: number): void {
    const [max, what] = summary.kind === 'index' ? [LIMITS.sitemaps, 'sitemaps'] : [LIMITS.urls, 'URLs'];
    if (summary.entries === max) {
      throw new Fatal('limit', line, `more than ${count(max)} ${what}, the limit for one file; split it`);
    }
    if (summary.kind === 'index' && summary.entries === STRICT_LIMITS.sitemaps) {
      report.note('limit', line, `more than ${count(STRICT_LIMITS.sitemaps)} sitemaps: allowed today, but not in 2008`);
    }
    summary.entries++;
    take(entry);
  }

  function chooseReader(first: Buffer): TextReader {
    const start = first.toString();
    // An error page is the usual cause, and HTML would fail as XML before its root is reached.
    if (HTML.test(start)) throw new Fatal('schema', 1, OTHER_ROOTS.html);
    if (!XML.test(start)) {
      begin('text', 1);
      return readTextList((loc) => add({ loc, extensions: [] }, loc.line), report);
    }
    let schema: Schema;
    return readXml(
      {
        root(root) {
          schema = checkRoot(root, report);
          begin(schema.root === 'urlset' ? 'sitemap' : 'index', root.line);
        },
        entry(element) {
          const entry = checkEntry(element, schema, summary.entries === 0, report);
          if (entry) add(entry, element.line);
        },
        text: (text) => reportLooseText(schema.root, text, report),
      },
      report,
    );
  }

  let decode: ((bytes?: Buffer) => void) | undefined;
  let stopped = false;
  function feed(bytes?: Buffer): void {
    if (stopped) return;
    try {
      if (bytes) decode ??= decodeInto(chooseReader(bytes));
      if (summary.errors + summary.notes > MAX_FINDINGS)
        throw new Fatal('limit', 1, `more than ${count(MAX_FINDINGS)} findings`);
      decode?.(bytes);
    } catch (error) {
      if (!(error instanceof Fatal)) throw error;
      stopped = true;
      report.error(error.rule, error.line, `${error.message} (the rest of the file was not checked)`);
    }
  }

  // The bytes after a fatal fault are still counted: it costs little, and tells a bomb from a broken file.
  for await (const chunk of content.chunks) {
    signal?.throwIfAborted();
    summary.bytes += chunk.length;
    if (summary.bytes > LIMITS.bytes) return report.error('limit', 1, tooLarge(content.gzip));
    feed(chunk);
  }
  feed();

  if (summary.bytes > STRICT_LIMITS.bytes) {
    report.note('limit', 1, `the file has ${count(summary.bytes)} bytes: allowed today, but over the 10 MB of 2008`);
  }
  if (summary.entries === 0 && !stopped) {
    report.error('schema', startLine, `the ${summary.kind === 'index' ? 'index' : 'file'} is empty: it lists nothing`);
  }
}

function tooLarge(gzip: boolean): string {
  const limit = `the size limit of ${count(LIMITS.bytes)} bytes (50 MB)`;
  return gzip
    ? `the file unpacks to more than ${limit}; reading stopped there, as it may be a gzip bomb`
    : `the file is larger than ${limit}; split it`;
}
