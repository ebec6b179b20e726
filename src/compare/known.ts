import { createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { bareFacts, type Crawl, crawlName, crawlsIn, needCrawl, stampOf, UNFINISHED } from '../explain/crawls.js';
import type { Facts, Reason } from '../model.js';
import { locator } from '../rules/scope.js';
import type { StoredSite } from '../run/stored.js';
import type { Fate } from '../store/fates.js';
import { Urls } from '../store/urls.js';

/** What storage knows of a site's URLs. */
export interface Known {
  facts: Facts;
  /** Says so if this is not what is published. */
  caution: string | undefined;
  find(key: string): Fate | undefined;
  /** Those that are left out for this reason. */
  leftOut(reason: Reason): Iterable<Fate>;
  /** Shows `visit` every key, with null for a listed one. */
  each(visit: (key: string, reason: Reason | null) => void): Promise<void>;
}

const cautionAbout = (crawl: Crawl): string =>
  `This is not what is published, but ${crawlName(stampOf(crawl))}.${crawl.isUnfinished ? ` ${UNFINISHED}` : ''}`;

/** The published sitemap, or the latest crawl's. What `write` published stands over whatever a crawl decided. */
export function knownIn({ db, folder }: StoredSite, latest: boolean): Known {
  const crawls = crawlsIn(db, { held: false, latest });
  const { current, last, later } = crawls;
  const isWritten = current && current.run !== current.pagesRun && !(latest && later);
  const digest = isWritten ? current.files.find(({ name }) => name === 'urllist.txt')?.digest : undefined;
  const list = digest && existsSync(join(folder.files, digest)) ? join(folder.files, digest) : undefined;
  const crawl = list && last ? crawls.chosen : needCrawl(crawls);
  const facts = crawl?.facts ?? bareFacts(last as NonNullable<typeof last>);
  const urls = new Urls(db);
  const fates = (reasons: Reason[]): Iterable<Fate> => crawl?.fates.each({ set: 'all', reasons, base: 0 }) ?? [];
  return {
    facts,
    caution: !list && crawl && crawl === later ? cautionAbout(crawl) : undefined,
    find: (key) => crawl?.fates.get(urls.find(key)),
    leftOut: (reason) => fates([reason]),
    async each(visit) {
      for (const { key, reason } of fates([])) visit(key, reason ?? (list ? 'unlisted' : null));
      if (!list) return;
      const locate = locator(facts.site);
      for await (const line of createInterface({ input: createReadStream(list) })) visit(locate(new URL(line)), null);
    },
  };
}
