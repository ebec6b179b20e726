import type { Site } from '../../model.js';
import { inScope } from '../../rules/scope.js';
import type { Db } from '../../store/database.js';
import { type Fate, Fates } from '../../store/fates.js';
import { MARK, Outline, type OutlineOf, type Verdict } from '../../store/outline.js';
import type { Tally } from '../../store/tally.js';
import { Urls } from '../../store/urls.js';
import type { Sample } from '../../summary.js';
import { type Census, takeCensus } from '../kinds/count.js';
import { type Guess, rankGuesses } from '../kinds/guesses.js';
import { type Tallied, tallyKinds } from '../kinds/tally.js';
import { type Broken, MOST as MOST_BROKEN, withCarriers } from './broken.js';
import { type Folder, FolderTree } from './folders.js';
import { isGuess } from './wording.js';

/** These bound the report's size, whatever the site's. `marked` rows are changes and troubles, and come on top. */
const MOST = { rows: 200_000, marked: 50_000, inSection: 100 };

/** Pages at this depth and beyond share the last bar. */
export const DEEPEST = 10;

/** What the report shows of one crawl. */
export interface Findings {
  site: Site;
  tally: Tally;
  kinds: Tallied;
  outline: Outline;
  fates: Fates;
  /** With those that wait in the queue of an unfinished crawl. */
  seen: number;
  waiting: number;
  /** Listed pages by clicks from the homepage. */
  depths: number[];
  folders: Folder;
  /** The ids of the table of URLs, by key. */
  rows: number[];
  broken: Broken[];
  failing: Broken[];
  orphans: Fate[];
  twins: Sample<Fate>;
  /** How many start two redirects in a row or more. They come first in `redirects`. */
  chains: number;
  redirects: Sample<Fate[]>;
  trapExamples: Map<string, string>;
  guesses: Guess[];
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

type Surveyed = Pick<Findings, 'seen' | 'depths' | 'folders' | 'rows'> & { census: Census };

function survey(outline: Outline, site: Site, sizes: number[]): Surveyed {
  const most = quota(sizes);
  const taken = new Map<Verdict, number>();
  const rows: number[] = [];
  const depths: number[] = [];
  const tree = new FolderTree(site.folder);
  let [seen, marked] = [0, 0];
  const census = takeCensus(outline, (id, key, verdict) => {
    seen++;
    if (verdict !== 'waiting' && inScope(site, key)) tree.add(key, verdict === 'listed');
    const bar = Math.min(outline.depths[id] as number, DEEPEST);
    if (verdict === 'listed' && bar >= 0) depths[bar] = (depths[bar] ?? 0) + 1;
    const before = taken.get(verdict) ?? 0;
    if (before < most) taken.set(verdict, before + 1);
    if (before < most || (outline.has(id, ~MARK.requested) && marked++ < MOST.marked)) rows.push(id);
  });
  return { census, seen, rows, depths: Array.from(depths, (pages = 0) => pages), folders: tree.finish() };
}

/** Counts a run's URLs, and reads it once more for each kind of trouble that its tally says is there. */
export function gather(db: Db, of: OutlineOf, site: Site, tally: Tally): Findings {
  const fates = new Fates(db, of.run);
  const outline = new Outline(db, of);
  const { listed, leftOut } = tally;
  const waiting = outline.count('waiting');
  const { census, ...surveyed } = survey(outline, site, [listed, waiting, ...(Object.values(leftOut) as number[])]);

  const first = (set: Parameters<Fates['first']>[0], total: number, room = MOST.inSection): Fate[] =>
    total > 0 ? fates.first(set, Math.min(total, room)) : [];
  const twins = (leftOut.duplicate ?? 0) + (leftOut.canonical ?? 0);
  const [chains, singles] = leftOut.redirect ? [fates.count('chains'), fates.count('singleRedirects')] : [0, 0];
  const starts = [
    ...first('chains', chains),
    ...first('singleRedirects', singles, Math.max(0, MOST.inSection - chains)),
  ];
  const linked = withCarriers(fates, new Urls(db), [
    ...first('broken', tally.broken.count, MOST_BROKEN.links),
    ...first('failing', tally.failing),
  ]);
  return {
    site,
    tally,
    outline,
    fates,
    waiting,
    kinds: tallyKinds(site, fates, outline, census),
    ...surveyed,
    broken: linked.filter(({ fate }) => fate.reason !== null),
    failing: linked.filter(({ fate }) => fate.reason === null),
    orphans: first('orphans', tally.orphans),
    twins: { count: twins, first: first('twins', twins) },
    chains,
    redirects: { count: chains + singles, first: starts.map((start) => fates.redirectsFrom(start)) },
    trapExamples: leftOut.trap ? fates.trapExamples() : new Map(),
    guesses: Object.keys(leftOut).some(isGuess) ? rankGuesses(site, fates, census) : [],
  };
}
