import type { Declared } from '../declared.js';
import { folderOf } from './url.js';

/**
 * A canonical that lacks its scheme or its first slash is read against each page's own folder: `jobs/1` on `/jobs/1`
 * leads to `/jobs/jobs/1`, and on from there. Such a one is stored as a relative address, which is not followed.
 */

/** Whether `relative` repeats the folders that `key` ends in. */
export function leadsEverDeeper(key: string, relative: string): boolean {
  const folders = folderOf(relative);
  return folders !== '' && relative[0] !== '/' && folderOf(key).endsWith(`/${folders}`);
}

/** What is stored of the canonical `href` on the page `key`. `resolved` is its key, if it is an HTTP address. */
export function storedCanonical(key: string, href: string, resolved: string | undefined): string {
  if (resolved === undefined) return href.slice(0, 200);
  const folder = folderOf(key);
  if (/^\s*(?:\/|https?:)/i.test(href) || !resolved.startsWith(folder)) return resolved;
  return leadsEverDeeper(key, resolved.slice(folder.length)) ? resolved.slice(folder.length) : resolved;
}

/** Notes one of a page's canonicals. Of two that disagree, one that names another page is kept as `canonical`. */
export function declareCanonical(declared: Declared, key: string, href: string, resolved: string | undefined): void {
  const [first, next] = [declared.canonical, storedCanonical(key, href, resolved)];
  if (first === undefined || first === key) declared.canonical = next;
  if (first !== undefined && first !== next) declared.isDisputed = true;
}
