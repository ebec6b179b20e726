import type { Reason, Site } from '../model.js';
import { isNamed, type NamedReason, shellWord } from '../output/report/wording.js';
import { URL_LENGTH } from '../protocol.js';
import { inScope } from '../rules/scope.js';

/** What would change a URL's fate. */

export interface Case {
  site: Site;
  key: string;
  evidence: string | null;
  /** The key of the URL that stands in its place. */
  target: string | null;
}

/** The pattern that matches this key and no other. */
const exactly = (key: string): string => shellWord(`${key.replaceAll('*', '%2A').replaceAll('$', '%24')}$`);

const overrule = ({ key }: Case, claim: string): string => `If ${claim}, crawl with --allow ${exactly(key)}`;

const ONLY_PAGES =
  'Nothing: a sitemap lists pages and documents. If this is one, have the server send its Content-Type.';
const MEND = 'Mend the page on the server. The next crawl asks for it again.';

const ADVICE: Record<NamedReason, string | ((url: Case) => string)> = {
  action: (url) => overrule(url, 'requesting it changes nothing on the site'),
  asset: ONLY_PAGES,
  blank: (url) => overrule(url, 'it is a real page'),
  canonical: ({ site, target }) =>
    target !== null && !inScope(site, target)
      ? "Change the page's canonical link. If this is a staging copy of that site, give its address with --public-url."
      : "Point the page's canonical link at the page itself, or remove the link.",
  duplicate: (url) => overrule(url, 'it is a page of its own'),
  'empty page': MEND,
  'error page': (url) => overrule(url, 'that text is what the page should show'),
  excluded: ({ evidence }) => `Crawl without --exclude ${shellWord(evidence ?? '')}`,
  feed: ONLY_PAGES,
  'network error': MEND,
  nofollow: ({ site, key }) => `Link to it without nofollow, or crawl with --seed ${shellWord(site.origin + key)}`,
  noindex: "Take noindex out of the page's robots meta tag or X-Robots-Tag header. No option overrules it.",
  'not reached': 'Crawl again, which takes it first, or raise --time-budget.',
  'off-site':
    'Crawl that host as a site of its own. If it is the public address of this one, give it with --public-url.',
  'out of scope': ({ site }) => `Start the crawl at a folder that holds it, such as ${site.origin}/`,
  private: 'Make the page public. If the whole site is a staging copy behind a password, crawl with --public-url.',
  redirect: 'Have the server answer 200 at this address. No option lists a URL that redirects.',
  'robots.txt': 'Remove that rule from robots.txt, or add an Allow rule for this URL. No option overrules it.',
  'session id': 'Link to the address without the session id, which stands for the page.',
  sitemap: 'To name it in the index, crawl with --include-sitemap and its address.',
  'soft 404': (url) => overrule(url, 'it is a real page'),
  timeout: 'Make the page faster, or raise --timeout. A lower --concurrency helps a weak server.',
  'too large': 'Make the file smaller.',
  'too short': `Crawl the site under its full host name, or give that with --public-url.`,
  'too long': `Give the page an address of at most ${URL_LENGTH.max} characters.`,
  trap: (url) => `${overrule(url, 'it is a real page')} or a wider pattern, as long as its pages have an end.`,
  unlisted: ({ evidence }) => `Crawl without --unlisted ${shellWord(evidence ?? '')}`,
  view: (url) => overrule(url, 'it is a page of its own'),
};

function forStatus(status: string): string {
  if (status === '404' || status === '410') return 'Restore the page, redirect its address, or mend the links to it.';
  if (status === '401' || status === '403')
    return 'Open the page to everybody. If only crawlers are turned away, see --user-agent and --header.';
  return status === '429' ? 'Crawl with a lower --concurrency, or set a Crawl-delay in robots.txt.' : MEND;
}

export function adviceFor(reason: Reason | null, url: Case): string {
  if (reason === null) return `To leave it out, crawl with --unlisted ${exactly(url.key)}`;
  const advice = isNamed(reason) ? ADVICE[reason] : forStatus(reason);
  return typeof advice === 'string' ? advice : advice(url);
}

export const adviceForUnseen = ({ site, key }: Case): string =>
  `Link to it from a listed page, or crawl with --seed ${shellWord(site.origin + key)} (if only scripts link to it, --render may find it).`;
