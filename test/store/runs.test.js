import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDatabase } from '../../dist/store/database.js';
import { Runs } from '../../dist/store/runs.js';
import { scratch } from '../support/folder.js';

test('the ledger keeps 400 runs, and the space of their summaries is used again', () => {
  const db = openDatabase(join(scratch(), 'state.db'));
  const runs = new Runs(db);
  const long = { text: 'x'.repeat(1200) };
  for (let night = 0; night < 500; night++) {
    const { id } = runs.begin('crawl', 'https://site.test/');
    for (const column of ['facts', 'summary']) runs.save(id, column, long);
    runs.mark(id, 'published', { listed: night });
    runs.keepOnly([id, id - 1]);
  }
  expect([runs.history().length, runs.get(498).listed, runs.summaryOf(498), runs.summaryOf(499)]).toEqual([
    400,
    497,
    undefined,
    long,
  ]);
  expect(db.prepare(`SELECT sum(pgsize) FROM dbstat WHERE name = 'run'`).pluck().get()).toBeLessThan(100_000);
  db.close();
});
