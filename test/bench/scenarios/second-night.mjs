import { crawlInto } from '../contenders.mjs';
import { inScratch } from '../harness/owned.mjs';
import { race } from '../race.mjs';
import { atLeast, count, timings } from '../table.mjs';
import { serve } from './first.mjs';

export { serve };

export async function run(options) {
  const { magazine: site } = await serve(options);
  const results = await race(options.runs, (time) =>
    inScratch(async (folder) => {
      await time('first night', () => crawlInto(folder, site));
      site.requests();
      await time('second night', () => crawlInto(folder, site));
      assertRevalidated(site.requests().filter(({ status }) => status === 304).length, site);
    }),
  );
  const work = `Nothing changed, ${count(site.urls.length)} pages`;
  const speed = results['first night'].seconds / results['second night'].seconds;
  return [...timings(work, results), atLeast(`${work}: speed against the first night`, speed, 2, 'times')];
}

/** A night that skipped pages would be fast for the wrong reason. */
export function assertRevalidated(unchanged, site) {
  if (unchanged < site.urls.length) throw new Error(`Only ${unchanged} of ${site.urls.length} pages answered 304`);
}
