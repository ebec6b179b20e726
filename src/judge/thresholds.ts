/**
 * Every number that decides what is requested and what is listed. *Contract* marks those that the manual promises.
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
  /** Scored: tries of a kind that only junk links, and of all such kinds together. */
  strays: { kind: 20, site: 500 },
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
  /** Twice may be chance. What stands three times is a pattern: a rewrite, a template, a catalogue of names. */
  recurs: 3,
  /** Pages that are read to learn what most pages of a kind, and of the site, have. More changed no score. */
  sample: { kind: 24, site: 100 },
  /** Fewer pages that share a text may be one page under several addresses, and that text its content. */
  notice: 10,
  /** Scored: a page repeats another if it has this share of that page's own text. */
  repeats: 0.8,
  /** Scored: and it may add this share in short lines, as a print view does with a byline for each post. */
  additions: 0.25,
  /** A page with this many times the text is an index or a thread, and no copy. */
  larger: 1.5,
  /** "Showing 1 to 10 of 45", "45 results" and "Page 1 of 5" have other numbers in each cut of a list. */
  counts: 3,
  /** Second requests, to see what changes by itself: at most so many, and so many in a row that show nothing. */
  rereads: { most: 40, inVain: 4 },
} as const;
