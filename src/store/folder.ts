import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { CrawlmapError } from '../errors.js';

/** What a site's folder in storage holds. All paths are absolute. */
export interface SiteFolder {
  path: string;
  /** The folder as the user knows it: `path`, or the s3:// address that it is a copy of. */
  address: string;
  database: string;
  lock: string;
  report: string;
  /** The default `--out`. */
  public: string;
  /** The files of the current and the previous publication, named by digest. */
  files: string;
  /** Other people's files that crawlmap replaced. */
  replaced: string;
}

export function siteFolder(storage: string, name: string, address?: string): SiteFolder {
  const path = resolve(storage, name);
  return {
    path,
    address: address ?? path,
    database: join(path, 'state.db'),
    lock: join(path, 'lock'),
    report: join(path, 'report.html'),
    public: join(path, 'public'),
    files: join(path, 'files'),
    replaced: join(path, 'replaced'),
  };
}

/** Where a publication's files are now. The default `--out` has gone along if the folder was moved or copied since. */
export function presentOut(folder: SiteFolder, out: string): string {
  const wasDefault =
    out.endsWith(sep + join(basename(folder.path), basename(folder.public))) &&
    (!existsSync(out) || existsSync(join(out, '..', basename(folder.database))));
  return wasDefault && existsSync(folder.public) ? folder.public : out;
}

/** A path in the folder, or a message that names one, as the user knows it. */
export const shownPath = ({ path, address }: SiteFolder, text: string): string => text.split(path).join(address);

/** The names of the sites in a storage folder. */
export function storedSites(storage: string): string[] {
  try {
    return readdirSync(storage)
      .filter((name) => existsSync(siteFolder(storage, name).database))
      .sort();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return [];
    const message = `Cannot read ${storage} (${code}). Give --storage the folder that the crawls use, as a user who may read it.`;
    throw new CrawlmapError('failed', message, { cause: error });
  }
}
