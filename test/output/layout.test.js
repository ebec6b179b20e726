import { expect, test } from 'vitest';
import { write } from '../../dist/index.js';
import { HOUR, stamp, stopClock } from '../support/nights.js';
import { project } from '../support/run.js';
import { serve } from '../support/server.js';

const urls = ['https://example.com/maps/a'];

test("an included sitemap outside the index's folder is warned of", async () => {
  const { out, storage } = project();
  const includeSitemap = ['maps/deeper/a.xml', 'shop.xml'].map((path) => `https://example.com/${path}`);
  const { warnings } = await write({ urls, out, storage, includeSitemap, sitemapUrl: 'https://example.com/maps/' });
  expect(warnings).toEqual([expect.stringMatching(/shop\.xml is outside the index's folder/)]);
});

test('so it is in a dry run', async () => {
  const site = await serve({ '/': [] });
  const options = { dryRun: true, includeSitemap: [site.url('/shop.xml')], sitemapUrl: site.url('/maps/') };
  const { warnings } = await project().crawl(site, options);
  expect(warnings).toContainEqual(expect.stringMatching(/shop\.xml is outside the index's folder/));
});

test('a shard that a wrong clock dated ahead is dated anew', async () => {
  const [{ out, storage, read }, pass] = [project(), stopClock()];
  await write({ urls, out, storage });
  pass(-1000 * HOUR);
  await write({ urls, out, storage });
  expect(read('sitemap.xml')).toContain(stamp());
});
