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
  /** The URLs that any of the following has, each counted once. */
  urls: number;
  added: Sample<string>;
  removed: Sample<{ url: string; reason: Reason }>;
  /** Those of `removed` that redirect for good to a listed page of their own. */
  moved: Sample<{ url: string; to: string }>;
  changed: Sample<string>;
  newlyBroken: Sample<BrokenLink>;
}

/** The URLs of one kind that are left out for one reason. */
export interface KindReason {
  reason: Reason;
  urls: number;
  /** What was stored with most of the first few: the robots.txt line, the pattern, what was compared. */
  evidence: string | null;
  example: string;
  /** What stands in the example's place. */
  target: string | null;
}

/** URLs whose addresses have one shape. */
export interface UrlKind {
  /** Such as `/thread.php?tid=*&pid=*`. */
  name: string;
  /** Selects every URL of the kind when it is given to an option. */
  pattern: string;
  /** What the pattern selects besides, with the largest other kinds by name. */
  alsoSelects: { urls: number; listed: number; kinds: string[] };
  listed: number;
  leftOut: number;
  /** Still in the queue of a crawl that has not ended. */
  waiting: number;
  /** How many of its URLs are requested from the site. */
  requested: number;
  /** The fate of most of its URLs. */
  verdict: 'listed' | 'waiting' | Reason;
  /** The commonest first. */
  reasons: KindReason[];
  /** Whole URLs, those with the kind's verdict first. */
  examples: string[];
  titles: string[];
  /** Against the last publication. A page that has moved is not lost. */
  added: number;
  lost: number;
  moved: number;
  /** What became of the lost ones. */
  lostFor: Partial<Record<Reason, number>>;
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

/** What `write` or `rollback` has published. */
export interface Written extends Publication {
  site: string;
  listed: number;
  /** Those of `robotsLines` that robots.txt lacked at the last crawl; all, if there was none. */
  robotsMissing: string[];
  warnings: string[];
}

export interface Restored extends Written {
  /** How the `afterPublish` command failed. It is among the warnings too. */
  afterPublishError: string | null;
}

/** A part of the site with shards of its own. */
export interface Section {
  name: string;
  patterns: string[];
  listed: number;
}

/** A broken link or a lost page that `failOn` has found. */
export interface Failing extends BrokenLink {
  cause: 'broken' | 'lost';
  /** In a folder, the file that carries the link. */
  file?: string;
}

export interface Summary {
  site: string;
  /** The folder that was read in place of a server. */
  folder: string | null;
  outcome: 'published' | 'held' | 'dry run';
  /** The objection of the guard or of `failOn`, if the run was held back or, in a dry run, would have been. */
  held: string | null;
  /** All that `failOn` has found. */
  failedOn: Failing[];
  listed: number;
  /** The listed URLs that are in none of these are in the ordinary shards. */
  sections: Section[];
  leftOut: Partial<Record<Reason, number>>;
  /** Listed, but failing tonight. */
  failing: number;
  orphans: number;
  broken: Sample<BrokenLink>;
  /** The URLs that were not requested, and so may be broken too: `not read`, `trap` and `not reached`. */
  unchecked: number;
  traps: { pattern: string; urls: number }[];
  /** The kinds that have URLs with the reason `not read`. */
  unread: { pattern: string; urls: number }[];
  /** How many of the guesses that `review` gives are worth a look. */
  doubts: number;
  /** The largest first. */
  kinds: Sample<UrlKind>;
  /** Against the last publication; null on a first run. */
  changes: Changes | null;
  warnings: string[];
  /** Why the site needs a look, however the run ended: a noindex homepage, closed pages, files that are not live. */
  alarms: string[];
  /** Those of `warnings` that the run before gave too. */
  repeatedWarnings: string[];
  /** Whether the site served the publication before this one. Null if it was not asked. */
  wasLive: boolean | null;
  /** Those of the publication's `robotsLines` that robots.txt lacks. */
  robotsMissing: string[];
  /** How the `afterPublish` command failed. It is among the warnings too. */
  afterPublishError: string | null;
  /** Null if the run was held back, or was a dry run. */
  publication: Publication | null;
  report: string | null;
  resumed: boolean;
  requests: number;
  seconds: number;
}
