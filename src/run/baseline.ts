import type { Site } from '../model.js';
import { type FoundUrl, type Survey, survey } from '../output/survey.js';
import { Batch, type Db } from '../store/database.js';
import { Pages } from '../store/pages.js';
import type { Urls } from '../store/urls.js';
import type { Workspace } from './workspace.js';

/** What a crawl starts from and is compared with. */
export interface Baseline extends Survey {
  before: Pages | undefined;
  hasPublished: boolean;
  /** The ids of the URLs in somebody else's sitemap that this run would replace, unless they are in `before`. */
  inherited: number[];
}

async function inBatch(db: Db, work: () => Promise<Survey>): Promise<Survey> {
  const batch = new Batch(db);
  try {
    return await work();
  } finally {
    batch.end();
  }
}

/** The last published crawl or, if storage has none, the URLs that the files in `--out` list. */
export async function baselineOf(
  { db, destination, publications, runs }: Workspace,
  urls: Urls,
  site: Site,
  sitemapUrl: string,
): Promise<Baseline> {
  const published = publications.get('current')?.pagesRun;
  const inherited: number[] = [];
  if (published) {
    const found = await inBatch(db, () =>
      survey(destination, publications, site, sitemapUrl, ({ key }) => inherited.push(urls.idOf(key))),
    );
    return { ...found, before: new Pages(db, published), hasPublished: true, inherited };
  }

  let before: Pages | undefined;
  const remember = ({ key, isOwn, lastmod, shard }: FoundUrl): void => {
    before ??= new Pages(db, runs.begin('import', site.publicBase).id);
    const visit = {
      outcome: 'ok',
      status: 200,
      reason: null,
      detail: null,
      target: null,
      content: null,
      served: {},
      checkedAt: null,
    } as const;
    const trail = { referrer: null, depth: null, hops: 0, label: 0 };
    before.put({
      ...visit,
      ...trail,
      id: urls.idOf(key),
      key,
      idleSince: null,
      lastmod,
      lastmodSource: isOwn ? 'sitemap' : null,
      shard,
    });
  };
  const found = await inBatch(db, () => survey(destination, publications, site, sitemapUrl, remember, true));
  return { ...found, before, hasPublished: false, inherited };
}
