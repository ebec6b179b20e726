import type { Context } from '../judge/context.js';
import { publicUrl } from '../rules/scope.js';
import { sectionsOf } from '../rules/sections.js';
import { Batch } from '../store/database.js';
import type { Edits } from '../store/edits.js';
import { Listing } from '../store/listing.js';
import type { PublishedFile } from '../store/publications.js';
import { extensionsFor } from './extensions.js';
import { writeNews } from './news.js';
import { Omissions } from './omissions.js';
import { type ShardEntry, type ShardSource, writeShards } from './shards.js';
import type { Staging } from './staging.js';
import { stageStylesheet } from './stylesheet.js';
import { UrlList } from './urllist.js';

/** Stages every file of a crawled site but the indexes, and notes each page's shard. */
export async function stageSite(context: Context, staging: Staging, edits?: Edits): Promise<PublishedFile[]> {
  const { db, site, options, signal } = context;
  const batch = new Batch(db);
  try {
    const listing = new Listing(context);
    const omissions = new Omissions();
    const extensionsOf = extensionsFor(context, listing, omissions);
    function* entriesIn(section: string, shard: number): Generator<ShardEntry> {
      for (const page of listing.inShard(section, shard)) {
        const edit = edits?.of(page.id);
        const { lastmod = options.lastmod ? page.lastmod : null, changefreq, priority } = edit ?? {};
        const extensions = extensionsOf(page, edit);
        yield { id: page.id, url: publicUrl(site, page.key), lastmod, changefreq, priority, extensions };
      }
    }
    const shards: PublishedFile[] = [];
    for (const section of ['', ...sectionsOf(options.section).map(({ name }) => name)]) {
      const source: ShardSource = {
        section,
        lastShard: listing.lastShard(section),
        inShard: (shard) => entriesIn(section, shard),
        placed: (ids, shard) => listing.place(ids, section, shard),
      };
      shards.push(...(await writeShards(source, options, staging, signal)));
    }
    const news = options.news ? writeNews(context, listing, staging, omissions) : [];
    for (const warning of omissions.warnings()) context.warn(warning);
    const list = new UrlList(options, staging);
    for (const key of listing.keys()) list.add(publicUrl(site, key));
    const { indexnowKey } = options;
    const keyFile = indexnowKey ? [staging.add(`${indexnowKey}.txt`, 'extra', indexnowKey)] : [];
    return [...shards, ...news, ...(await list.finish()), ...keyFile, ...stageStylesheet(options, staging)];
  } finally {
    batch.end();
  }
}
