/**
 * The storage format. Entry n takes a database from version n to n + 1, and `PRAGMA user_version` holds the version.
 * A released entry is never edited: a change is one more entry. docs/development.md describes the tables.
 */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE url (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE);

   CREATE TABLE content (
     id INTEGER PRIMARY KEY, kind TEXT NOT NULL, text_hash INTEGER NOT NULL, shape_hash INTEGER NOT NULL,
     link_hash INTEGER NOT NULL, stamp TEXT NOT NULL, title TEXT, followed INTEGER NOT NULL, declared TEXT,
     links BLOB NOT NULL, blocks BLOB NOT NULL);

   CREATE TABLE page (
     run INTEGER NOT NULL, url INTEGER NOT NULL,
     outcome TEXT NOT NULL, status INTEGER, reason TEXT, detail TEXT, target INTEGER, content INTEGER, served TEXT,
     checked_at INTEGER, referrer INTEGER, depth INTEGER, hops INTEGER NOT NULL, credit INTEGER NOT NULL,
     after_duplicate INTEGER NOT NULL, fresh INTEGER NOT NULL, idle_since INTEGER,
     lastmod INTEGER, lastmod_source TEXT, shard INTEGER,
     PRIMARY KEY (run, url)) WITHOUT ROWID;

   CREATE TABLE frontier (
     lane INTEGER NOT NULL, turn INTEGER NOT NULL, url INTEGER NOT NULL, referrer INTEGER, depth INTEGER,
     hops INTEGER NOT NULL, credit INTEGER NOT NULL, after_duplicate INTEGER NOT NULL, attempt INTEGER NOT NULL,
     PRIMARY KEY (lane, turn)) WITHOUT ROWID;

   CREATE TABLE run (
     id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, site TEXT NOT NULL, outcome TEXT NOT NULL,
     started_at INTEGER NOT NULL, active_at INTEGER NOT NULL, listed INTEGER, message TEXT, settings TEXT,
     facts TEXT, summary TEXT);

   CREATE TABLE trouble (url INTEGER PRIMARY KEY, runs INTEGER NOT NULL, failures INTEGER NOT NULL, since INTEGER NOT NULL);

   CREATE TABLE publication (state TEXT PRIMARY KEY, record TEXT NOT NULL) WITHOUT ROWID;

   CREATE TABLE owned_file (out TEXT NOT NULL, name TEXT NOT NULL, digest TEXT NOT NULL, PRIMARY KEY (out, name, digest)) WITHOUT ROWID;

   CREATE TABLE notice (url TEXT PRIMARY KEY, since INTEGER NOT NULL) WITHOUT ROWID;`,

  `ALTER TABLE content ADD places BLOB NOT NULL DEFAULT x'';
   ALTER TABLE content ADD phrases BLOB NOT NULL DEFAULT x'';
   ALTER TABLE content ADD labels BLOB NOT NULL DEFAULT x'';

   ALTER TABLE page DROP after_duplicate;
   ALTER TABLE page RENAME credit TO label;
   ALTER TABLE page RENAME fresh TO yielded;
   UPDATE page SET label = 0;

   ALTER TABLE frontier DROP after_duplicate;
   ALTER TABLE frontier RENAME credit TO label;

   CREATE TABLE growth (url INTEGER PRIMARY KEY, since INTEGER NOT NULL);`,

  `CREATE TABLE fingerprint (
     content INTEGER PRIMARY KEY, blocks BLOB NOT NULL, places BLOB NOT NULL, phrases BLOB NOT NULL,
     details BLOB NOT NULL, texts TEXT NOT NULL);
   INSERT INTO fingerprint SELECT id, blocks, places, phrases, x'', '' FROM content;
   ALTER TABLE content DROP phrases;
   ALTER TABLE content DROP places;
   ALTER TABLE content DROP blocks;
   CREATE TRIGGER content_deleted AFTER DELETE ON content BEGIN DELETE FROM fingerprint WHERE content = old.id; END;

   ALTER TABLE page DROP yielded;

   CREATE TABLE alarm (cause TEXT PRIMARY KEY, message TEXT NOT NULL, is_told INTEGER NOT NULL) WITHOUT ROWID;

   ALTER TABLE run ADD changes TEXT;

   CREATE TABLE change (
     run INTEGER NOT NULL, name TEXT NOT NULL, key TEXT NOT NULL, status INTEGER, reason TEXT, detail TEXT, target TEXT,
     referrer TEXT, depth INTEGER, title TEXT, lastmod INTEGER,
     PRIMARY KEY (run, name, key)) WITHOUT ROWID;`,
];
