import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { CrawlmapError } from '../errors.js';

/** A *place* is what `--out` and `--storage` name: a folder, or s3://bucket/prefix. */

export const isBucket = (place: string): boolean => /^s3:\/\//i.test(place);

/** The one spelling of a place: an absolute path or an s3:// address, without a last slash. */
export function placeAddress(place: string, base = '.'): string {
  // One letter before the colon is a Windows drive.
  if (!/^[a-z][a-z\d+.-]+:\//i.test(place)) return resolve(base, place);
  const [, bucket = '', ...folders] = place.split('/').filter(Boolean);
  if (isBucket(place) && /^[\w.-]{3,255}$/.test(bucket) && !folders.some((name) => /^\.\.?$/.test(name)))
    return ['s3:/', bucket, ...folders].join('/');
  throw new CrawlmapError(
    'usage',
    // An address with a login is not shown.
    `${place.includes('@') ? 'The address' : `"${place}"`} is neither a folder nor s3://bucket/prefix. A bucket's server and keys are set with AWS_ENDPOINT_URL, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.`,
  );
}

/** Whether what stands in place of a start URL is a folder. `//host/` is an address without its scheme. */
export const isFolderPath = (text: string): boolean => /^(?:\.\.?(?:[/\\]|$)|\/(?!\/)|[a-z]:[/\\](?!\/))/i.test(text);

/** `dist` or `site/public` is not to be looked up as a host. A name with a dot is a host, even beside a folder of that name. */
export function refuseBareFolder(text: string, base = '.'): void {
  const [first = ''] = text.split(/[/\\]/);
  if (isFolderPath(text) || !/^\.?[^.:@]+$/.test(first) || /^localhost$/i.test(first)) return;
  if (existsSync(resolve(base, first)))
    throw new CrawlmapError('usage', `To crawl the folder ${text}, give it as ./${text}. A host is https://${first}/.`);
}
