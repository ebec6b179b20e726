import type { Cause, Page } from '../../model.js';
import { isMomentOf } from '../../rules/clock.js';
import { haveComparableBlocks, type Line } from '../../rules/lines.js';
import type { Comparisons } from '../../store/comparisons.js';
import type { Pages } from '../../store/pages.js';
import type { Known } from '../context.js';
import type { Probe } from '../probe.js';
import { foundEnd, lostEnd } from '../site/difference.js';
import { DATES } from '../thresholds.js';
import { Census } from './census.js';
import { ALTERED, type Change, type Read, type Revision, revisionOf } from './changes.js';
import { believable, type Dates, movedLastmod } from './dates.js';
import type { Excerpts } from './excerpts.js';
import { navigationTest } from './navigation.js';
import { Rereads } from './rereads.js';

/** The newest date that a feed gives for each page, after one redirect. */
function feedDates({ urls, startedAt, sessions }: Known, pages: Pages): Map<number, number> {
  const dates = new Map<number, number>();
  for (const { content, outcome } of pages.each('withFeedDates')) {
    for (const [key, given] of outcome === 'ok' || outcome === 'failed' ? (content?.declared.dates ?? []) : []) {
      const entry = pages.get(urls.find(sessions.strip(key)) ?? 0);
      const id = entry?.reason === 'redirect' ? entry.target : entry?.id;
      const date = believable(given, Math.max(startedAt, entry?.checkedAt ?? 0));
      if (id && date !== undefined && date > (dates.get(id) ?? 0)) dates.set(id, date);
    }
  }
  return dates;
}

const datesOf = ({ content, served, checkedAt }: Read, feed?: number): Dates => ({
  page: believable(content.declared.modified, checkedAt ?? 0),
  feed,
  header: served.modifiedAt,
});

/** A page without a date of its own is dated by the crawl, if the link to it is new on a page that the last run read. */
function dateNewPages({ pages, before, stamp }: Known, comparisons: Comparisons): void {
  const arrived = new Set<number>();
  for (const [id, referrer] of comparisons.arrivals()) {
    const carrier = before?.get(referrer);
    const wasRead = carrier?.outcome === 'ok' && carrier.content?.stamp === stamp && carrier.content.kind !== 'sitemap';
    if (!wasRead && !arrived.has(referrer)) continue;
    arrived.add(id);
    const page = pages.get(id) as Page;
    if (page.outcome === 'ok' && page.lastmod === null && page.checkedAt !== null)
      pages.put({ ...page, lastmod: page.checkedAt - (page.checkedAt % 1000), lastmodSource: 'crawl' });
  }
}

/** Whether the page's own modified date is another. Zero is the time of the request, which a true date may be by chance. */
function isRedated({ page, previous }: Revision): boolean {
  const [now, old] = [page.content.declared.modified, previous.content.declared.modified];
  if (old === 0 && (now ?? 0) <= (previous.checkedAt ?? 0)) return false;
  if (now === 0 && isMomentOf(old ?? 0, page.checkedAt ?? 0)) return false;
  // Another extractor may have read fewer dates, or kept those of the request.
  if (page.content.stamp !== previous.content.stamp && (!old || isMomentOf(old, previous.checkedAt ?? 0))) return false;
  return now !== undefined && now !== old && (datesOf(page).page ?? datesOf(previous).page) !== undefined;
}

const longestText = (changes: Change[]): string =>
  changes.reduce((longest, { text = '' }) => (text.length > longest.length ? text : longest), '');

/** Dates new pages, and moves the dates of pages whose own content has changed. */
export async function settleDates(context: Known, found: Comparisons, probe: Probe, notes: Excerpts): Promise<void> {
  const { pages, before, model, urls } = context;
  const fromFeeds = feedDates(context, pages);
  for (const [id, lastmod] of fromFeeds) {
    const [page, previous] = [pages.get(id), before?.get(id)];
    const isFirstSight = page?.outcome === 'ok' && !previous?.content && page.lastmodSource !== 'sitemap';
    if (isFirstSight && page.lastmodSource !== 'page') pages.put({ ...page, lastmod, lastmodSource: 'feed' });
  }
  if (!before || !context.hasPublished || !found.hasNews()) return;
  dateNewPages(context, found);

  const kinds = Array.from(found.revisited(context.startedAt), (key) => model.kindOf(key));
  const census = new Census(model.volatile, kinds, pages.get(urls.idOf(context.facts.home)));
  const rereads = new Rereads(model, census.pages);
  // A banner may stand below the template's last line.
  const isEnd = (lines: Line[]): boolean => lines.slice(-2).some(({ shape }) => census.home.has(shape));
  // Ids follow the order of replies, and keys do not.
  const keys = Array.from(found.changed(), ([id]) => urls.keyOf(id)).sort();
  const lastKnown = before.lastId();
  function* revisions(only?: 'listed'): Generator<Revision> {
    for (const id of keys.map((key) => urls.idOf(key))) {
      const [page, previous] = [pages.get(id), before?.get(id)] as [Read, Read];
      if (!haveComparableBlocks(page.content.stamp, previous.content.stamp) || (only && page.reason)) continue;
      const newLinks = page.content.links.filter((link) => link > lastKnown).length;
      const revision = revisionOf({ page, previous, kind: model.kindOf(page.key), newLinks }, notes.get(id));
      if (!only || !isEnd(lostEnd(revision.difference))) yield revision;
    }
  }
  let redated = 0;
  for (const revision of revisions('listed')) {
    census.count(revision);
    redated += Number(isRedated(revision));
  }
  for (const revision of revisions('listed')) census.learn(revision);
  for (const revision of revisions('listed')) await rereads.ask(probe, revision);

  const [isNavigation, fromOldFeeds] = [navigationTest(context), feedDates(context, before)];
  const isDeployed = redated >= Math.max(DATES.deployed.pages, kinds.length * DATES.deployed.share);
  for (const revision of revisions()) {
    const { page, previous, kind, changes, difference } = revision;
    const { causes, open } = rereads.explain(revision);
    const restored = new Set(isEnd(foundEnd(difference)) ? [...foundEnd(difference), difference.before.at(-1)] : []);
    for (const change of open) if (restored.has(change.line)) causes.set(change, 'cut short');
    if (isNavigation(revision, open)) for (const change of open) causes.set(change, 'navigation');
    const edits = open.filter((change) => !causes.has(change));
    const hasNewDate = isRedated(revision) && (!isDeployed || edits.length > 0);
    const [at, waited, answer] = [page.checkedAt as number, previous.served.waited ?? 0, rereads.answers.get(page.id)];
    const mayPass = (one: Change): boolean =>
      one.role !== 'price' && (one.way === ALTERED || rereads.isRestless(kind, one));
    const isInDoubt = rereads.unanswered > 0 && !answer && !hasNewDate && edits.length > 0 && edits.every(mayPass);
    const wait = answer === 'whole' || isEnd(lostEnd(difference)) ? 'cut short' : isInDoubt && 'unanswered';
    const isWaiting = wait && waited < DATES.runsWaited[wait];
    if (isWaiting) for (const change of edits) causes.set(change, wait);
    const textFor = (cause: Cause): string => longestText(changes.filter((change) => causes.get(change) === cause));
    const examples = [...new Set(causes.values())].map((cause) => ({ cause, text: textFor(cause) }));
    if (isRedated(revision) && !hasNewDate) examples.push({ cause: 'deployment', text: '' });
    const setAside = examples.length > 0 && { setAside: { at, changes: examples } };
    const served = { ...(isWaiting ? { ...previous.served, waited: waited + 1 } : page.served), ...setAside };
    if (isWaiting || !(hasNewDate || edits.length > 0)) {
      pages.put({ ...page, served, content: (isWaiting ? previous : page).content });
      continue;
    }
    // The page's own date may correct an earlier one, but not hide an edit behind one that a crawl saw.
    const floor = hasNewDate && !(edits.length > 0 && previous.lastmodSource === 'crawl') ? null : previous.lastmod;
    const [dates, old] = [datesOf(page, fromFeeds.get(page.id)), datesOf(previous, fromOldFeeds.get(page.id))];
    const edit = { at, text: longestText(edits) };
    pages.put({ ...page, served: { ...served, edit }, ...movedLastmod(dates, old, floor, at) });
  }
}
