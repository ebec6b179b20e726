import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Job, Queue } from 'bullmq';
import type { ConfigSite } from '../run/config.js';
import { failure, type SiteResult, type SitesHooks, type SitesResult, together } from '../run/sites.js';
import { jobFor, type SiteJob } from './job.js';
import { crawlJobOptions, type FleetSettings, unlessAborted, withFleet } from './redis.js';

const PATIENCE_MS = 120_000;
const POLL_MS = 200;
const BATCH = 50;
/** Workers that were started along with the run need a moment. */
const WORKERS_EXPECTED_MS = 5_000;

interface Ticket {
  job: SiteJob;
  id?: string | undefined;
  result?: SiteResult | undefined;
}

/** The result of a crawl job that has ended. */
export function resultOf({ data, finishedOn, returnvalue, failedReason = '' }: Job): SiteResult | undefined {
  if (!finishedOn) return undefined;
  const reason = failedReason.replace(/^job stalled more.*/, 'Each worker that took the site died or lost Redis.');
  return returnvalue ?? failure(data.url, reason);
}

async function enqueue(queue: Queue, ticket: Ticket): Promise<void> {
  ticket.id = (await queue.add('crawl', ticket.job, crawlJobOptions(ticket.job))).id;
}

/** Looks at a ticket's job, and says whether it is still waiting for its first turn. */
async function look(queue: Queue, ticket: Ticket): Promise<boolean> {
  const job = await queue.getJob(ticket.id ?? '');
  if (job && !job.finishedOn) return !job.processedOn;
  // Redis has lost the job, or the site's one job was somebody else's, with other options.
  if (!job || !isDeepStrictEqual(job.data, ticket.job)) await enqueue(queue, ticket);
  else ticket.result = resultOf(job);
  return false;
}

/** Results are asked for rather than listened to, so that none is missed while Redis is away. */
async function waitFor(queue: Queue, tickets: Ticket[], { signal, onResult }: SitesHooks): Promise<void> {
  for (let open = tickets; open.length > 0; open = open.filter(({ result }) => !result)) {
    await sleep(POLL_MS, undefined, { signal });
    // Jobs start in order, so the look ends where a whole batch is still waiting.
    for (let at = 0, isWaiting = false; at < open.length && !isWaiting; at += BATCH) {
      const batch = open.slice(at, at + BATCH);
      isWaiting = (await Promise.all(batch.map((ticket) => look(queue, ticket)))).every(Boolean);
      for (const { result } of batch) if (result) onResult?.(result);
    }
  }
}

/** Queues a job for each site and waits for the workers. The signal ends the wait; the jobs go on. */
export async function dispatch(sites: ConfigSite[], settings: FleetSettings & SitesHooks): Promise<SitesResult> {
  const { signal, onWarning } = settings;
  const tickets: Ticket[] = sites.map((site) => ({ job: jobFor(site) }));
  let reminder: NodeJS.Timeout | undefined;
  try {
    await withFleet(
      settings,
      async ({ queue, address }) => {
        reminder = setTimeout(async () => {
          if ((await queue.getWorkersCount().catch(() => undefined)) === 0)
            onWarning?.(`No worker is connected to ${address}. The sites wait for \`crawlmap worker --redis\`.`);
        }, WORKERS_EXPECTED_MS);
        await unlessAborted(Promise.all(tickets.map((ticket) => enqueue(queue, ticket))), signal);
        await unlessAborted(waitFor(queue, tickets, settings), signal);
      },
      PATIENCE_MS,
    );
  } catch (error) {
    if (!signal?.aborted) throw error;
  } finally {
    clearTimeout(reminder);
  }
  return together(tickets.map(({ result }) => result));
}
