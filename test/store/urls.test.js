import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { HashIndex, hashWords } from '../../src/rules/hash.js';
import { openDatabase } from '../../src/store/database.js';
import { Urls } from '../../src/store/urls.js';
import { scratch } from '../support/folder.js';

test('a key has one id, however it comes and after the cache is gone', () => {
  const db = openDatabase(join(scratch(), 'state.db'));
  onTestFinished(() => db.close());
  const urls = new Urls(db);
  const keys = ['/', '/a', '/ab', '/abc', '/abcd', '/abcde', `/${'x'.repeat(20_000)}`];
  const ids = urls.idsOf(keys.join('\n'), String);
  expect(new Set(ids).size).toBe(keys.length);
  expect(keys.map((key) => urls.idOf(key))).toEqual(ids);
  urls.forget();
  expect(urls.idsOf('/a?session\n/abc\n/ab', (key) => key.replace('?session', ''))).toEqual([ids[1], ids[3], ids[2]]);
});

test('a million keys that differ only in numbers have as many hashes', () => {
  const bytes = Buffer.alloc(64);
  const view = new DataView(bytes.buffer);
  const hashes = Float64Array.from({ length: 1_000_000 }, (_, i) =>
    hashWords(view, 0, bytes.write(`/${i % 1000}/item?id=${Math.floor(i / 1000)}`)),
  ).sort();
  expect(hashes.filter((hash, i) => hash === hashes[i - 1])).toHaveLength(0);
});

test('an index at its limit forgets, and goes on working', () => {
  const index = new HashIndex(2048);
  for (let i = 1; i <= 5000; i++) index.set(i * 7919, i);
  expect([index.get(7919), index.get(5000 * 7919)]).toEqual([0, 5000]);
});
