import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { checkpointAside } from '../../dist/store/checkpoint.js';
import { openDatabase } from '../../dist/store/database.js';
import { scratch } from '../support/folder.js';

test('a large log is moved into the database while a transaction is open, and nothing is lost', async () => {
  const db = openDatabase(join(scratch(), 'state.db'), ['CREATE TABLE t (a)']);
  onTestFinished(() => db.close());
  db.exec('INSERT INTO t VALUES (zeroblob(20000000))');
  expect(statSync(db.name).size).toBeLessThan(1_000_000);

  db.exec('BEGIN; INSERT INTO t VALUES (zeroblob(1))');
  await checkpointAside(db);
  db.exec('COMMIT');
  expect(statSync(db.name).size).toBeGreaterThan(20_000_000);
  expect(db.prepare('SELECT length(a) FROM t').pluck().all()).toEqual([20_000_000, 1]);
});
