import { RESTING_REASONS } from '../judge/fetch/rotation.js';
import type { Page } from '../model.js';
import { matcher } from '../output/kinds/pattern.js';
import { storedSummary } from '../output/kinds/stored.js';
import { adviceFor } from '../output/report/advice.js';
import { day, evidenceOf, meaningOf } from '../output/report/wording.js';
import { FAILED_RUNS_TO_LEAVE } from '../rules/page-state.js';
import { publicUrl } from '../rules/scope.js';
import type { Db } from '../store/database.js';
import type { Fate } from '../store/fates.js';
import { Pages } from '../store/pages.js';
import type { PublicationRecord } from '../store/publications.js';
import { Runs } from '../store/runs.js';
import { Trouble } from '../store/trouble.js';
import { Urls } from '../store/urls.js';
import { type Crawl, isoTime } from './crawls.js';
import { explainSetAside } from './dates.js';
import type { Explanation, Stop } from './explanation.js';

/** Links are stored with the page that carries them, so finding the ones to a URL takes time for each page. */
const PAGES_SEARCHED = 100_000;
const LINKERS_NAMED = 10;

export const stopAt = ({ facts }: Crawl, { key, reason }: Fate): Stop => ({ url: publicUrl(facts.site, key), reason });

function sentenceFor({ reason, outcome, content, target }: Page): string {
  if (reason === 'redirect' && target === null) return 'It lies at the end of too many redirects.';
  if (reason === 'view' && outcome === 'skipped')
    return `${meaningOf(reason)} It was not requested, since others of its kind have proved to be that.`;
  if (reason !== null) return meaningOf(reason);
  if (outcome === 'failed') return 'It failed in this crawl, and stays in the sitemap in case the failure passes.';
  return `It answered 200, is a ${content?.kind === 'document' ? 'document' : 'page'}, and no rule leaves it out.`;
}

function notesOn(db: Db, { run, facts }: Crawl, page: Page, isLatest: boolean): string[] {
  const { id, reason, outcome, depth, idleSince, content, checkedAt } = page;
  const canonical = content?.declared.canonical;
  const failures = isLatest && reason === null && outcome === 'failed' ? new Trouble(db).failures(id) : 0;
  return [
    failures > 0 && `This is failed run ${failures} in a row. It leaves the sitemap at ${FAILED_RUNS_TO_LEAVE}.`,
    reason === null &&
      depth === null &&
      'It is an orphan: no links on the pages that were read lead to it from the homepage.',
    idleSince !== null && `Nothing has led to it since ${day(idleSince)}.`,
    reason === null &&
      canonical !== undefined &&
      `Its canonical link to ${publicUrl(facts.site, canonical)} is ignored: it is dead, loops, or is a template's mistake.`,
    outcome !== 'skipped' &&
      checkedAt !== null &&
      checkedAt < run.startedAt &&
      `It was not asked for in this crawl, so it keeps its earlier state: ${
        reason !== null && RESTING_REASONS.includes(reason)
          ? 'URLs that are left out are asked for in rotation, each at least once in 30 days'
          : 'the time budget or a cap ran out, or a wall such as a ban stopped the crawl'
      }.`,
    content?.declared.empty === 'shell' && 'It is an empty shell that scripts fill in. --render runs them.',
  ].filter((note) => note !== false);
}

/** A URL that the homepage does not lead to keeps its last referrer, whose link may have gone since. */
function wayTo(crawl: Crawl, pages: Pages, fate: Fate): { way: Stop[]; formerReferrer?: string } {
  const { fates, facts } = crawl;
  const stillLeadsTo = ({ id, depth, referrerId }: Fate): boolean => {
    if (depth !== null) return true;
    const referrer = pages.get(referrerId ?? 0);
    return referrer?.target === id || referrer?.content?.links.includes(id) === true;
  };
  const steps = [...fates.follow(fate, (step) => (stillLeadsTo(step) ? step.referrerId : null))].reverse();
  const way = steps.map((step) => stopAt(crawl, step));
  const source = steps[0]?.referrer;
  if (!source) return { way };
  // robots.txt names sitemaps without being a page of the crawl.
  if (source === '/robots.txt') return { way: [{ url: publicUrl(facts.site, source), reason: 'asset' }, ...way] };
  return steps.length > 1 || source === fate.key ? { way } : { way, formerReferrer: publicUrl(facts.site, source) };
}

function linkedFrom(crawl: Crawl, id: number, allLinks: boolean): Explanation['linkedFrom'] {
  const { fates, facts } = crawl;
  const before = allLinks ? undefined : fates.idAfter(PAGES_SEARCHED);
  const { count = 0, first = [] } =
    fates.linkers(new Map([[id, id]]), { keep: allLinks ? Infinity : LINKERS_NAMED, before }).get(id) ?? {};
  const urls = first.map(([page]) => publicUrl(facts.site, (fates.get(page) as Fate).key));
  return { count, first: urls, complete: before === undefined };
}

function shardOf({ run }: Crawl, { reason, shard }: Page, current: PublicationRecord | undefined): string | null {
  const isPublished = reason === null && current?.pagesRun === run.id;
  const file = isPublished && current.files.find(({ name }) => name.replace(/\.gz$/, '') === `sitemap-${shard}.xml`);
  return file ? current.layout.sitemapUrl + file.name : null;
}

function alternatesOf(db: Db, crawl: Crawl, { id, content }: Page): Explanation['alternates'] {
  const urls = new Urls(db);
  return (content?.declared.alternates ?? []).flatMap(([language, key]) => {
    const fate = crawl.fates.get(urls.find(key));
    return fate && fate.id !== id ? { language, ...stopAt(crawl, fate) } : [];
  });
}

/** Of the stored kinds with the key's number of folders and parameters, the one whose name says most of it. */
export function kindOf(db: Db, { run }: Crawl, key: string): Explanation['kind'] {
  const form = (text: string): string => text.replace(/[^/?&]/g, '') + Number(/[/=]$/.test(text));
  const fitting = storedSummary(new Runs(db), run.id)?.kindTally?.kinds.filter(
    ({ name }) => form(name) === form(key) && matcher(`${name}$`)(key),
  );
  const said = (name: string): number => name.replaceAll('*', '').length;
  return fitting?.sort((one, other) => said(other.name) - said(one.name))[0] ?? null;
}

export interface Asked {
  allLinks: boolean;
  current: PublicationRecord | undefined;
  /** No later crawl has counted failures. */
  isLatest: boolean;
}

/** Explains a URL that a crawl saw. */
export function explainSeen(db: Db, crawl: Crawl, fate: Fate, asked: Asked): Partial<Explanation> {
  const { fates, facts, run } = crawl;
  const pages = new Pages(db, run.id);
  const page = pages.get(fate.id) as Page;
  const { reason, status, depth, checkedAt } = page;
  const target = fates.get(fate.targetId);
  const { way, formerReferrer } = wayTo(crawl, pages, fate);
  const lastmod = reason === null ? page.lastmod : null;
  const { edit } = page.served;
  return {
    seen: true,
    listed: reason === null,
    reason,
    sentence: sentenceFor(page),
    evidence: evidenceOf(facts.site, reason, page.detail),
    leadsTo: target ? fates.redirectsFrom(target).map((step) => stopAt(crawl, step)) : [],
    status,
    title: fate.title,
    checkedAt: checkedAt === null ? null : isoTime(checkedAt),
    depth,
    way,
    linkedFrom: linkedFrom(crawl, fate.id, asked.allLinks),
    lastmod: lastmod === null ? null : isoTime(lastmod),
    lastmodSource: lastmod === null ? null : page.lastmodSource,
    edit: lastmod !== null && edit ? { at: isoTime(edit.at), text: edit.text } : null,
    setAside: reason === null ? explainSetAside(page.served) : null,
    shard: shardOf(crawl, page, asked.current),
    alternates: alternatesOf(db, crawl, page),
    notes: [
      ...notesOn(db, crawl, page, asked.isLatest),
      ...(formerReferrer ? [`It used to be linked from ${formerReferrer}`] : []),
    ],
    advice: adviceFor(reason ?? 'listed', {
      site: facts.site,
      key: page.key,
      evidence: page.detail,
      target: fate.target,
    }),
  };
}
