import type { Reason } from '../model.js';

export type Format = 'log' | 'export' | 'list' | 'sitemap' | 'index' | 'empty';

/** One file that was read. A member of a zip file or a sheet of a workbook is named as `export.zip/Pages.csv`. */
export interface ComparedFile {
  file: string;
  format: Format;
  /** Its lines, rows or entries that name an address on the site. Of a log, only those that were served count. */
  addresses: number;
  /** Those that name another host, or a path outside the site's folder. */
  elsewhere: number;
  /** Lines and rows that could not be read, or hold no address. */
  skipped: number;
  /** The heading of the column that hits were taken from. */
  hitsColumn: string | null;
}

export type Verdict =
  'broken' | 'homepage' | 'temporary redirect' | 'noindex' | 'moved' | 'live' | 'off-site' | 'not requested';

/** Where an address ends. */
export interface End {
  url: string;
  /** Null if that address was not requested, or did not answer. */
  status: number | null;
  verdict: Verdict;
  /** The status of each redirect on the way. A refresh after zero seconds has 200. */
  redirects: number[];
  /** Why it failed or was not requested. */
  detail: string | null;
}

/** An address that a file names, and the sitemap lacks. */
export interface Missing {
  url: string;
  /** A log's lines and an export's clicks or views, added up. Lists and sitemaps add none. */
  hits: number;
  reason: Reason | 'never seen';
  /** The robots.txt line, the pattern, the directive. For a URL that was never seen, the rule that would stop it. */
  evidence: string | null;
  /** What stands in its place. For a URL that was never seen, a listed one that differs in little, such as a slash. */
  target: string | null;
  /** `seed` could get it listed: it only lacks a link, seems to hold no secret, and passed `check` if that was given. */
  seedable: boolean;
  /** Only with `check`. */
  end?: End;
}

/** A sitemap held against other sources of addresses. Addresses are the public ones. */
export interface Comparison {
  site: string;
  files: ComparedFile[];
  /** Whole counts, whatever `maxRows` is. */
  counts: { listed: number; missing: number; unvisited: number };
  /** The missing URLs and their hits for each reason, the most visited first. */
  reasons: { reason: Missing['reason']; urls: number; hits: number }[];
  /** The most visited first. */
  missing: Missing[];
  /** Whether any file counts visits. */
  hasTraffic: boolean;
  /** The listed URLs without a hit. Where no file counts visits, those that no file names. */
  unvisited: string[];
  warnings: string[];
}
