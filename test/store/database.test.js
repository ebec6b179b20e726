import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { openDatabase } from '../../dist/store/database.js';
import { MIGRATIONS } from '../../dist/store/migrations.js';
import { scratch } from '../support/folder.js';
import { each, flat, nightly, paths, warningsOf } from '../support/nights.js';
import { BIN } from '../support/run.js';

async function stored(count = 40) {
  const run = await nightly(flat(paths(count)), { etags: true });
  await run.crawl();
  return { ...run, file: join(run.storage, readdirSync(run.storage)[0], 'state.db'), first: run.files() };
}

function within(db, work) {
  try {
    return work(db);
  } finally {
    db.close();
  }
}
const execute = (file, sql) => within(new Database(file), (db) => db.exec(sql));
const versionOf = (db) => db.pragma('user_version', { simple: true });

describe('migrations', () => {
  const steps = [
    "CREATE TABLE t (a); INSERT INTO t VALUES ('kept')",
    'ALTER TABLE t ADD b DEFAULT 2',
    'UPDATE t SET b = b + 1',
  ];

  test('run once each, from any version, and keep the data', () => {
    const file = join(scratch(), 'state.db');
    openDatabase(file, steps.slice(0, 1)).close();
    openDatabase(file, steps).close();
    const found = within(openDatabase(file, steps), (db) => [versionOf(db), db.prepare('SELECT * FROM t').all()]);
    expect(found).toEqual([3, [{ a: 'kept', b: 3 }]]);
  });

  test('one that fails leaves the old version whole', () => {
    const file = join(scratch(), 'state.db');
    openDatabase(file, steps.slice(0, 1)).close();
    expect(() => openDatabase(file, [...steps, 'nonsense'])).toThrow(/syntax/);
    const found = within(new Database(file), (db) => [versionOf(db), db.prepare('SELECT * FROM t').all()]);
    expect(found).toEqual([1, [{ a: 'kept' }]]);
  });
});

test('storage from a newer release is refused untouched', async () => {
  const run = await stored();
  execute(run.file, `PRAGMA user_version = ${MIGRATIONS.length + 1}`);
  const state = () => [readFileSync(run.file), readdirSync(dirname(run.file), { recursive: true }), run.files()];
  const before = state();
  await expect(run.night()).rejects.toThrow(/newer release.*Upgrade/);
  expect(state()).toEqual(before);
});

const rewrite = (change) => (file) => writeFileSync(file, change(readFileSync(file)));
test.each(
  Object.entries({
    'at the start': rewrite((bytes) => bytes.fill('junk', 0, 100)),
    'in the middle': rewrite((bytes) => bytes.fill('junk', 8192, bytes.length - 4096)),
    'by zeros': rewrite((bytes) => bytes.fill(0, 4096)),
    'by being cut short': rewrite((bytes) => bytes.subarray(0, bytes.length / 2 + 100)),
    'in the rows of one block': (file) => {
      const end = within(new Database(file), (db) =>
        db.prepare(`SELECT pageno * pgsize FROM dbstat WHERE name = 'content' AND pagetype = 'leaf'`).pluck().get(),
      );
      rewrite((bytes) => bytes.fill('junk', end - 1100, end - 500))(file);
    },
    'inside a value': (file) => execute(file, `UPDATE page SET served = '{"et'`),
    'by the loss of its version': (file) => execute(file, 'PRAGMA user_version = 0'),
    'along with its lock': (file) => {
      for (const path of [file, join(dirname(file), 'lock')]) writeFileSync(path, 'junk'.repeat(500));
    },
  }),
)('a database that is damaged %s is set aside, and the guard still holds', async (_, damage) => {
  const run = await stored();
  damage(run.file);
  const healthy = run.site.pages;
  run.site.pages = flat(paths(5));
  expect(await run.night()).toMatchObject({
    outcome: 'held',
    warnings: [expect.stringMatching(/damaged.*state\.db\.damaged/)],
  });
  expect(existsSync(`${run.file}.damaged`)).toBe(true);
  run.site.pages = healthy;
  expect(await run.night()).toMatchObject({ outcome: 'published', warnings: [] });
  expect(run.files()).toEqual(run.first);
});

test('a disk that fills during the walk loses neither the published files nor the stored state', async () => {
  const run = await stored();
  const more = paths(1500, `/${'long'.repeat(50)}`);
  Object.assign(
    run.site.pages,
    each(more, () => []),
    { '/p000': more },
  );
  // In blocks of 512 bytes. Node ignores SIGXFSZ, so the write fails as it does on a full disk.
  const limited = ['-c', 'ulimit -f 400; exec "$@"', 'sh', process.execPath, BIN, run.site.url(), ...run.flags];
  const [error, stderr] = await new Promise((resolve) =>
    execFile('sh', limited, (error, _, text) => resolve([error, text])),
  );
  expect([error?.code, stderr]).toEqual([1, expect.stringMatching(/^crawlmap: Cannot write .*full.*\n$/)]);
  expect(run.files()).toEqual(run.first);
  const summary = await run.night();
  expect([summary.listed, summary.changes.changed.first, warningsOf(summary)]).toEqual([
    1541,
    [run.site.url('/p000')],
    [expect.stringContaining('grown')],
  ]);
});

test('what a site no longer has is deleted: the rows do not add up over the nights', async () => {
  const run = await stored(5);
  const rows = () =>
    within(new Database(run.file), (db) => [
      ...['url', 'content', 'page', 'trouble', 'owned_file'].map((table) =>
        db.prepare(`SELECT count(*) FROM ${table}`).pluck().get(),
      ),
      readdirSync(join(dirname(run.file), 'files')).length,
    ]);
  const counts = [];
  for (let round = 0; round < 10; round++) {
    run.site.pages = flat([...paths(5), ...paths(2, `/offer-${round}-`)]);
    run.site.pages['/p000'] = [`https://example.test/${round}`];
    run.pass(15 * 86_400_000);
    await run.night();
    counts.push(rows());
  }
  expect(counts[9]).toEqual(counts[6]);
});
