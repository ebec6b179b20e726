/**
 * The types that flow through a run.
 *
 * A *key* names a URL: the normalised path and query for one on the site's host, the whole URL for any other.
 * Times are milliseconds since the epoch. What storage can hold as NULL is `null` here.
 */

import type { Declared } from './declared.js';

export type { Article, Declared, Video } from './declared.js';

/** Where a site is crawled and where it is listed. */
export interface Site {
  origin: string;
  /** The path of the start URL's folder, with both slashes. */
  folder: string;
  /** Origins that the start URL redirected through. */
  aliases: string[];
  /** Other domains whose links are the site's own. They are never contacted. */
  otherHosts?: string[];
  /** The address that stands for the folder in the published files. Ends in a slash. */
  publicBase: string;
}

export type Kind = 'page' | 'document' | 'feed' | 'sitemap' | 'script' | 'asset';

export interface Fingerprint {
  /** Of the text and the embedded media. */
  textHash: number;
  /** The same, with every word that holds a digit masked. */
  shapeHash: number;
  /** Of the links as they are written. */
  linkHash: number;
  /** Two numbers for each block of text: see rules/blocks.ts. */
  blocks: Int32Array;
  places: Int32Array;
  /** Hashes of the pieces of each block: see rules/lines.ts. */
  details: Int32Array;
  /** Two numbers for each phrase: see rules/phrases.ts. */
  phrases: Int32Array;
  /** The text of each phrase, one a line. Empty unless the address has a query or is a date. */
  texts: string;
}

interface Body extends Fingerprint {
  kind: Kind;
  title: string | null;
  declared: Declared;
  /** One for each link: see rules/phrases.ts. Links past its end have none. */
  labels: Int32Array;
}

/** What the extractors found in one body. */
export interface Reading extends Body {
  /** Keys, one a line: a page's links cost one string, not one each. */
  links: string;
}

/** A reading as stored, its links turned into URL ids. It never changes, and runs share it while the page is the same. */
export interface Content extends Body {
  id: number;
  /** The extractor's version and settings. */
  stamp: string;
  links: Int32Array;
  /** The first so many links are followed; the rest are `rel="nofollow"`. */
  followed: number;
}

/** What became of the request, before any judgement. */
export type Outcome = 'ok' | 'redirect' | 'gone' | 'failed' | 'skipped';

/** Why a URL is not listed. An HTTP error is given as its status. */
export type Reason =
  | `${number}`
  | 'action'
  | 'asset'
  | 'blank'
  | 'canonical'
  | 'duplicate'
  | 'empty page'
  | 'error page'
  | 'excluded'
  | 'feed'
  | 'network error'
  | 'nofollow'
  | 'noindex'
  | 'not reached'
  | 'not read'
  | 'off-site'
  | 'out of scope'
  | 'private'
  | 'redirect'
  | 'robots.txt'
  | 'session id'
  | 'sitemap'
  | 'soft 404'
  | 'timeout'
  | 'too large'
  | 'too long'
  | 'too short'
  | 'trap'
  | 'unlisted'
  | 'view';

/** What is needed to ask for a URL conditionally, and to trust a 304. */
export interface Served {
  etag?: string;
  lastModified?: string;
  /** `lastModified` as a time, if it can be believed. */
  modifiedAt?: number;
  /** X-Robots-Tag, which can change while the body does not. */
  robots?: string;
  /** A hash of what the Link header declares, which can change as well. */
  link?: number;
  /** Replies of 304 since the page was last fetched in full. */
  confirmed?: number;
  /** The homepage is little more than a form. */
  isForm?: true;
  /** The body holds what looks like a program's error message. */
  showsError?: true;
  /** The page differs without the user's credentials. */
  private?: true;
  setsCookie?: true;
  /** Its address may hold a session id, and the site did not answer the question. */
  untried?: true;
  /** It does not answer, and only a guess led to it, so it is no broken link. */
  guessed?: true;
  /** When its date last moved, and the beginning of the text that was new. */
  edit?: { at: number; text: string };
  /** When a crawl last found changes that did not count as edits, and one example for each reason. */
  setAside?: { at: number; changes: { text: string; cause: Cause }[] };
  /** The runs in a row that have kept the earlier reading, since their own could not be trusted. */
  waited?: number;
  /** For a page that is failing by a shared error text: that text's shape hash. */
  errorShape?: number;
  /** For a page that is left out on a guess, and shows something that its twin lacks. */
  differs?: Differs;
  /** It is not requested, although a link gives it a name of its own. */
  isNamed?: true;
}

/** Why a change is no edit. src/explain/dates.ts puts each into words. */
export type Cause =
  | 'request'
  | 'partly'
  | 'rotation'
  | 'presence'
  | 'many pages'
  | 'template'
  | 'most pages'
  | 'age'
  | 'clock'
  | 'counter'
  | 'navigation'
  | 'made afresh'
  | 'cut short'
  | 'unanswered'
  | 'deployment'
  | 'upgrade';

/** A row of the table of what changes by itself. `runs` have passed since it was last seen to. */
export type VolatileRow = [name: number, cause: Cause, size: number, runs: number];

/** What a page shows beyond the template and the listed page that stands in for it. */
export interface Differs {
  letters: number;
  /** Equal for pages that differ in the same words. */
  group: number;
  /** Its beginning, where the page's words are stored. */
  text?: string;
}

/** The result of asking for a URL, or of deciding not to. */
export interface Visit {
  outcome: Outcome;
  status: number | null;
  reason: Reason | null;
  /** The evidence for the reason: a robots.txt line, a pattern, an error message. */
  detail: string | null;
  /** The id of the URL that stands in its place: a redirect's target, the canonical, the twin. */
  target: number | null;
  /** For a failing page, the last good content. For one that is gone, the same without its links. */
  content: Content | null;
  served: Served;
  checkedAt: number | null;
}

/** How the walk came to a URL. */
export interface Trail {
  referrer: number | null;
  /** Links from the homepage; null for an orphan. */
  depth: number | null;
  /** Redirects in a row that led here. */
  hops: number;
  /** The label of the link that led here. */
  label: number;
}

export type LastmodSource = 'page' | 'feed' | 'header' | 'crawl' | 'sitemap';

/** One URL in one run. It is listed if `reason` is null. */
export interface Page extends Visit, Trail {
  id: number;
  key: string;
  /** Since when it has been neither linked nor listed. */
  idleSince: number | null;
  lastmod: number | null;
  lastmodSource: LastmodSource | null;
  /** A number, or for a page in a section such a text as `blog-2`. */
  shard: number | string | null;
}

/** The part of the site's model that its pages do not hold. */
export interface Learnt {
  /** The run's `--allow` patterns. */
  allow?: string[];
  /** When the first run that learnt it began. */
  since: number;
  /** A digest of the options that replies depend on. With others, nothing that was left out is taken over. */
  settings?: string;
  /** What changes by itself. Storage of format 2 has numbers here, which are not read. */
  volatile: (VolatileRow | number)[];
}

/** What a run learnt about the site as a whole. The next run starts from the published run's. */
export interface Facts {
  site: Site;
  /** The key where the start URL's redirects end. */
  home: string;
  robots: string;
  /** The user's patterns, so that storage alone can explain a URL that was never seen. */
  patterns: { exclude: string[]; unlisted: string[]; allow: string[]; include?: string[]; dropParam?: string[] };
  /** Names of session ids that were found by experiment. */
  sessions: string[];
  /** Absent in storage of format 1. */
  model?: Learnt;
  /** The scopes whose made-up address got no clear answer, and is asked for again. */
  unasked?: string[] | undefined;
  /** The shapes of what made-up addresses have got, and the run that first saw each. */
  errorPages: { at: number; shapeHash: number }[];
}
