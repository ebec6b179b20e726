import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { parsers } from './parsers.mjs';

// Work that grows with the square of a megabyte takes many minutes, or gigabytes. The deadline only ends such a hang.
test.each(Object.keys(parsers))('%s: long runs of any pieces are read within 200 MB', (name) => {
  const { stdout, stderr } = spawnSync(process.execPath, ['--max-old-space-size=200', 'test/growth/run.mjs', name], {
    encoding: 'utf8',
    timeout: 100_000,
  });
  expect(stdout.trimEnd().split('\n').at(-1), stderr.slice(0, 500)).toBe('all read');
});
