// The command lines of the built product. A `folder` holds one site's published files and its storage.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PROJECT = fileURLToPath(new URL('../../../', import.meta.url));
export const CRAWLMAP = [process.execPath, join(PROJECT, 'dist/cli/bin.js')];
const LIBRARY = [process.execPath, fileURLToPath(new URL('library.mjs', import.meta.url))];

export const foldersIn = (folder) => ({ out: join(folder, 'out'), storage: join(folder, 'storage') });

export const flags = (options) => Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);

/** The same two jobs through each of the product's two doors. */
export const doors = {
  command: {
    crawl: (url, options) => [...CRAWLMAP, url, ...flags(options), '--json'],
    write: (file, options) => [...CRAWLMAP, 'write', file, ...flags(options), '--json'],
  },
  library: {
    crawl: (url, options) => [...LIBRARY, 'crawl', url, JSON.stringify(options)],
    write: (file, options) => [...LIBRARY, 'write', file, JSON.stringify(options)],
  },
};

export const why = (url, folder) => [...CRAWLMAP, 'why', url, '--storage', foldersIn(folder).storage];
