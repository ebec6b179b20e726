import { createRequire } from 'node:module';

export const VERSION: string = createRequire(import.meta.url)('crawlmap/package.json').version;

/** Stands in every XML file that crawlmap writes, so that it knows its own files without its storage. */
export const SIGNATURE = '<!-- written by crawlmap -->';
