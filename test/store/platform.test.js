import fs from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tryLock } from '../../dist/store/lock.js';
import { scratch } from '../support/folder.js';
import { command, project } from '../support/run.js';
import { serve } from '../support/server.js';

test('where an open file cannot be deleted, as on Windows, the lock is closed and then deleted', () => {
  const file = join(scratch(), 'lock');
  const lock = tryLock(file);
  onTestFinished(vi.restoreAllMocks);
  const [{ rmSync }, close] = [fs, vi.spyOn(Database.prototype, 'close')];
  const remove = vi.spyOn(fs, 'rmSync').mockImplementation((...args) => {
    if (close.mock.calls.length === 0) throw Object.assign(new Error('busy'), { code: 'EBUSY' });
    rmSync(...args);
  });
  lock.release();
  expect([remove.mock.calls.length, fs.existsSync(file)]).toEqual([2, false]);
});

test('SQLite built for another Node.js gives one line with the way out', async () => {
  const [site, work] = [await serve({ '/': [] }), project()];
  await work.crawl(site);
  const preload = join(scratch(), 'upgrade.cjs');
  const error = `Object.assign(new Error('compiled using\\nNODE_MODULE_VERSION 108'), { code: 'ERR_DLOPEN_FAILED' })`;
  fs.writeFileSync(preload, `process.dlopen = () => { throw ${error}; };`);
  const { storage, flags } = work;
  for (const args of [
    [site.url(), ...flags],
    ['write', '-', ...flags],
    ['why', site.url(), '--storage', storage],
  ]) {
    const { code, stderr } = await command(args, { nodeOptions: ['-r', preload], input: site.url() });
    expect([code, stderr], args[0]).toEqual([1, expect.stringMatching(/^crawlmap: .*npm rebuild better-sqlite3.*\n$/)]);
  }
});

test.each([
  ['before 20.19', { node: '18.20.4' }, /20\.19 or later/],
  ['that would crash in SQLite', { napi: '9' }, /22\.14 or later/],
])('a Node.js %s is refused in one line', async (_, versions, line) => {
  const preload = join(scratch(), 'old.cjs');
  const manifest = createRequire(import.meta.url).resolve('better-sqlite3/package.json');
  fs.writeFileSync(
    preload,
    `Object.defineProperty(process, 'versions', { value: { ...process.versions, ...${JSON.stringify(versions)} } });
     require(${JSON.stringify(manifest)}).version = '13.2.0';`,
  );
  const options = { nodeOptions: ['-r', preload], input: 'https://site.test/' };
  const { code, stderr } = await command(['write', '-', ...project().flags], options);
  expect([code, stderr.trimEnd().split('\n')]).toEqual([1, [expect.stringMatching(line)]]);
});
