import { CrawlmapError } from '../errors.js';

const FULL = 'the disk is full. Free some space and run again';
const FORBIDDEN = 'permission is denied. Give a folder that this user may write to with --out or --storage';
const CAUSES: [RegExp, string][] = [
  [/^(?:ENOSPC|EDQUOT|EFBIG|SQLITE_FULL)/, FULL],
  [/^(?:EACCES|EPERM|SQLITE_CANTOPEN|SQLITE_READONLY)/, FORBIDDEN],
  [/^EROFS/, 'the file system is read-only. Give another folder with --out or --storage'],
  [/^(?:ENOTDIR|EEXIST)/, 'a file is where a folder should be. Give another folder with --out or --storage'],
  [/^EISDIR/, 'a folder has the name of one of the files. Move it away'],
  [
    /^(?:ENOENT|ELOOP|ENAMETOOLONG)/,
    'that path cannot be made or has gone. Give another folder with --out or --storage',
  ],
  [/^(?:EIO|SQLITE_IOERR)/, 'the disk reported an error, or is full. Check it and run again'],
  [/^SQLITE_BUSY/, 'another program holds the database. Close it and run again'],
];

/** Turns an error of the disk into one that names the cause and the way out. Any other error is given back as it is. */
export function explained(error: unknown, place: string): unknown {
  const { code, path, dest } = (error ?? {}) as { code?: unknown; path?: string; dest?: string };
  const cause = typeof code === 'string' ? CAUSES.find(([pattern]) => pattern.test(code))?.[1] : undefined;
  return cause
    ? new CrawlmapError('failed', `Cannot write ${dest ?? path ?? place} (${code}): ${cause}.`, { cause: error })
    : error;
}
