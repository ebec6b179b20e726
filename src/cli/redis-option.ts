import { Option } from 'commander';
import { needPackages } from '../config/optional.js';
import { CrawlmapError } from '../errors.js';

export interface RedisFlag {
  redis?: string | true;
}

/** The variable alone does not turn the fleet on, so that a local run stays local on a worker's machine. */
export const redisOption = (description: string): Option =>
  new Option('--redis [URL]', `${description}; without a URL, the one in CRAWLMAP_REDIS`);

export function redisAddress(flag: RedisFlag['redis']): string {
  needPackages('--redis');
  const address = typeof flag === 'string' ? flag : process.env.CRAWLMAP_REDIS;
  if (address) return address;
  throw new CrawlmapError('usage', 'Give the address of Redis, as --redis redis://host:6379 or in CRAWLMAP_REDIS.');
}
