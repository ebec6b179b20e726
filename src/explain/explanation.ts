import type { Cause, LastmodSource, Reason } from '../model.js';
import type { Sample, UrlKind } from '../summary.js';
import type { CrawlStamp } from './crawls.js';

/** A URL, and what became of it. */
export interface Stop {
  url: string;
  /** Null if it is listed. */
  reason: Reason | null;
}

/** Why a URL is listed or not. Addresses are the public ones, and times are ISO 8601 in UTC. */
export interface Explanation {
  /** In the spelling that crawlmap stores and lists. */
  url: string;
  site: string;
  /** The crawl that is explained. Null if storage has none. */
  crawl: CrawlStamp | null;
  seen: boolean;
  /** For a run that is not published: whether it would have been. */
  listed: boolean;
  /** Why it is left out. For a URL that was never seen, the rule that would have stopped it. */
  reason: Reason | null;
  /** The verdict in plain words. */
  sentence: string;
  /** The robots.txt line, the pattern, the directive, the error. */
  evidence: string | null;
  /** What stands in its place: each step of a redirect, the canonical, or the listed page that shows the same. */
  leadsTo: Stop[];
  /** Its kind of URL, if that is among the site's largest and the crawl has ended. */
  kind: UrlKind | null;
  status: number | null;
  title: string | null;
  checkedAt: string | null;
  /** Clicks from the homepage. Null if no links lead here from there. */
  depth: number | null;
  /** The shortest way to it, from the homepage or whatever else led to it, ending in the URL itself. */
  way: Stop[];
  /** The pages that link to it. `complete` is false if the site is too large to search them all without `allLinks`. */
  linkedFrom: Sample<string> & { complete: boolean };
  lastmod: string | null;
  lastmodSource: LastmodSource | null;
  /** When a crawl last moved the lastmod, and the beginning of the new text, which may be empty. */
  edit: { at: string; text: string } | null;
  /** When a crawl last found changes that are no edits, with one example for each cause. Text that has gone is empty. */
  setAside: { at: string; changes: { text: string; cause: Cause; reason: string }[] } | null;
  /** The address of the sitemap file that lists it. */
  shard: string | null;
  /** The other languages that the page names with hreflang. */
  alternates: (Stop & { language: string })[];
  /** For a URL that was never seen: known ones that differ in little, such as a slash. */
  similar: Stop[];
  notes: string[];
  /** The option or the edit that would change the outcome. */
  advice: string | null;
}
