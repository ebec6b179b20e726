import { pathOf } from '../rules/url.js';
import type { Listing } from '../store/listing.js';

/** Fewer pages than this, in a site and in one part of it, may well be about the same picture. */
const FEWEST = { site: 3, part: 6 };
const NEARLY_ALL = 0.8;
/** From this many pages on, it is enough that most of them have it. */
const MANY = 10;

const isShared = (count: number, pages: number): boolean =>
  count >= pages * NEARLY_ALL || (count >= MANY && count * 2 > pages);

/** Gives those of a page's pictures that are not the template's: on most pages of the site, or of the page's part of it. */
export function ownImages(listing: Listing, folder: string): (key: string, images: string[]) => string[] {
  // The first folder, or else the script.
  const partOf = (key: string): string => pathOf(key.slice(folder.length)).replace(/\/.*/, '/');
  const siteWide = new Set<string>();
  const inPart = new Set<string>();
  for (const { image, count, pages } of listing.repeatedImages(() => '', FEWEST.site))
    if (isShared(count, pages)) siteWide.add(image);
  for (const { part, image, count, pages } of listing.repeatedImages(partOf, FEWEST.part))
    if (isShared(count, pages)) inPart.add(`${part} ${image}`);
  return (key, images) => {
    const part = partOf(key);
    return images.filter((image) => !siteWide.has(image) && !inPart.has(`${part} ${image}`));
  };
}
