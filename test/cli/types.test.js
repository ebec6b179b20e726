import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../support/folder.js';

const PROGRAM = `import { crawl, write } from ${JSON.stringify(resolve('dist/index.js'))};
await crawl({ url: '.', changefreq: ['daily', '/a=weekly'], transform: (entry) => ({ ...entry, changefreq: 'never' }) });
// @ts-expect-error
await crawl({ url: '.', changefreq: ['dayly'] });
// @ts-expect-error
await write({ urls: [{ url: '', changefreq: 'dayly' }] });`;

test('the types compile without skipLibCheck, from what an install brings, and refuse a mistyped value', () => {
  const file = join(scratch(), 'program.mts');
  writeFileSync(file, PROGRAM);
  const flags = '--ignoreConfig --noEmit --strict --module nodenext --target es2022 --listFiles'.split(' ');
  const { status, stdout } = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', ...flags, file], {
    encoding: 'utf8',
  });
  expect([status, stdout.match(/.*error TS.*/g)]).toEqual([0, null]);
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const used = new Set(stdout.match(/node_modules\/(?:@[^/]+\/)?[^/]+/g));
  // Node's types look for `buffer` as a package, and do without it.
  expect([...used].filter((path) => packages[path]?.dev && !/typescript|\/buffer$/.test(path))).toEqual([]);
});
