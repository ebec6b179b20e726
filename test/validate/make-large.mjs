// Writes the files that docs/validate.md measures into the folder given as the argument.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

const folder = process.argv[2];
const NS = 'http://www.sitemaps.org/schemas/sitemap/0.9';
const lines = (count, make) => Array.from({ length: count }, (_, i) => `${make(i)}\n`).join('');
mkdirSync(folder, { recursive: true });

for (const [name, separator] of [
  ['good', '-'],
  ['faulty', ' '],
]) {
  const shards = lines(20, (shard) => {
    const loc = (i) => `https://example.com/catalog/section-${shard}/product${separator}${i}.html`;
    const entries = lines(50_000, (i) => `<url><loc>${loc(i)}</loc><lastmod>2024-05-31T10:00:00Z</lastmod></url>`);
    writeFileSync(join(folder, `${name}-${shard}.xml.gz`), gzipSync(`<urlset xmlns="${NS}">\n${entries}</urlset>`));
    return `<sitemap><loc>https://example.com/${name}-${shard}.xml.gz</loc></sitemap>`;
  });
  writeFileSync(join(folder, `${name}.xml`), `<sitemapindex xmlns="${NS}">\n${shards}</sitemapindex>`);
}

const spaces = gzipSync(Buffer.alloc(10_000_000, ' '));
writeFileSync(
  join(folder, 'bomb.xml.gz'),
  Buffer.concat([gzipSync(`<urlset xmlns="${NS}">`), ...Array(1_000).fill(spaces)]),
);
