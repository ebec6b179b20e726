import type { Fetcher } from '../crawl/fetcher.js';
import { validators } from '../crawl/served.js';
import { haveComparableFingerprints } from '../crawl/stamp.js';
import type { Context } from '../judge/context.js';
import type { Content, Page } from '../model.js';
import { type Block, LONG } from '../rules/blocks.js';
import { widePattern } from '../rules/families.js';
import { hash32, mix } from '../rules/hash.js';
import {
  believable,
  ChangeCensus,
  type Dates,
  type Difference,
  difference,
  keepsShapes,
  movedLastmod,
  outlastsReload,
} from '../rules/lastmod.js';
import type { Comparisons } from '../store/comparisons.js';
import type { Pages } from '../store/pages.js';

type Read = Page & { content: Content };

interface Change extends Difference {
  page: Read;
  previous: Read;
  /** The page's own modified date is another. */
  isRedated: boolean;
}

/** Stands in the census for a modified date that changed. If it did so all over the site, that was a deployment. */
const REDATED = 1;
/** An editor may well touch half of a smaller site in a day. */
const FEWEST_DEPLOYED = 10;
/** The same block came or went on this many pages of one folder or script, and on this share of them: its sidebar. */
const SECTION = { pages: 5, share: 0.8 };
/** A text that came or went on this many pages may be one of a few quotes, and be picked several times running. */
const PICK = { pages: 3, reloads: 5 };
const TEMPLATES_KEPT = { nights: 60, shapes: 2_000 };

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

function* changes({ pages, before }: Context, comparisons: Comparisons): Generator<Change> {
  for (const [id] of comparisons.changed()) {
    const [page, previous] = [pages.get(id), before?.get(id)] as [Read, Read];
    if (!haveComparableFingerprints(page.content.stamp, previous.content.stamp)) continue;
    const { modified } = page.content.declared;
    // A date that could be believed on neither night is the time of each request.
    const isDated = modified !== undefined && (datesOf(page).page ?? datesOf(previous).page) !== undefined;
    const isRedated = isDated && modified !== previous.content.declared.modified;
    yield { page, previous, isRedated, ...difference(previous.content, page.content) };
  }
}

/** What the night's changes show when they are taken together. */
interface Census {
  /** A test for the blocks that changed on so many pages that they are the template's. */
  templateTestFor(change: Change): (block: Pick<Block, 'shape' | 'hash'>) => boolean;
  /** How many more requests it takes to trust that a change is the page's own. */
  reloadsFor(page: Read, own: Difference): number;
}

function takeCensus(context: Context, comparisons: Comparisons): Census {
  const { facts, site, startedAt } = context;
  const sectionOf = (key: string): number => hash32(widePattern(key, site.folder));
  const [shapes, sectionBlocks] = [new ChangeCensus(), new ChangeCensus()];
  let changed = 0;
  for (const { page, added, removed, isRedated } of changes(context, comparisons)) {
    if (page.reason !== null || page.content.kind !== 'page') continue;
    const section = sectionOf(page.key);
    shapes.add([...added, ...removed].map(({ shape }) => shape).concat(isRedated ? REDATED : []));
    sectionBlocks.add([...added, ...removed].map(({ hash }) => mix(hash, section)));
    changed++;
  }
  let compared = 0;
  const sections = new Map<number, number>();
  for (const [key] of changed > 1 ? comparisons.revisited(startedAt) : []) {
    compared++;
    if (sections.size < 10_000) sections.set(sectionOf(key), (sections.get(sectionOf(key)) ?? 0) + 1);
  }
  const tonight = shapes
    .template(compared)
    .filter((shape) => shape !== REDATED || shapes.count(shape) >= FEWEST_DEPLOYED);
  const earlier = facts.templates.map(({ at, shapes }) => ({ at, shapes: new Set(shapes) }));
  if (tonight.length > 0)
    facts.templates = [...facts.templates, { at: startedAt, shapes: tonight.slice(0, TEMPLATES_KEPT.shapes) }].slice(
      -TEMPLATES_KEPT.nights,
    );

  const template = new Set(tonight);
  const templateTestFor: Census['templateTestFor'] = ({ page, previous }) => {
    const section = sectionOf(page.key);
    const enough = Math.max(SECTION.pages, (sections.get(section) ?? Number.POSITIVE_INFINITY) * SECTION.share);
    // A page that failed, or that the time budget did not reach, meets the changes of several nights at once.
    const missed = earlier.filter(({ at }) => previous.outcome !== 'ok' || at > (previous.checkedAt ?? 0));
    return ({ shape, hash }) =>
      template.has(shape) ||
      missed.some(({ shapes }) => shapes.has(shape)) ||
      sectionBlocks.count(mix(hash, section)) >= enough;
  };
  const isRestless = changed > 2 && changed * 2 >= compared;
  const reloadsFor: Census['reloadsFor'] = ({ key, served }, own) => {
    const isPick = ({ hash, flags }: Block): boolean =>
      (flags & LONG) > 0 && sectionBlocks.count(mix(hash, sectionOf(key))) >= PICK.pages;
    if (own.added.length === own.removed.length && own.added.some(isPick)) return PICK.reloads;
    // Most pages with an ETag are files, and a file that has changed was edited.
    return !served.etag || isRestless || keepsShapes(own) ? 1 : 0;
  };
  return { templateTestFor, reloadsFor };
}

/** Whether asking again shows that what changed is made afresh for each request: a counter, or a random pick. */
async function isFleeting(
  { budget }: Context,
  fetcher: Fetcher,
  page: Read,
  own: Difference,
  reloads: number,
): Promise<boolean> {
  const { key, content, served, reason } = page;
  if (reason !== null || content.kind !== 'page') return false;
  const headers = served.etag ? validators(page, content.stamp) : undefined;
  for (let left = reloads; left > 0 && !budget?.aborted; left--) {
    const again = await fetcher.peek(key, { headers });
    if (again && !outlastsReload(own, content.blocks, again.blocks)) return true;
  }
  return false;
}

/** Gives new pages their feed's date, and moves the dates of pages whose own content has changed. */
export async function settleDates(context: Context, comparisons: Comparisons, fetcher: Fetcher): Promise<void> {
  const { pages, before, options } = context;
  const fromFeeds = feedDates(context, pages);
  for (const [id, lastmod] of fromFeeds) {
    const [page, previous] = [pages.get(id), before?.get(id)];
    const isFirstSight = page?.outcome === 'ok' && !previous?.content && page.lastmodSource !== 'sitemap';
    if (isFirstSight && page.lastmodSource !== 'page') pages.put({ ...page, lastmod, lastmodSource: 'feed' });
  }
  if (!before || !context.hasPublished || !comparisons.hasNews()) return;

  const fromOldFeeds = feedDates(context, before);
  const { templateTestFor, reloadsFor } = takeCensus(context, comparisons);
  async function settle(change: Change): Promise<void> {
    const { page, previous } = change;
    const isTemplate = templateTestFor(change);
    const own = {
      added: change.added.filter((block) => !isTemplate(block)),
      removed: change.removed.filter((block) => !isTemplate(block)),
    };
    const isRedated = change.isRedated && !isTemplate({ shape: REDATED, hash: 0 });
    const isEdited = own.added.length + own.removed.length > 0;
    if (!isRedated && (!isEdited || (await isFleeting(context, fetcher, page, own, reloadsFor(page, own))))) return;
    // The page's own date may correct an earlier one, but not hide an edit behind one that a crawl saw.
    const floor = isRedated && !(isEdited && previous.lastmodSource === 'crawl') ? null : previous.lastmod;
    const [dates, old] = [datesOf(page, fromFeeds.get(page.id)), datesOf(previous, fromOldFeeds.get(page.id))];
    pages.put({ ...page, ...movedLastmod(dates, old, floor, page.checkedAt as number) });
  }
  const pending = changes(context, comparisons);
  await Promise.all(
    Array.from({ length: options.concurrency }, async () => {
      for (const change of pending) await settle(change);
    }),
  );
}
