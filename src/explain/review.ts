import { check } from '../config/check.js';
import { takeCensus } from '../output/kinds/count.js';
import { type Guess, rankGuesses } from '../output/kinds/guesses.js';
import { withStoredSite } from '../run/stored.js';
import { Outline } from '../store/outline.js';
import { Runs } from '../store/runs.js';
import { type CrawlStamp, crawlsIn, needCrawl, stampOf } from './crawls.js';
import { notesOn } from './kinds.js';
import { type ReviewOptions, reviewSchema } from './options.js';

export interface Review {
  site: string;
  crawl: CrawlStamp;
  /** The most doubtful first. */
  guesses: Guess[];
  notes: string[];
}

const OLDER =
  'An earlier release made this crawl, and did not keep how pages differ. Crawl again to find the doubtful.';

/** The guesses of a site's crawl that are most likely wrong. It reads storage alone. */
export async function review(address: string, options: ReviewOptions = {}): Promise<Review> {
  const { storage, config, ...wants } = check(reviewSchema, options);
  return withStoredSite(address, { storage, config }, ({ db }) => {
    const crawls = crawlsIn(db, wants);
    const crawl = needCrawl(crawls);
    const { run, facts, fates, isUnfinished } = crawl;
    const summary = new Runs(db).summaryOf(run.id);
    const isOlder = summary !== undefined && summary.doubts === undefined;
    const census = takeCensus(new Outline(db, { run: run.id, isUnfinished }));
    return {
      site: facts.site.publicBase,
      crawl: stampOf(crawl),
      guesses: rankGuesses(facts.site, fates, census),
      notes: [...notesOn(crawls, crawl), ...(isOlder ? [OLDER] : [])],
    };
  });
}
