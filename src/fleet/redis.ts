import { once } from 'node:events';
import { isIP } from 'node:net';
import { type JobsOptions, Queue, type RepeatOptions } from 'bullmq';
import { Redis } from 'ioredis';
import { nextTime } from '../config/cron.js';
import { CrawlmapError } from '../errors.js';
import { hostOf } from '../net/dial.js';
import { hasTornLogin } from '../rules/login.js';
import type { SiteJob } from './job.js';

export const QUEUE = 'crawlmap';
const CONNECT_MS = 5_000;

/** BullMQ is given croner, so that a schedule means the same with and without a fleet. */
export const QUEUE_SETTINGS = {
  repeatStrategy: (after: number, { pattern = '', tz }: RepeatOptions) =>
    nextTime({ schedule: pattern, timezone: tz }, after),
};

/** Results stay long enough to be read after a weekend. */
const KEEP = { age: 3 * 86_400, count: 100_000 };

/** A site has one job at a time: adding another while it waits or runs gives the first. */
export const crawlJobOptions = ({ name }: SiteJob): JobsOptions => ({
  // Not Redis's counter, which starts again when Redis loses its data.
  jobId: crypto.randomUUID(),
  deduplication: { id: name },
  attempts: 3,
  backoff: { type: 'exponential', delay: 5_000 },
  stackTraceLimit: 0,
  removeOnComplete: KEEP,
  removeOnFail: KEEP,
});

export interface Fleet {
  /** The address without its password. */
  address: string;
  client: Redis;
  queue: Queue;
}

export interface FleetSettings {
  redis: string;
  signal?: AbortSignal | undefined;
  onWarning?: ((message: string) => void) | undefined;
}

function shownAddress(redis: string): string {
  const url = hasTornLogin(redis) ? undefined : URL.parse(redis);
  if (url?.host && /^rediss?:$/.test(url.protocol) && /^\/?\d*$/.test(url.pathname))
    return `${url.protocol}//${url.host}${url.pathname}`;
  throw new CrawlmapError(
    'usage',
    'The Redis address must look like redis://host:6379, rediss://user:password@host:6379 or redis://host:6379/2, with any signs in the password percent-encoded.',
  );
}

function refusal(address: string, error: Error): CrawlmapError {
  const cause = error.name === 'AbortError' ? 'no answer in time' : error.message || (error as { code?: string }).code;
  const message = /NOAUTH|WRONGPASS|AUTH /.test(error.message)
    ? `Redis at ${address} refused the credentials. Give the right password, as in redis://:password@host:6379.`
    : `Cannot reach Redis at ${address} (${cause}). Check that it runs, and the address.`;
  // No `cause`: the driver's error holds the command that it sent, and so the password.
  return new CrawlmapError('failed', message);
}

const clusterRefusal = (address: string): CrawlmapError =>
  new CrawlmapError(
    'failed',
    `Redis at ${address} is a cluster, which crawlmap does not use. Give the address of a single Redis, or of a primary with replicas.`,
  );

function connect(redis: string): Redis {
  const url = new URL(redis);
  const host = hostOf(url);
  return new Redis(redis, {
    maxRetriesPerRequest: null,
    retryStrategy: () => 500,
    disconnectTimeout: 200,
    // Hosted services choose their certificate, or their customer, by the name.
    ...(url.protocol === 'rediss:' && { tls: isIP(host) ? {} : { servername: host } }),
    // After a failover the old primary keeps its connections. The 2 sends the command again on a new one.
    reconnectOnError: ({ message }) => /\b(?:READONLY|UNBLOCKED|MASTERDOWN)\b/.test(message) && 2,
  }).on('error', () => {});
}

/** Rejects with the signal's reason as soon as it comes. While Redis is away, a command does not end by itself. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}

/**
 * Runs `work` with Redis at hand. The first connection fails at once; a later one is tried again and again, and
 * commands wait for it, for up to `patienceMs` if that is given.
 */
export async function withFleet<Result>(
  { redis, onWarning }: FleetSettings,
  work: (fleet: Fleet) => Promise<Result>,
  patienceMs?: number,
): Promise<Result> {
  const address = shownAddress(redis);
  const client = connect(redis);
  let queue: Queue | undefined;
  let timer: NodeJS.Timeout | undefined;
  try {
    await once(client, 'ready', { signal: AbortSignal.timeout(CONNECT_MS) }).catch((error) => {
      throw refusal(address, error);
    });
    const gone = new AbortController();
    let isAway = false;
    const away = (warning: string, failure: string): void => {
      if (isAway) return;
      isAway = true;
      onWarning?.(warning);
      if (patienceMs) timer = setTimeout(() => gone.abort(new CrawlmapError('failed', failure)), patienceMs);
    };
    const inspect = async (): Promise<void> => {
      const info = await client.info();
      if (/^cluster_enabled:1/m.test(info)) gone.abort(clusterRefusal(address));
      else if (/^role:slave/m.test(info)) {
        const fact = `Redis at ${address} is a read-only replica`;
        away(`${fact}. Waiting for the address to lead to the primary.`, `${fact}. Give the primary's address.`);
      } else {
        isAway = false;
        clearTimeout(timer);
      }
    };
    client.on('reconnecting', () =>
      away(
        `Lost the connection to Redis at ${address}, and waiting for it.`,
        `Redis at ${address} has not come back as a primary. Start it or give the primary's address, and run again.`,
      ),
    );
    client.on('ready', () => inspect().catch(() => {}));
    await unlessAborted(inspect(), gone.signal);
    queue = new Queue(QUEUE, { connection: client, settings: QUEUE_SETTINGS }).on('error', () => {});
    return await unlessAborted(work({ address, client, queue }), gone.signal);
  } catch (error) {
    if ((error as Error)?.name !== 'ReplyError') throw error;
    if (/CROSSSLOT|^MOVED /.test((error as Error).message)) throw clusterRefusal(address);
    throw new CrawlmapError('failed', `Redis at ${address} refused a command: ${(error as Error).message}`);
  } finally {
    clearTimeout(timer);
    client.disconnect();
    queue?.close().catch(() => {});
  }
}
