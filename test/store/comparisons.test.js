import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Comparisons } from '../../dist/store/comparisons.js';
import { openDatabase } from '../../dist/store/database.js';
import { flat, nightly, paths } from '../support/nights.js';

test('a question that is asked inside another costs that one no rows', async () => {
  const run = await nightly(flat(paths(1100)));
  const { listed } = await run.crawl();
  const db = openDatabase(join(run.storage, readdirSync(run.storage)[0], 'state.db'));
  onTestFinished(() => db.close());
  const comparisons = new Comparisons(db, 1, undefined);
  const ids = [];
  for (const [id] of comparisons.answering()) if (ids.push(id) === 1) expect([...comparisons.changed()]).toEqual([]);
  expect(new Set(ids).size).toBe(listed);
});
