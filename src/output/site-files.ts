import type { Context } from '../judge/context.js';
import { publicUrl } from '../rules/scope.js';
import { Batch } from '../store/database.js';
import { Listing } from '../store/listing.js';
import type { PublishedFile } from '../store/publications.js';
import { extensionsFor } from './extensions.js';
import { writeNews } from './news.js';
import { Omissions } from './omissions.js';
import { type ShardEntry, writeShards } from './shards.js';
import type { Staging } from './staging.js';
import { stageStylesheet } from './stylesheet.js';
import { UrlList } from './urllist.js';

/** Stages every file of a crawled site but the indexes, and notes each page's shard. */
export async function stageSite(context: Context, staging: Staging): Promise<PublishedFile[]> {
  const { db, pages, site, options, signal } = context;
  const batch = new Batch(db);
  try {
    const listing = new Listing(db, pages.run);
    const omissions = new Omissions();
    const extensionsOf = extensionsFor(context, listing, omissions);
    function* inShard(shard: number): Generator<ShardEntry> {
      for (const page of listing.inShard(shard)) {
        const lastmod = options.lastmod ? page.lastmod : null;
        yield { id: page.id, url: publicUrl(site, page.key), lastmod, extensions: extensionsOf(page) };
      }
    }
    const shards = await writeShards(
      { lastShard: listing.lastShard(), inShard, placed: (ids, shard) => listing.place(ids, shard) },
      options,
      staging,
      signal,
    );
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
