// Writes a list of URLs with sitemap.js's streaming writer: sitemap-js.mjs FILE OUT ORIGIN
// Set up for speed: no validation of entries, no extension namespaces. Unlike crawlmap, it does not sort.
import { once } from 'node:events';
import { createReadStream, createWriteStream, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { SitemapAndIndexStream, SitemapStream } from 'sitemap';

const [file, out, origin] = process.argv.slice(2);
mkdirSync(out);

const writer = new SitemapAndIndexStream({
  limit: 50_000,
  getSitemapStream(number) {
    const name = `sitemap-${number + 1}.xml`;
    const shard = new SitemapStream({ level: 'silent', xmlns: {} });
    return [`${origin}/${name}`, shard, shard.pipe(createWriteStream(join(out, name)))];
  },
});
const written = pipeline(writer, createWriteStream(join(out, 'sitemap.xml')));
for await (const url of createInterface({ input: createReadStream(file) })) {
  if (!writer.write({ url })) await once(writer, 'drain');
}
writer.end();
await written;
