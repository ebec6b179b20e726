import type { Content, Page } from '../../model.js';
import { mix } from '../../rules/hash.js';
import { haveComparableFingerprints } from '../../rules/page-state.js';
import type { Comparisons } from '../../store/comparisons.js';
import type { Pages } from '../../store/pages.js';
import type { Context } from '../context.js';
import type { Probe } from '../probe.js';
import { Table } from '../site/table.js';
import { tellsAge } from './ages.js';
import { Census, type Changed } from './census.js';
import { changesOf } from './changes.js';
import { believable, type Dates, movedLastmod } from './dates.js';
import type { Excerpts } from './excerpts.js';

type Read = Page & { content: Content };

interface Revision extends Changed {
  page: Read;
  previous: Read;
  /** The page's own modified date is another. */
  isRedated: boolean;
}

/** Stands in the census for a modified date that changed alone. If it did so all over the site, that was a deployment. */
const REDATED = 1;
/** An editor may well touch half of a smaller site in a day. */
const FEWEST_DEPLOYED = 10;
/** A change that has outlasted a second request on this many pages needs none on the others. */
const PROOFS = 3;
const EXCERPT_CHARACTERS = 160;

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

function* revisions(context: Context, comparisons: Comparisons, excerpts?: Excerpts): Generator<Revision> {
  const { pages, before, model } = context;
  for (const [id] of comparisons.changed()) {
    const [page, previous] = [pages.get(id), before?.get(id)] as [Read, Read];
    if (!haveComparableFingerprints(page.content.stamp, previous.content.stamp)) continue;
    const { modified } = page.content.declared;
    // A date that could be believed on neither night is the time of each request.
    const isDated = modified !== undefined && (datesOf(page).page ?? datesOf(previous).page) !== undefined;
    const isRedated = isDated && modified !== previous.content.declared.modified;
    const texts = excerpts?.of(id);
    const changes = changesOf(
      context,
      page.key,
      previous.content,
      page.content,
      texts && (({ index }) => index in texts && tellsAge(texts[index] as string)),
    );
    yield {
      page,
      previous,
      isRedated,
      changes,
      kind: model.kindOf(page.key),
      before: previous.content,
      after: page.content,
    };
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

/** Asks again for the pages whose changes may be made afresh for each request: a counter, or a random pick. */
async function reread(context: Context, comparisons: Comparisons, probe: Probe, excerpts: Excerpts): Promise<void> {
  const proofs = new Table();
  const pending = revisions(context, comparisons, excerpts);
  const work = async (): Promise<void> => {
    for (const { page, kind, before, after, changes } of pending) {
      const { key, served, reason } = page;
      const nameOf = ({ sort, name, block }: Changed['changes'][number]): number =>
        sort === 'figure' ? name : mix(kind, block.place);
      const isFile = served.etag !== undefined && served.modifiedAt !== undefined;
      if (
        reason !== null ||
        after.kind !== 'page' ||
        isFile ||
        changes.every((change) => proofs.get(nameOf(change)) >= PROOFS)
      )
        continue;
      if (!(await context.model.reread(probe, key, after))) continue;
      const left = new Set(changesOf(context, key, before, after).map(({ name }) => name));
      for (const name of new Set(changes.map(nameOf))) {
        const hasLasted = changes.every((change) => nameOf(change) !== name || left.has(change.name));
        if (hasLasted) proofs.add(name);
        else proofs.set(name, -(2 ** 30));
      }
    }
  };
  // One at first, since what it shows may explain all the others.
  await Promise.all(Array.from({ length: Math.min(context.options.concurrency, PROOFS) }, work));
}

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

  const isCounted = ({ page }: Revision): boolean => page.reason === null && page.content.kind === 'page';
  const census = new Census(context, comparisons.revisited(startedAt));
  for (const revision of revisions(context, comparisons))
    if (isCounted(revision)) census.count(revision, revision.isRedated ? [REDATED] : []);
  for (const revision of revisions(context, comparisons)) if (isCounted(revision)) census.learn(revision);
  await reread(context, comparisons, probe, excerpts);

  const fromOldFeeds = feedDates(context, before);
  const isDeployed = census.pagesWith(REDATED) >= FEWEST_DEPLOYED && census.isWidespread(REDATED, 0);
  for (const revision of revisions(context, comparisons, excerpts)) {
    const { page, previous } = revision;
    const excused = census.learn(revision);
    const edits = revision.changes.filter((change) => !excused.has(change));
    const isRedated = revision.isRedated && (!isDeployed || edits.length > 0);
    if (!isRedated && edits.length === 0) continue;
    // The page's own date may correct an earlier one, but not hide an edit behind one that a crawl saw.
    const floor = isRedated && !(edits.length > 0 && previous.lastmodSource === 'crawl') ? null : previous.lastmod;
    const [dates, old] = [datesOf(page, fromFeeds.get(page.id)), datesOf(previous, fromOldFeeds.get(page.id))];
    const texts = excerpts.of(page.id);
    const news = edits.flatMap(({ sort, block }) => (sort === 'removed' ? [] : (texts[block.index] ?? [])));
    const text = news.reduce((longest, own) => (own.length > longest.length ? own : longest), '');
    const edit = {
      at: page.checkedAt as number,
      text: text.length > EXCERPT_CHARACTERS ? `${text.slice(0, EXCERPT_CHARACTERS).toWellFormed()}…` : text,
    };
    pages.put({ ...page, served: { ...page.served, edit }, ...movedLastmod(dates, old, floor, edit.at) });
  }
}
