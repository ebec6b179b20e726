import { existsSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { isBucket, placeAddress } from '../config/place.js';
import type { Places } from '../config/schema.js';
import { CrawlmapError } from '../errors.js';

/** What is looked at before a run touches anything. */

/** `name` is the option as the user wrote it. */
export async function refuseBadSelectors(selectors: string[], name = '--ignore'): Promise<void> {
  if (selectors.length === 0) return;
  const root = (await import('cheerio/slim')).load('<p></p>').root();
  for (const selector of selectors) {
    try {
      // These two are read without complaint, as "any child" and as nothing.
      if (/[>+~]\s*(?:,|$)|^\s*$/.test(selector.replace(/"[^"]*"|'[^']*'/g, '""'))) throw new Error('it is unfinished');
      root.find(selector);
    } catch (error) {
      throw new CrawlmapError(
        'usage',
        `${name} "${selector}" is not a CSS selector (${(error as Error).message}). Give one such as .sidebar or #related.`,
        { cause: error },
      );
    }
  }
}

/** An `--out` whose parent is missing too is most often mistyped. Ask before the folder is made. */
export function strayOutWarnings({ out, storage }: Places): string[] {
  if (out === undefined || isBucket(out)) return [];
  const folder = placeAddress(out);
  if (existsSync(dirname(folder)) || folder.startsWith(placeAddress(storage) + sep)) return [];
  return [
    `${dirname(folder)} did not exist before this run. If --out ${folder} is mistyped, no web server will find the files.`,
  ];
}
