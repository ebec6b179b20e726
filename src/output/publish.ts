import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CrawlmapError } from '../errors.js';
import type { PublicationRecord, Publications, PublishedFile } from '../store/publications.js';
import type { Runs } from '../store/runs.js';
import type { Publication } from '../summary.js';
import type { Destination } from './destination.js';
import { layoutWarnings, writeIndexes } from './indexes.js';
import { flushed, type Staging } from './staging.js';
import type { Survey } from './survey.js';

/** What publishing works with. */
export interface Press {
  destination: Destination;
  staging: Staging;
  publications: Publications;
  runs: Runs;
  folder: { replaced: string };
  warnings: string[];
  /** Makes what storage holds so far last, or throws if this run has lost the right to publish. */
  checkpoint(): Promise<void>;
}

export type Edition = Omit<PublicationRecord, 'out'>;

/** What a file may name comes before it: shards, then the lists, then the indexes, and the main index last. */
const inOrder = (files: PublishedFile[]): PublishedFile[] => [
  ...files.filter(({ role }) => role !== 'index'),
  ...files.filter(({ role }) => role === 'index').reverse(),
];

async function digestsIn(
  { destination }: Press,
  files: PublishedFile[],
  known = new Map<string, string | undefined>(),
): Promise<Map<string, string | undefined>> {
  for (const { name } of files) if (!known.has(name)) known.set(name, await destination.digestOf(name));
  return known;
}

/** Copies to storage the files that are about to be replaced and are not ours. */
async function keepOthers(
  { destination, publications, folder }: Press,
  files: PublishedFile[],
  present: Map<string, string | undefined>,
): Promise<string[]> {
  const owned = new Set(
    [...publications.owned(destination.address), ...files].map(({ name, digest }) => name + digest),
  );
  const kept: string[] = [];
  for (const { name } of files) {
    const digest = present.get(name);
    const bytes = digest === undefined || owned.has(name + digest) ? undefined : await destination.read(name);
    if (!bytes) continue;
    const copy = join(folder.replaced, `${digest?.slice(0, 12)}-${name}`);
    mkdirSync(folder.replaced, { recursive: true, mode: 0o700 });
    writeFileSync(copy, bytes, { mode: 0o600 });
    kept.push(flushed(copy));
  }
  return kept;
}

/** Puts the files in place, commits, and deletes what is stale. Safe to repeat from any point. */
async function carryOut(
  press: Press,
  record: PublicationRecord,
  present: Map<string, string | undefined>,
): Promise<string[]> {
  const { destination, staging, publications, runs } = press;
  const changed = inOrder(record.files).filter(({ name, digest }) => present.get(name) !== digest);
  try {
    await destination.put(changed.map((file) => ({ ...file, path: staging.pathOf(file) })));
  } catch (error) {
    // A set that does not fit must not stand in the way of the next, which may be smaller.
    const [first] = changed;
    if (first && (await destination.digestOf(first.name)) === present.get(first.name)) publications.abandon();
    throw error;
  }
  publications.commit(record, () => runs.mark(record.run, 'published', { listed: record.listed }));
  await sweep(press, record);
  return changed.map(({ name }) => name);
}

/** Deletes our files that the publication does not have, stale indexes first. One that somebody has edited is theirs. */
async function sweep({ destination, publications, staging }: Press, record: PublicationRecord): Promise<void> {
  const names = new Set(record.files.map(({ name }) => name));
  const stale = publications.owned(record.out).filter(({ name }) => !names.has(name));
  for (const { name, digest } of stale.sort(
    (one, other) => Number(other.name.includes('index')) - Number(one.name.includes('index')),
  )) {
    if ((await destination.digestOf(name)) === digest) await destination.remove(name);
  }
  publications.ownOnly(record);
  staging.keepOnly([...record.files, ...(publications.get('previous')?.files ?? [])]);
}

/** A publication that was dropped half-way may have left its own index, which names files that `record` lacks. */
async function isInPlace(press: Press, { files }: PublicationRecord): Promise<boolean> {
  const indexes = files.filter(({ role }) => role === 'index');
  const present = await digestsIn(press, indexes);
  return indexes.every(({ name, digest }) => present.get(name) === digest);
}

/**
 * Finishes the publication that an earlier run began, if there is one.
 * One that was meant for another `--out`, or has lost its files, is dropped.
 */
export async function finishInterrupted(press: Press): Promise<void> {
  const { publications, destination, staging } = press;
  const [intent, current] = [publications.get('intent'), publications.get('current')];
  if (intent?.out === destination.address && (await staging.holds(intent.files))) {
    const present = await digestsIn(press, intent.files);
    await keepOthers(press, intent.files, present);
    await carryOut(press, intent, present);
  } else if (intent) {
    publications.abandon();
  } else if (current?.out === destination.address && (await isInPlace(press, current))) {
    await sweep(press, current);
  }
}

/** Dates the shards, adds the indexes, and publishes. `alsoRecord` runs in the transaction that records the intent. */
export async function publish(
  press: Press,
  edition: Edition,
  { changedAt }: Survey,
  alsoRecord?: () => void,
): Promise<Publication> {
  const { destination, staging, publications } = press;
  if (!(await staging.holds(edition.files)))
    throw new CrawlmapError(
      'failed',
      'The copies of the files in storage are damaged, so they cannot be restored. Crawl the site again.',
    );
  const current = new Map(publications.get('current')?.files.map((file) => [file.name, file]));
  const present = await digestsIn(press, edition.files);
  const now = Math.floor(Date.now() / 1000) * 1000;
  const dated = edition.files.map((file) => {
    if (file.role !== 'shard') return file;
    const before = current.get(file.name);
    const stored = changedAt.get(file.name) ?? before?.changedAt;
    // A run whose clock was ahead would otherwise date the shard until that day comes.
    const lastChange = stored !== undefined && stored > now + 3_600_000 ? undefined : stored;
    // The bytes in place count only if the date is theirs.
    const isDated = changedAt.has(file.name) || before?.digest === file.digest;
    const isSame = isDated && (present.get(file.name) ?? before?.digest) === file.digest;
    // Two changes within a second must still show in the index.
    return { ...file, changedAt: isSame && lastChange ? lastChange : Math.max(now, (lastChange ?? 0) + 1000) };
  });
  const indexes = writeIndexes(
    dated.filter(({ role }) => role === 'shard'),
    edition.layout,
    staging,
  );
  const seal = edition.seal ?? publications.sealFor(edition.pagesRun);
  const record = { ...edition, seal, out: destination.address, files: [...dated, ...indexes] };

  const replaced = await keepOthers(press, record.files, await digestsIn(press, indexes, present));
  publications.intend(record, alsoRecord);
  await press.checkpoint();
  const written = await carryOut(press, record, present);

  press.warnings.push(...layoutWarnings(edition.layout));
  const pathOf = (name: string): string => `${destination.address}/${name}`;
  return {
    out: destination.address,
    files: [...indexes, ...dated].map(({ name }) => pathOf(name)),
    written: written.map(pathOf),
    robotsLines: indexes.map(({ name }) => `Sitemap: ${edition.layout.sitemapUrl}${name}`),
    replaced,
  };
}
