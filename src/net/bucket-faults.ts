import { CrawlmapError } from '../errors.js';
import { PassingError } from './passing.js';

interface Fault extends Error {
  code?: string;
  /** Set by the file system. */
  path?: string;
  syscall?: string;
  $metadata?: { httpStatusCode?: number };
  $response?: { headers?: Record<string, string> };
  Region?: string;
}

export const statusOf = (error: unknown): number | undefined => (error as Fault)?.$metadata?.httpStatusCode;

/** The bucket's region, if the answer says that the request went to another. */
export function regionNamedBy(error: unknown): string | undefined {
  const { $response, Region } = error as Fault;
  const region = $response?.headers?.['x-amz-bucket-region'] ?? Region;
  return [301, 307, 400].includes(statusOf(error) ?? 0) && /^[a-z\d-]+$/.test(region ?? '') ? region : undefined;
}

const KEYS = 'AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE';
const WRONG_KEYS = /^(?:InvalidAccessKeyId|SignatureDoesNotMatch|InvalidToken|ExpiredToken|TokenRefreshRequired)$/;
const PASSING = /^(?:RequestTimeout|RequestTimeTooSkewed|ConditionalRequestConflict|BadDigest)$/;

/** Says which it is: the credentials, the bucket or the way to it. The server's own text may quote a key, and is left out. */
export function bucketFault(error: unknown, address: string): unknown {
  const { name, code, path, syscall, message } = error as Fault;
  if (error instanceof CrawlmapError) return error;
  const status = statusOf(error);
  const options = { cause: error };
  const failed = (text: string): CrawlmapError => new CrawlmapError('failed', text, options);
  if (name === 'CredentialsProviderError') return failed(`There are no credentials for ${address}. Set ${KEYS}.`);
  if (path !== undefined || (syscall === 'write' && /^(?:ENOSPC|EDQUOT|EFBIG|EIO)$/.test(code ?? ''))) return error;
  if (status === undefined || status < 300) {
    const cause = name === 'AbortError' ? 'no answer in time' : message || code;
    return new PassingError(
      `Cannot reach the bucket of ${address} (${cause}). Check the network, any proxy, AWS_ENDPOINT_URL and AWS_REGION.`,
      options,
    );
  }
  const answer = /^Unknown|^Error$|^\d/.test(name) ? status : `${status} ${name}`;
  if (WRONG_KEYS.test(name)) return failed(`The credentials for ${address} are wrong (${answer}). Check ${KEYS}.`);
  if (status === 401 || status === 403)
    return failed(
      `The credentials are refused for ${address} (${answer}). They must allow listing the bucket, and getting, putting and deleting objects.`,
    );
  if (status === 407)
    return failed(
      `The proxy on the way to ${address} wants other credentials (407). Give them as user:password@ in its address.`,
    );
  if (name === 'NoSuchBucket')
    return failed(`The bucket of ${address} does not exist. Create it, or check its name and AWS_ENDPOINT_URL.`);
  if (status === 501)
    return failed(`The server of ${address} lacks a feature (${answer}). --storage needs one with conditional writes.`);
  if (status >= 500 || status === 429 || PASSING.test(name))
    return new PassingError(`The server of ${address} answered ${answer}. Run again later.`, options);
  return failed(`The server of ${address} answered ${answer}. Check the address, AWS_ENDPOINT_URL and AWS_REGION.`);
}
