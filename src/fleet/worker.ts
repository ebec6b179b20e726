import { once, setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, WaitingError, Worker } from 'bullmq';
import { check } from '../config/check.js';
import type { WorkerOptions } from '../config/many.js';
import { crawlSchema, type Options } from '../config/schema.js';
import { isPassing } from '../net/passing.js';
import { tellWebhook } from '../output/notify.js';
import { refuseTornLogin } from '../rules/login.js';
import { loadConfig } from '../run/config.js';
import { crawlSite } from '../run/crawl.js';
import { failure, type SiteResult } from '../run/sites.js';
import { following } from './config-watch.js';
import { takeTurn } from './host-turn.js';
import { type Equipment, equip, readJob } from './job.js';
import { Lease } from './lease.js';
import { redacted } from './redact.js';
import { crawlJobOptions, type Fleet, QUEUE, QUEUE_SETTINGS, unlessAborted, withFleet } from './redis.js';
import { refuseSharedDisk } from './shared-disk.js';

/** How long a worker that is stopping waits for Redis. Without its answer, the job is taken over as after a kill. */
const GOODBYE_MS = 5_000;

export interface WorkerHooks {
  redis: string;
  /** Stops the worker. Its sites go back to the queue, for another worker to go on with. */
  signal: AbortSignal;
  onResult(result: SiteResult): void;
  onNote(message: string): void;
  onWarning(message: string): void;
}

/** Runs one job. It throws only what is worth another attempt: a site's own failure is a result. */
async function attempt(lease: Lease, equipment: Equipment, hooks: WorkerHooks): Promise<SiteResult> {
  const url = String(lease.job.data?.url);
  const signal = AbortSignal.any([hooks.signal, lease.lost]);
  let options: Options | undefined;
  let result: SiteResult;
  let isWorthRepeating = false;
  try {
    const equipped = equip(readJob(lease.job.data), equipment);
    refuseSharedDisk(equipped.options.storage);
    options = equipped.options;
    hooks.onNote(`${url}: started`);
    const summary = await crawlSite(options, { signal, confirm: () => lease.confirm() });
    result = { url, ...summary, warnings: [...equipped.warnings, ...summary.warnings] };
  } catch (error) {
    if (hooks.signal.aborted) {
      await unlessAborted(lease.job.moveToWait(lease.job.token), AbortSignal.timeout(GOODBYE_MS));
      throw new WaitingError();
    }
    isWorthRepeating = lease.lost.aborted || isPassing(error);
    result = failure(url, lease.lost.reason ?? error);
    // A crawl tells the webhook itself, but this job never became one.
    if (!options) {
      const own = check(crawlSchema, { ...equipment.own, url: '-' });
      const untold = await tellWebhook(own, url, 'failed', (error as Error).message);
      if (untold) hooks.onWarning(untold);
    }
  }
  hooks.onResult(result);
  const shared = options ? redacted(result, options) : result;
  if (isWorthRepeating && shared.outcome === 'failed') throw new Error(shared.error);
  return shared;
}

async function takeJobs(
  fleet: Fleet,
  { parallel, takeover }: WorkerOptions,
  equipment: () => Equipment,
  hooks: WorkerHooks,
): Promise<void> {
  const { client, queue, address } = fleet;
  const lockDuration = Math.ceil(takeover * 1000);
  const leases = new Set<Lease>();
  const leasesOf = (ids: string[]): Lease[] => [...leases].filter(({ job }) => ids.includes(job.id ?? ''));

  async function handle(job: Job): Promise<SiteResult | undefined> {
    // A scheduler's own jobs cannot be deduplicated, so each only queues one that can.
    if (job.name === 'due') return void (await queue.add('crawl', job.data.job, crawlJobOptions(job.data.job)));
    const lease = new Lease(job, lockDuration);
    leases.add(lease);
    let endTurn: (() => void) | undefined;
    try {
      endTurn = await takeTurn(fleet, job);
      return await attempt(lease, equipment(), hooks);
    } finally {
      endTurn?.();
      lease.end();
      leases.delete(lease);
    }
  }

  const name = `${hostname().replace(/[^\w.-]/g, '')}.${process.pid}`;
  const worker = new Worker(QUEUE, handle, {
    connection: client,
    name,
    concurrency: parallel,
    settings: QUEUE_SETTINGS,
    lockDuration,
    // Often, so that nearly the whole duration is left for a restart of Redis or a long step of a crawl.
    lockRenewTime: Math.ceil(lockDuration / 6),
    stalledInterval: Math.ceil(lockDuration / 6),
    maxStalledCount: 3,
    runRetryDelay: 1_000,
  });
  worker.on('locksRenewed', ({ jobIds }) => {
    for (const lease of leasesOf(jobIds)) lease.renewed();
  });
  worker.on('lockRenewalFailed', (jobIds) => {
    for (const lease of leasesOf(jobIds)) lease.lose();
  });
  // A lost connection and a lost job are each reported once, elsewhere.
  worker.on('error', (error) => {
    if (error.name === 'ReplyError') hooks.onWarning(`Redis at ${address} refused a command: ${error.message}`);
  });
  hooks.onNote(`Worker ${name} takes jobs from ${address}`);

  if (!hooks.signal.aborted) await once(hooks.signal, 'abort');
  // BullMQ's own wait for the running jobs has no end while Redis is away.
  await worker.pause(true);
  // With Redis at hand, the crawls get as long as they need to store their work.
  do await sleep(50);
  while (leases.size > 0 && client.status === 'ready');
  for (const lease of leases) lease.lose();
  // Answered after the last job's result has been written.
  if (client.status === 'ready') await unlessAborted(client.ping(), AbortSignal.timeout(GOODBYE_MS)).catch(() => {});
  await worker.close(true);
}

/** Takes site jobs until the signal comes. */
export async function work(options: WorkerOptions, hooks: WorkerHooks): Promise<void> {
  const { config, parallel, takeover, ...own } = options;
  refuseTornLogin(own.webhook, '--webhook');
  const byName = (file: string): Equipment['sites'] => new Map(loadConfig(file).map((site) => [site.name, site]));
  const sites = config === undefined ? undefined : following(config, () => byName(config), hooks.onWarning);
  setMaxListeners(0, hooks.signal);
  await withFleet(hooks, (fleet) => takeJobs(fleet, options, () => ({ own, sites: sites?.() }), hooks));
}
