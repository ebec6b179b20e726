import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** What a site's folder in storage holds. All paths are absolute. */
export interface SiteFolder {
  path: string;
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

export function siteFolder(storage: string, name: string): SiteFolder {
  const path = resolve(storage, name);
  return {
    path,
    database: join(path, 'state.db'),
    lock: join(path, 'lock'),
    report: join(path, 'report.html'),
    public: join(path, 'public'),
    files: join(path, 'files'),
    replaced: join(path, 'replaced'),
  };
}

/** The names of the sites in a storage folder. */
export function storedSites(storage: string): string[] {
  const names = existsSync(storage) ? readdirSync(storage) : [];
  return names.filter((name) => existsSync(siteFolder(storage, name).database)).sort();
}
