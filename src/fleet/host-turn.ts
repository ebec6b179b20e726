import { DelayedError, type Job } from 'bullmq';
import { siteName } from '../rules/scope.js';
import { parseAddress } from '../rules/url.js';
import type { Fleet } from './redis.js';

const LONGEST_WAIT_MS = 30_000;

/** Sets a key, or with an empty value deletes it, if it still has the value that was read. */
const SWAP = `
  if (redis.call('get', KEYS[1]) or '') ~= ARGV[1] then return 0 end
  if ARGV[2] == '' then redis.call('del', KEYS[1]) else redis.call('set', KEYS[1], ARGV[2]) end
  return 1`;

/**
 * Sites in folders of one host take turns, so that the host meets one crawler. A turn lasts while its job is active,
 * and so ends with a worker that dies. Gives the means to end it, or puts the job back for later and throws.
 */
export async function takeTurn({ client, queue }: Fleet, job: Job): Promise<() => void> {
  const url = parseAddress(String(job.data?.url))?.url;
  if (!url) return () => {};
  const key = queue.toKey(`host:${siteName(new URL(url.origin))}`);
  const [held, own] = [(await client.get(key)) ?? '', `${job.id} ${crypto.randomUUID()}`];
  const [holder] = held.split(' ');
  const isFree = !holder || holder === job.id || (await queue.getJobState(holder)) !== 'active';
  if (isFree && (await client.eval(SWAP, 1, key, held, own)))
    return () => void client.eval(SWAP, 1, key, own, '').catch(() => {});
  await job.moveToDelayed(Date.now() + Math.min(job.attemptsStarted * 500, LONGEST_WAIT_MS), job.token);
  throw new DelayedError();
}
