import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CRAWLMAP, PROJECT } from '../harness/crawlmap.mjs';
import { measure } from '../harness/execute.mjs';
import { scratch } from '../harness/owned.mjs';
import { race } from '../race.mjs';
import { atMost, timings } from '../table.mjs';

// A start takes tens of milliseconds, so its median needs more samples than a crawl's.
const STARTS_A_RUN = 5;

async function printVersion() {
  const { version } = JSON.parse(readFileSync(join(PROJECT, 'package.json'), 'utf8'));
  const result = await measure([...CRAWLMAP, '--version']);
  if (!result.stdout.includes(version)) throw new Error(`printed ${JSON.stringify(result.stdout)}, not ${version}`);
  return result;
}

export async function run({ runs }) {
  const empty = join(scratch(), 'empty.js');
  writeFileSync(empty, '');
  const results = await race(runs * STARTS_A_RUN, async (time) => {
    await time('bare Node', () => measure([process.execPath, empty]));
    await time('crawlmap --version', printVersion);
  });
  const extra = results['crawlmap --version'].seconds - results['bare Node'].seconds;
  return [...timings('Start', results), atMost('Start: time beyond bare Node', extra * 1000, 50, 'ms')];
}
