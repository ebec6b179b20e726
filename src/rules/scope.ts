import type { Site } from '../model.js';
import { hash53 } from './hash.js';
import { folderOf, keyOf } from './url.js';

export const bareHost = (url: URL): string => url.hostname.replace(/^www\./, '');

/** The same host but for the scheme and `www.`. */
export const isSpellingOf = (url: URL, other: URL): boolean =>
  url.port === other.port && bareHost(url) === bareHost(other);

/** The name of a site's folder in storage: its host without `www.`, any explicit port, and its folder. */
export function siteName(start: URL): string {
  // "_" joins the parts, so inside one it is escaped along with whatever a file system may refuse.
  const escaped = (sign: string): string => `%${sign.charCodeAt(0).toString(16)}`;
  const safe = (part: string): string => part.replace(/[^a-zA-Z\d.~%-]/g, escaped);
  // A first folder that is a number must not read as a port.
  const folders = folderOf(keyOf(start))
    .split('/')
    .filter(Boolean)
    .map(safe)
    .join('_')
    .replace(/^\d(?=\d*(?:_|$))/, escaped);
  const name = [safe(bareHost(start)), start.port, folders].filter(Boolean).join('_');
  return name.length > 180 ? `${name.slice(0, 160)}_${hash53(name).toString(36)}` : name;
}

/** `base` as the address of a folder. */
export function folderUrl(base: URL): string {
  const path = keyOf(new URL(base.origin + base.pathname));
  return base.origin + (path.endsWith('/') ? path : `${path}/`);
}

export function siteAt(origin: string, folder: string, aliases: string[] = [], publicUrl?: string): Site {
  return { origin, folder, aliases, publicBase: publicUrl ? folderUrl(new URL(publicUrl)) : origin + folder };
}

/** Gives the key of any HTTP URL, reading the site's other spellings and its public address as its own. */
export function locator(site: Site): (url: URL) => string {
  const own = [site.origin, ...site.aliases].map((origin) => new URL(origin));
  const others = (site.otherHosts ?? []).map((host) => new URL(`http://${host}`));
  const published = new URL(site.publicBase);
  return (url) => {
    const key = keyOf(url);
    const isOwn = own.some((origin) => isSpellingOf(url, origin)) || others.some((other) => isSpellingOf(url, other));
    if (isOwn && key.startsWith(site.folder)) return key;
    if (isSpellingOf(url, published) && key.startsWith(published.pathname)) {
      return site.folder + key.slice(published.pathname.length);
    }
    return isOwn ? key : url.origin + key;
  };
}

export const isOnHost = (key: string): boolean => key[0] === '/';

export const inScope = (site: Site, key: string): boolean => key.startsWith(site.folder);

/** The address under which a key is listed and reported. */
export function publicUrl(site: Site, key: string): string {
  if (inScope(site, key)) return site.publicBase + key.slice(site.folder.length);
  return isOnHost(key) ? site.origin + key : key;
}
