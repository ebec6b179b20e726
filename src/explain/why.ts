import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { check } from '../config/check.js';
import { CrawlmapError } from '../errors.js';
import { Sessions } from '../judge/sessions/tokens.js';
import { MAX_KEY_LENGTH } from '../limits.js';
import type { Site } from '../model.js';
import { locator, publicUrl, siteAt } from '../rules/scope.js';
import { dropParams, parseAddress } from '../rules/url.js';
import { type StoredSite, withStoredSite } from '../run/stored.js';
import { type Fate, isQueued } from '../store/fates.js';
import type { PublicationRecord } from '../store/publications.js';
import { Runs } from '../store/runs.js';
import { Urls } from '../store/urls.js';
import { type Crawl, type Crawls, crawlName, crawlsIn, lastRunSentence, stampOf, UNFINISHED } from './crawls.js';
import type { Explanation } from './explanation.js';
import { type WhyOptions, whySchema } from './options.js';
import { explainSeen, kindOf } from './seen.js';
import { explainUnseen } from './unseen.js';

const blank = (url: string, site: Site): Explanation => ({
  url,
  site: site.publicBase,
  crawl: null,
  seen: false,
  listed: false,
  reason: null,
  sentence: '',
  evidence: null,
  leadsTo: [],
  kind: null,
  status: null,
  title: null,
  checkedAt: null,
  depth: null,
  way: [],
  linkedFrom: { count: 0, first: [], complete: true },
  lastmod: null,
  lastmodSource: null,
  edit: null,
  setAside: null,
  shard: null,
  alternates: [],
  similar: [],
  notes: [],
  advice: null,
});

/** Whether storage's copy of the published urllist.txt has the URL. Undefined if there is no copy. */
function isInList({ folder }: StoredSite, { files }: PublicationRecord, url: string): boolean | undefined {
  const list = files.find(({ name }) => name === 'urllist.txt');
  const path = list && join(folder.files, list.digest);
  if (!path || !existsSync(path)) return undefined;
  const bytes = readFileSync(path);
  return bytes.includes(`\n${url}\n`) || bytes.toString('utf8', 0, url.length + 1) === `${url}\n`;
}

/** `write` publishes a list over whatever a crawl decided, and `rollback` can bring such a list back. */
function byWrittenList(
  stored: StoredSite,
  { current, chosen, later }: Crawls,
  found: Explanation,
): Partial<Explanation> {
  if (!current || current.run === current.pagesRun || (later && chosen === later)) return {};
  const listed = isInList(stored, current, found.url);
  if (listed === undefined && !chosen)
    throw new CrawlmapError(
      'failed',
      `This site has no crawl to explain. What is published is in ${current.out}/urllist.txt.`,
    );
  const isWritten = new Runs(stored.db).get(current.run)?.kind === 'write' || current.listed !== chosen?.run.listed;
  if (listed === undefined || (!isWritten && listed === found.listed)) return {};
  return {
    seen: found.seen || listed,
    listed,
    reason: null,
    evidence: null,
    sentence: `The published sitemap was made from a list given to "crawlmap write", which ${listed ? 'has' : 'does not have'} this URL.`,
    lastmod: null,
    lastmodSource: null,
    edit: null,
    setAside: null,
    shard: null,
    advice: `${listed ? 'Take it off' : 'Add it to'} that list, and write it again.`,
  };
}

/** What the other of the published and the latest crawl made of the URL, if that is something else. */
function contrast({ chosen, later, published }: Crawls, fateIn: (crawl: Crawl) => Fate | undefined): string[] {
  if (!later || !published) return [];
  const said = (crawl: Crawl): string => {
    const fate = fateIn(crawl);
    if (!fate) return 'unknown';
    return fate.reason ? `left out (${fate.reason})` : fate.outcome === 'failed' ? 'listed, but failing' : 'listed';
  };
  if (said(later) === said(published)) return [];
  if (chosen === later) return [`In the published crawl it is ${said(published)}.`];
  const hasNoVerdict = later.isUnfinished && /^(?:unknown|listed)$/.test(said(later)) && said(published) !== 'unknown';
  return hasNoVerdict ? [] : [`In ${crawlName(stampOf(later))} it is ${said(later)}. --latest explains that run.`];
}

/** `asked` is a URL or a path, and `named` the address by which the site was found. */
function explain(
  stored: StoredSite,
  named: URL,
  asked: URL | string,
  { allLinks, ...wants }: { held: boolean; latest: boolean; allLinks: boolean },
): Explanation {
  const { db } = stored;
  const crawls = crawlsIn(db, wants);
  const { chosen, last, current } = crawls;
  const base = new URL(last?.site ?? named.origin);
  const site = chosen?.facts.site ?? siteAt(base.origin, base.pathname);
  const written = locator(site)(new URL(asked, site.publicBase)).slice(0, MAX_KEY_LENGTH);
  if (!chosen) {
    const sentence = `No crawl of this site is stored. ${lastRunSentence(last)}`;
    const found = { ...blank(publicUrl(site, written), site), sentence, advice: 'Crawl the site.' };
    return { ...found, ...byWrittenList(stored, crawls, found) };
  }

  const urls = new Urls(db);
  const find = (key: string, { fates } = chosen): Fate | undefined => fates.get(urls.find(key));
  const key = find(written)
    ? written
    : new Sessions(chosen.facts.sessions).strip(dropParams(written, chosen.facts.patterns.dropParam ?? []));
  const fate = find(key);
  const counted = crawls.later?.run.outcome === 'held' ? crawls.later : crawls.published;
  const isLatest = chosen === counted;
  const isWaiting = !fate && chosen.isUnfinished && isQueued(db, urls.find(key) ?? 0);
  const found: Explanation = {
    ...blank(publicUrl(site, key), site),
    crawl: stampOf(chosen),
    kind: kindOf(db, chosen, key),
    ...(fate ? explainSeen(db, chosen, fate, { allLinks, current, isLatest }) : explainUnseen(chosen, key, find)),
    ...(isWaiting && {
      seen: true,
      sentence: 'It has been found, and waits for its turn.',
      advice: 'Let the crawl go on.',
    }),
  };
  if (current?.files.some(({ name }) => current.layout.sitemapUrl + name === found.url))
    Object.assign(found, { sentence: "It is one of crawlmap's own files.", advice: 'Nothing: a sitemap lists pages.' });
  if (chosen.isUnfinished) found.notes.push(UNFINISHED);
  found.notes.push(...contrast(crawls, (crawl) => find(key, crawl)));
  return { ...found, ...byWrittenList(stored, crawls, found) };
}

/** Why a URL is listed or not, and what links to it. It reads storage alone, and takes an address as people paste it. */
export async function why(address: string, options: WhyOptions = {}): Promise<Explanation> {
  const { storage, config, site, ...wants } = check(whySchema, options);
  if (typeof address !== 'string') throw new CrawlmapError('usage', 'The URL must be a string.');
  const path = /^\/(?![/\\])/.test(address.trim()) ? address.trim() : undefined;
  if (path !== undefined && site === undefined)
    throw new CrawlmapError('usage', 'That is only a path. Give the whole address, or name its site with --site.');
  const asked = path ?? parseAddress(address)?.url;
  // What is no address is handed on too, to be refused by name.
  return withStoredSite(asked ? (site ?? address) : address, { storage, config }, (stored, url) =>
    explain(stored, url, asked ?? url, wants),
  );
}
