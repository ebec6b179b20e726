import { isFolderPath, refuseBareFolder } from '../config/place.js';
import type { Options } from '../config/schema.js';
import { parseStart, type Start } from '../crawl/start.js';
import { CrawlmapError } from '../errors.js';
import { refuseTornLogin } from '../rules/login.js';
import { openedFor, withoutCrawlDelay } from '../rules/robots.js';
import { folderUrl, siteName } from '../rules/scope.js';
import { folderOf, keyOf } from '../rules/url.js';
import type { SiteFiles } from './folder/files.js';

/** What a crawl reads: a server, or a built folder that stands for the site at `--public-url`. */
export interface Source {
  start: Start;
  files: SiteFiles | undefined;
  /** With what one option implies for another. */
  options: Options;
  warnings: string[];
}

function refuseStrangersClosure({ closedStaging, publicUrl }: Options, start: URL): void {
  if (!closedStaging || (publicUrl && siteName(new URL(folderUrl(new URL(publicUrl)))) !== siteName(start))) return;
  throw new CrawlmapError(
    'usage',
    '--closed-staging is for your own copy of a site. Give the other address, at which it will be public, with --public-url.',
  );
}

export async function sourceOf(given: Options): Promise<Source> {
  const options = { ...given, news: given.news || given.newsOnly.length > 0 };
  const warnings: string[] = [];
  refuseTornLogin(options.publicUrl, '--public-url');
  if (!isFolderPath(options.url)) {
    refuseBareFolder(options.url);
    const start = parseStart(options.url);
    refuseStrangersClosure(options, start.url);
    return { start, files: undefined, options, warnings };
  }
  const files = (await import('./folder/open.js')).openSiteFiles(options, (message) => warnings.push(message));
  const start = parseStart(folderUrl(new URL(options.publicUrl as string)));
  // A folder is the same for everybody, so a config's default headers have nothing to open.
  return { start, files, options: { ...options, out: options.out ?? options.url, header: [] }, warnings };
}

/** Gives robots.txt as it holds for this run. */
export function robotsAmender({ start, files, options }: Source, warnings: string[]): (text: string) => string {
  const warning = 'robots.txt closes the whole site, which --closed-staging has passed over. Open it at the launch.';
  return (text) => {
    const opened = options.closedStaging ? openedFor(text, folderOf(keyOf(start.url))) : text;
    if (opened !== text && !warnings.includes(warning)) warnings.push(warning);
    return files ? withoutCrawlDelay(opened) : opened;
  };
}
