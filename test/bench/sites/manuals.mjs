// Two real sites, as Debian ships them.
import { installed } from '../harness/servers.mjs';
import { wget } from '../peers/wget.mjs';

const ROOTS = {
  'postgresql-doc-15': '/usr/share/doc/postgresql-doc-15/html',
  'python3.11-doc': '/usr/share/doc/python3.11/html',
};

export const MANUALS = Object.keys(ROOTS);

export const rootOf = (manual) => installed(ROOTS[manual], manual);

export const isPage = (url) => /(\/|\.html)$/.test(url);

/** The HTML pages that `wget -r` reaches. */
export async function reachablePages(url) {
  const pages = (await wget(url)).urls.filter(isPage);
  if (pages.length < 2) throw new Error(`wget found no site at ${url}`);
  return pages;
}
