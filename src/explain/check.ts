import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { check } from '../config/check.js';
import { CrawlmapError } from '../errors.js';
import { isGzip, unpack } from '../rules/decompress.js';
import { decodeRobots, parseRobots } from '../rules/robots.js';
import { describeStranger, isCopyOf, linesMissingFrom } from '../run/live.js';
import { type StoredSite, withStoredSite } from '../run/stored.js';
import { presentOut } from '../store/folder.js';
import { type PublicationRecord, Publications, type PublishedFile } from '../store/publications.js';
import { Runs } from '../store/runs.js';
import { validateSchema } from '../validate/options.js';
import { isSameSite, Remote } from '../validate/remote.js';
import { lastRunSentence } from './crawls.js';
import { type CheckOptions, checkSchema } from './options.js';

/** Whether a site serves what was published, as a search engine would find it. */
export interface LiveCheck {
  site: string;
  /** No file has a problem, and robots.txt names every index. */
  ok: boolean;
  /** Where the files were published. */
  out: string;
  /** The files that were asked for: none but the indexes, if one of those has a problem. */
  files: { url: string; problem: string | null }[];
  robots: {
    url: string;
    /** The `Sitemap:` lines to add. */
    missing: string[];
    /** It cannot be read, or forbids a sitemap. */
    problem: string | null;
  };
}

/** A server may unpack a .gz file on its way, or label it so that the client does. */
async function isUnpacked(stored: StoredSite, file: PublishedFile, body: Buffer): Promise<boolean> {
  if (!file.name.endsWith('.gz') || isGzip(body)) return false;
  await stored.fetch([file]);
  const copy = join(stored.folder.files, file.digest);
  const bytes = existsSync(copy) ? unpack(readFileSync(copy), 'gzip') : undefined;
  return bytes !== undefined && !('fault' in bytes) && body.equals(bytes);
}

async function askForFiles(
  remote: Remote,
  stored: StoredSite,
  current: PublicationRecord,
): Promise<LiveCheck['files']> {
  const previous = new Publications(stored.db).get('previous');
  async function problemOf(url: URL, file: PublishedFile): Promise<string | null> {
    const got = await remote.download(url, (target) => isSameSite(target, url));
    if ('problem' in got) return got.problem;
    if (isCopyOf(file, got.body) || (await isUnpacked(stored, file, got.body))) return null;
    const isEarlier = previous?.files.some((old) => old.name === file.name && isCopyOf(old, got.body));
    return isEarlier ? 'it is still the publication before' : describeStranger(file, got.body);
  }

  const files: LiveCheck['files'] = [];
  // One at a time, since a shard may have 50 MB.
  for (const isIndex of [true, false]) {
    if (files.some(({ problem }) => problem !== null)) break;
    for (const file of current.files.filter(({ role }) => (role === 'index') === isIndex)) {
      const url = new URL(current.layout.sitemapUrl + file.name);
      // Search engines are not told of the whole list, which may be larger than a reply can be.
      const isWhole = /^urllist\.txt/.test(file.name) && current.files.some(({ name }) => name.startsWith('urllist-'));
      if (!isWhole) files.push({ url: url.href, problem: await problemOf(url, file) });
    }
  }
  return files;
}

async function askForRobots(remote: Remote, site: URL, current: PublicationRecord): Promise<LiveCheck['robots']> {
  const url = new URL('/robots.txt', site);
  const got = await remote.download(url, (target) => /^https?:$/.test(target.protocol));
  const text = 'body' in got ? decodeRobots(got.body) : '';
  const isAbsent = 'problem' in got && (got.status === 404 || got.status === 410);
  const indexes = current.files.filter(({ role }) => role === 'index');
  const rules = parseRobots(text, 'googlebot');
  const [forbidden] = current.files.flatMap(({ name, role }) => {
    const file = new URL(current.layout.sitemapUrl + name);
    const line = /index|shard/.test(role) && file.origin === url.origin && rules.blockedBy(file.pathname);
    return line ? `it forbids ${file.pathname} (${line})` : [];
  });
  return {
    url: url.href,
    missing: linesMissingFrom(
      text,
      indexes.map(({ name }) => `Sitemap: ${current.layout.sitemapUrl}${name}`),
    ),
    problem: 'problem' in got && !isAbsent ? got.problem : (forbidden ?? null),
  };
}

/** Asks the site, without credentials, for each published file and for robots.txt. */
export async function checkSite(address: string, { signal, ...options }: CheckOptions = {}): Promise<LiveCheck> {
  const { storage, config, ...transport } = check(checkSchema, options);
  return withStoredSite(address, { storage, config }, async (stored) => {
    const runs = new Runs(stored.db);
    const current = new Publications(stored.db).get('current');
    if (!current)
      throw new CrawlmapError(
        'failed',
        `Nothing is published for this site yet. ${lastRunSentence(runs.history()[0])}`,
      );
    const site = runs.get(current.run)?.site ?? current.layout.sitemapUrl;
    const { configured } = stored;
    const settings = check(validateSchema, {
      timeout: transport.timeout,
      proxy: transport.proxy ?? (configured && (await import('../run/config.js')).proxyOf(configured)),
      userAgent: transport.userAgent ?? configured?.settings.userAgent,
      insecure: transport.insecure || configured?.settings.insecure,
    });
    const remote = new Remote({ ...settings, signal }, undefined);
    try {
      const files = await askForFiles(remote, stored, current);
      const robots = await askForRobots(remote, new URL(site), current);
      const ok = robots.missing.length === 0 && [robots, ...files].every(({ problem }) => problem === null);
      return { site, ok, out: presentOut(stored.folder, current.out), files, robots };
    } finally {
      await remote.close();
    }
  });
}
