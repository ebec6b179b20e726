import type { Options } from '../config/schema.js';
import { EXTRACTOR_VERSION } from '../extract/read.js';
import { hash32 } from '../rules/hash.js';

const digest = (...settings: unknown[]): string => (hash32(JSON.stringify(settings)) >>> 0).toString(36);

/**
 * Equal for readings made by the same extractor with the same settings. A page whose stamp differs is fetched in full.
 * The part before the dot is what the fingerprint depends on.
 */
export function stampOf(options: Options): string {
  const { render, renderOnly, ignore, publicUrl, images, videos, news, alias, dropParam, followNofollow } = options;
  return `${digest(EXTRACTOR_VERSION, render, renderOnly, ignore)}.${digest(publicUrl, images, videos, news, alias, dropParam, followNofollow)}`;
}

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
