import type { Options } from '../config/schema.js';
import { EXTRACTOR_VERSION } from '../extract/read.js';
import { hash32 } from '../rules/hash.js';

const digest = (...settings: unknown[]): string => (hash32(JSON.stringify(settings)) >>> 0).toString(36);

/** Raise it when the same bytes give most blocks another hash. The run after that moves no date. */
const BLOCKS_VERSION = 4;

/**
 * Equal for readings made by the same extractor with the same settings. A page whose stamp differs is fetched in full.
 * The first part is what the whole fingerprint depends on, and the last what its blocks do.
 */
export function stampOf(options: Options): string {
  const { render, renderOnly, ignore, publicUrl, images, videos, news, alias, dropParam, followNofollow } = options;
  return [
    digest(EXTRACTOR_VERSION, render, renderOnly, ignore),
    digest(publicUrl, images, videos, news, alias, dropParam, followNofollow, options.closedStaging),
    digest(BLOCKS_VERSION, render, renderOnly, ignore),
  ].join('.');
}

/** Equal for runs that get the same replies and read them alike. */
export const replySettings = (options: Options, headers: Record<string, string>): string =>
  digest(stampOf(options), options.userAgent, Object.keys(headers));

/** Equal for runs that may continue each other's work. Only the names of headers go in, since it is stored. */
export function walkSettings(options: Options, origin: string, headers: Record<string, string>): string {
  const { seed, exclude, unlisted, include, allow, maxDepth, userAgent, dryRun } = options;
  return digest(
    stampOf(options),
    origin,
    seed,
    exclude,
    unlisted,
    include,
    allow,
    maxDepth,
    userAgent,
    dryRun,
    Object.keys(headers),
  );
}
