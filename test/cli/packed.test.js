import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../support/folder.js';

test('the code cache is written once, and is not used if it is damaged or its source has changed', () => {
  const root = scratch();
  for (const name of ['package.json', 'dist/cli'])
    cpSync(name, join(root, name), { recursive: true, filter: (path) => !path.endsWith('.cache') });
  symlinkSync(resolve('node_modules'), join(root, 'node_modules'));
  const cli = join(root, 'dist/cli');
  const help = () => execFileSync(process.execPath, [join(cli, 'bin.js'), '--help'], { encoding: 'utf8' });
  const first = help();
  const caches = readdirSync(cli).filter((name) => name.endsWith('.cache'));
  expect(caches).toHaveLength(1);
  const cache = join(cli, caches[0]);
  const { ino } = statSync(cache);
  expect([help(), statSync(cache).ino]).toEqual([first, ino]);

  const respell = (file) =>
    writeFileSync(file, readFileSync(file, 'latin1').replaceAll('Crawl one', 'Trawl one'), 'latin1');
  expect(readFileSync(cache, 'latin1')).toContain('Crawl one');
  respell(cache);
  expect(help()).toBe(first);
  respell(join(cli, 'packed-program.cjs'));
  expect(help()).toContain('Trawl one');
});
