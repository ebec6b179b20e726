import { relative, resolve } from 'node:path';
import { isBucket } from '../../config/place.js';
import type { Options } from '../../config/schema.js';
import { CrawlmapError } from '../../errors.js';
import { plural } from '../../wording.js';
import { isWithin } from '../workspace.js';
import { agreedAddress } from './addresses.js';
import { SiteFiles } from './files.js';

function refuse(message: string): never {
  throw new CrawlmapError('usage', message);
}

/** Lists the folder that a run is to read, and refuses what cannot be a built site before anything is written. */
export function openSiteFiles({ url, publicUrl, storage }: Options, warn: (message: string) => void): SiteFiles {
  const files = new SiteFiles(resolve(url));
  const { root, pages, deadLinks } = files;
  if (!files.find('/', '/')) {
    const [inner] = pages.filter((file) => /index\.html?$/.test(file)).sort((one, other) => one.length - other.length);
    const hint = inner ? ` The nearest is ${relative(root, inner)}.` : '';
    refuse(`${root} has no index.html, so it has no homepage. Give the folder that the site was built into.${hint}`);
  }
  if (publicUrl === undefined) {
    const agreed = agreedAddress(files);
    const hint = agreed ? `By its pages' canonical links, that is` : 'Give it as in';
    refuse(
      `A folder needs the address at which it is served. ${hint} --public-url ${agreed ?? 'https://example.com/'}`,
    );
  }
  if (!isBucket(storage) && isWithin(resolve(storage), root))
    refuse(
      `The storage folder ${resolve(storage)} is inside ${root}, and would be deployed with it. Give --storage a folder outside it.`,
    );
  if (deadLinks.length > 0)
    warn(
      `Nothing was read through ${plural(deadLinks.length, 'symbolic link')} to no visible file of the folder, such as ${deadLinks[0]}.`,
    );
  return files;
}
