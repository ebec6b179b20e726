import type { Reason, Site } from '../../model.js';
import { URL_LENGTH } from '../../protocol.js';
import { type NamedReason, shellWord } from './wording.js';

/** What would change a URL's fate. `why` and the report's script both work from this table. */

export interface Case {
  site: Site;
  key: string;
  evidence: string | null;
  /** The key of the URL that stands in its place. */
  target: string | null;
}

/** A sentence, and the option that ends it. In both, `{exact}`, `{url}`, `{host}`, `{root}`, `{evidence}` and `{target}` are filled in. */
type Advice = [text: string, option?: string];

const overrule = (claim: string): Advice => [`If ${claim}, crawl with`, '--allow {exact}'];

const ONLY_PAGES: Advice = [
  'Nothing: a sitemap lists pages and documents. If this is one, have the server send its Content-Type.',
];
const MEND: Advice = ['Mend the page on the server. The next crawl asks for it again.'];
const RESTORE: Advice = ['Restore the page, redirect its address, or mend the links to it.'];
const OPEN: Advice = ['Open the page to everybody. If only crawlers are turned away, see --user-agent and --header.'];

export const ADVICE: Record<NamedReason | 'status', Advice> & Record<string, Advice> = {
  action: overrule('requesting it changes nothing on the site'),
  asset: ONLY_PAGES,
  blank: overrule('it is a real page'),
  canonical: ["Point the page's canonical link at the page itself, or remove the link."],
  duplicate: overrule('it is a page of its own'),
  'empty page': MEND,
  'error page': overrule('that text is what the page should show'),
  excluded: ['Crawl without', '--exclude {evidence}'],
  feed: ONLY_PAGES,
  'network error': MEND,
  nofollow: ['Link to it without nofollow, or crawl with --follow-nofollow, or with', '--seed {url}'],
  noindex: ["Take noindex out of the page's robots meta tag or X-Robots-Tag header. No option overrules it."],
  'not reached': ['Crawl again, which takes it first, or raise --time-budget.'],
  'not read': ['If it is a page, crawl with', '--allow {exact}'],
  'off-site': [
    'Crawl that host as a site of its own. If it is the public address of this one, give it with --public-url. If it is only another name for this one, crawl with',
    '--alias {host}',
  ],
  'out of scope': ['Start the crawl at a folder that holds it, such as', '{root}'],
  private: ['Make the page public. If the whole site is a staging copy behind a password, crawl with --public-url.'],
  redirect: ['Have the server answer 200 at this address. No option lists a URL that redirects.'],
  'robots.txt': ['Remove that rule from robots.txt, or add an Allow rule for this URL. No option overrules it.'],
  'session id': [
    'Link to the address without the session id. If it is a page of its own, crawl with',
    '--allow {exact}',
  ],
  sitemap: ['To name it in the index, crawl with', '--include-sitemap {url}'],
  'soft 404': overrule('it is a real page'),
  timeout: ['Make the page faster, or raise --timeout. A lower --concurrency helps a weak server.'],
  'too large': ['Make the file smaller.'],
  'too short': ['Crawl the site under its full host name, or give that with --public-url.'],
  'too long': [`Give the page an address of at most ${URL_LENGTH.max} characters.`],
  trap: [
    "If its whole kind is real and has an end, allow the kind's pattern. For this page alone, crawl with",
    '--allow {exact}',
  ],
  unlisted: ['Crawl without', '--unlisted {evidence}'],
  view: overrule('it is a page of its own'),

  status: MEND,
  404: RESTORE,
  410: RESTORE,
  401: OPEN,
  403: OPEN,
  429: ['Crawl with a lower --concurrency, or set a Crawl-delay in robots.txt.'],

  listed: ['To leave it out, crawl with', '--unlisted {exact}'],
  waiting: ['Let the crawl go on.'],
  unseen: [
    'Link to it from a listed page. If only scripts link to it, --render may find it. Or crawl with',
    '--seed {url}',
  ],
  misspelt: ['Nothing, if you mean {target}, which is listed. If it is another page, link to it from a listed one.'],
  'canonical: elsewhere': [
    "Change the page's canonical link. If this is a staging copy of that site, give its address with --public-url.",
  ],
  'not reached: max-depth': ['Raise --max-depth, or link to it from nearer to the homepage.'],
  'not reached: max-pages': ['Raise --max-pages.'],
  'unlisted: include': ['To list it too, crawl with', '--include {exact}'],
};

/** The pattern that selects one URL alone. The report's script has this function too. */
export const exactPattern = (key: string): string => `${key.replaceAll('*', '%2A').replaceAll('$', '%24')}$`;

/** The report's script has this function too, so it is given all that it uses. */
export const advise = (
  table: typeof ADVICE,
  [quote, exact]: [typeof shellWord, typeof exactPattern],
  fate: string,
  { site, key, evidence, target }: Case,
): string[] => {
  const cause = /^(?!\/|\*).*(include|max-depth|max-pages)/.exec(evidence ?? '')?.[1];
  const variant = cause ?? (target !== null && !target.startsWith(site.folder) ? 'elsewhere' : '');
  const values: Record<string, string> = {
    exact: exact(key),
    url: site.origin + key,
    host: key.split('/')[2] ?? '',
    root: `${site.origin}/`,
    evidence: evidence ?? '',
    target: site.publicBase + target?.slice(site.folder.length),
  };
  const advice = table[`${fate}: ${variant}`] ?? table[fate] ?? table.status;
  return (advice as string[]).map((part) => part.replace(/\{(\w+)\}/g, (_, name) => quote(values[name] as string)));
};

/** The spellings that people take for the same address, and crawlmap does not. The report's script has this function too. */
export const nearKeys = (key: string): string[] => {
  const [, path = '', query = ''] = /^([^?]*)(.*)/s.exec(key) ?? [];
  const paths = [
    path.endsWith('/') ? path.slice(0, -1) : `${path}/`,
    path.endsWith('/') ? `${path}index.html` : `${path}.html`,
    path.replace(/(?<=\/)(?:index|default)\.\w+$|\.html?$/i, ''),
    // The end of the sentence that it was copied from.
    path.replace(/[.,;:!)]+$/, ''),
    path.replace(/%[\dA-F]{2}|[A-Z]/g, (sign) => (sign[0] === '%' ? sign : sign.toLowerCase())),
  ];
  const sorted = query && `?${query.slice(1).split('&').sort().join('&')}`;
  return [...new Set([...paths.map((near) => near + query), path + sorted, path])];
};

export const adviceFor = (fate: Reason | 'listed' | 'waiting' | 'unseen' | 'misspelt', url: Case): string =>
  advise(ADVICE, [shellWord, exactPattern], fate, url).join(' ');
