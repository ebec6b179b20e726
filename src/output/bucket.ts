import { buffer } from 'node:stream/consumers';
import { BucketFolder, hashOf } from '../net/bucket.js';
import { contentType } from './content-type.js';
import type { Destination } from './destination.js';

/** An s3:// address to publish at. Each object carries its digest, so that an unchanged one costs a HEAD. */
export async function openBucket(address: string, proxy: string | undefined): Promise<Destination> {
  const bucket = await BucketFolder.open(address, proxy);
  // Before the crawl, and by a listing: the answer to a HEAD has no body to say what is wrong.
  await bucket.list('', 'sitemap.xml').catch((error) => {
    bucket.close();
    throw error;
  });
  return {
    address,
    read: (name) => bucket.get(name, (body) => buffer(body)),

    async digestOf(name) {
      const found = await bucket.head(name);
      if (!found) return undefined;
      return found.metadata.sha256 ?? (await bucket.get(name, (body) => hashOf('sha256', body)))?.toString('hex');
    },

    async put(files) {
      for (const { name, path, digest } of files)
        await bucket.put(name, path, { type: contentType(name), metadata: { sha256: digest } });
    },

    remove: (name) => bucket.remove(name),
    close: async () => bucket.close(),
  };
}
