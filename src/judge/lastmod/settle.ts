import type { Content, Page } from '../../model.js';
import { LONG } from '../../rules/blocks.js';
import { mix } from '../../rules/hash.js';
import { haveComparableFingerprints } from '../../rules/page-state.js';
import type { Comparisons } from '../../store/comparisons.js';
import type { Pages } from '../../store/pages.js';
import type { Context } from '../context.js';
import type { Probe } from '../probe.js';
import { Table } from '../site/table.js';
import { Census } from './census.js';
import { type Change, changesOf } from './changes.js';
import { believable, type Dates, movedLastmod } from './dates.js';
import type { Excerpt, Excerpts } from './excerpts.js';
import { tellsPresence } from './meaning.js';
import { Navigation } from './navigation.js';
import { endLost, Rereads, type Revision } from './rereads.js';

type Read = Page & { content: Content };

interface Compared extends Revision {
  meanings: Record<number, Excerpt>;
  previous: Read;
  /** The page's own modified date is another. */
  isRedated: boolean;
}

/** Stands in the census for a modified date that changed alone. If it did so all over the site, that was a deployment. */
const REDATED = 1;
/** An editor may well touch half of a smaller site in a day. */
const FEWEST_DEPLOYED = 10;
/** A page's date waits for a whole reply for as many runs as a failing page stays listed, and for a second request for one. */
const RUNS_WAITED = { cut: 2, doubt: 1 };
const waitingName = ({ id, content }: Read): number => mix(mix(id, content.textHash | 0), 104);

/** The newest date that a feed gives for each page, after one redirect. */
function feedDates({ urls, startedAt, sessions }: Context, pages: Pages): Map<number, number> {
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

function* revisions(context: Context, comparisons: Comparisons, excerpts: Excerpts): Generator<Compared> {
  const { pages, before, model } = context;
  for (const [id] of comparisons.changed()) {
    const [page, previous] = [pages.get(id), before?.get(id)] as [Read, Read];
    if (!haveComparableFingerprints(page.content.stamp, previous.content.stamp)) continue;
    const { modified } = page.content.declared;
    // A date that could be believed on neither night is the time of each request.
    const isDated = modified !== undefined && (datesOf(page).page ?? datesOf(previous).page) !== undefined;
    const isRedated = isDated && modified !== previous.content.declared.modified;
    const [meanings, old, after] = [excerpts.of(id), previous.content, page.content];
    const changes = changesOf(context, page.key, old, after, meanings);
    const isLate = previous.outcome !== 'ok' || model.volatile.has(waitingName(previous), false);
    yield { page, previous, isRedated, isLate, changes, meanings, kind: model.kindOf(page.key), before: old, after };
  }
}

/** A page without a date of its own is dated by the crawl, if the link to it is new on a page that the last run read. */
function dateNewPages({ pages, before, stamp }: Context, comparisons: Comparisons): void {
  const arrived = new Table();
  for (const [id, referrer] of comparisons.arrivals()) {
    const carrier = before?.get(referrer);
    const wasRead = carrier?.outcome === 'ok' && carrier.content?.stamp === stamp && carrier.content.kind !== 'sitemap';
    if (!wasRead && arrived.get(referrer) === 0) continue;
    arrived.set(id, 1);
    const page = pages.get(id) as Page;
    if (page.outcome === 'ok' && page.lastmod === null && page.checkedAt !== null)
      pages.put({ ...page, lastmod: page.checkedAt - (page.checkedAt % 1000), lastmodSource: 'crawl' });
  }
}

/** Keeps last night's reading of a page, so that the next run compares with that. False once it has waited so many runs. */
function putOff({ model, pages }: Context, { page, previous }: Compared, runs: number): boolean {
  const name = waitingName(previous);
  const waited = model.volatile.runsSince(name);
  if (waited === undefined) model.volatile.add(name);
  else if (waited >= runs) return false;
  pages.put({ ...page, content: previous.content, served: previous.served });
  return true;
}

/** Without the end of a page, if last night's reply was cut short before the template's last line. */
function withoutRestored(census: Census, { before, after }: Compared, changes: Change[]): Change[] {
  const lost = changes.length > 0 ? endLost(after, before) : [];
  const [first, last] = [lost[0], lost.at(-1)];
  if (!first || !last || !census.isOnHomepage(last)) return changes;
  return changes.filter(
    ({ sort, block }) => block.index < (sort === 'removed' ? before.blocks.length - 2 : first.index),
  );
}

/** The short lines of a page whose title is "Who's online" are its visitors. */
const withoutPresence = ({ content }: Read, changes: Change[]): Change[] =>
  changes.length > 0 && tellsPresence(content.title ?? '')
    ? changes.filter(({ block, isFact }) => isFact || block.flags & LONG)
    : changes;

/** Dates new pages, and moves the dates of pages whose own content has changed. */
export async function settleDates(
  context: Context,
  comparisons: Comparisons,
  probe: Probe,
  excerpts: Excerpts,
): Promise<void> {
  const { pages, before, startedAt } = context;
  const fromFeeds = feedDates(context, pages);
  for (const [id, lastmod] of fromFeeds) {
    const [page, previous] = [pages.get(id), before?.get(id)];
    const isFirstSight = page?.outcome === 'ok' && !previous?.content && page.lastmodSource !== 'sitemap';
    if (isFirstSight && page.lastmodSource !== 'page') pages.put({ ...page, lastmod, lastmodSource: 'feed' });
  }
  if (!before || !context.hasPublished || !comparisons.hasNews()) return;
  dateNewPages(context, comparisons);

  const census = new Census(context, comparisons.revisited(startedAt));
  function* listed(): Generator<Compared> {
    for (const revision of revisions(context, comparisons, excerpts))
      if (revision.page.reason === null && revision.after.kind === 'page' && !census.hasLostEnd(revision))
        yield revision;
  }
  // Each round sees only the changes that the rounds before it have left unexplained.
  for (const revision of listed()) census.count(revision, revision.isRedated ? [REDATED] : []);
  for (const revision of listed()) census.weigh(revision);
  for (const revision of listed()) census.learn(revision);
  const rereads = new Rereads(context, census);
  for (const revision of listed()) await rereads.ask(probe, revision);

  const navigation = new Navigation(context, comparisons);
  const fromOldFeeds = feedDates(context, before);
  const isDeployed = census.pagesWith(REDATED) >= FEWEST_DEPLOYED && census.isWidespread(REDATED, 0);
  for (const revision of revisions(context, comparisons, excerpts)) {
    const { page, previous, meanings } = revision;
    if (rereads.isCut(revision) && putOff(context, revision, RUNS_WAITED.cut)) continue;
    const excused = census.learn(revision);
    const changes = rereads.unexplained(revision).filter((change) => !excused.has(change));
    const edits = navigation.without(revision, withoutRestored(census, revision, withoutPresence(page, changes)));
    const isRedated = revision.isRedated && (!isDeployed || edits.length > 0);
    if (!isRedated && edits.length === 0) continue;
    if (!isRedated && rereads.isInDoubt(revision, edits) && putOff(context, revision, RUNS_WAITED.doubt)) continue;
    // The page's own date may correct an earlier one, but not hide an edit behind one that a crawl saw.
    const floor = isRedated && !(edits.length > 0 && previous.lastmodSource === 'crawl') ? null : previous.lastmod;
    const [dates, old] = [datesOf(page, fromFeeds.get(page.id)), datesOf(previous, fromOldFeeds.get(page.id))];
    const news = edits.flatMap(({ sort, block }) => (sort === 'removed' ? [] : (meanings[block.index]?.text ?? [])));
    const text = news.reduce((longest, own) => (own.length > longest.length ? own : longest), '');
    const edit = { at: page.checkedAt as number, text };
    pages.put({ ...page, served: { ...page.served, edit }, ...movedLastmod(dates, old, floor, edit.at) });
  }
}
