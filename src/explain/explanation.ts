import type { LastmodSource, Reason } from '../model.js';
import type { Sample } from '../summary.js';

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
  /** The crawl that is explained. Null if the site has had none that reached its end. */
  crawl: { outcome: 'published' | 'held'; endedAt: string } | null;
  seen: boolean;
  /** For a held-back run: whether it would have been. */
  listed: boolean;
  /** Why it is left out. For a URL that was never seen, the rule that would have stopped it. */
  reason: Reason | null;
  /** The verdict in plain words. */
  sentence: string;
  /** The robots.txt line, the pattern, the directive, the error. */
  evidence: string | null;
  /** What stands in its place: each step of a redirect, the canonical, or the twin. */
  leadsTo: Stop[];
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
