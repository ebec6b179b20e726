import { check } from '../config/check.js';
import { takeCensus } from '../output/kinds/count.js';
import { storedSummary } from '../output/kinds/stored.js';
import { type KindTally, tallyKinds } from '../output/kinds/tally.js';
import { withStoredSite } from '../run/stored.js';
import type { Db } from '../store/database.js';
import { Outline } from '../store/outline.js';
import { Runs } from '../store/runs.js';
import {
  baseOf,
  type Crawl,
  type CrawlStamp,
  type Crawls,
  crawlName,
  crawlsIn,
  needCrawl,
  stampOf,
  UNFINISHED,
} from './crawls.js';
import { type Adjustments, type KindsOptions, kindsSchema } from './options.js';
import { type Trial, tryOptions } from './trial.js';

/** A site as its kinds of URL. With adjusting options, the counts are what they would be. */
export interface SiteKinds extends KindTally {
  site: string;
  crawl: CrawlStamp;
  /** Null without adjusting options. */
  trial: Trial | null;
  notes: string[];
}

function count(db: Db, crawls: Crawls, crawl: Crawl, options: Adjustments): KindTally & Pick<SiteKinds, 'trial'> {
  const { run, facts, fates, isUnfinished } = crawl;
  const isTrial = Object.values(options).some((value) =>
    Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false,
  );
  const stored = isTrial ? undefined : storedSummary(new Runs(db), run.id)?.kindTally;
  if (stored) return { ...stored, trial: null };
  const base = baseOf(db, crawls, crawl);
  const outline = new Outline(db, { run: run.id, base, isUnfinished });
  const trial = isTrial ? tryOptions(db, crawl, outline, options, base !== undefined) : null;
  const { kinds, smaller, hosts } = tallyKinds(facts.site, fates, outline, takeCensus(outline));
  return { kinds, smaller, hosts, trial };
}

/** What a reader should know of the crawl that is explained. */
export const notesOn = ({ later }: Crawls, crawl: Crawl): string[] => [
  ...(crawl.isUnfinished ? [UNFINISHED] : []),
  ...(later && later !== crawl ? [`--latest shows ${crawlName(stampOf(later))}.`] : []),
];

/** The kinds of URL of the site that an address belongs to. It reads storage alone. */
export async function kinds(address: string, options: KindsOptions = {}): Promise<SiteKinds> {
  const { storage, config, held, latest, ...adjustments } = check(kindsSchema, options);
  return withStoredSite(address, { storage, config }, ({ db }) => {
    const crawls = crawlsIn(db, { held, latest });
    const crawl = needCrawl(crawls);
    return {
      site: crawl.facts.site.publicBase,
      crawl: stampOf(crawl),
      ...count(db, crawls, crawl, adjustments),
      notes: notesOn(crawls, crawl),
    };
  });
}
