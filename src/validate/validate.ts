import { check } from '../config/check.js';
import { type FileSummary, type Finding, quote, Tally } from './findings.js';
import { type Settings, type ValidateOptions, validateSchema } from './options.js';
import { PageChecker } from './pages.js';
import { SitemapSet } from './set.js';
import { type Source, Sources } from './sources.js';

export type { FileKind, FileSummary, Finding, Rule, Severity } from './findings.js';
export type { ValidateOptions } from './options.js';

export interface Validation {
  /** No error was found. Notes do not count. */
  valid: boolean;
  errors: number;
  notes: number;
  /** The entries of the sitemaps and text lists. */
  urls: number;
  /** How many of them `checkUrls` requested. */
  requested: number;
  /** Every finding is counted here, by severity and rule. */
  counts: Tally['counts'];
  files: FileSummary[];
  /** The first `maxFindings` errors and notes of each rule. */
  findings: Finding[];
}

async function run(sources: Sources, settings: Settings): Promise<Validation> {
  const tally = new Tally(settings.maxFindings);
  const emit = (finding: Finding): void => {
    const kept = tally.add(finding);
    settings.onFinding?.(finding, kept);
  };
  const first = await sources.first();
  const set = new SitemapSet(first.address, emit, settings.signal);
  const pages = new PageChecker(sources.remote, settings.concurrency);

  async function checkFile(source: Source): Promise<void> {
    const { summary, report, listed } = await set.check(source);
    if (summary.kind !== 'index') return settings.checkUrls ? pages.check(listed, report) : undefined;
    if (settings.indexOnly) return;
    for (const { text, line } of listed) {
      settings.signal?.throwIfAborted();
      const shard = await sources.shard(new URL(text));
      if (typeof shard === 'string') report.error('unreadable', line, `cannot read the shard ${quote(text)}: ${shard}`);
      else await checkFile(shard);
    }
  }
  await checkFile(first);
  set.finish();

  const { files } = set;
  const errors = tally.total('error');
  return {
    valid: errors === 0,
    errors,
    notes: tally.total('note'),
    urls: files.reduce((sum, { kind, entries }) => sum + (kind === 'index' ? 0 : entries), 0),
    requested: pages.requested,
    counts: tally.counts,
    files,
    findings: tally.kept,
  };
}

/**
 * Checks a sitemap, an index with its shards, or a text list. `source` is a path, or an http or https URL.
 * What is wrong in the files is returned. Throws a CrawlmapError if an option is wrong or `source` cannot be read.
 */
export async function validate(source: string, options: ValidateOptions = {}): Promise<Validation> {
  const { signal, onFinding, ...given } = options;
  const settings = { ...check(validateSchema, given), signal, onFinding };
  signal?.throwIfAborted();
  const sources = new Sources(source, settings);
  try {
    return await run(sources, settings);
  } finally {
    await sources.remote.close();
  }
}
