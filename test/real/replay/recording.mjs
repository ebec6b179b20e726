// What is kept of one application: its replies, the names of its pages, and how to start it again.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';

export function openRecording(folder) {
  mkdirSync(folder, { recursive: true });
  const db = new Database(join(folder, 'recording.db'));
  db.exec(`pragma journal_mode = wal; pragma synchronous = normal;
    create table if not exists installation (json);
    create table if not exists replies (method, path, nth, status, headers, body, primary key (method, path, nth));
    create table if not exists names (path primary key, name, spare);`);
  const find = db.prepare('select status, headers, body from replies where method = ? and path = ? and nth = ?');
  const add = db.prepare('insert or ignore into replies values (?, ?, ?, ?, ?, ?)');
  const addName = db.prepare('insert or ignore into names values (?, ?, ?)');
  const unnamed = db.prepare(
    'select distinct path from replies where status = 200 and path not in (select path from names)',
  );

  return {
    /** `{ pages, commands }`, or null until the application is installed. */
    installation: () => JSON.parse(db.prepare('select json from installation').pluck().get() ?? 'null'),
    saveInstallation: (made) => db.prepare('insert into installation values (?)').run(JSON.stringify(made)),

    reply(method, path, nth) {
      const found = find.get(method, path, nth);
      return found && { ...found, headers: JSON.parse(found.headers) };
    },
    saveReply: (method, path, nth, { status, headers, body }) =>
      add.run(method, path, nth, status, JSON.stringify(headers), body),

    /** By path, the `name` of the page that it shows, and whether that is `spare`. */
    names: () =>
      new Map(
        db
          .prepare('select * from names')
          .all()
          .map((row) => [row.path, row]),
      ),
    unnamed: () => unnamed.pluck().all(),
    saveName: (path, name, spare) => addName.run(path, name ?? null, Number(spare)),
  };
}
