import type { ComparedFile, Comparison, End, Missing } from './compare/comparison.js';
import type { CompareOptions } from './compare/options.js';
import { check } from './config/check.js';
import type { EntryHooks, UrlInput } from './config/entry.js';
import {
  type CrawlSettings,
  crawlSchema,
  type RollbackSettings,
  rollbackSchema,
  type WriteSettings,
  writeSchema,
} from './config/schema.js';
import { CrawlmapError } from './errors.js';
import type { LiveCheck } from './explain/check.js';
import type { Explanation } from './explain/explanation.js';
import type { UrlRecord } from './explain/export.js';
import type { SiteKinds } from './explain/kinds.js';
import type {
  CheckOptions,
  ExportOptions,
  KindsOptions,
  ReviewOptions,
  StatusOptions,
  WhyOptions,
} from './explain/options.js';
import type { Review } from './explain/review.js';
import type { SiteStatus } from './explain/status.js';
import type { Trial } from './explain/trial.js';
import type { Hooks } from './run/crawl.js';
import type { Restored, Summary, Written } from './summary.js';
import type { ValidateOptions, Validation } from './validate/validate.js';

export type { Entry, EntryFields } from './config/entry.js';
export type { ErrorKind } from './errors.js';
export type { Reason } from './model.js';
export type { Guess } from './output/kinds/guesses.js';
export type {
  BrokenLink,
  Changes,
  Failing,
  KindReason,
  Progress,
  Publication,
  Sample,
  Section,
  Summary,
  UrlKind,
} from './summary.js';
export type { Finding } from './validate/validate.js';
export type {
  CheckOptions,
  Explanation,
  ExportOptions,
  KindsOptions,
  LiveCheck,
  Restored,
  Review,
  ReviewOptions,
  SiteKinds,
  SiteStatus,
  StatusOptions,
  Trial,
  UrlInput,
  UrlRecord,
  ValidateOptions,
  Validation,
  WhyOptions,
  Written,
};
export { CrawlmapError };

export type CrawlOptions = CrawlSettings & Hooks & EntryHooks;

export interface WriteOptions extends WriteSettings {
  /** One site's URLs, in any order. Repeats and blank lines are dropped. */
  urls: Iterable<UrlInput> | AsyncIterable<UrlInput>;
  signal?: AbortSignal | undefined;
}

// Each call loads its own code, so that a program pays only for what it uses.

/**
 * Crawls one site or built folder and publishes its sitemaps. A run that the guard holds back resolves too, with `outcome: 'held'`.
 * An expected failure rejects with a `CrawlmapError`, and leaves the published files as they were.
 */
export async function crawl({ signal, onProgress, filter, transform, ...settings }: CrawlOptions): Promise<Summary> {
  const options = check(crawlSchema, settings);
  for (const [name, hook] of Object.entries({ filter, transform }))
    if (hook !== undefined && typeof hook !== 'function')
      throw new CrawlmapError('usage', `${name} must be a function`);
  return (await import('./run/crawl.js')).crawlSite(options, { signal, onProgress, filter, transform });
}

/** Publishes a given list of one site's URLs, without crawling. */
export async function write({ urls, signal, ...settings }: WriteOptions): Promise<Written> {
  const options = check(writeSchema, settings);
  if (typeof urls !== 'object' || urls === null)
    throw new CrawlmapError('usage', 'urls must be an array or another iterable of URLs');
  const { inBatches, writeUrls } = await import('./run/write.js');
  return writeUrls(inBatches(urls), options, { signal });
}

/** Goes back to the site's previous publication. Without `out`, it is restored where the current one is. */
export async function rollback({ url, ...settings }: RollbackSettings & { url: string }): Promise<Restored> {
  const places = check(rollbackSchema, settings);
  return (await import('./run/rollback.js')).rollbackSite(url, places);
}

/** Checks anybody's sitemap, index or URL list, given as a file or an address. */
export async function validate(source: string, options?: ValidateOptions): Promise<Validation> {
  return (await import('./validate/validate.js')).validate(source, options);
}

export type { ComparedFile, CompareOptions, Comparison, End, Missing };

/** What logs, exports, lists and old sitemaps name, and the site's sitemap lacks. It stores and publishes nothing. */
export async function compare(address: string, files: string[], options?: CompareOptions): Promise<Comparison> {
  return (await import('./compare/compare.js')).compare(address, files, options);
}

/** Why a URL is listed or not, and what links to it. Reads storage alone, as `status` and `exportUrls` do. */
export async function why(address: string, options?: WhyOptions): Promise<Explanation> {
  return (await import('./explain/why.js')).why(address, options);
}

/** A site's kinds of URL. With adjusting options such as `exclude`, it tells what they would change. */
export async function kinds(address: string, options?: KindsOptions): Promise<SiteKinds> {
  return (await import('./explain/kinds.js')).kinds(address, options);
}

/** The guesses of a site's crawl that are most likely wrong, each beside the page that stands in for it. */
export async function review(address: string, options?: ReviewOptions): Promise<Review> {
  return (await import('./explain/review.js')).review(address, options);
}

/** Whether the site serves what was published, and its robots.txt names it. */
export async function checkSite(address: string, options?: CheckOptions): Promise<LiveCheck> {
  return (await import('./explain/check.js')).checkSite(address, options);
}

/** Each stored site, with its last run. */
export async function status(options?: StatusOptions): Promise<SiteStatus[]> {
  return (await import('./explain/status.js')).status(options);
}

/** Every URL seen on the site that an address belongs to, with its fate. */
export async function* exportUrls(address: string, options?: ExportOptions): AsyncGenerator<UrlRecord> {
  yield* (await import('./explain/export.js')).exportUrls(address, options);
}
