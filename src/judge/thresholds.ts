/**
 * Every number that decides what is requested, listed or dated. *Contract* marks those that the manual promises.
 * *Scored* ones were chosen on the applications of test/real. Bounds on memory stand beside what they bound.
 */

export const FETCH = {
  /** Contract: every link of a listed page is requested until so many have led to URLs that are not listed. */
  budget: 1_000,
  /** Sixty fair tries without a page show, with 95% confidence, that fewer than one URL in twenty is one. */
  sample: 60,
  /** Scored: tries that every kind gets on a site whose junk has used up most of the requests. */
  firstLook: 10,
  /** So a kind is read to its end while one URL in twenty is listed. */
  triesForEachPage: 20,
  /** Contract: a first crawl makes at most three requests for each listed page plus 2,000, of which probes take up to 300. */
  firstNight: { fixed: 1_700, each: 3 },
  /** Contract: an unchanged night may add 300 requests and 0.3 for each listed page. Probes take the last third. */
  rotation: { fixed: 200, each: 0.2 },
  /** Scored: tries of a kind that only junk links, of all such kinds together, and what a page adds. */
  strays: { kind: 20, site: 500, forPage: 2, forMadeUpPage: 0.25 },
  /** Tries of a kind that leads to itself: a calendar is followed for more than three years past its last event, both ways. */
  chain: 80,
  /** Contract: so many tries that only redirect back make a kind an action. */
  bounces: 5,
  /** A real address may repeat a name, as /img/img/img/ does, and a careless pager adds a parameter for each page. */
  repeats: 8,
  /** Two filters make a page that people look for. Three make more pages than a shop has products. */
  facets: 3,
  /** A made-up word is asked for only in so large a kind, since a wiki's page for a missing word also links new addresses. */
  madeUpWords: 1_000,
  /** The last resort, for a server that makes up pages and knows its own addresses. */
  mostOfKind: 2_000_000,
  /** A URL that was not read joins the rotation after so many days, so that the first week's list stands still. */
  unreadDays: 7,
  /** The feeds nearest to the homepage are read every night. A site with more has one for each tag or post. */
  nightlyFeeds: 8,
} as const;

export const LIST = {
  /** Twice may be chance. What stands three times is a pattern: a rewrite, a template, an error text, a wrong canonical. */
  recurs: 3,
  /** Pages that are read to learn what most pages of a kind, and of the site, have. More changed no score. */
  sample: { kind: 24, site: 100 },
  /** Fewer pages that share a text may be one page under several addresses, and that text its content. */
  notice: 10,
  /** Scored: a page repeats another if it has this share of its text. It may add the rest in short lines, such as bylines. */
  repeats: 0.8,
  /** A page with this many times the text is an index or a thread, and no copy. */
  larger: 1.5,
  /** "Showing 1 to 10 of 45", "45 results" and "Page 1 of 5" have other numbers in each cut of a list. */
  counts: 3,
  /** Second requests, to see what changes by itself: at most so many, and so many in a row that show nothing. */
  rereads: { most: 40, inVain: 4 },
} as const;

export const MODEL = {
  /** A menu has about this many entries. A place with more values than that holds the names of records. */
  fewValues: 8,
  /** Another script may have another name for its parameter too. */
  mostSwapped: 2,
  /** A row is forgotten after two months of nights, so that a part of the layout may become content again. */
  runsRemembered: 60,
} as const;

export const SOFT_404 = {
  /** A tip or a banner changes from one request to the next. More than this is a random record. */
  mostChanging: 2,
  /** Where a script echoes any id and this many times more of its pages match than not, they are a catalogue of numbers. */
  errorsForEachPage: 10,
  /** Made-up addresses cost requests: at most this many, and beyond the first 20 no more than one for ten pages. */
  mostDecoys: 200,
} as const;

export const SESSIONS = {
  /** From so many different pages on, one experiment is enough for each further script. */
  pagesForTrust: 3,
  /** A page may differ by chance, as by its count of visitors. Where the name is a session's elsewhere, a script gets so many trials. */
  triesIfTrusted: 4,
  /** After so many scripts without a refutation, a name is a session's on the whole site. After so many refutations, it is tried no more. */
  scriptsForSite: 50,
  refutationsForSite: 5,
  /** A counter, a clock, a banner and a saying. Pages that differ in more places are different pages. */
  mostRestless: 6,
  /** One of three banners stays the same so often in a row once in 81 times. */
  rereadings: 4,
  /** A shorter value is as likely a record's number. */
  shortestLoneToken: 12,
  /** A script that fails so often without its token is not asked again in this run. */
  mostUnknowns: 2,
} as const;

export const WALLS = {
  /** Visits alike before a good page is asked for again. Each false alarm doubles it. */
  firstDoubt: 5,
  lastDoubt: 160,
  /** For a wall to lift. Apache's mod_evasive bans until 10 seconds after the last request; a longer ban lasts for hours. */
  waitsMs: [1_000, 11_000],
  /** Before a refused page is asked for again, in case it only came too fast. */
  breathMs: 250,
  /** A wall that has come back this often, though the pace fell each time, stands. */
  mostWalls: 8,
  /** Each costs a request or two, and most repeated texts are plain copies. */
  noticeTrials: 5,
  /** Where this many pages in a row have needed cookies, only one in as many is still tried without. */
  closedStreak: 20,
  /** A form with its small print has fewer links than a homepage with a login box. */
  formLinks: 5,
} as const;

export const CANONICALS = {
  /** Canonicals that take out this many pages, and this share of those that stay, get a warning. */
  many: { pages: 5, share: 0.5 },
} as const;

export const DATES = {
  /** A kind of fewer pages cannot show its own boxes, since the picks of half of them may by chance stay the same. */
  smallKind: 10,
  /** A week's sheet links to its own days and to the weeks beside it. */
  nearMs: 14 * 86_400_000,
  /** Of the 300 requests and 30% that a night may spend beside the listed pages, what unlisted URLs and decoys leave. */
  rereads: { fixed: 25, share: 0.08 },
  /** A pick among three comes so many times running once in 27. After so many pages, a change that lasts is believed. */
  tries: 3,
  /** A few requests show all lines of a small pool. A slot that is still new on so many pages has a large one. */
  endless: 8,
  /** A site that has refused so many second requests gets no more. Each has had its retries. */
  mostUnanswered: 2,
  /** A kind's share leaves room for a cache, and fewer pages are a day's editing. A sidebar may serve only a few pages. */
  most: { site: { pages: 2, share: 0.5 }, kind: { pages: 5, share: 0.8 }, sidebar: { pages: 3, share: 0 } },
  /** A quiet site's counters move on a third of its pages, each to a value of its own. Edits of one line stay below. */
  many: { pages: 6, share: 0.25 },
  /** Half of a box has made way on half of the pages; on a pair, an editor may have done that. Shops show up to 24 picks. */
  picks: { pages: 3, share: 0.5, largest: 24 },
  /** Modified dates that change all over the site are a deployment's. An editor may well touch half of a smaller one in a day. */
  deployed: { pages: 10, share: 0.5 },
  /** A date waits for a whole reply for as many runs as a failing page stays listed, and for a second request for one. */
  runsWaited: { 'cut short': 2, unanswered: 1 },
} as const;
