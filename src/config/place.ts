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
