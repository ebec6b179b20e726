import type { Reason, Site } from '../../model.js';
import { inScope } from '../../rules/scope.js';
import type { Db } from '../../store/database.js';
import { type Fate, Fates } from '../../store/fates.js';
import type { Tally } from '../../store/tally.js';
import type { Sample } from '../../summary.js';
import { type Folder, FolderTree } from './folders.js';

/** These bound the report's size, whatever the site's. */
const MOST = { rows: 1_000, broken: 500, carriers: 5, inSection: 100 };

/** Pages at this depth and beyond share the last bar. */
export const DEEPEST = 10;

export interface Broken {
  fate: Fate;
  /** The redirect that the pages link to, if they do not link to the URL itself. */
  through: string | null;
  /** Keys. */
  carriers: Sample<string>;
}

/** What the report shows of one crawl. */
export interface Findings {
  site: Site;
  tally: Tally;
  seen: number;
  /** Listed pages by clicks from the homepage. */
  depths: number[];
  folders: Folder;
  rows: Fate[];
  broken: Broken[];
  failing: Fate[];
  orphans: Fate[];
  twins: Sample<Fate>;
  /** How many start two redirects in a row or more. They come first in `redirects`. */
  chains: number;
  redirects: Sample<Fate[]>;
  trapExamples: Map<string, string>;
}

/** The most rows of one fate, such that rare fates are shown whole and the rest share what room is left. */
function quota(sizes: number[]): number {
  let room = MOST.rows;
  for (const [i, size] of sizes.toSorted((one, other) => one - other).entries()) {
    const share = Math.floor(room / (sizes.length - i));
    if (size > share) return share;
    room -= size;
  }
  return MOST.rows;
}

function brokenLinks(fates: Fates): Broken[] {
  const redirectTo = ({ id, referrerId }: Fate): number | null => {
    const referrer = fates.get(referrerId);
    return referrer?.targetId === id && referrer.outcome !== 'ok' ? referrerId : null;
  };
  const links = fates.first('broken', MOST.broken).map((fate) => ({
    fate,
    linked: [...fates.follow(fate, redirectTo)].at(-1) as Fate,
  }));
  const linkers = fates.linkers(
    links.flatMap(({ fate, linked }) => [fate.id, linked.id]),
    MOST.carriers,
  );
  return links.map(({ fate, linked: redirect }) => {
    const linked = linkers.get(fate.id)?.count ? fate : redirect;
    const { count = 0, first = [] } = linkers.get(linked.id) ?? {};
    // robots.txt names sitemaps, and is no page.
    const keys = count > 0 ? first.flatMap((id) => fates.get(id)?.key ?? []) : [linked.referrer ?? linked.key];
    return { fate, through: linked === fate ? null : linked.key, carriers: { count: count || 1, first: keys } };
  });
}

/** Reads a run once from end to end, and once more for each kind of trouble that its tally says is there. */
export function gather(db: Db, run: number, site: Site, tally: Tally): Findings {
  const fates = new Fates(db, run);
  const { listed, leftOut } = tally;
  const most = quota([listed, ...(Object.values(leftOut) as number[])]);
  const taken = new Map<Reason | null, number>();
  const ids: number[] = [];
  const depths: number[] = [];
  const tree = new FolderTree(site.folder);
  let seen = 0;
  for (const [id, key, reason, depth] of fates.outline()) {
    seen++;
    if (inScope(site, key)) tree.add(key, reason === null);
    if (reason === null && depth !== null) {
      const bar = Math.min(depth, DEEPEST);
      depths[bar] = (depths[bar] ?? 0) + 1;
    }
    const before = taken.get(reason) ?? 0;
    if (before >= most) continue;
    taken.set(reason, before + 1);
    ids.push(id);
  }

  const first = (set: Parameters<Fates['first']>[0], total: number, room = MOST.inSection): Fate[] =>
    total > 0 ? fates.first(set, Math.min(total, room)) : [];
  const twins = (leftOut.duplicate ?? 0) + (leftOut.canonical ?? 0);
  const [chains, singles] = leftOut.redirect ? [fates.count('chains'), fates.count('singleRedirects')] : [0, 0];
  const starts = [
    ...first('chains', chains),
    ...first('singleRedirects', singles, Math.max(0, MOST.inSection - chains)),
  ];
  return {
    site,
    tally,
    seen,
    depths: Array.from(depths, (pages = 0) => pages),
    folders: tree.finish(),
    rows: ids.flatMap((id) => fates.get(id) ?? []),
    broken: tally.broken.count > 0 ? brokenLinks(fates) : [],
    failing: first('failing', tally.failing),
    orphans: first('orphans', tally.orphans),
    twins: { count: twins, first: first('twins', twins) },
    chains,
    redirects: { count: chains + singles, first: starts.map((start) => fates.redirectsFrom(start)) },
    trapExamples: leftOut.trap ? fates.trapExamples() : new Map(),
  };
}
