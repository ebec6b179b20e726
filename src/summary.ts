import type { Reason } from './model.js';

/** What a run tells its caller. */

export interface Progress {
  phase: 'starting' | 'crawling' | 'deciding' | 'publishing';
  done: number;
  queued: number;
  requests: number;
  /** The kind of URL that is taking the requests, such as `/thread.php?tid=*`. */
  kind?: string;
}

/** A count, with its first few members. */
export interface Sample<Item> {
  count: number;
  first: Item[];
}

export interface BrokenLink {
  url: string;
  reason: Reason;
  referrer: string | null;
}

export interface Changes {
  added: Sample<string>;
  removed: Sample<{ url: string; reason: Reason }>;
  changed: Sample<string>;
  newlyBroken: Sample<BrokenLink>;
}

/** What was put in `out`. */
export interface Publication {
  /** The folder, as an absolute path or an s3:// address. */
  out: string;
  /** Every file of the set, absolute. */
  files: string[];
  /** Those whose bytes changed. */
  written: string[];
  /** One `Sitemap:` line for each index. */
  robotsLines: string[];
  /** Where the copies of other people's files that were replaced are kept. */
  replaced: string[];
}

export interface Summary {
  site: string;
  outcome: 'published' | 'held' | 'dry run';
  /** The guard's objection, if the run was held back or, in a dry run, would have been. */
  held: string | null;
  listed: number;
  leftOut: Partial<Record<Reason, number>>;
  /** Listed, but failing tonight. */
  failing: number;
  orphans: number;
  broken: Sample<BrokenLink>;
  traps: { pattern: string; urls: number }[];
  /** Against the last publication; null on a first run. */
  changes: Changes | null;
  warnings: string[];
  /** Null if the run was held back, or was a dry run. */
  publication: Publication | null;
  report: string | null;
  resumed: boolean;
  requests: number;
  seconds: number;
}
