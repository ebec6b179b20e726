import type { LastmodSource, Reason, Site } from '../../model.js';
import { publicUrl } from '../../rules/scope.js';
import type { Run, RunOutcome } from '../../store/runs.js';
import type { KindReason, Section, Summary, UrlKind } from '../../summary.js';
import { count, plural } from '../../wording.js';

/** The words that the report and the explaining commands share. */

export const day = (time: number | string): string => new Date(time).toISOString().slice(0, 10);

export const minute = (time: number | string): string =>
  `${day(time)} ${new Date(time).toISOString().slice(11, 16)} UTC`;

/** A word that a POSIX shell hands on unchanged. */
export const shellWord = (text: string): string =>
  /^[\w%+,./:=@-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

export const allowOption = (patterns: string[]): string =>
  patterns.map((pattern) => `--allow ${shellWord(pattern)}`).join(' ');

export type NamedReason = Exclude<Reason, `${number}`>;

export const MEANINGS: Record<NamedReason, string> = {
  action: 'It looks like a link that does something, such as logging out or deleting, so it was not requested.',
  asset: 'It is an image, a script, a style sheet or another file that is neither a page nor a document.',
  blank: "It shows the site's frame, and nothing of its own.",
  canonical: 'The page names another URL as its canonical address.',
  duplicate: 'Another URL has the same content.',
  'empty page': 'It answered 200 with a page that shows nothing.',
  'error page': 'It answered 200 with an error text that many pages have taken on.',
  excluded: 'It matches an --exclude pattern, so it was not requested.',
  feed: 'It is a feed, which is read for its links.',
  'network error': 'The request ended without an answer.',
  nofollow: 'Every link to it is marked nofollow, so it was not requested.',
  noindex: 'The page asks search engines not to index it.',
  'not reached': 'The time budget or a cap ran out, or a wall such as a ban stopped the crawl, before its turn.',
  'not read': 'It was not requested, since a fair sample of the URLs like it brought no page. This is no verdict.',
  'off-site': 'It is on another host, which is not contacted.',
  'out of scope': "It is outside the start URL's folder.",
  private: 'Without your credentials the site does not give the same page.',
  redirect: 'It redirects to another address.',
  'robots.txt': "The site's robots.txt forbids requesting it.",
  'session id': 'Its address holds a session id, and the page is the same without it.',
  sitemap: 'It is a sitemap, which is read for its links.',
  'soft 404': 'It answered 200, but looks like what the server answers for a made-up address.',
  timeout: 'The server did not answer in time.',
  'too large': 'The reply is larger than crawlmap reads.',
  'too short': 'The address is shorter than a sitemap allows.',
  'too long': 'The address is longer than a sitemap allows.',
  trap: 'It was not requested, since its kind of URL has no end and has stopped bringing pages.',
  unlisted: 'Your --unlisted or --include patterns leave it out. Its links are still followed.',
  view: "It is another way to look at a listed page's content.",
};

export const isNamed = (reason: string): reason is NamedReason => Object.hasOwn(MEANINGS, reason);

export function meaningOf(reason: Reason): string {
  if (isNamed(reason)) return MEANINGS[reason];
  if (reason === '404' || reason === '410') return `The server answered ${reason}: there is no such page.`;
  if (reason === '401' || reason === '403') return `The server answered ${reason}: it does not let the crawler in.`;
  if (reason === '429') return 'The server answered 429: it was asked too often.';
  return `The server answered ${reason}, and only a URL that answers 200 is listed.`;
}

/** A soft 404 is stored with the made-up address whose answer it is like. */
export const evidenceOf = (site: Site, reason: Reason | null, detail: string | null): string | null =>
  reason === 'soft 404' && detail?.startsWith('/') ? `it is like the answer for ${publicUrl(site, detail)}` : detail;

/** What follows a count of URLs, in words that fit one and many. */
const PHRASES: Record<NamedReason, string> = {
  action: 'not requested, in case that changes something on the site',
  asset: 'for pictures, scripts and other files',
  blank: "showing nothing but the site's frame",
  canonical: 'naming another address as canonical',
  duplicate: 'showing the same as a listed page',
  'empty page': 'answering with an empty page',
  'error page': 'showing an error text',
  excluded: 'excluded by your --exclude',
  feed: 'for feeds',
  'network error': 'ending in a network error',
  nofollow: 'linked only with nofollow',
  noindex: 'marked noindex',
  'not reached': 'not reached before the crawl had to end',
  'not read': 'not read, since a sample of the kind brought no page',
  'off-site': 'to other sites',
  'out of scope': 'outside the folder that is crawled',
  private: 'private to your credentials',
  redirect: 'redirecting to another address',
  'robots.txt': 'forbidden by robots.txt',
  'session id': 'carrying a session id',
  sitemap: 'for sitemaps',
  'soft 404': 'answering like a page that does not exist',
  timeout: 'not answering in time',
  'too large': 'too large to read',
  'too short': 'too short for a sitemap',
  'too long': 'too long for a sitemap',
  trap: 'not requested, since the kind has no end',
  unlisted: 'unlisted by your --unlisted or --include',
  view: 'repeating a listed page in another form, such as for print',
};

/** With the reason's own name, which the commands take. */
export function phraseOf(reason: Reason): string {
  const phrase = isNamed(reason) ? PHRASES[reason] : reason === '404' ? 'not found' : `answering ${reason}`;
  return phrase.includes(reason) ? phrase : `${phrase} (${reason})`;
}

/** Links that nobody would look for in a sitemap. They are counted apart, since they may outnumber all else. */
export const NO_PAGES: Reason[] = ['off-site', 'asset', 'feed', 'sitemap'];

/** The reasons of a site's own pages with their counts, the commonest first, and how many links lead to no page. */
export function sortReasons(leftOut: Summary['leftOut']): { pages: [Reason, number][]; besides: string } {
  const all = (Object.entries(leftOut) as [Reason, number][]).sort(([, one], [, other]) => other - one);
  const { 'off-site': away = 0, asset = 0, feed = 0, sitemap = 0 } = leftOut;
  const files = asset + feed + sitemap;
  return {
    pages: all.filter(([reason]) => !NO_PAGES.includes(reason)),
    besides: [
      away > 0 && `${plural(away, 'link')} to other sites`,
      files > 0 && `${plural(files, 'file')} such as pictures and feeds`,
    ]
      .filter(Boolean)
      .join(', and '),
  };
}

/** The sections, and last what is in none. Empty for a site without any. */
export function withRest(sections: Section[], listed: number): Section[] {
  const rest = sections.reduce((left, section) => left - section.listed, listed);
  return sections.length > 0 && rest > 0 ? [...sections, { name: 'the rest', patterns: [], listed: rest }] : sections;
}

/** What goes with a count of broken links. Empty if every link was checked. */
export const uncheckedText = (unchecked: number): string =>
  unchecked > 0 ? `${plural(unchecked, 'link')} ${unchecked === 1 ? 'was' : 'were'} not checked` : '';

export const LASTMOD_SOURCES: Record<LastmodSource, string> = {
  page: "the page's own modified date",
  feed: 'the date of its entry in a feed',
  header: "the server's Last-Modified header",
  crawl: 'the time of the crawl that found it new or changed',
  sitemap: 'taken over from the sitemap that was published before',
};

/** The ledger calls a run that failed in mid-walk interrupted, so that the next one goes on with it. */
export const outcomeOf = ({ outcome, message }: Run): RunOutcome =>
  outcome === 'interrupted' && message !== null ? 'failed' : outcome;

export const OUTCOMES: Record<RunOutcome, string> = {
  'dry run': 'dry run',
  published: 'published',
  held: 'held back',
  failed: 'failed',
  interrupted: 'stopped',
  running: 'unfinished',
};

export const sizeOfKind = ({ listed, leftOut, waiting }: UrlKind): number => listed + leftOut + waiting;

/** What a kind's pattern selects besides the kind. Empty if nothing. */
export function alsoSelectsText({ alsoSelects: { urls, listed, kinds } }: UrlKind): string {
  if (urls === 0) return '';
  const where = kinds.length > 0 ? `, as in ${kinds.map(readable).join(', ')}` : '';
  return `also selects ${plural(urls, 'other URL')} (${listed > 0 ? count(listed) : 'none'} listed)${where}`;
}

const RELATIONS: Partial<Record<Reason, string>> = {
  redirect: 'leads to',
  canonical: 'names',
  duplicate: 'is a copy of',
  view: 'is a view of',
};

/** The words before a group's `target`. */
export function relationOf({ reason, urls }: KindReason): string {
  const verb = RELATIONS[reason] ?? 'gives way to';
  return urls > 1 ? `one ${verb}` : verb;
}

const GUESSES = new Set<string>([
  'action',
  'blank',
  'duplicate',
  'error page',
  'not read',
  'session id',
  'soft 404',
  'trap',
  'view',
] satisfies Reason[]);

/** A reason that is crawlmap's own judgement, and that `--allow` overrules. */
export const isGuess = (reason: string): boolean => GUESSES.has(reason);

/**
 * An address with its escaped letters spelt out. Signs, spaces and invisible characters stay escaped. The report's script
 * has this function too, so it uses nothing else.
 */
export const readable = (url: string): string =>
  url.replace(/%[CD][\dA-F]%[89AB][\dA-F]|%E[\dA-F](?:%[89AB][\dA-F]){2}|%F[0-4](?:%[89AB][\dA-F]){3}/g, (escapes) => {
    const sign = new URLSearchParams(`s=${escapes}`).get('s') as string;
    return /^[\p{L}\p{M}\p{N}、。・「」]$/u.test(sign) && !/\p{DI}/u.test(sign) ? sign : escapes;
  });

/** How long ago, in the largest whole unit. The report's script has this function too. */
export const ago = (ms: number): string => {
  const units = [
    ['day', 86_400_000],
    ['hour', 3_600_000],
    ['minute', 60_000],
  ] as const;
  const [unit, size] = units.find(([, length]) => ms >= (length > 3_600_000 ? 2 * length : length)) ?? [];
  const number = size && Math.floor(ms / size);
  return number ? `${number} ${unit}${number === 1 ? '' : 's'} ago` : 'just now';
};
